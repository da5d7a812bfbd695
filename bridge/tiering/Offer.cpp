// Offer.cpp: has R call the compiled form of a closure, in a call that R itself makes.
//
//   fit <- solve_it(x, method)      # `solve_it` has the loops
//
// The call must stay as it was written, since sys.call() and match.call() show it. So the compiled
// form is bound to the callee's name in the frame where R will start to look, by an active binding
// that removes itself when it is read. No other R code runs between the offer and that lookup, so
// none can see the binding. UseMethod() is offered the method that it is about to choose.
#include "bridge/tiering/Offer.h"

#include "bridge/r/Lookup.h"

#include <chrono>
#include <cstdio>
#include <cstring>
#include <utility>

namespace rcc {
namespace {

SEXP take(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP /*Environment*/) {
  SEXP Offered = CADR(Arguments);
  R_removeVarFromFrame(TAG(Offered), CADDR(Arguments));
  return CAR(Offered);
}

/// Entering a compiled function takes microseconds, which a short callee does not win back. So a
/// site that is reached in quick succession times some calls with the offer, and some without.
class Trial {
public:
  /// The clock may choose only if R and compiled code give the same bits.
  explicit Trial(bool IsExact) : IsTimed(IsExact) {}

  bool offers() {
    const unsigned Step = Count++ % Period;
    if (IsTimed && (Step == 0 || Step == Batch || Step == 2 * Batch)) {
      Clock::duration Taken = Clock::now() - std::exchange(Began, Clock::now());
      With = Step == Batch ? Taken : With;
      Pays = Step == 0 || With > Batch * Quick || (Step == 2 * Batch && With <= Taken);
    }
    return Pays;
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr unsigned Batch = 16, Period = 1024;
  static constexpr std::chrono::microseconds Quick{30};

  unsigned Count = 0;
  bool IsTimed, Pays = true;
  Clock::time_point Began;
  Clock::duration With{};
};

Trial &trialAt(SEXP Site) {
  static SEXP Name = Rf_install("trial");
  SEXP Memory = transientOf(Site), Bytes = valueIn(Memory, Name);
  if (TYPEOF(Bytes) == RAWSXP && XLENGTH(Bytes) == sizeof(Trial))
    return *reinterpret_cast<Trial *>(RAW(Bytes));
  Rf_defineVar(Name, Bytes = PROTECT(Rf_allocVector(RAWSXP, sizeof(Trial))), Memory);
  UNPROTECT(1);
  SEXP Math = valueIn(valueIn(Site, Rf_install("owner")), Rf_install("math"));
  return *new (RAW(Bytes)) Trial(std::strcmp(CHAR(Rf_asChar(Math)), "exact") == 0);
}

/// A site is an environment. It remembers the `callee` that it last met, and its `compiled` form.
SEXP compiledFormAt(SEXP Site, SEXP Callee) {
  static SEXP CalleeName = Rf_install("callee"), CompiledName = Rf_install("compiled");
  SEXP Memory = transientOf(Site);
  if (valueIn(Memory, CalleeName) != Callee)
    callPackage("meet_callee", {Site, Callee});
  return valueIn(Memory, CompiledName);
}

bool mayOffer(SEXP Name, SEXP Frame) {
  return !R_EnvironmentIsLocked(Frame) && !R_existsVarInFrame(Frame, Name);
}

void offer(SEXP Site, SEXP Name, SEXP Callee, SEXP Frame) {
  if (!Callee || TYPEOF(Callee) != CLOSXP || !mayOffer(Name, Frame))
    return;
  if (SEXP CompiledFunction = compiledFormAt(Site, Callee); TYPEOF(CompiledFunction) == CLOSXP)
    tryOffer(Name, CompiledFunction, Frame);
}

SEXP offerCallee(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  if (trialAt(CADR(Arguments)).offers()) {
    SEXP Name = Rf_installTrChar(STRING_ELT(CADDR(Arguments), 0));
    offer(CADR(Arguments), Name, findFunction(Environment, Name, false), Environment);
  }
  return Rf_ScalarLogical(TRUE);
}

SEXP methodName(SEXP Generic, const char *Class) {
  const char *Prefix = CHAR(PRINTNAME(Generic));
  std::size_t Size = std::strlen(Prefix) + std::strlen(Class) + 2;
  char *Text = R_alloc(Size, 1);
  std::snprintf(Text, Size, "%s.%s", Prefix, Class);
  return Rf_install(Text);
}

/// The method that UseMethod() finds under `Name`. As for findFunction(), null means unsure: where
/// R looks after the caller's top environment and the registered methods depends on its version.
SEXP methodNamed(SEXP Name, SEXP Caller, SEXP Generic) {
  static SEXP TableName = Rf_install(".__S3MethodsTable__.");
  SEXP Visible = findFunction(Caller, Name, false), Top = Rf_topenv(R_NilValue, Caller);
  for (SEXP Each = Caller; Each != R_EmptyEnv && Each != parentOf(Top); Each = parentOf(Each))
    if (!Visible || findFunctionIn(Each, Name))
      return Visible;
  SEXP Table = quietValue(Binding::in(Rf_topenv(R_NilValue, environmentOf(Generic)), TableName));
  if (Table && Rf_isEnvironment(Table) && R_existsVarInFrame(Table, Name))
    return Rf_eval(Name, Table);
  return Visible == R_UnboundValue ? Visible : nullptr;
}

/// Takes the site, the generic's name, the object to dispatch on, and the generic's caller.
SEXP offerMethod(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  static SEXP ClassesOf = baseFunction(".class2");
  SEXP Object = CADDDR(Arguments), Caller = CAD4R(Arguments);
  SEXP GenericName = Rf_installTrChar(STRING_ELT(CADDR(Arguments), 0));
  SEXP Generic = findFunction(parentOf(Environment), GenericName, false);
  if (!Generic || TYPEOF(Generic) != CLOSXP || Rf_isS4(Object) || Caller == R_EmptyEnv)
    return R_NilValue;
  SEXP Call = PROTECT(Rf_lang2(ClassesOf, quoted(Object)));
  SEXP Classes = PROTECT(Rf_eval(Call, R_BaseEnv)), Name = nullptr, Method = R_UnboundValue;
  for (R_xlen_t I = 0; I <= XLENGTH(Classes) && Method == R_UnboundValue; ++I) {
    Name = methodName(GenericName,
                      I < XLENGTH(Classes) ? Rf_translateChar(STRING_ELT(Classes, I)) : "default");
    Method = methodNamed(Name, Caller, Generic);
  }
  offer(CADR(Arguments), Name, Method, Caller);
  UNPROTECT(2);
  return R_NilValue;
}

SEXP functionNamed(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP /*Environment*/) {
  SEXP Name = Rf_installTrChar(STRING_ELT(CADR(Arguments), 0));
  SEXP Found = findFunction(CADDR(Arguments), Name, false);
  return Found && Found != R_UnboundValue ? Found : R_NilValue;
}

} // namespace

// A weak reference is saved empty.
SEXP transientOf(SEXP Owner) {
  static SEXP Name = Rf_install("transient");
  if (SEXP Known = valueIn(Owner, Name);
      TYPEOF(Known) == WEAKREFSXP && R_WeakRefKey(Known) == Owner)
    return R_WeakRefValue(Known);
  SEXP Memory = PROTECT(R_NewEnv(R_EmptyEnv, FALSE, 0));
  Rf_defineVar(Name, PROTECT(R_MakeWeakRef(Owner, Memory, R_NilValue, FALSE)), Owner);
  UNPROTECT(2);
  return Memory;
}

bool tryOffer(SEXP Name, SEXP Function, SEXP Frame) {
  if (!mayOffer(Name, Frame))
    return false;
  SEXP Offered = PROTECT(Rf_cons(Function, R_NilValue));
  SET_TAG(Offered, Name);
  SEXP Body = PROTECT(externalCall(take, Offered, Frame));
  R_MakeActiveBinding(Name, PROTECT(makeClosure(R_NilValue, Body, R_BaseEnv)), Frame);
  UNPROTECT(3);
  return true;
}

std::vector<R_ExternalMethodDef> offerExternals() {
  return {{"offer_callee", routine(offerCallee), 2},
          {"offer_method", routine(offerMethod), 4},
          {"function_named", routine(functionNamed), 2}};
}

} // namespace rcc
