#pragma once

#include "backend/Kernel.h"

namespace llvm {
class Constant;
class Function;
} // namespace llvm

namespace rcc {

/// The IR generated around one kernel. The types are those of rt_headers/rcc_launch.h.
struct ExpandedKernel {
  const Kernel *Shape = nullptr;
  llvm::Function *Written = nullptr; ///< The per-element function.
  /// `int (begin, end, [output or accumulator,] arguments..., [grid, y, z,] [any_order])`: the loop
  /// over x.
  llvm::Function *Range = nullptr;
  bool TakesOrder = false;
  /// What the runtime is given for a count: an `rcc_expanded`, or a reduction's `rcc_reducer`.
  /// Null if the kernel needs a grid, or is serial.
  llvm::Constant *CountEntry = nullptr;
  llvm::Constant *GridEntry = nullptr; ///< The same for a grid, if it was asked for.

  // For reductions only.
  llvm::Function *Initialize = nullptr;
  llvm::Function *Convert = nullptr; ///< Null if the accumulator is the result.
};

/// How a kernel is launched.
struct KernelUses {
  bool OnGrid = false;
  bool MayBeSerial = false; ///< The module itself gives it a grid, which may ask for index order.
};

ExpandedKernel expandKernel(llvm::Module &Module, const Kernel &Shape, KernelUses Uses);

} // namespace rcc
