#include "metadata/SourceModule.h"

#include "llvm/IR/Module.h"

namespace rcc {

void keepOnlySource(std::unique_ptr<llvm::Module> &Module, Exports &Records) {
  if (!Records.pragma(RSourcePragma))
    return;
  auto Bare = std::make_unique<llvm::Module>(Module->getName(), Module->getContext());
  Bare->setTargetTriple(Module->getTargetTriple());
  Bare->setDataLayout(Module->getDataLayout());
  Records = {.Version = Records.Version, .Pragmas = std::move(Records.Pragmas)};
  writeExports(Records, *Bare);
  Module = std::move(Bare);
}

} // namespace rcc
