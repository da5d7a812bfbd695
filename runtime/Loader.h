// Loader.h: brings a bitcode module into this process as machine code for its CPU.
#pragma once

#include "metadata/Exports.h"

#include <memory>
#include <set>

namespace llvm::orc {
class JITDylib;
class LLJIT;
} // namespace llvm::orc

namespace rcc {

/// A function or variable of this process that modules may use, besides its public symbols.
struct HostSymbol {
  const char *Name;
  const void *Address;
};

template <typename Entity> HostSymbol hostSymbol(const char *Name, Entity *Address) {
  return {Name, (const void *)Address}; // No named cast takes both functions and volatile data.
}

#define RCC_HOST_SYMBOL(Name) ::rcc::hostSymbol(#Name, &(Name))

/// Its code is unloaded when it is destroyed.
class LoadedModule {
public:
  LoadedModule(llvm::orc::JITDylib &Library, Exports Records)
      : Records(std::move(Records)), Library(Library) {}
  ~LoadedModule();
  LoadedModule(const LoadedModule &) = delete;
  LoadedModule &operator=(const LoadedModule &) = delete;

  const Exports Records;
  /// The addresses of `Records.Functions`.
  std::vector<void *> Functions;
  /// Source lines that run in SIMD lanes. Empty unless the module tracks lines.
  std::set<unsigned> VectorLines;

private:
  friend class Loader;
  llvm::orc::JITDylib &Library;
};

/// It must outlive the modules that it loads.
class Loader {
public:
  static llvm::Expected<std::unique_ptr<Loader>> create(std::vector<HostSymbol> Symbols);
  ~Loader();

  llvm::Expected<std::unique_ptr<LoadedModule>> load(llvm::StringRef Bitcode, unsigned Level);

  llvm::Expected<void *> find(const LoadedModule &Module, llvm::StringRef Symbol);

  /// The IR, or the assembly, that load() makes of a module.
  static llvm::Expected<std::string> show(llvm::StringRef Bitcode, unsigned Level, bool AsAssembly);

private:
  explicit Loader(std::unique_ptr<llvm::orc::LLJIT> JIT);

  std::unique_ptr<llvm::orc::LLJIT> JIT;
  std::string LinkErrors;
  unsigned Loaded = 0;
};

} // namespace rcc
