#include "bridge/Arguments.h"

#include "bridge/DeviceArrays.h"
#include "bridge/Lookup.h"
#include "bridge/Reader.h"

namespace rcc {
namespace {

/// Visits the bindings of the formals, and the items of `...`, that are not missing.
template <typename Visitor>
void forEachArgument(const Compiled &Code, SEXP Frame, const Visitor &Visit) {
  const auto Find = Code.Whole.isExposed() ? quietBindingIn : bindingIn;
  for (SEXP Formals = CAR(Code.Source); Formals != R_NilValue; Formals = CDR(Formals)) {
    SEXP Name = TAG(Formals), Bound = Find(Frame, Name);
    if (Bound && TYPEOF(Bound) == DOTSXP)
      for (; Bound != R_NilValue; Bound = CDR(Bound))
        Visit(Name, CAR(Bound));
    else if (Bound && Bound != R_MissingArg && Bound != R_UnboundValue)
      Visit(Name, Bound);
  }
}

bool isUnforced(SEXP Bound) { return TYPEOF(Bound) == PROMSXP && !isForced(Bound); }

bool isConstant(SEXP Promise) {
  return Rf_isVectorAtomic(R_PromiseExpr(Promise)) || R_PromiseExpr(Promise) == R_NilValue;
}

} // namespace

const char *prepareArguments(const Compiled &Code, SEXP Frame, bool StopsAtObject) {
  static const NameSet Nothing;
  const Program &Whole = Code.Whole;
  const NameSet &Changing = Whole.writesOutside() ? Whole.sharedNames() : Nothing;
  auto IsDefault = [&](SEXP Promise) { return promiseEnvironment(Promise) == Frame; };

  const char *Object = nullptr;
  bool HasUnforced = false, AllAreQuiet = true, NothingAssigns = !Whole.runsUnknownCode();
  forEachArgument(Code, Frame, [&](SEXP Name, SEXP Bound) {
    HasUnforced |= isUnforced(Bound);
    if (isUnforced(Bound) && IsDefault(Bound))
      return;
    SEXP Value = quietValue(Bound, Changing);
    AllAreQuiet &= Value != nullptr;
    NothingAssigns = NothingAssigns && (Value || Bound == R_MissingArg || isHarmless(Bound));
    if (Value && Rf_isObject(Value) && !Rf_isFunction(Value) && !isDeviceArray(Value))
      Object = CHAR(PRINTNAME(Name));
  });
  if (HasUnforced && !(Object && StopsAtObject))
    forEachArgument(Code, Frame, [&](SEXP, SEXP Bound) {
      if (!isUnforced(Bound))
        return;
      // The fast version of a closed program evaluates defaults itself.
      if (IsDefault(Bound) ? Whole.runsUnknownCode() && isConstant(Bound)
                           : isConstant(Bound) ||
                                 (NothingAssigns && (AllAreQuiet || quietValue(Bound, Changing))))
        Rf_eval(Bound, Frame);
    });
  return Object;
}

} // namespace rcc
