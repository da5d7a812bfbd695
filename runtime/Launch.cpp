// Launch.cpp: runs a kernel's elements, on several threads once that is seen to pay.
//
// The caller starts alone, taking chunks of elements from a shared counter and timing them. When
// what remains looks long enough, it recruits pool threads, which take chunks from the same
// counter. So a short launch never waits for a thread to wake, and uneven elements balance out.
// Only the caller handles interrupts: between chunks, inside long elements, and while it waits.
#include "rt_headers/rcc_launch.h"
#include "runtime/Task.h"
#include "runtime/Threads.h"
#include "runtime/Ticker.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <thread>

namespace rcc {
namespace {

using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<double, std::nano>;

constexpr Nanoseconds ChunkTime = std::chrono::microseconds(40);
constexpr Nanoseconds LongestChunk = std::chrono::milliseconds(2);
constexpr Nanoseconds WorthThreads = std::chrono::microseconds(100);
constexpr Nanoseconds SpinTime = std::chrono::microseconds(500);
constexpr rcc_index LaneMultiple = 16;

/// Runs elements [begin, end); nonzero to abandon the launch.
using ChunkFunction = llvm::function_ref<int(rcc_index, rcc_index)>;

} // namespace

/// One launch. A pool thread may arrive after it is over, so the state is shared.
class Job : public std::enable_shared_from_this<Job> {
public:
  Job(Task &Caller, rcc_index Count, ChunkFunction Run)
      : Caller(Caller), Count(Count), Run(Run), Threads(usableThreads()),
        BufferCount(Caller.Buffers.size()) {}

