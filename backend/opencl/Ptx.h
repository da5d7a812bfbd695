// Ptx.h: how Clang is told to turn a program of WriteOpenCL.h into PTX.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace rcc {

/// Clang's flags for the GPU `Name`, such as "sm_90"; if that is empty, for sm_75 and later.
/// Without the CUDA toolkit's libdevice, the PTX leaves its maths functions to be linked.
llvm::Expected<std::vector<std::string>> flagsForPtx(std::string Name, unsigned Level);

} // namespace rcc
