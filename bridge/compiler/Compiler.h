// Compiler.h: from dialect C to code that is loaded in R's process.
//
// A child process compiles, and R's only links. R waits for it interruptibly, so these functions
// may run R code and throw RJump. Their Error is a service::CompilerUnavailable if the child gave
// no reply, and the next request then tries again. Any other is about the code or the compiler.
#pragma once

#include "runtime/Cache.h"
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

/// Machine code on its way, from the disk cache or else from the compiler.
class Build {
public:
  explicit Build(service::Request Asked);
  ~Build();
  Build(const Build &) = delete;
  Build &operator=(const Build &) = delete;

  /// Never waits. True if finish() would not either. Only one build works in the background at a
  /// time, and this one only begins to if it `MayStart`.
  bool advance(bool MayStart);
  /// Whether a baseline would have to wait its turn.
  static bool isBusy();
  /// Whether one was at work when it was last polled.
  static bool isAnyAtWork();
  bool isAtWork() const { return Work.has_value(); }
  bool isBaseline() const { return Asked.Wanted == service::Request::CompileBaseline; }
  /// Links it.
  llvm::Expected<std::unique_ptr<LoadedModule>> finish();

  bool MayYield = false; ///< A baseline of half its size may push it aside, to begin again later.

private:
  void start();
  /// Takes the compiler's reply, if that comes within `Patience`.
  bool poll(std::chrono::milliseconds Patience);

  const service::Request Asked;
  const Cache Disk;
  const std::string Key;
  std::optional<std::string> Bytes;
  std::optional<service::Job> Work;
  std::optional<llvm::Error> Failure;
};

llvm::Expected<std::unique_ptr<LoadedModule>> loadBitcode(llvm::StringRef Bitcode, bool ForDevice);
/// The position of an import that is `ForRegions`.
std::optional<std::size_t> findRegionImport(const LoadedModule &Code);
/// For code that was loaded `ForDevice`. The programs that are built for it use the disk cache too.
std::shared_ptr<DeviceModule> deviceSideOf(const LoadedModule &Code, const Target &Where);

/// What a region is compiled to: "llvm", "asm", "opencl", "ptx" or "portable".
llvm::Expected<std::string> compileToText(const std::string &Source, llvm::StringRef Kind);
/// The header that portable C needs.
llvm::Expected<std::string> portableRuntime();

/// Raises R's own error if the C stack is too nearly full for the front end or the linker.
void requireStackToCompile();

} // namespace rcc
