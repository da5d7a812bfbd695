// VectorMaths.h: tells the optimiser about the vector forms of the `rcc_simd_` functions.
#pragma once

namespace llvm {
class Module;
class PassBuilder;
class TargetLibraryInfoImpl;
class TargetMachine;
} // namespace llvm

namespace rcc {

/// Adds those that `Module` may use on this CPU to `Library`, and to `Builder`'s pipelines the
/// passes that make the best of them.
void offerVectorMaths(llvm::Module &Module, const llvm::TargetMachine &Machine,
                      llvm::TargetLibraryInfoImpl &Library, llvm::PassBuilder &Builder);

} // namespace rcc
