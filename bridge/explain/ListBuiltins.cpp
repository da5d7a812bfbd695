#include "bridge/explain/ListBuiltins.h"

#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

std::string_view kindOf(const Builtin &Row) {
  if (!Row.Prelude.empty())
    return "prelude";
  return Row.Lower ? "lowered" : "";
}

std::string_view noteOn(const Builtin &Row) {
  if (Row.routine().InLanes != rt::None)
    return "vector maths";
  if (Row.has(trait::Draws))
    return "draws";
  return Row.mayWarn() ? "one thread" : "";
}

} // namespace

SEXP listBuiltins() {
  auto IsPublic = [](const Builtin &Row) { return !Row.has(trait::Internal); };
  SEXP Table =
      PROTECT(Rf_allocMatrix(STRSXP, 6, static_cast<int>(llvm::count_if(builtins(), IsPublic))));
  R_xlen_t Next = 0;
  for (const Builtin &Row : llvm::make_filter_range(builtins(), IsPublic))
    for (std::string_view Cell :
         {Row.Name, Row.package(), Row.Formals, kindOf(Row), noteOn(Row), Row.generics()})
      SET_STRING_ELT(Table, Next++, Rf_mkCharLen(Cell.data(), static_cast<int>(Cell.size())));
  UNPROTECT(1);
  return Table;
}

} // namespace rcc
