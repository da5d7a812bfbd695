#include "support/Rehearse.h"

#include "platform/Platform.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace rcc {
namespace {

void limit(int Resource, rlim_t Most) {
  const rlimit Limits{Most, Most};
  setrlimit(Resource, &Limits); // It fails only if the limit is lower already.
}

/// Makes every failure end the child in silence, without the parent's handlers or its `atexit`
/// list.
void confine(std::size_t InputBytes) {
  for (int Signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGXCPU})
    std::signal(Signal, [](int) { _exit(1); });
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void *, const char *, bool) { _exit(1); });
  close(STDERR_FILENO);
  platform::endWithParent();
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_CPU, 5 + (InputBytes >> 20U));
  if (const std::size_t InUse = platform::addressSpaceInUse())
    limit(RLIMIT_AS, InUse + (std::size_t{256} << 20U) + 200 * InputBytes);
}

} // namespace

// The answer comes through a pipe, since the host program may reap children by itself.
bool survivesRehearsal(std::size_t InputBytes, llvm::function_ref<void()> Work) {
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return true;
  char Done = 1;
  const pid_t Child = fork();
  if (Child == 0) {
    confine(InputBytes);
    try {
      Work();
    } catch (...) {
      _exit(1);
    }
    _exit(write(Pipe[1], &Done, 1) == 1 ? 0 : 1);
  }
  close(Pipe[1]);
  const bool Survives = Child < 0 || llvm::sys::RetryAfterSignal(-1, read, Pipe[0], &Done, 1) == 1;
  close(Pipe[0]);
  if (Child > 0)
    llvm::sys::RetryAfterSignal(-1, waitpid, Child, nullptr, 0);
  return Survives;
}

} // namespace rcc
