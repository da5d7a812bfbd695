// Job.h: one request to the compiler, which works on it in a child process.
//
//   Job Work(Compiler, Asked);                 // Submits, and never blocks.
//   while (!Work.poll(Patience)) { ... }       // May leave; that cancels the work.
//   Expected<Reply> Answer = Work.take();
//
// A job has a process to itself: the one that the last job left, or a new one. So jobs may overlap,
// and cancelling one is ending its process. Jobs are for one thread.
#pragma once

#include "service/Process.h"
#include "service/Protocol.h"

#include <chrono>

namespace rcc::service {

/// The compiler's process did not start, ended without a reply, or is of another build. That says
/// nothing about the request, which may succeed later.
class CompilerUnavailable : public llvm::ErrorInfo<CompilerUnavailable> {
public:
  explicit CompilerUnavailable(std::string Cause) : Cause(std::move(Cause)) {}

  void log(llvm::raw_ostream &Out) const override { Out << "the compiler's process " << Cause; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  static inline char ID = 0;

private:
  std::string Cause;
};

class Job {
public:
  Job(Program Compiler, Request Asked);

  /// Whether the job is over. It waits up to `Patience` for progress, or until a signal arrives.
  bool poll(std::chrono::milliseconds Patience);
  /// Once it is over: the reply, or CompilerUnavailable.
  llvm::Expected<Reply> take();

private:
  void start();
  void exchange();
  void giveUp(bool WasUnread);

  const Program Compiler;
  std::string Outgoing, Incoming;
  std::size_t Sent = 0;
  std::unique_ptr<Process> Child; ///< Null once the job is over.
  bool IsReused = false;
  std::optional<Reply> Answer;
  std::string WhyNone;
};

} // namespace rcc::service
