// Threads.cpp: the pool of threads that help with launches.
//
// A helper is never needed: whoever launches can run every element alone. So the pool has no queue,
// only one letter box for each thread, and a thread that cannot be started is simply not there.
// Threads are started by the caller alone, and never end.
#include "runtime/Threads.h"

#include "platform/Cores.h"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <memory>
#include <mutex>
#include <thread>

namespace rcc {
namespace {

/// A thread stays awake for this long, so that a loop of short launches does not wait for it.
constexpr std::chrono::microseconds AwakeTime(200);

using Letter = std::function<void()>;

class alignas(64) Worker {
public:
  explicit Worker(int Number) : Number(Number) {}

  /// A letter that is still unread was for a launch that is over, or that will manage without.
  void post(const Letter &Work) { delete Box.exchange(new Letter(Work)); }

  void wake() {
    if (!Box)
      return;
    const std::scoped_lock Held(Lock);
    Bell.notify_one();
  }

  void serve();

private:
  std::unique_ptr<Letter> nextLetter() {
    const auto Bedtime = std::chrono::steady_clock::now() + AwakeTime;
    while (!Box && std::chrono::steady_clock::now() < Bedtime)
      std::this_thread::yield();
    if (!Box) {
      std::unique_lock Held(Lock);
      Bell.wait(Held, [&] { return Box != nullptr; });
    }
    return std::unique_ptr<Letter>(Box.exchange(nullptr));
  }

  const int Number;
  std::atomic<Letter *> Box = nullptr;
  std::mutex Lock;
  std::condition_variable Bell;
};

/// By number, from 1. They are never destroyed, since their threads are running at exit.
std::array<std::atomic<Worker *>, MaxThreads> Workers;
thread_local int OwnNumber = 0;

void Worker::serve() {
  OwnNumber = Number;
  for (;;) {
    const std::unique_ptr<Letter> Work = nextLetter();
    // Waking a thread takes microseconds, so each wakes two more.
    for (const int Next : {2 * Number, 2 * Number + 1})
      if (Worker *Other = Next < MaxThreads ? Workers[Next].load() : nullptr)
        Other->wake();
    (*Work)();
  }
}

/// Whether the thread with this number is running, or can be started.
bool hasWorker(int Number) {
  if (Workers[Number])
    return true;
  static std::mutex Starting; // A module's own threads may launch too.
  const std::scoped_lock Held(Starting);
  if (Workers[Number])
    return true;
  auto New = std::make_unique<Worker>(Number);
  auto Serve = [](void *Self) -> void * {
    static_cast<Worker *>(Self)->serve();
    return nullptr;
  };
  if (!startThread(Serve, New.get()))
    return false;
  Workers[Number] = New.release();
  return true;
}

/// Code that ran on the main thread must not run out of stack on another.
std::size_t stackSize() {
  rlimit Main{};
  getrlimit(RLIMIT_STACK, &Main);
  return std::clamp<rlim_t>(Main.rlim_cur, 8U << 20U, 64U << 20U);
}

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

int poolThreadNumber() { return OwnNumber; }

bool recruit(int First, int Count, const std::function<void()> &Work) {
  int End = First;
  while (End < First + Count && hasWorker(End))
    ++End;
  // From the last, so that a thread that is awake finds letters for those that it wakes.
  for (int Number = End - 1; Number >= First; --Number)
    Workers[Number].load()->post(Work);
  for (int Number = First; Number < std::min(End, 2 * First); ++Number)
    Workers[Number].load()->wake();
  return End > First;
}

bool startThread(void *(*Run)(void *), void *Argument) {
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setdetachstate(&Attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&Attributes, stackSize());
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before); // The new thread inherits the mask.
  pthread_t Thread{};
  const bool IsStarted = pthread_create(&Thread, &Attributes, Run, Argument) == 0;
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  pthread_attr_destroy(&Attributes);
  return IsStarted;
}

} // namespace rcc
