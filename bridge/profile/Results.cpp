#include "bridge/profile/Results.h"

#include "bridge/profile/Survey.h"
#include "bridge/r/Altrep.h"
#include "bridge/r/Reader.h"
#include "rt_headers/rcc_scalar.h"

#include <climits>

namespace rcc {
namespace {

bool isLike(SEXP Value, SEXP Prototype) {
  if (Prototype == R_NilValue)
    return true;
  R_xlen_t Length = Rf_xlength(Prototype);
  if (TYPEOF(Value) != TYPEOF(Prototype) || (Length > 0 && Rf_xlength(Value) != Length))
    return false;
  if (!hasAttributes(Value) && !hasAttributes(Prototype))
    return true;
  auto Agree = [&](SEXP Name) {
    return R_compute_identical(Rf_getAttrib(Value, Name), Rf_getAttrib(Prototype, Name), 0);
  };
  bool AsksForShape = Length > 0 && Rf_isArray(Prototype);
  return Agree(R_ClassSymbol) && (!AsksForShape || Agree(R_DimSymbol));
}

ResultProfile profileOf(SEXP Value) {
  const rcc_type Type = typeOf(Value);
  if (TYPEOF(Value) == STRSXP && XLENGTH(Value) == 1 && !hasAttributes(Value))
    return {.Lowest = RCC_STRING, .Highest = RCC_STRING};
  if (Type == RCC_NULL)
    return {.Lowest = Type, .Highest = Type};
  if (Type == RCC_UNBOUND || XLENGTH(Value) > INT_MAX ||
      (XLENGTH(Value) > CheapToExpand && isUnexpanded(Value)))
    return {.IsUsable = false};
  ResultProfile Seen{.Lowest = Type, .Highest = Type, .Length = static_cast<int>(XLENGTH(Value))};
  if (hasAttributes(Value)) {
    SEXP Labels = labelsOf(Value);
    Seen.IsMatrix = Rf_isMatrix(Value);
    if (Labels != R_NilValue || Seen.IsMatrix != static_cast<bool>(Rf_isArray(Value)))
      return {.IsUsable = false};
    Seen.Rows = Seen.IsMatrix ? Rf_nrows(Value) : 0;
  }
  if (Seen.Length == 0 || Seen.Length > RCC_SHORT_LENGTH)
    std::tie(Seen.Length, Seen.Rows) = std::pair(InputType::Unknown, 0);
  return Seen;
}

ResultProfile commonTo(ResultProfile A, const ResultProfile &B) {
  A.Lowest = std::min(A.Lowest, B.Lowest);
  A.Highest = std::max(A.Highest, B.Highest);
  A.MayHaveLabels |= B.MayHaveLabels;
  if (A.Length != B.Length || A.Rows != B.Rows)
    std::tie(A.Length, A.Rows) = std::pair(InputType::Unknown, 0);
  A.IsUsable &=
      B.IsUsable && A.IsMatrix == B.IsMatrix &&
      (A.Lowest == A.Highest || (A.Length == 1 && !A.IsMatrix && A.Highest <= RCC_DOUBLE));
  return A.IsUsable ? A : ResultProfile{.IsUsable = false};
}

} // namespace

void checkPrototype(SEXP Value, SEXP Prototype, SEXP Code) {
  if (isLike(Value, Prototype))
    return;
  PROTECT(Value);
  callPackage("stop_mismatch", {Value, Prototype, Code});
  UNPROTECT(1);
}

void checkDeclared(const Node &N, SEXP Value) {
  if (N.Prototype)
    checkPrototype(Value, static_cast<SEXP>(N.Prototype), codeToEvaluate(N));
}

ResultProfile guessFrom(SEXP Prototype) {
  if (TYPEOF(Prototype) == STRSXP)
    return {.Lowest = RCC_STRING, .Highest = RCC_STRING};
  ResultProfile Guess = Prototype == R_NilValue ? ResultProfile() : profileOf(Prototype);
  if (Rf_xlength(Prototype) == 0 && !Guess.IsMatrix)
    Guess.Length = 1;
  return Guess;
}

void profileResult(CompiledFunction &Code, const Node &N, SEXP Value) {
  std::optional<ResultProfile> &Known = Code.Results[N.Id];
  const ResultProfile Seen = profileOf(Value);
  Known = commonTo(Known.value_or(Seen), Seen);
  TypeProfile &Boxed = Code.Types[{&N, TypeSite::Result}];
  Boxed = Boxed.commonTo(typeProfileOf(Value));
}

bool fillResult(rcc_slot &Slot, SEXP Value, const ResultProfile &Expected) {
  if (!Expected.IsUsable) {
    Slot.data = Value;
    return true;
  }
  const ResultProfile Seen = profileOf(Value);
  if (commonTo(Expected, Seen) != Expected)
    return false;
  Slot.type = Seen.Lowest;
  Slot.values[0] = 0;
  Slot.data = Seen.Lowest == RCC_STRING ? STRING_ELT(Value, 0) : nullptr;
  if (Seen.Lowest == RCC_NULL || Seen.Lowest == RCC_STRING)
    return true;
  if (isUnexpanded(Value) && !tryExpand(Value))
    return false;
  if (Expected.Length == InputType::Unknown) {
    Slot.length = XLENGTH(Value);
    Slot.rows = Seen.IsMatrix ? Rf_nrows(Value) : 0;
    Slot.columns = Seen.IsMatrix ? Rf_ncols(Value) : 0;
    Slot.data = const_cast<void *>(DATAPTR_RO(Value));
    return true;
  }
  const void *Data = DATAPTR_RO(Value);
  for (int I = 0; I < Seen.Length; ++I)
    Slot.values[I] = Seen.Lowest == RCC_DOUBLE ? static_cast<const double *>(Data)[I]
                                               : rcc_as_double(static_cast<const int *>(Data)[I]);
  return true;
}

} // namespace rcc
