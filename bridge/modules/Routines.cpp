#include "bridge/modules/Routines.h"

#include "bridge/modules/Run.h"

#include "llvm/ADT/SmallVector.h"

#include <R_ext/Memory.h>

namespace rcc::modules {

SEXP callRoutine(const RExport &Export, void *Thunk, llvm::ArrayRef<SEXP> Given) {
  SEXP Result = nullptr;
  llvm::SmallVector<rcc_cell, 8> Cells(Given.size() + 1);
  Cells[0] = std::bit_cast<rcc_cell>(&Result);
  runCompiled([&] {
    const void *Scratch = vmaxget();
    int Copies = 0;
    for (std::size_t I = 0; I < Given.size(); ++I) {
      const bool IsCopied = Export.Parameters[I].IsWritten;
      Cells[I + 1] = std::bit_cast<rcc_cell>(IsCopied ? PROTECT(Rf_duplicate(Given[I])) : Given[I]);
      Copies += IsCopied;
    }
    reinterpret_cast<CallThunk *>(Thunk)(Cells.data());
    UNPROTECT(Copies);
    vmaxset(Scratch);
    if (!Result) {
      Rf_warning("converting NULL pointer to R NULL");
      Result = R_NilValue;
    }
  });
  return Result;
}

} // namespace rcc::modules
