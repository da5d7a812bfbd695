// Instance.h: a loaded module, as R uses it.
#pragma once

#include "bridge/modules/CallR.h"
#include "bridge/modules/Launch.h"
#include "runtime/Loader.h"

namespace rcc::modules {

class Instance {
public:
  /// `Home` is where the module's R expressions are evaluated.
  Instance(std::shared_ptr<LoadedModule> Code, std::shared_ptr<DeviceModule> OnDevice, SEXP Home);

  /// Calls an export with a value for each formal. A variable is set if it is given one, and else
  /// read. The result is not protected.
  SEXP use(size_t Export, llvm::ArrayRef<SEXP> Given);

  const std::shared_ptr<LoadedModule> Code;
  const std::shared_ptr<DeviceModule> OnDevice; ///< Null for the CPU.
  std::vector<RExport> Interface;
  Expressions InR;

private:
  struct EntryPoint {
    void *Address = nullptr;
    Converter *Convert = nullptr;
  };

  EntryPoint entryPointOf(const RExport &Export) const;
  SEXP call(const RExport &Export, EntryPoint Entry, llvm::ArrayRef<SEXP> Given) const;
  SEXP readPointer(const RExport &Variable, const char *Target) const;
  void bindPointer(const RExport &Variable, void *Address, SEXP Value);

  std::vector<EntryPoint> Entries;
  /// Copies of what R gave to pointer variables. One lasts while such a variable points into it.
  std::list<Block> Bound;
};

} // namespace rcc::modules
