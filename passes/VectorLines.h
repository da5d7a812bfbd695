// VectorLines.h: which lines of the source run in SIMD lanes, for jit_explain().
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <set>

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace rcc {

/// Records in `Module` that these instructions have been widened.
void noteVectorLines(llvm::Module &Module, llvm::ArrayRef<const llvm::Instruction *> Widened);

/// For an optimised module. Empty unless it tracks lines.
std::set<unsigned> findVectorLines(const llvm::Module &Module);

} // namespace rcc
