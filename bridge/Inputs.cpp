#include "bridge/Inputs.h"

#include "bridge/Lookup.h"
#include "bridge/Reader.h"

#include <climits>
#include <cmath>
#include <cstring>

namespace rcc {
namespace {

/// A compact sequence longer than this is left compact, and to R.
constexpr R_xlen_t LongestExpanded = R_xlen_t{1} << 27U;
/// With this many versions at a point, the next ones are specialised to types alone.
constexpr std::size_t MostDetailedVersions = 12;

Sight opaque(const char *Why) { return {.Is = Observed::Opaque, .Text = Why}; }

Sight lookAtArray(SEXP Value) {
  Sight Seen{
      .Is = Observed::Array, .Type = typeOf(Value), .Length = Rf_xlength(Value), .Object = Value};
  if (!hasPlainShape(Value))
    return opaque("which has names, more than two dimensions, or other attributes");
  if (attributesOf(Value) != R_NilValue) {
    SEXP Dimensions = CAR(attributesOf(Value));
    Seen.IsMatrix = true;
    Seen.Rows = INTEGER_ELT(Dimensions, 0);
    Seen.Columns = INTEGER_ELT(Dimensions, 1);
  }
  if (Seen.Length > INT_MAX || (Seen.Length > LongestExpanded && !DATAPTR_OR_NULL(Value)))
    return opaque("which is too long");
  if (Seen.Length == 1) {
    double Number = Seen.Number = firstNumber(Value);
    Seen.IsNatural = !std::signbit(Number) && Number <= INT_MAX && std::floor(Number) == Number;
  }
  return Seen;
}

Sight lookAtValue(const rcc_frame &Frame, SEXP Value) {
  if (typeOf(Value) != RCC_UNBOUND)
    return lookAtArray(Value);
  if (const char *Text = plainText(Value))
    return {.Is = Observed::String, .Object = Value, .Text = Text};
  if (TYPEOF(Value) == CLOSXP && environmentOf(Value) == Frame.Environment)
    return {.Is = Observed::Function, .Object = Value, .Text = "which is a function"};
  return opaque("which is not a logical, integer or double vector or matrix");
}

bool isOwnDefault(const rcc_frame &Frame, const Place &Where, SEXP Promise) {
  for (const Argument &Formal : Frame.Code->function().Literal->Arguments)
    if (Formal.Name == Where.Name)
      return promiseEnvironment(Promise) == Frame.Environment &&
             Formal.Value->Source == R_PromiseExpr(Promise);
  return false;
}

/// The item of a plain list that has exactly this name.
Sight lookAtField(const rcc_frame &Frame, SEXP List, const std::string &Field) {
  SEXP Names =
      TYPEOF(List) == VECSXP && !Rf_isObject(List) ? Rf_getAttrib(List, R_NamesSymbol) : R_NilValue;
  for (R_xlen_t I = 0; I < Rf_xlength(Names); ++I)
    if (STRING_ELT(Names, I) != NA_STRING && Field == CHAR(STRING_ELT(Names, I)))
      return lookAtValue(Frame, VECTOR_ELT(List, I));
  return opaque("which is not a plain list with that name in it");
}

Sight lookAtLoop(const rcc_frame &Frame, const Place &Where) {
  const rcc_frame::Loop State = Frame.loop(Where.Loop);
  if (State.Length > INT_MAX)
    return opaque("which is too long");
  if (Where.Scope == Place::LoopPosition)
    return {.Is = Observed::Array,
            .Type = RCC_INTEGER,
            .IsNatural = true,
            .Length = 1,
            .Number = static_cast<double>(State.Position)};
  if (State.IsRange)
    return {.Is = Observed::Range,
            .IsNatural = State.By > 0,
            .Length = State.Length,
            .Number = static_cast<double>(State.From)};
  return lookAtValue(Frame, Frame.sequence(Where.Loop));
}

} // namespace

Sight look(const rcc_frame &Frame, const Scopes &Around, const Place &Where, SEXP Symbol) {
  if (Where.Scope < Place::Frame)
    return lookAtLoop(Frame, Where);
  bool IsLocal = Where.Scope == Place::Frame;
  Binding Found = IsLocal ? Binding{Frame.Environment, bindingIn(Frame.Environment, Symbol)}
                          : lookUp(Around[Where.Scope], Symbol);
  if (!Found.Home || Found.Value == R_UnboundValue)
    return {};
  if (Found.Value == R_MissingArg)
    return {.Is = Observed::Missing, .Text = "which is missing"};
  if (!Found.Value)
    return opaque("which is an active binding");

  SEXP Value = Found.Value;
  if (TYPEOF(Value) == PROMSXP && !isForced(Value) && IsLocal)
    return {.Is = isOwnDefault(Frame, Where, Value) ? Observed::Default : Observed::Promise,
            .Object = Value};
  if (TYPEOF(Value) == PROMSXP && !isForced(Value) && !isLazyLoaded(Value))
    return opaque("which has not been evaluated yet");
  if (TYPEOF(Value) == PROMSXP)
    Value = isForced(Value) ? valueOf(Value) : Rf_eval(Value, R_BaseEnv);

  Sight Seen =
      Where.Field.empty() ? lookAtValue(Frame, Value) : lookAtField(Frame, Value, Where.Field);
  Seen.Home = Found.Home;
  Seen.IsLocked = !IsLocal && R_BindingIsLocked(Symbol, Found.Home);
  Seen.IsUnshared = Seen.Object == Found.Value && !MAYBE_SHARED(Value) && !ALTREP(Value);
  return Seen;
}

bool matches(const Observed &Expected, const Sight &Seen) {
  if (Expected.Is != Seen.Is) // A string that is not looked into is as good as anything opaque.
    return Expected.Is == Observed::Opaque && Seen.Is == Observed::String;
  switch (Seen.Is) {
  case Observed::Array:
    return Expected.Type == Seen.Type && Expected.IsMatrix == Seen.IsMatrix &&
           Expected.IsLocked == Seen.IsLocked && (Seen.IsNatural || !Expected.IsNatural) &&
           (Expected.Length == Observed::Unknown
                ? Seen.Length != 1
                : Expected.Length == Seen.Length && Expected.Rows == Seen.Rows);
  case Observed::Range:
    return Expected.IsNatural == Seen.IsNatural;
  case Observed::String:
    return Expected.Text == Seen.Text && Expected.IsLocked == Seen.IsLocked;
  case Observed::Function:
    return Expected.Code == R_ClosureExpr(Seen.Object);
  default:
    return true;
  }
}

void fillSlot(rcc_slot &Slot, const Sight &Seen) {
  Slot.length = Seen.Length;
  Slot.rows = Seen.Rows;
  Slot.columns = Seen.Columns;
  Slot.values[0] = Seen.Number;
  bool HasData = Seen.Is == Observed::Array && Seen.Type != RCC_NULL && Seen.Length != 1;
  Slot.data = HasData ? const_cast<void *>(DATAPTR_RO(Seen.Object)) : nullptr;
}

Observed FrameObserver::observe(const Place &Where) {
  Sight Seen;
  callR([&] {
    Seen =
        look(Frame, Around, Where, Where.Name.empty() ? nullptr : Rf_install(Where.Name.c_str()));
  });
  Observed Now{Seen.Is, Seen.Type, Seen.IsMatrix, Seen.IsLocked, Seen.IsNatural};
  Now.Text = Seen.Text;
  if (Seen.Is == Observed::Function)
    Now.Code = Frame.Code->Owner.keep(R_ClosureExpr(Seen.Object));
  bool IsCoarse = Earlier.size() >= MostDetailedVersions;
  if (Seen.Is == Observed::String && IsCoarse)
    return {.Is = Observed::Opaque, .Text = "which is a string that keeps changing"};
  if (Seen.Is != Observed::Array)
    return Now;

  bool KeepsLength = Seen.Length > 0 && Seen.Length <= RCC_SHORT_LENGTH && !IsCoarse;
  Now.IsNatural &= !IsCoarse || Where.Scope == Place::LoopPosition;
  for (const std::shared_ptr<Version> &Other : Earlier)
    for (const Input &Before : Other->Plan.Inputs) {
      const Observed &Then = Before.Expected;
      if (Before.Where != Where || Then.Is != Observed::Array || Then.Type != Seen.Type ||
          Then.IsMatrix != Seen.IsMatrix)
        continue;
      if (Then.Length == 1)
        Now.IsNatural &= Then.IsNatural;
      else
        KeepsLength &= Then.Length == Seen.Length && Then.Rows == Seen.Rows;
    }
  if (KeepsLength || Seen.Length == 1) {
    Now.Length = static_cast<int>(Seen.Length);
    Now.Rows = static_cast<int>(Seen.Rows);
  }
  return Now;
}

} // namespace rcc
