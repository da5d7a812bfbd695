// Launch.cpp: runs a kernel's elements, on several threads once that is seen to pay.
//
// The caller starts alone, taking chunks of elements from a shared counter and timing them. When
// what remains looks long enough, it recruits pool threads, which take chunks from the same
// counter. So a short launch never waits for a thread to wake, and uneven elements balance out.
//
// A launch that a loop repeats is known to be long enough from the last time, and finds the pool
// awake. It gives each thread a share of its own to begin with, whose data that core still has.
//
// Only the caller handles interrupts: between chunks, inside long elements, and while it waits.
#include "runtime/Launch.h"

#include "runtime/Grid.h"
#include "runtime/Task.h"
#include "runtime/Threads.h"
#include "runtime/Ticker.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

namespace rcc {
namespace {

using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<double, std::nano>;

constexpr Nanoseconds ChunkTime = std::chrono::microseconds(40);
constexpr Nanoseconds LongestChunk = std::chrono::milliseconds(2);
constexpr Nanoseconds WorthThreads = std::chrono::microseconds(100);
constexpr Nanoseconds WorthThreadsAgain = std::chrono::microseconds(15);
constexpr Nanoseconds SpinTime = std::chrono::microseconds(500);
constexpr rcc_index LaneMultiple = 16;

/// A run of elements, from which any thread may take chunks.
struct alignas(64) Share {
  std::atomic<rcc_index> Next = 0;
  rcc_index End = 0;
};

} // namespace

/// One launch. A pool thread may arrive after it is over, so the state is shared.
class Job : public std::enable_shared_from_this<Job> {
public:
  Job(Task &Caller, rcc_index Count, ChunkFunction Run, const LaunchOptions &Options)
      : Caller(Caller), Count(Count), Run(Run), Threads(Options.IsSerial ? 1 : usableThreads()),
        MustFinish(Options.MustFinish), BufferCount(Caller.Buffers.size()),
        KnownLimit(Options.SerialLimit ? *Options.SerialLimit : 0),
        Shares(KnownLimit > 0 ? std::min<rcc_index>(Count / KnownLimit + 1, Threads) : 1) {
    const rcc_index Each = Count / std::ssize(Shares);
    rcc_index Begin = 0;
    for (Share &Part : Shares) {
      Part.Next = Begin;
      Part.End = Begin += Each;
    }
    Shares.back().End = Count;
  }

  /// Returns when no thread is running any element. False if abandoned.
  bool complete() {
    Caller.Running = this;
    if (Shares.size() > 1)
      recruitHelpers(std::ssize(Shares) - 1);
    work(Caller, 0);
    Clock::time_point Idle = Clock::now();
    while (Helpers > 0) {
      if (rcc_attention)
        rcc_poll();
      if (Clock::now() - Idle > SpinTime)
        std::this_thread::sleep_for(SpinTime / 5);
    }
    Caller.Running = nullptr;
    return !IsCancelled;
  }

  void recruitHelpers(rcc_index Most = MaxThreads) {
    const rcc_index Wanted = std::min({Threads - rcc_index{1}, Most, remaining()}) - Recruited;
    if (Wanted <= 0)
      return;
    const auto First = static_cast<int>(Recruited + 1);
    Recruited += Wanted;
    try {
      if (recruit(First, static_cast<int>(Wanted), [Self = shared_from_this()] { Self->help(); }))
        Caller.launch_flags = RCC_THREADED;
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the caller carries on alone.
    }
  }

  void cancel() {
    IsCancelled = true;
    for (Share &Part : Shares)
      Part.Next = Part.End;
    rcc_attention = 1; // Brings the other threads out of long elements.
  }

  bool isCancelled() const { return IsCancelled; }
  bool mustFinish() const { return MustFinish; }

  /// Tells of a first element so long that no chunk has been timed yet.
  bool hasRunLong() const { return Clock::now() - Created > 10 * WorthThreads; }

  /// How many elements take less time than it is worth starting threads for. Threads that have
  /// made the elements quicker, by sharing out the data, are not dropped for that.
  rcc_index serialLimit() const {
    return elementsIn(WorthThreadsAgain / (Shares.size() > 1 ? 2 : 1), ElementTime);
  }

private:
  static rcc_index elementsIn(Nanoseconds Time, Nanoseconds Each) {
    return static_cast<rcc_index>(Time.count() / std::max(Each.count(), 0.01));
  }

  rcc_index remaining() const {
    rcc_index Left = 0;
    for (const Share &Part : Shares)
      Left += std::max<rcc_index>(Part.End - Part.Next, 0);
    return Left;
  }

  void help() {
    ++Helpers;
    if (remaining() > 0) {
      Task Worker(nullptr);
      Worker.Running = this;
      if (rcc_number_buffers(&Worker, static_cast<rcc_index>(BufferCount)))
        work(Worker, poolThreadNumber());
    }
    --Helpers;
  }

