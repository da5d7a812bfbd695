#include "bridge/modules/Run.h"

#include "bridge/r/RApi.h"
#include "runtime/Task.h"

#include <R_ext/Utils.h>

namespace rcc::modules {
namespace {

struct Interrupts final : Embedder {
  Buffer allocate(rcc_type /*Type*/, rcc_index /*Length*/) override { return {}; }
  void release(void * /*Object*/) override {}

  bool poll() override { return Jump.attempt(R_CheckUserInterrupt); }

  PostponedJump Jump;
};

} // namespace

void runCompiled(llvm::function_ref<void()> Code) {
  Interrupts Host;
  {
    Task Work(&Host);
    callR(Code);
  }
  Host.Jump.resume();
}

} // namespace rcc::modules
