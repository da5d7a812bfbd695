#include "bridge/r/Altrep.h"

#include <R_ext/Altrep.h>

#include <cmath>

namespace rcc {

double compactElement(SEXP Vector, R_xlen_t Index) {
  return TYPEOF(Vector) == INTSXP ? INTEGER_ELT(Vector, Index) : REAL_ELT(Vector, Index);
}

// R does not name the class. Its state is the length, the first element and the step; were that to
// change, such vectors would only be expanded like any other.
std::optional<int> compactStep(SEXP Vector) {
  if ((TYPEOF(Vector) != INTSXP && TYPEOF(Vector) != REALSXP) || !isUnexpanded(Vector) ||
      hasAttributes(Vector) || XLENGTH(Vector) < 2)
    return std::nullopt;
  SEXP State = R_altrep_data1(Vector);
  if (TYPEOF(State) != REALSXP || ALTREP(State) || XLENGTH(State) != 3)
    return std::nullopt;
  const double Length = REAL_ELT(State, 0), First = REAL_ELT(State, 1), Step = REAL_ELT(State, 2);
  const bool Agrees = Length == static_cast<double>(XLENGTH(Vector)) && std::abs(Step) == 1 &&
                      compactElement(Vector, 0) == First && First == std::floor(First) &&
                      compactElement(Vector, XLENGTH(Vector) - 1) == First + (Length - 1) * Step;
  return Agrees ? std::optional(static_cast<int>(Step)) : std::nullopt;
}

bool tryExpand(SEXP Vector) {
  auto Expand = [](void *Data) {
    DATAPTR_RO(static_cast<SEXP>(Data));
    return R_NilValue;
  };
  if (XLENGTH(Vector) <= CheapToExpand && compactStep(Vector))
    Expand(Vector);
  else
    R_tryCatchError(Expand, Vector, [](SEXP, void *) { return R_NilValue; }, nullptr);
  return !isUnexpanded(Vector);
}

void forEachOwner(SEXP Vector, llvm::function_ref<void(SEXP)> Visit) {
  for (; ALTREP(Vector); Vector = R_altrep_data1(Vector)) {
    Visit(R_altrep_data1(Vector));
    Visit(R_altrep_data2(Vector));
  }
}

} // namespace rcc
