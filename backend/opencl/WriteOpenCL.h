// WriteOpenCL.h: the checked kernels of a file as an OpenCL C 1.2 program.
#pragma once

#include "backend/CheckKernels.h"

namespace rcc {

/// The text of a device::Program. It has only what the kernels reach. A kernel that a device cannot
/// run is listed with the reason. The file must have included rt_headers/rcc_device.h.
std::string writeOpenCL(clang::ASTContext &Context, llvm::ArrayRef<CheckedKernel> Kernels,
                        bool MayFuse);

} // namespace rcc
