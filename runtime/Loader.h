// Loader.h: links machine code into this process.
#pragma once

#include "metadata/MachineCode.h"

#include "llvm/ADT/StringMap.h"

#include <memory>
#include <optional>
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
  return {Name, (const void *)Address}; // No named cast takes both functions and data.
}

#define RCC_HOST_SYMBOL(Name) ::rcc::hostSymbol(#Name, &(Name))

/// When it is destroyed, its handles are released and its code is unloaded.
class LoadedModule {
public:
  LoadedModule(llvm::orc::JITDylib &Library, Exports Records)
      : Records(std::move(Records)), Library(Library) {}
  ~LoadedModule();
  LoadedModule(const LoadedModule &) = delete;
  LoadedModule &operator=(const LoadedModule &) = delete;

  /// Null if the module does not define `Symbol` for others to use.
  template <typename Entity> Entity *address(const llvm::Twine &Symbol) const {
    return reinterpret_cast<Entity *>(Symbols.lookup(Symbol.str()));
  }

  /// Runs the module's `init`, if it has one. Linking does not, because `init` may call R.
  void initialize() const;

  const Exports Records;
  /// The addresses of `Records.Functions`.
  std::vector<void *> Functions;
  /// Source lines that run in SIMD lanes. Empty unless the module tracks lines.
  std::set<unsigned> VectorLines;
  /// The symbols that it takes from the process, and where, as in MachineCode.
  std::vector<std::string> Imports, ImportedAt;
  std::string RoutineFindings;

private:
  friend class Loader;
  llvm::orc::JITDylib &Library;
  llvm::StringMap<void *> Symbols;
};

/// It must outlive the modules that it loads.
class Loader {
public:
  static llvm::Expected<std::unique_ptr<Loader>> create(std::vector<HostSymbol> Symbols);
  ~Loader();

  llvm::Expected<std::unique_ptr<LoadedModule>> link(MachineCode Code);

  llvm::Expected<void *> find(const LoadedModule &Module, llvm::StringRef Symbol);

private:
  explicit Loader(std::unique_ptr<llvm::orc::LLJIT> JIT);

  std::unique_ptr<llvm::orc::LLJIT> JIT;
  std::string LinkErrors;
  unsigned Loaded = 0;
};

} // namespace rcc
