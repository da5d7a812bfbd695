// Sides.h: which functions of a module belong to its kernels, and which may launch one.
#pragma once

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IRBuilder.h"

namespace rcc {

/// Whether it calls one of the `rcc_run_` functions of rt_headers/rcc_launch.h.
bool isLaunch(const llvm::CallBase &Call);
/// Whether the runtime has a function of the same type that also tracks the memory.
bool managesMemory(const llvm::Function &Callee);

/// Calls `rcc_offload_Name`, where `Name` loses any `rcc_` of its own.
llvm::Value *callHook(llvm::IRBuilder<> &B, llvm::StringRef Name, llvm::Type *Result,
                      llvm::ArrayRef<llvm::Value *> Arguments);

class Sides {
public:
  explicit Sides(llvm::Module &Module);

  /// Such a function may run on any thread, and so is left as it is.
  bool isInKernel(const llvm::Function &F) const { return InKernels.contains(&F); }
  bool mayLaunch(const llvm::Function &F) const { return Launching.contains(&F); }
  bool mayLaunch(const llvm::Instruction &Step) const;

private:
  void addToKernels(const llvm::Constant &Used);

  llvm::SmallPtrSet<const llvm::Constant *, 32> InKernels, Launching;
};

/// Has `F` tell the runtime of each access that it makes to memory which a device may hold.
/// `Lent` are those of its local arrays that a kernel may be given.
void announceAccesses(llvm::Function &F, const Sides &Known,
                      llvm::ArrayRef<llvm::AllocaInst *> Lent);

} // namespace rcc
