#include "support/Isolate.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"

#include <optional>

using namespace llvm;

namespace rcc {
namespace {

constexpr unsigned StackBytes = 64U << 20U;

void onFatalError(void *Message, const char *Reason, bool /*WantsReport*/) {
  *static_cast<std::string *>(Message) = Reason;
  if (CrashRecoveryContext *Recovery = CrashRecoveryContext::GetCurrent())
    Recovery->HandleExit(1);
}

} // namespace

Error runIsolated(function_ref<Error()> Work) {
  std::optional<std::string> Failure = "it crashed";
  std::string Fatal;
  ScopedFatalErrorHandler Handler(onFatalError, &Fatal);
  CrashRecoveryContext::Enable();
  CrashRecoveryContext().RunSafelyOnThread(
      [&] {
        Error Result = Work();
        Failure = Result ? std::optional(toString(std::move(Result))) : std::nullopt;
      },
      StackBytes);
  CrashRecoveryContext::Disable();
  return Failure ? createStringError(Fatal.empty() ? *Failure : Fatal) : Error::success();
}

} // namespace rcc
