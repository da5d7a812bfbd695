// Compiler.h: from dialect C to code that is loaded in R's process.
//
// A child process compiles, and R's only links. R waits for it interruptibly, so these functions
// may run R code and throw RJump. Their Error is a service::CompilerUnavailable if the child gave
// no reply, and the next request then tries again. Any other is about the code or the compiler.
#pragma once

#include "runtime/Loader.h"
#include "service/Job.h"

namespace rcc {

class DeviceModule;
struct Target;

/// What compiled code may call in the package's library.
struct HostSymbols {
  std::vector<HostSymbol> ForRegions; ///< These work only while a function from jit() runs.
  std::vector<HostSymbol> ForAll;
};

/// Must be called before any code is loaded.
void provideSymbols(HostSymbols Symbols);

llvm::Expected<service::Reply> askCompiler(service::Request Asked);

// Both of these use the disk cache, and start no process for what they find there.
llvm::Expected<std::unique_ptr<LoadedModule>> loadBitcode(llvm::StringRef Bitcode, bool ForDevice);
llvm::Expected<std::unique_ptr<LoadedModule>> compileAndLoad(const std::string &Source,
                                                             bool ForDevice = false);
/// The position of an import that is `ForRegions`.
std::optional<std::size_t> findRegionImport(const LoadedModule &Code);
/// For code that was loaded `ForDevice`. The programs that are built for it use the disk cache too.
std::shared_ptr<DeviceModule> deviceSideOf(const LoadedModule &Code, const Target &Where);

/// What compileAndLoad() makes: "llvm", "asm" or "opencl"; or else "ptx".
llvm::Expected<std::string> compileToText(const std::string &Source, llvm::StringRef Kind);

/// Raises R's own error if the C stack is too nearly full for the front end or the linker.
void requireStackToCompile();

} // namespace rcc
