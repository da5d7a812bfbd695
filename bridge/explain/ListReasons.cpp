#include "bridge/explain/ListReasons.h"

#include "frontend/tables/Reason.h"

namespace rcc {

SEXP listReasons() {
  const llvm::ArrayRef<ReasonInfo> Rows = Reasons.drop_front();
  SEXP Table = PROTECT(Rf_allocMatrix(STRSXP, 3, static_cast<int>(Rows.size())));
  R_xlen_t Next = 0;
  for (const ReasonInfo &Row : Rows)
    for (std::string_view Cell : {Row.Name, Row.Message, Row.advice()})
      SET_STRING_ELT(Table, Next++, Rf_mkCharLen(Cell.data(), static_cast<int>(Cell.size())));
  UNPROTECT(1);
  return Table;
}

} // namespace rcc
