// Process.h: one running `rcc serve`, which lasts no longer than this object or this process.
#pragma once

#include "llvm/Support/Error.h"

#include <sys/types.h>

#include <memory>
#include <string>

namespace rcc::service {

/// The `rcc` to run, and the identity that it must have.
struct Program {
  std::string Path, Identity;
};

class Process {
public:
  static llvm::ErrorOr<std::unique_ptr<Process>> start(const Program &Compiler);
  ~Process();
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;

  /// False in a fork of the process that started it, which must neither talk to it nor end it.
  bool isOwn() const;
  /// Ends it, if it has not ended, and gives the status of waitpid(). Absent if that is lost.
  std::optional<int> stop();

  int socket() const { return Socket; }

private:
  Process();

  const pid_t Parent;
  pid_t Id = 0;
  int Socket = -1;
};

} // namespace rcc::service
