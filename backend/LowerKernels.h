#pragma once

#include "backend/Kernel.h"

#include "llvm/ADT/ArrayRef.h"

namespace rcc {

/// The functions behind the macros rcc_foreach and rcc_reduce.
constexpr llvm::StringLiteral LaunchForeach = "rcc_launch_foreach";
constexpr llvm::StringLiteral LaunchReduce = "rcc_launch_reduce";

/// Gives each kernel its loop and its entry points, and replaces every launch.
void lowerKernels(llvm::Module &Module, llvm::ArrayRef<Kernel> Kernels);

} // namespace rcc
