#include "runtime/Threads.h"

#include "runtime/Cores.h"

#include <pthread.h>
#include <sys/resource.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <memory>

namespace rcc {
namespace {

/// Code that ran on the main thread must not run out of stack on another.
std::size_t stackSize() {
  rlimit Main{};
  getrlimit(RLIMIT_STACK, &Main);
  return std::clamp<rlim_t>(Main.rlim_cur, 8U << 20U, 64U << 20U);
}

struct Pool {
  explicit Pool(int Threads)
      : Limit(tbb::global_control::max_allowed_parallelism,
              std::max(Threads, tbb::info::default_concurrency())),
        Arena(Threads), Threads(Threads) {}

  tbb::global_control Limit; // Raises TBB's own limit when more threads than cores are asked for.
  tbb::global_control Stack{tbb::global_control::thread_stack_size, stackSize()};
  tbb::task_arena Arena;
  int Threads;
};

int Chosen = 0;
bool IsForkedChild = false;
[[maybe_unused]] const int WatchesForks =
    pthread_atfork(nullptr, nullptr, [] { IsForkedChild = true; });

int defaultCount() {
  const std::optional<int> Asked = countFromEnvironment("RCC_NUM_THREADS");
  return Asked && *Asked <= MaxThreads ? *Asked : std::min(allowedCores(), MaxThreads);
}

} // namespace

int threadCount() {
  if (Chosen == 0)
    Chosen = defaultCount();
  return Chosen;
}

void setThreadCount(int Count) { Chosen = Count; }

int usableThreads() { return IsForkedChild ? 1 : threadCount(); }

int poolThreadNumber() { return std::max(tbb::this_task_arena::current_thread_index(), 1); }

void recruit(int Count, const std::function<void()> &Work) {
  // Never destroyed at exit: in a forked child that would wait for threads that do not exist.
  static auto &Workers = *new std::unique_ptr<Pool>;
  if (!Workers || Workers->Threads != threadCount()) {
    Workers.reset();
    Workers = std::make_unique<Pool>(threadCount());
  }
  for (int I = 0; I < Count; ++I)
    Workers->Arena.enqueue(Work);
}

} // namespace rcc