  void work(Task &Self, std::size_t First) {
    for (std::size_t Step = 0; Step < Shares.size(); ++Step)
      workOn(Self, Shares[(First + Step) % Shares.size()]);
  }

  void workOn(Task &Self, Share &Part) {
    const rcc_index Largest = std::max<rcc_index>(Count / (Threads == 1 ? 1 : 4 * Threads), 1);
    // However slow the elements, a chunk should fill the lanes, unless that leaves too few chunks.
    const auto Smallest = std::clamp<rcc_index>(
        static_cast<rcc_index>(std::bit_floor<std::size_t>(Largest / 2)), 1, LaneMultiple);
    auto Rounded = [&](rcc_index Chunk) {
      return std::max(Chunk > LaneMultiple ? Chunk - Chunk % LaneMultiple : Chunk, Smallest);
    };
    rcc_index Chunk = KnownLimit > 0 ? Rounded(std::min(KnownLimit, Largest)) : 1;
    Clock::time_point Start = Clock::now();
    for (rcc_index Begin = 0; (Begin = Part.Next.fetch_add(Chunk)) < Part.End;) {
      rcc_index End = std::min(Begin + Chunk, Part.End);
      if (Run(Begin, End) != 0 || (rcc_attention && !rcc_poll()))
        return cancel();
      Clock::time_point Finish = Clock::now();
      Nanoseconds Taken = Finish - std::exchange(Start, Finish);
      Nanoseconds Each = Taken / (End - Begin);
      if (&Self == &Caller) {
        ElementTime = (Spent += Taken) / (Done += End - Begin);
        // The time of a brief chunk is mostly overhead, and predicts nothing.
        if (Taken > ChunkTime / 8 && Each * (Count - End) > WorthThreads)
          recruitHelpers();
      }
      // Long chunks let the hardware prefetch; short ones at the end let the threads finish
      // together.
      Nanoseconds Wanted =
          std::clamp(Each * (Count - End) / (4 * Threads), ChunkTime, LongestChunk);
      Chunk = Rounded(std::min({elementsIn(Wanted, Each), 16 * Chunk, Largest}));
    }
  }

  Task &Caller;
  const rcc_index Count;
  const ChunkFunction Run;
  const int Threads;
  const bool MustFinish;
  const std::size_t BufferCount;
  const Clock::time_point Created = Clock::now();
  const rcc_index KnownLimit; ///< From the last time, or 0.
  std::vector<Share> Shares;
  rcc_index Recruited = 0;
  /// Of the caller's chunks.
  rcc_index Done = 0;
  Nanoseconds Spent{}, ElementTime = WorthThreads;
  std::atomic<int> Helpers = 0;
  std::atomic<bool> IsCancelled = false;
};

int launch(rcc_index Count, ChunkFunction Run, const LaunchOptions &Options) try {
  std::optional<Task> Standalone;
  Task &Caller = Task::current() ? *Task::current() : Standalone.emplace(nullptr);
  if (Caller.Running) // A launch inside a kernel runs in place.
    return Run(0, Count) != 0;
  auto Work = std::make_shared<Job>(Caller, Count, Run, Options);
  bool Completed = Work->complete();
  if (Options.SerialLimit)
    *Options.SerialLimit = Work->serialLimit();
  return Completed ? 0 : 1;
} catch (const std::bad_alloc &) { // No element has run.
  return Run(0, Count) != 0;
}

} // namespace rcc

using namespace rcc;

rcc_bool rcc_poll() {
  Task *Self = Task::current();
  Job *Running = Self ? Self->Running : nullptr;
  if (Running && Running->isCancelled())
    return false;
  if (!Self || !Self->Host)
    return true;
  if (!Running || !Running->mustFinish()) { // Otherwise an interrupt stays pending.
    acknowledgeAttention();
    if (!Self->Host->poll() || (Self->Deadline && *Self->Deadline < Clock::now())) {
      if (Running)
        Running->cancel();
      rcc_attention = 1; // Lanes that fail a poll are run again, and must fail it again.
      return false;
    }
  }
  if (Running && Running->hasRunLong())
    Running->recruitHelpers();
  return true;
}

int rcc_run_foreach(rcc_expanded *Kernel, const rcc_cell *Arguments, rcc_index Count,
                    rcc_index *SerialLimit) {
  return launch(
      Count, [&](rcc_index Begin, rcc_index End) { return Kernel(Arguments, Begin, End, nullptr); },
      {.SerialLimit = SerialLimit});
}

int rcc_run_foreach_grid(rcc_expanded *Kernel, const rcc_cell *Arguments, const rcc_grid *Grid) {
  std::optional<rcc_index> Count = countElements(*Grid);
  if (!Count)
    return 1;
  return launch(
      *Count,
      [&](rcc_index Begin, rcc_index End) { return Kernel(Arguments, Begin, End, nullptr); },
      optionsOf(*Grid));
}
