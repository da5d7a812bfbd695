// Ticker.cpp: lets compiled loops poll for interrupts at the cost of one load.
//
// A thread sets `rcc_attention` a moment after each acknowledgement. When no compiled code is
// running, nobody acknowledges, and the thread sleeps for good.
#include "runtime/Ticker.h"

#include "rt_headers/rcc_region.h"
#include "runtime/Threads.h"

#include <pthread.h>
#include <semaphore.h>

#include <chrono>
#include <thread>

rcc_flag rcc_attention{1};

namespace rcc {
namespace {

/// R looks at the clock for setTimeLimit() only on every sixth poll.
constexpr std::chrono::milliseconds Interval(20);

sem_t Acknowledged;
bool IsTicking = false;

[[maybe_unused]] const int RestartsAfterFork = pthread_atfork(nullptr, nullptr, [] {
  IsTicking = false;
  rcc_attention = 1;
});

void *tick(void * /*Unused*/) {
  for (;;) {
    sem_wait(&Acknowledged);
    std::this_thread::sleep_for(Interval);
    rcc_attention = 1;
  }
}

bool startTicking() {
  sem_init(&Acknowledged, 0, 0);
  return startThread(tick, nullptr);
}

} // namespace

void acknowledgeAttention() {
  IsTicking = IsTicking || startTicking();
  if (!IsTicking)
    return; // The flag stays set, so loops are slow but can still be interrupted.
  rcc_attention = 0;
  sem_post(&Acknowledged);
}

} // namespace rcc
