// Instance.h: a loaded module, as R uses it.
#pragma once

#include "bridge/modules/Launch.h"
#include "runtime/Loader.h"

namespace rcc::modules {

class Instance {
public:
  explicit Instance(std::shared_ptr<LoadedModule> Code);

  /// Calls an export with a value for each formal. A variable is set if it is given one, and else
  /// read. The result is not protected.
  SEXP use(size_t Export, llvm::ArrayRef<SEXP> Given);

  const std::shared_ptr<LoadedModule> Code;
  std::vector<RExport> Interface;

private:
  struct EntryPoint {
    void *Address = nullptr;
    Converter *Convert = nullptr;
  };

  EntryPoint entryPointOf(const RExport &Export) const;
  SEXP readPointer(const RExport &Variable, const char *Target) const;
  void bindPointer(const RExport &Variable, void *Address, SEXP Value);

  std::vector<EntryPoint> Entries;
  /// Copies of what R gave to pointer variables. One lasts while such a variable points into it.
  std::list<Block> Bound;
};

} // namespace rcc::modules
