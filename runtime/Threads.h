// Threads.h: how many threads a launch may use, and how it gets them.
#pragma once

#include <functional>

namespace rcc {

/// The most threads that can be asked for.
constexpr int MaxThreads = 1024;

/// `RCC_NUM_THREADS` if that is a valid count, or else the cores that the process may use.
int threadCount();
void setThreadCount(int Count);

/// threadCount(), except in a forked child: the pool's threads did not come along.
int usableThreads();

/// The calling pool thread's number, from 1.
int poolThreadNumber();

/// Has `Count` pool threads, numbered from `First`, call `Work` as soon as each is free. Does not
/// wait. Those that cannot be started are left out; false if that is all of them.
bool recruit(int First, int Count, const std::function<void()> &Work);

/// Starts a thread that takes no signals and is never joined. False if the system refuses.
bool startThread(void *(*Run)(void *), void *Argument);

} // namespace rcc
