#pragma once

#include "backend/Kernel.h"

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace rcc {

/// The IR generated around one kernel. The types are those of rt_headers/rcc_launch.h.
struct ExpandedKernel {
  const Kernel *Shape = nullptr;
  llvm::Function *Element = nullptr; ///< The function as written.
  /// `int (begin, end, [output or accumulator,] arguments...)`: the loop over `Element`.
  llvm::Function *Range = nullptr;
  llvm::Function *Expand = nullptr; ///< `Range` as an `rcc_expanded`.

  // For reductions only.
  llvm::Function *Initialize = nullptr;
  llvm::Function *Convert = nullptr; ///< Null if the accumulator is the result.
  llvm::GlobalVariable *Descriptor = nullptr;
};

ExpandedKernel expandKernel(llvm::Module &Module, const Kernel &Shape);

} // namespace rcc
