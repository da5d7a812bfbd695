#include "bridge/profile/Arguments.h"

#include "bridge/devices/DeviceArrays.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Reader.h"

namespace rcc {
namespace {

/// Visits the bindings of the formals, and the items of `...`, that are not missing.
template <typename Visitor>
void forEachArgument(const CompiledFunction &Code, const CallFrame &Call, const Visitor &Visit) {
  SEXP Frame = Call.Environment;
  for (SEXP Formals = Code.Owner.Formals; Formals != R_NilValue; Formals = CDR(Formals)) {
    if (TAG(Formals) == R_DotsSymbol)
      forEachDot(Frame, Visit);
    else if (const Binding Bound =
                 Binding::in(Frame, TAG(Formals), Code.Whole.isExposed() && !Call.IsFresh);
             Bound.Is >= Binding::Lazy)
      Visit(Bound);
  }
}

} // namespace

bool prepareArguments(const CompiledFunction &Code, const CallFrame &Call, bool StopsAtObject) {
  SEXP Frame = Call.Environment;
  static const NameSet Nothing;
  const Program &Whole = Code.Whole;
  const NameSet &Changing = Whole.outsideWrite() ? Whole.sharedNames() : Nothing;
  auto IsDefault = [&](const Binding &Promise) { return Promise.scope() == Frame; };

  bool HasObject = false, HasUnforced = false, AllAreQuiet = true,
       NothingAssigns = !Whole.runsUnknownCode();
  forEachArgument(Code, Call, [&](const Binding &Bound) {
    HasUnforced |= Bound.Is == Binding::Lazy;
    if (Bound.Is == Binding::Lazy && IsDefault(Bound))
      return;
    SEXP Value = quietValue(Bound, Changing);
    AllAreQuiet &= Value != nullptr;
    NothingAssigns = NothingAssigns && (Value || isHarmless(Bound));
    HasObject |= Value && Rf_isObject(Value) && !Rf_isFunction(Value) && !isDeviceArray(Value);
  });
  if (HasUnforced && !(HasObject && StopsAtObject))
    forEachArgument(Code, Call, [&](const Binding &Bound) {
      if (Bound.Is != Binding::Lazy)
        return;
      // The fast version of a closed program evaluates defaults itself.
      if (IsDefault(Bound) ? Whole.runsUnknownCode() && isSettled(Bound)
                           : isSettled(Bound) ||
                                 (NothingAssigns && (AllAreQuiet || quietValue(Bound, Changing))))
        Bound.force();
    });
  return HasObject;
}

} // namespace rcc
