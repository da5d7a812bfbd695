// Inspect.cpp: questions for which R has no method, and which take it less time than a handler for
// errors takes to set up.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"

#include <cmath>

namespace rcc::classes {
namespace {

/// The one argument, if that is a factor, dates, times or a data frame.
SEXP objectIn(const Call &C) {
  return Column::of(C.only(), /*MayHaveNames=*/true).hasClass() ||
                 Frame::of(C.only(), /*MayHaveOthers=*/true)
             ? C[0]
             : nullptr;
}

} // namespace

SEXP lengthOf(const Call &C) { return objectIn(C) ? Rf_ScalarInteger(LENGTH(C[0])) : nullptr; }
SEXP namesOf(const Call &C) { return objectIn(C) ? Rf_getAttrib(C[0], R_NamesSymbol) : nullptr; }
SEXP classOf(const Call &C) { return objectIn(C) ? Rf_getAttrib(C[0], R_ClassSymbol) : nullptr; }

SEXP field(const Call &C) {
  return C.size() == 2 && TYPEOF(C[1]) == STRSXP && TYPEOF(C[0]) == VECSXP ? item(C) : nullptr;
}

SEXP isNa(const Call &C) {
  const Column From = Column::of(C.only());
  if (!From.hasClass())
    return nullptr;
  const llvm::ArrayRef<double> Numbers = doublesOf(From.Data);
  SEXP Flags = Rf_allocVector(LGLSXP, From.Length);
  if (From.Length > 0)
    llvm::transform(Numbers, LOGICAL(Flags), [](double Each) { return std::isnan(Each); });
  return Flags;
}

SEXP asInteger(const Call &C) {
  const Column From = Column::of(C.only());
  if (!From.hasClass())
    return nullptr;
  if (From.Type == INTSXP)
    return bare(From);
  const llvm::ArrayRef<double> Numbers = doublesOf(From.Data);
  if (From.Length == 0 ||
      !llvm::all_of(Numbers, [](double Each) { return std::fabs(Each) < INT_MAX; }))
    return nullptr;
  SEXP Integers = Rf_allocVector(INTSXP, From.Length);
  llvm::copy(Numbers, INTEGER(Integers));
  return Integers;
}

} // namespace rcc::classes