  /// Returns when no thread is running any element. False if abandoned.
  bool complete() {
    Caller.Running = this;
    work(Caller);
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

  void recruitHelpers() {
    rcc_index Wanted = std::min<rcc_index>(Threads - 1, Count - Next);
    if (HasRecruited || Wanted <= 0)
      return;
    HasRecruited = true;
    try {
      recruit(static_cast<int>(Wanted), [Self = shared_from_this()] { Self->help(); });
      Caller.launch_flags = RCC_THREADED;
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the caller carries on alone.
    }
  }

  void cancel() {
    IsCancelled = true;
    Next = Count;
    rcc_attention = 1; // Brings the other threads out of long elements.
  }

  bool isCancelled() const { return IsCancelled; }

  /// Tells of a first element so long that no chunk has been timed yet.
  bool hasRunLong() const { return Clock::now() - Created > 10 * WorthThreads; }

  /// How many elements take less time than it is worth starting threads for.
  rcc_index serialLimit() const { return elementsIn(WorthThreads, ElementTime); }

private:
  static rcc_index elementsIn(Nanoseconds Time, Nanoseconds Each) {
    return static_cast<rcc_index>(Time.count() / std::max(Each.count(), 0.01));
  }

  void help() {
    ++Helpers;
    if (Next < Count) {
      Task Worker(nullptr);
      Worker.Running = this;
      if (rcc_number_buffers(&Worker, static_cast<rcc_index>(BufferCount)))
        work(Worker);
    }
    --Helpers;
  }

  void work(Task &Self) {
    const rcc_index Largest = std::max<rcc_index>(Count / (Threads == 1 ? 1 : 4 * Threads), 1);
    rcc_index Chunk = 1;
    Clock::time_point Start = &Self == &Caller ? Created : Clock::now();
    for (rcc_index Begin = 0; (Begin = Next.fetch_add(Chunk)) < Count;) {
      rcc_index End = std::min(Begin + Chunk, Count);
      if (Run(Begin, End) != 0 || (rcc_attention && !rcc_poll()))
        return cancel();
      Clock::time_point Finish = Clock::now();
      Nanoseconds Taken = Finish - std::exchange(Start, Finish);
      Nanoseconds Each = Taken / (End - Begin);
      if (&Self == &Caller) {
        if (End - Begin == Chunk)
          ElementTime = Each;
        // The time of a brief chunk is mostly overhead, and predicts nothing.
        if (Taken > ChunkTime / 8 && Each * (Count - End) > WorthThreads)
          recruitHelpers();
      }
      // Long chunks let the hardware prefetch; short ones at the end let the threads finish
      // together.
      Nanoseconds Wanted =
          std::clamp(Each * (Count - End) / (4 * Threads), ChunkTime, LongestChunk);
      Chunk = std::clamp<rcc_index>(elementsIn(Wanted, Each), 1, std::min(16 * Chunk, Largest));
      if (Chunk > LaneMultiple)
        Chunk -= Chunk % LaneMultiple;
    }
  }

  Task &Caller;
  const rcc_index Count;
  const ChunkFunction Run;
  const int Threads;
  const std::size_t BufferCount;
  const Clock::time_point Created = Clock::now();
  bool HasRecruited = false;
  Nanoseconds ElementTime = WorthThreads;
  std::atomic<rcc_index> Next = 0;
  std::atomic<int> Helpers = 0;
  std::atomic<bool> IsCancelled = false;
};

namespace {

int launch(rcc_index Count, ChunkFunction Run, rcc_index *SerialLimit) try {
  std::optional<Task> Standalone;
  Task &Caller = Task::current() ? *Task::current() : Standalone.emplace(nullptr);
  if (Caller.Running) // A launch inside a kernel runs in place.
    return Run(0, Count) != 0;
  auto Work = std::make_shared<Job>(Caller, Count, Run);
  bool Completed = Work->complete();
  if (SerialLimit)
    *SerialLimit = Work->serialLimit();
  return Completed ? 0 : 1;
} catch (const std::bad_alloc &) {
  return 1;
}

} // namespace
} // namespace rcc

using namespace rcc;

rcc_bool rcc_poll() {
  Task *Self = Task::current();
  Job *Running = Self ? Self->Running : nullptr;
  if (Running && Running->isCancelled())
    return false;
  if (!Self || !Self->Host)
    return true;
  acknowledgeAttention();
  if (!Self->Host->poll()) {
    if (Running)
      Running->cancel();
    return false;
  }
  if (Running && Running->hasRunLong())
    Running->recruitHelpers();
  return true;
}

int rcc_run_foreach(rcc_expanded *Kernel, const rcc_cell *Arguments, rcc_index Count,
                    rcc_index *SerialLimit) {
  return launch(
      Count, [&](rcc_index Begin, rcc_index End) { return Kernel(Arguments, Begin, End, nullptr); },
      SerialLimit);
}

// Elements are cut into groups by their number alone, and the groups' results are combined in
// order, so the answer is the same on any number of threads.
int rcc_run_reduce(const rcc_reducer *Reducer, const rcc_cell *Arguments, rcc_index Count,
                   void *Accumulator) try {
  constexpr rcc_index MostGroups = 1024;
  const rcc_index Grain = std::max<rcc_index>(RCC_REDUCE_GRAIN, Count / MostGroups + 1);
  const rcc_index Groups = (Count + Grain - 1) / Grain;
  if (Groups <= 1)
    return Reducer->accumulate(Arguments, 0, Count, Accumulator) != 0;

  struct alignas(64) CacheLine {
    char Bytes[64];
  };
  const rcc_index Lines = Reducer->accumulator_size / 64 + 1;
  auto Storage = std::make_unique_for_overwrite<CacheLine[]>(Groups * Lines);
  auto Partial = [&](rcc_index Group) {
    return Group == 0 ? Accumulator : &Storage[Group * Lines];
  };
  std::atomic<rcc_index> LastNeeded = Groups - 1;
  auto RunGroups = [&](rcc_index Begin, rcc_index End) {
    for (rcc_index Group = Begin; Group < End && Group <= LastNeeded; ++Group) {
      if (Group > 0)
        Reducer->initialize(Partial(Group));
      if (Reducer->accumulate(Arguments, Group * Grain, std::min(Count, (Group + 1) * Grain),
                              Partial(Group)) != 0)
        return 1;
      if (Reducer->halt && Reducer->halt(Partial(Group)))
        for (rcc_index Seen = LastNeeded; Group < Seen;)
          LastNeeded.compare_exchange_weak(Seen, Group);
    }
    return 0;
  };
  if (launch(Groups, RunGroups, nullptr) != 0)
    return 1;
  for (rcc_index Group = 1; Group <= LastNeeded; ++Group)
    Reducer->combine(Accumulator, Partial(Group));
  return 0;
} catch (const std::bad_alloc &) {
  return 1;
}
