// FindSerial.h: finds the kernels whose elements must run in order, on the launching thread.
//
//   int seen;
//   int RCC_KERNEL count(double in) { return seen += 1; }      // Threads and lanes would lose
//   counts. double RCC_KERNEL ways(double n) { return rcc_choose(n, 2.5); }      // R warns, from
//   any thread.
//
// Running in order is right for any kernel, so a doubt costs only speed, and a warning.
#pragma once

#include "backend/CheckKernels.h"

namespace rcc {

/// Sets `Shape.IsSerial`, and warns at the cause. Call it only if the file has no errors.
void findSerialKernels(llvm::ArrayRef<clang::Decl *> Declarations,
                       llvm::MutableArrayRef<CheckedKernel> Kernels);

} // namespace rcc
