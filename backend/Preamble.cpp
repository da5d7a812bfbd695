// Preamble.cpp: for a small region, the headers would otherwise take three quarters of the time.
#include "backend/Preamble.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "clang/Serialization/PCHContainerOperations.h"

using namespace clang;

namespace rcc {

void usePreamble(CompilerInvocation &Invocation,
                 llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
                 llvm::MemoryBuffer &Source) {
  static bool IsFirst = true;
  if (std::exchange(IsFirst, false))
    return;
  static const auto &Preamble = *new auto([&] {
    PreambleCallbacks Callbacks;
    return PrecompiledPreamble::Build(
        Invocation, &Source, {0, true},
        CompilerInstance::createDiagnostics(*Files, Invocation.getDiagnosticOpts(),
                                            new IgnoringDiagConsumer),
        Files, std::make_shared<PCHContainerOperations>(), /*StoreInMemory=*/true, "", Callbacks);
  }());
  if (Preamble) // Otherwise the headers are read as usual, and any error in them is reported.
    Preamble->AddImplicitPreamble(Invocation, Files, &Source);
}

} // namespace rcc
