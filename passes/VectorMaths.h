// VectorMaths.h: tells the optimiser about the vector forms of the `rcc_simd_` functions.
#pragma once

namespace llvm {
class Module;
class TargetLibraryInfoImpl;
class TargetMachine;
} // namespace llvm

namespace rcc {

/// Adds those that `Module` may use on this CPU to `Library`.
void offerVectorMaths(llvm::Module &Module, const llvm::TargetMachine &Machine,
                      llvm::TargetLibraryInfoImpl &Library);

} // namespace rcc
