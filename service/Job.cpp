#include "service/Job.h"

#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>

using namespace llvm;

namespace rcc::service {
namespace {

/// The process that the last job left. It is ended and reaped at exit.
std::unique_ptr<Process> Idle;

[[maybe_unused]] const int ForksStartTheirOwn =
    pthread_atfork(nullptr, nullptr, [] { Idle.reset(); });

std::string describeEnd(const Program &Compiler, std::optional<int> Status) {
  if (!Status)
    return "ended without a reply";
  if (WIFSIGNALED(*Status))
    return "was ended by signal " + std::to_string(WTERMSIG(*Status));
  if (WEXITSTATUS(*Status) == OtherBuild)
    return "is of another build, since rccjit was installed again after it was loaded; restart R";
  return "ended with status " + std::to_string(WEXITSTATUS(*Status)) + "; running '" +
         Compiler.Path + " --version' may show why";
}

} // namespace

Job::Job(Program Compiler, Request Asked) : Compiler(std::move(Compiler)) {
  std::error_code IsGone;
  Asked.Directory = std::filesystem::current_path(IsGone);
  for (char **Variable = environ; Variable && *Variable; ++Variable)
    Asked.Environment.emplace_back(*Variable);
  Outgoing = Asked.toBytes();
  start();
}

void Job::start() {
  Sent = 0;
  Child = std::move(Idle);
  IsReused = Child != nullptr;
  if (!IsReused) {
    ErrorOr<std::unique_ptr<Process>> New = Process::start(Compiler);
    if (!New) {
      WhyNone = "could not be started from '" + Compiler.Path + "': " + New.getError().message();
      return;
    }
    Child = std::move(*New);
  }
  exchange();
}

/// A process that died while it was idle is no reason for this job to fail.
void Job::giveUp(bool WasUnread) {
  WhyNone = describeEnd(Compiler, Child->stop());
  Child.reset();
  if (IsReused && WasUnread)
    start();
}

/// Sends and receives as much as it can without waiting.
void Job::exchange() {
  while (Sent < Outgoing.size()) {
    const ssize_t Count =
        send(Child->socket(), &Outgoing[Sent], Outgoing.size() - Sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (Count < 0)
      return errno == EAGAIN ? void() : giveUp(/*WasUnread=*/true);
    Sent += Count;
  }
  for (std::array<char, 16384> Piece; !isWhole(Incoming);) {
    const ssize_t Count = recv(Child->socket(), Piece.data(), Piece.size(), MSG_DONTWAIT);
    if (Count < 0 && errno == EAGAIN)
      return;
    if (Count <= 0)
      return giveUp(/*WasUnread=*/Count < 0 && errno == ECONNRESET);
    Incoming.append(Piece.data(), Count);
  }
  Answer = Reply::fromBytes(Incoming);
  if (!Answer->HasCrashed)
    Idle = std::move(Child);
  Child.reset();
}

bool Job::poll(std::chrono::milliseconds Patience) {
  if (Child && !Child->isOwn()) {
    WhyNone = "works for the process that this one was forked from";
    Child.reset();
  }
  if (!Child)
    return true;
  pollfd Awaited{Child->socket(), static_cast<short>(Sent < Outgoing.size() ? POLLOUT : POLLIN), 0};
  if (::poll(&Awaited, 1, static_cast<int>(Patience.count())) > 0)
    exchange();
  return !Child;
}

Expected<Reply> Job::take() {
  if (!Answer)
    return make_error<CompilerUnavailable>(WhyNone);
  return std::move(*Answer);
}

} // namespace rcc::service
