// Serve.cpp: the loop of the compiler's process. It keeps only the preamble between requests.
#include "driver/Serve.h"

#include "driver/Answer.h"
#include "platform/Platform.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

#include <array>

using namespace llvm;

namespace rcc {
namespace {

std::optional<service::Request> receive() {
  std::string Message;
  for (std::array<char, 16384> Piece; !service::isWhole(Message);) {
    const ssize_t Count =
        sys::RetryAfterSignal(-1, read, service::SocketDescriptor, Piece.data(), Piece.size());
    if (Count <= 0)
      return std::nullopt;
    Message.append(Piece.data(), Count);
  }
  return service::Request::fromBytes(Message);
}

/// Relative paths, and variables such as `CPATH` and `CUDA_HOME`, are to mean what they do in R.
void adoptSurroundings(const service::Request &Asked) {
  std::ignore = chdir(Asked.Directory.c_str()); // If it is gone, so are the files in it.
  platform::clearEnvironment();
  for (StringRef Variable : Asked.Environment) {
    const auto [Name, Value] = Variable.split('=');
    setenv(Name.str().c_str(), Value.str().c_str(), /*replace=*/1);
  }
}

} // namespace

int serve(ArrayRef<StringRef> Arguments) {
  const std::string Identity = toHex(platform::buildIdOf(reinterpret_cast<void *>(serve)));
  if (Arguments.size() == 1 && Arguments[0] == "--identity") {
    outs() << "namespace rcc { const char *CompilerIdentity = \"" << Identity << "\"; }\n";
    return 0;
  }
  if (Arguments.size() != 2) {
    errs() << "rcc: error: 'rcc serve' is for the R package, which starts it by itself\n";
    return 1;
  }
  if (Arguments[1] != Identity)
    return service::OtherBuild;
  // The end of the socket would not do: nothing reads it in mid-compilation, and a fork of R may
  // hold it open. R may also have ended before this line.
  if (!platform::endWithParent() || Arguments[0] != itostr(getppid()))
    return 1;

  raw_fd_ostream Replies(service::SocketDescriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  while (const std::optional<service::Request> Asked = receive()) {
    adoptSurroundings(*Asked);
    const service::Reply Result = answer(*Asked);
    std::ignore = chdir("/"); // So that no folder is kept in use.
    Replies << Result.toBytes();
  }
  return 0;
}

} // namespace rcc
