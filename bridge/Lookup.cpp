#include "bridge/Lookup.h"

#include "frontend/syntax/Builtin.h"

#include <R_ext/Utils.h>

namespace rcc {
namespace {

/// Longer chains of promises, and larger expressions, are simply not understood.
constexpr int LongestChain = 8;
constexpr int DeepestExpression = 6;

const NameSet NothingChanges;

bool isChanging(SEXP Symbol, const NameSet &Changing) {
  for (const std::string &Name : Changing)
    if (Name == CHAR(PRINTNAME(Symbol)))
      return true;
  return false;
}

bool makesFunction(SEXP Code, SEXP Environment) {
  return TYPEOF(Code) == LANGSXP && CAR(Code) == R_FunctionSymbol && Rf_length(Code) >= 3 &&
         lookUp(Environment, R_FunctionSymbol).Value == baseFunction("function");
}

bool isHarmless(SEXP Code, SEXP Environment, int Depth) {
  if (TYPEOF(Code) == SYMSXP) {
    SEXP Value = Code == R_MissingArg ? R_NilValue
                                      : quietValue(lookUp(Environment, Code).Value, NothingChanges);
    return Value && !Rf_isObject(Value) && (Rf_isVectorAtomic(Value) || Value == R_NilValue);
  }
  if (TYPEOF(Code) != LANGSXP)
    return Rf_isVectorAtomic(Code) && !Rf_isObject(Code);
  if (Depth > DeepestExpression || !Rf_isSymbol(CAR(Code)))
    return false;
  std::string_view Name = CHAR(PRINTNAME(CAR(Code)));
  const Builtin *Row = findBuiltin(Name);
  bool IsPlain = Name == "(" || (Row && Row->hasFastVersion() && !Row->takesFunction());
  SEXP Standard = IsPlain ? standardFunction(CAR(Code), Row ? Row->package() : "base") : nullptr;
  if (!Standard || findFunction(Environment, CAR(Code), false) != Standard)
    return false;
  for (SEXP Rest = CDR(Code); Rest != R_NilValue; Rest = CDR(Rest))
    if (!isHarmless(CAR(Rest), Environment, Depth + 1))
      return false;
  return true;
}

} // namespace

bool isLazyLoaded(SEXP Promise) {
  static SEXP Fetch = Rf_install("lazyLoadDBfetch");
  SEXP Code = R_PromiseExpr(Promise);
  return TYPEOF(Code) == LANGSXP && CAR(Code) == Fetch;
}

SEXP quietBindingIn(SEXP Environment, SEXP Symbol) {
  if (!R_existsVarInFrame(Environment, Symbol))
    return R_UnboundValue;
  return R_BindingIsActive(Symbol, Environment) ? nullptr : bindingIn(Environment, Symbol);
}

Binding lookUp(SEXP Environment, SEXP Symbol) {
  for (; Environment != R_EmptyEnv; Environment = parentOf(Environment))
    if (R_existsVarInFrame(Environment, Symbol))
      return {Environment,
              R_BindingIsActive(Symbol, Environment) ? nullptr : bindingIn(Environment, Symbol)};
  return {};
}

SEXP quietValue(SEXP Bound, const NameSet &Changing) {
  for (int Step = 0; Bound && Bound != R_MissingArg && Step < LongestChain; ++Step) {
    if (TYPEOF(Bound) != PROMSXP)
      return Bound;
    if (isForced(Bound) || isLazyLoaded(Bound))
      return isForced(Bound) ? valueOf(Bound) : Rf_eval(Bound, R_BaseEnv);
    SEXP Code = R_PromiseExpr(Bound);
    if (makesFunction(Code, promiseEnvironment(Bound)))
      return Rf_eval(Bound, R_BaseEnv);
    if (TYPEOF(Code) == LANGSXP || (TYPEOF(Code) == SYMSXP && isChanging(Code, Changing)))
      return nullptr;
    Bound = TYPEOF(Code) == SYMSXP ? lookUp(promiseEnvironment(Bound), Code).Value : Code;
  }
  return nullptr;
}

SEXP findFunction(SEXP Environment, SEXP Symbol, bool IsFamiliar) {
  for (; Environment != R_EmptyEnv; Environment = parentOf(Environment)) {
    SEXP Bound = nullptr;
    if (IsFamiliar && Environment == R_GlobalEnv) { // R caches searches that start here.
      Bound = bindingFrom(Environment, Symbol);
      if (Rf_isFunction(Bound) || Bound == R_UnboundValue)
        return Bound;
      if (TYPEOF(Bound) == PROMSXP && isForced(Bound) && Rf_isFunction(valueOf(Bound)))
        return valueOf(Bound);
    }
    if (!IsFamiliar && R_existsVarInFrame(Environment, Symbol) &&
        R_BindingIsActive(Symbol, Environment))
      return nullptr;
    Bound = bindingIn(Environment, Symbol);
    if (Bound == R_UnboundValue)
      continue;
    SEXP Value = quietValue(Bound, NothingChanges);
    if (Value && Rf_isFunction(Value) && TYPEOF(Bound) == PROMSXP)
      Rf_eval(Bound, Environment); // Settles it, as calling the function would.
    if (!Value || Rf_isFunction(Value))
      return Value;
  }
  return R_UnboundValue;
}

SEXP findFunctionIn(SEXP Frame, SEXP Symbol) {
  SEXP Value = quietValue(quietBindingIn(Frame, Symbol), NothingChanges);
  return Value && Rf_isFunction(Value) ? Value : nullptr;
}

bool hasMethod(SEXP Environment, SEXP Symbol, std::string_view Package) {
  static SEXP Table = Rf_install(".__S3MethodsTable__.");
  SEXP Own = standardFunction(Symbol, Package);
  SEXP Found = findFunction(Environment, Symbol, true);
  if (Found != R_UnboundValue)
    return !Own || Found != Own;
  return !Own && R_existsVarInFrame(Rf_eval(Table, namespaceOf(Package)), Symbol);
}

bool isSameCode(SEXP First, SEXP Second) {
  constexpr int BitForBit = 1 | 2 | 16 | 32;
  auto IsCode = [](SEXP Part) {
    return (TYPEOF(Part) == LANGSXP || TYPEOF(Part) == LISTSXP) &&
           (attributesOf(Part) == R_NilValue || CAR(Part) == R_BraceSymbol);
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

bool isHarmless(SEXP Promise) {
  return TYPEOF(Promise) != PROMSXP || isForced(Promise) ||
         isHarmless(R_PromiseExpr(Promise), promiseEnvironment(Promise), 0);
}

} // namespace rcc
