// Process.cpp: the child shares as little with R as it can.
//
// It is spawned, so R's memory is not copied and no fork handler runs. It has its own process
// group, so a terminal's Ctrl-C reaches only R, which decides what to abandon. It holds none of R's
// descriptors, so it keeps no pipe or lock open. The kernel ends it with R: see driver/Serve.cpp.
#include "service/Process.h"

#include "platform/Platform.h"
#include "service/Protocol.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

using namespace llvm;

namespace rcc::service {
namespace {

/// Gives 0, or the number of the error.
int spawn(const Program &Compiler, int Socket, pid_t &Child) {
  posix_spawn_file_actions_t Files;
  posix_spawnattr_t State;
  posix_spawn_file_actions_init(&Files);
  posix_spawnattr_init(&State);
  const auto Destroy = scope_exit([&] {
    posix_spawn_file_actions_destroy(&Files);
    posix_spawnattr_destroy(&State);
  });

  int Failure = posix_spawn_file_actions_adddup2(&Files, Socket, SocketDescriptor);
  for (const int Standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (Failure == 0)
      Failure = posix_spawn_file_actions_addopen(&Files, Standard, "/dev/null", O_RDWR, 0);
  for (const int Open : platform::openDescriptors())
    if (Failure == 0 && Open > SocketDescriptor)
      Failure = posix_spawn_file_actions_addclose(&Files, Open);
  if (Failure != 0)
    return Failure;

  sigset_t All, None;
  sigfillset(&All);
  sigemptyset(&None);
  posix_spawnattr_setsigdefault(&State, &All);
  posix_spawnattr_setsigmask(&State, &None);
  posix_spawnattr_setflags(&State,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  const std::string Parent = std::to_string(getpid());
  const char *Words[] = {Compiler.Path.c_str(), ServeCommand.data(), Parent.c_str(),
                         Compiler.Identity.c_str(), nullptr};
  return posix_spawn(&Child, Words[0], &Files, &State, const_cast<char **>(Words), environ);
}

} // namespace

Process::Process() : Parent(getpid()) {}

ErrorOr<std::unique_ptr<Process>> Process::start(const Program &Compiler) {
  std::unique_ptr<Process> New(new Process);
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return errnoAsErrorCode();
  const auto Close = scope_exit([&] {
    close(Ends[0]);
    close(Ends[1]);
  });
  // If R's standard output is closed, what R prints must not go to the compiler.
  New->Socket = fcntl(Ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (New->Socket < 0)
    return errnoAsErrorCode();
  if (const int Failure = spawn(Compiler, Ends[1], New->Id))
    return std::error_code(Failure, std::generic_category());
  return New;
}

Process::~Process() {
  stop();
  close(Socket);
}

bool Process::isOwn() const { return getpid() == Parent; }

std::optional<int> Process::stop() {
  const pid_t Child = std::exchange(Id, 0);
  if (Child == 0 || !isOwn())
    return std::nullopt;
  // A host may reap children by itself, and the number may then be another process's by now.
  int Status = 0;
  pid_t Ended = waitpid(Child, &Status, WNOHANG);
  if (Ended == 0 && kill(Child, SIGKILL) == 0)
    Ended = sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  return Ended == Child ? std::optional(Status) : std::nullopt;
}

} // namespace rcc::service
