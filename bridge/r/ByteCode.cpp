#include "bridge/r/ByteCode.h"

#include <R_ext/Utils.h>

namespace rcc {

SEXP constantsOf(SEXP ByteCode) {
  return TYPEOF(CDR(ByteCode)) == VECSXP ? CDR(ByteCode) : R_NilValue;
}

SEXP promiseIn(SEXP ByteCode) {
  SEXP Constants = constantsOf(ByteCode);
  for (R_xlen_t I = 0; I < Rf_xlength(Constants); ++I)
    if (isByteCode(VECTOR_ELT(Constants, I)))
      return VECTOR_ELT(Constants, I);
  return R_NilValue;
}

// R's compiler makes calls of its own around the parts of an assignment, so calls are searched too.
void replaceConstants(SEXP Code, const llvm::DenseMap<SEXP, SEXP> &Replacements) {
  auto Replaced = [&](SEXP Part) {
    SEXP New = Replacements.lookup(Part);
    if (!New)
      replaceConstants(Part, Replacements);
    return New;
  };
  R_CheckStack();
  SEXP Constants = isByteCode(Code) ? constantsOf(Code) : R_NilValue;
  for (R_xlen_t I = 0; I < Rf_xlength(Constants); ++I)
    if (SEXP New = Replaced(VECTOR_ELT(Constants, I)))
      SET_VECTOR_ELT(Constants, I, New);
  for (SEXP Cell = TYPEOF(Code) == LANGSXP ? Code : R_NilValue; Cell != R_NilValue;
       Cell = CDR(Cell))
    if (SEXP New = Replaced(CAR(Cell)))
      SETCAR(Cell, New);
}

} // namespace rcc
