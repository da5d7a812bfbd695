#include "bridge/r/Lookup.h"

#include "frontend/syntax/Builtin.h"

#include <R_ext/Utils.h>

namespace rcc {
namespace {

/// Longer chains of promises, and larger expressions, are simply not understood.
constexpr int LongestChain = 8;
constexpr int DeepestExpression = 6;

const NameSet NothingChanges;

bool isChanging(SEXP Symbol, const NameSet &Changing) {
  if (Symbol == R_SeedsSymbol) // Any draw assigns it.
    return true;
  for (const std::string &Name : Changing)
    if (Name == CHAR(PRINTNAME(Symbol)))
      return true;
  return false;
}

bool makesFunction(SEXP Code, SEXP Environment) {
  return TYPEOF(Code) == LANGSXP && CAR(Code) == R_FunctionSymbol && Rf_length(Code) >= 3 &&
         Binding::from(Environment, R_FunctionSymbol).Value == baseFunction("function");
}

bool isHarmless(SEXP Code, SEXP Environment, const NameSet &Changing, int Depth) {
  if (TYPEOF(Code) == SYMSXP) {
    SEXP Value = Code == R_MissingArg ? R_NilValue
                 : isChanging(Code, Changing)
                     ? nullptr
                     : quietValue(Binding::from(Environment, Code), Changing);
    return Value && !Rf_isObject(Value) && (Rf_isVectorAtomic(Value) || Value == R_NilValue);
  }
  if (TYPEOF(Code) != LANGSXP)
    return Rf_isVectorAtomic(Code) && !Rf_isObject(Code);
  if (Depth > DeepestExpression || !Rf_isSymbol(CAR(Code)))
    return false;
  std::string_view Name = CHAR(PRINTNAME(CAR(Code)));
  const Builtin *Row = findBuiltin(Name);
  bool IsPlain = Name == "(" || (Row && Row->hasFastVersion() && !Row->takesFunction() &&
                                 !Row->has(trait::Internal));
  SEXP Standard = IsPlain ? standardFunction(CAR(Code), Row ? Row->package() : "base") : nullptr;
  if (!Standard || findFunction(Environment, CAR(Code), false) != Standard)
    return false;
  for (SEXP Rest = CDR(Code); Rest != R_NilValue; Rest = CDR(Rest))
    if (!isHarmless(CAR(Rest), Environment, Changing, Depth + 1))
      return false;
  return true;
}

bool fetchesLazily(SEXP Code) {
  static SEXP Fetch = Rf_install("lazyLoadDBfetch");
  return TYPEOF(Code) == LANGSXP && CAR(Code) == Fetch;
}

} // namespace

bool isLazyLoaded(const Binding &Bound) {
  return Bound.Is == Binding::Lazy && fetchesLazily(Bound.code());
}

bool isSettled(const Binding &Bound) {
  if (Bound.Is != Binding::Lazy)
    return false;
  SEXP Code = Bound.code();
  return Rf_isVectorAtomic(Code) || Code == R_NilValue || fetchesLazily(Code) ||
         makesFunction(Code, Bound.scope());
}

SEXP quietValue(const Binding &Bound, const NameSet &Changing) {
  Binding Link = Bound;
  for (int Step = 0; Link.Is == Binding::Lazy && Step < LongestChain; ++Step) {
    SEXP Code = Link.code();
    if (TYPEOF(Code) == LANGSXP)
      return fetchesLazily(Code) || makesFunction(Code, Link.scope()) ? Link.force() : nullptr;
    if (TYPEOF(Code) != SYMSXP)
      return Code;
    if (Code == R_MissingArg || isChanging(Code, Changing))
      return nullptr;
    Link = Binding::from(Link.scope(), Code);
  }
  return Link.Value;
}

SEXP quietValue(const Binding &Bound) { return quietValue(Bound, NothingChanges); }

SEXP ownFunction(SEXP Environment, SEXP Symbol, bool IsFamiliar) {
  const Binding Bound = Binding::in(Environment, Symbol, /*MayBeActive=*/!IsFamiliar);
  SEXP Value = Bound.Is == Binding::Unbound ? R_NilValue : quietValue(Bound);
  // Forcing settles it, as calling the function would.
  return !Value ? nullptr : Rf_isFunction(Value) ? Bound.force() : R_UnboundValue;
}

SEXP findFunction(SEXP Environment, SEXP Symbol, bool IsFamiliar) {
  for (; Environment != R_EmptyEnv; Environment = parentOf(Environment)) {
    if (SEXP Cached = IsFamiliar && Environment == R_GlobalEnv ? globalValue(Symbol) : nullptr;
        Cached && (Rf_isFunction(Cached) || Cached == R_UnboundValue))
      return Cached;
    if (SEXP Own = ownFunction(Environment, Symbol, IsFamiliar); Own != R_UnboundValue)
      return Own;
  }
  return R_UnboundValue;
}

SEXP findFunctionIn(SEXP Frame, SEXP Symbol) {
  SEXP Value = quietValue(Binding::in(Frame, Symbol));
  return Value && Rf_isFunction(Value) ? Value : nullptr;
}

bool isSameCode(SEXP First, SEXP Second) {
  constexpr int BitForBit = 1 | 2 | 16 | 32;
  auto IsCode = [](SEXP Part) {
    return (TYPEOF(Part) == LANGSXP || TYPEOF(Part) == LISTSXP) &&
           (!hasAttributes(Part) || CAR(Part) == R_BraceSymbol);
  };
  for (; First != Second; First = CDR(First), Second = CDR(Second)) {
    if (!IsCode(First) || !IsCode(Second))
      return R_compute_identical(First, Second, BitForBit);
    R_CheckStack();
    if (TYPEOF(First) != TYPEOF(Second) || TAG(First) != TAG(Second) ||
        !isSameCode(CAR(First), CAR(Second)))
      return false;
  }
  return true;
}

bool isHarmless(const Binding &Bound, const NameSet &Changing) {
  return Bound.Is != Binding::Lazy || isHarmless(Bound.code(), Bound.scope(), Changing, 0);
}

bool isHarmless(const Binding &Bound) { return isHarmless(Bound, NothingChanges); }

} // namespace rcc
