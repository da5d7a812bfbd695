#include "runtime/Sampler.h"

#include "runtime/Threads.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <pthread.h>
#include <utility>

namespace rcc::sampler {
namespace {

constexpr double ShortestPeriod = 0.5e-3;
/// The period is this part of the time since a call began.
constexpr double PeriodShare = 1.0 / 200;
constexpr std::size_t MostRuns = 1U << 14U;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::atomic<double> Latest = 0, Began = 0;
std::atomic<bool> IsDozing = true;

class Watcher {
public:
  /// It is never destroyed. A forked child has not inherited the thread, and so makes its own.
  static Watcher &instance() {
    [[maybe_unused]] static const int Registered = pthread_atfork(nullptr, nullptr, [] {
      Instance = nullptr;
      IsDozing = true;
    });
    return *(Instance ? Instance : Instance = new Watcher);
  }

  void wake() {
    const std::scoped_lock Held(Lock);
    Began = sample();
    IsDozing = false;
    Woken.notify_one();
  }

  std::map<Tag, double> timeBetween(double From, double To) {
    const std::scoped_lock Held(Lock);
    return Samples.timeBetween(From, To);
  }

private:
  /// If no thread is to be had, there are no samples.
  Watcher() {
    startThread([](void *Self) -> void * { static_cast<Watcher *>(Self)->watch(); }, this);
  }

  double sample() {
    const double Time = now();
    Samples.add(Current, Time);
    return Latest = Time;
  }

  [[noreturn]] void watch() {
    std::unique_lock Held(Lock);
    for (;;) {
      const double Period = std::max(ShortestPeriod, PeriodShare * (Latest - Began));
      IsDozing = Period > 2 * ShortestPeriod;
      if (Woken.wait_for(Held, std::chrono::duration<double>(Period)) == std::cv_status::timeout)
        sample();
    }
  }

  static inline Watcher *Instance = nullptr;

  std::mutex Lock;
  std::condition_variable Woken;
  Log Samples{MostRuns};
};

} // namespace

Tag reserve(std::size_t Count) {
  static Tag Next = Compiling + 1;
  return std::exchange(Next, Next + Count);
}

double beginCall() {
  if (IsDozing.load(std::memory_order_relaxed))
    Watcher::instance().wake();
  const double Time = latest();
  Began.store(Time, std::memory_order_relaxed);
  return Time;
}

double latest() { return Latest.load(std::memory_order_relaxed); }

std::map<Tag, double> timeBetween(double From, double To) {
  return Watcher::instance().timeBetween(From, To);
}

Log::Log(std::size_t Capacity) {
  Runs.reserve(Capacity);
  Runs.push_back({Idle, 0});
}

void Log::add(Tag Seen, double Time) {
  if (Runs.back().Seen == Seen) {
    Runs.back().End = Time;
    return;
  }
  if (Runs.size() == Runs.capacity())
    thin();
  Runs.push_back({Seen, Time});
}

// The latest quarter stays. Before that, one run is kept for each step of the busy time: the one
// that completes the step, so a tag is kept as often as it has time.
void Log::thin() {
  const std::size_t Quarter = Runs.size() / 4, Older = Runs.size() - Quarter;
  std::vector<Run>::iterator Kept = Runs.begin();
  double Busy = 0;
  for (std::size_t I = 1; I < Older; ++I)
    Busy += Runs[I].Seen == Idle ? 0 : Runs[I].End - Runs[I - 1].End;
  const double Step = Busy / static_cast<double>(Quarter);
  double Before = Kept->End;
  Busy = 0;
  for (std::size_t I = 1; I < Older; ++I) {
    const Run Each = Runs[I];
    const double Length = Each.End - std::exchange(Before, Each.End);
    const bool IsPause = Each.Seen == Idle && Length > Step && Kept->Seen != Idle;
    Busy += Each.Seen == Idle ? 0 : Length;
    if (IsPause || Busy > Step || I + 1 == Older)
      *++Kept = Each;
    Busy = Busy > Step ? 0 : Busy;
  }
  Runs.erase(Kept + 1, Runs.begin() + static_cast<std::ptrdiff_t>(Older));
}

std::map<Tag, double> Log::timeBetween(double From, double To) const {
  std::map<Tag, double> Times;
  for (std::size_t I = 1; I < Runs.size(); ++I)
    if (const double Length = std::min(Runs[I].End, To) - std::max(Runs[I - 1].End, From);
        Length > 0)
      Times[Runs[I].Seen] += Length;
  return Times;
}

} // namespace rcc::sampler
