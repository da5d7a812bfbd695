#include "bridge/Inputs.h"

#include "bridge/Lookup.h"
#include "bridge/Reader.h"

#include "llvm/ADT/StringExtras.h"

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

Observed::Labelling labellingOf(const Sight &Seen) {
  if (!Seen.Labels)
    return Observed::Bare;
  bool HasBoth = Seen.IsMatrix && VECTOR_ELT(Seen.Labels, 0) != R_NilValue &&
                 VECTOR_ELT(Seen.Labels, 1) != R_NilValue;
  return HasBoth ? Observed::FullyLabelled : Observed::Labelled;
}

Sight lookAtArray(SEXP Value) {
  Sight Seen{
      .Is = Observed::Array, .Type = typeOf(Value), .Length = Rf_xlength(Value), .Object = Value};
  SEXP Labels = labelsOf(Value);
  if (!Labels || (Labels != R_NilValue && Seen.Length == 0))
    return opaque("which has a class, more than two dimensions, or other attributes");
  Seen.Labels = Labels == R_NilValue ? nullptr : Labels;
  if (attributesOf(Value) != R_NilValue && Rf_isMatrix(Value)) {
    SEXP Dimensions = Rf_getAttrib(Value, R_DimSymbol);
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

/// A data frame for which `$` has no method.
bool isPlainDataFrame(const rcc_frame &Frame, SEXP List) {
  static SEXP Method = Rf_install("$.data.frame");
  SEXP Class = Rf_getAttrib(List, R_ClassSymbol);
  return Rf_length(Class) == 1 && Rf_inherits(List, "data.frame") &&
         !standardFunction(Method, "base") && !hasMethod(Frame.Environment, Method, "base");
}

Sight lookAtValue(const rcc_frame &Frame, SEXP Value) {
  if (typeOf(Value) != RCC_UNBOUND)
    return lookAtArray(Value);
  if (const char *Text = plainText(Value))
    return {.Is = Observed::String, .Object = Value, .Text = Text};
  if (Rf_isFunction(Value)) {
    bool IsInner = TYPEOF(Value) == CLOSXP && environmentOf(Value) == Frame.Environment;
    return {.Is = Observed::Function,
            .Object = Value,
            .Body = IsInner ? R_ClosureExpr(Value) : nullptr,
            .Text = "which is a function that only R can run"};
  }
  if (TYPEOF(Value) == VECSXP && (!Rf_isObject(Value) || isPlainDataFrame(Frame, Value)))
    return {.Is = Rf_isObject(Value) ? Observed::DataFrame : Observed::List,
            .Object = Value,
            .Text = "which is a list that the fast version cannot use here"};
  return opaque("which is not a logical, integer or double vector or matrix");
}

bool isOwnDefault(const rcc_frame &Frame, const Place &Where, SEXP Promise) {
  for (const Argument &Formal : Frame.Code->function().Literal->Arguments)
    if (Formal.Name == Where.Name)
      return promiseEnvironment(Promise) == Frame.Environment &&
             Formal.Value->Source == R_PromiseExpr(Promise);
  return false;
}

/// Only the type of the item counts, and whether it is one number.
Sight lookAtFirstItem(SEXP List) {
  constexpr R_xlen_t MostTried = 64;
  for (R_xlen_t I = 0; I < std::min(XLENGTH(List), MostTried); ++I)
    if (SEXP Item = VECTOR_ELT(List, I); Item != R_NilValue)
      return typeOf(Item) == RCC_UNBOUND ? Sight{}
                                         : Sight{.Is = Observed::Sample,
                                                 .Type = typeOf(Item),
                                                 .Length = XLENGTH(Item) == 1};
  return {};
}

/// The item that has exactly this name; NULL if no name even starts with it.
Sight lookAtField(const rcc_frame &Frame, SEXP List, const std::string &Field) {
  if (TYPEOF(List) != VECSXP)
    return {};
  if (Field == Place::FirstItem)
    return lookAtFirstItem(List);
  SEXP Names = Rf_getAttrib(List, R_NamesSymbol);
  bool IsDoubtful = !llvm::isASCII(Field);
  for (R_xlen_t I = 0; I < Rf_xlength(Names); ++I) {
    llvm::StringRef Name = CHAR(STRING_ELT(Names, I));
    if (Name == Field && STRING_ELT(Names, I) != NA_STRING)
      return lookAtValue(Frame, VECTOR_ELT(List, I));
    IsDoubtful |= Name.starts_with(Field);
  }
  return IsDoubtful ? opaque("which has that name only in part") : lookAtArray(R_NilValue);
}

/// Visits the name of each item of `...`, for as long as that gives true.
template <typename Visitor> bool allNames(SEXP Dots, const Visitor &Visit) {
  for (; TYPEOF(Dots) == DOTSXP || TYPEOF(Dots) == LISTSXP; Dots = CDR(Dots))
    if (!Visit(llvm::StringRef(TAG(Dots) == R_NilValue ? "" : CHAR(PRINTNAME(TAG(Dots))))))
      return false;
  return true;
}

Sight lookAtDots(const rcc_frame &Frame, SEXP Dots, const std::string &Field) {
  if (Field.empty())
    return allNames(Dots, [](llvm::StringRef Name) { return !Name.contains('\n'); })
               ? Sight{.Is = Observed::Dots, .Object = Dots}
               : opaque("which has a line break in a name");
  int Number = 0;
  if (llvm::StringRef(Field).getAsInteger(10, Number) || TYPEOF(Dots) != DOTSXP ||
      Number >= Rf_length(Dots))
    return {};
  SEXP Item = CAR(Rf_nthcdr(Dots, Number));
  if (TYPEOF(Item) == PROMSXP && !isForced(Item))
    return {.Is = Observed::Promise, .Object = Item};
  return lookAtValue(Frame, TYPEOF(Item) == PROMSXP ? valueOf(Item) : Item);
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
  const Program &Whole = Frame.Code->Whole;
  Binding Found =
      !IsLocal
          ? lookUp(Around[Where.Scope], Symbol)
          : Binding{Frame.Environment,
                    (Whole.isExposed() ? quietBindingIn : bindingIn)(Frame.Environment, Symbol)};
  if (!Found.Home || Found.Value == R_UnboundValue)
    return {};
  if (Symbol == R_DotsSymbol && Found.Value)
    return IsLocal ? lookAtDots(Frame, Found.Value, Where.Field)
                   : opaque("which belongs to another call");
  if (Found.Value == R_MissingArg)
    return {.Is = Observed::Missing, .Text = "which is missing"};
  if (!Found.Value)
    return {.Is = Observed::Active, .Text = "which is an active binding"};

  SEXP Value = Found.Value;
  bool IsArgument = IsLocal && TYPEOF(Value) == PROMSXP && Whole.isWatched(Where.Name);
  if (TYPEOF(Value) == PROMSXP && !isForced(Value) && IsLocal) {
    if (promiseEnvironment(Value) != Frame.Environment)
      return {.Is = Observed::Promise, .IsArgument = IsArgument, .Object = Value};
    if (!Whole.isOpen() && isOwnDefault(Frame, Where, Value))
      return {.Is = Observed::Default, .Object = Value};
    return {.Is = Observed::Opaque,
            .IsArgument = IsArgument,
            .Text = "whose default has not been evaluated yet"};
  }
  if (TYPEOF(Value) == PROMSXP && !isForced(Value) && !isLazyLoaded(Value))
    return opaque("which has not been evaluated yet");
  if (TYPEOF(Value) == PROMSXP)
    Value = isForced(Value) ? valueOf(Value) : Rf_eval(Value, R_BaseEnv);

  Sight Seen =
      Where.Field.empty() ? lookAtValue(Frame, Value) : lookAtField(Frame, Value, Where.Field);
  Seen.Home = Found.Home;
  Seen.Symbol = Symbol;
  Seen.IsArgument = IsArgument;
  Seen.IsLocked = (!IsLocal || Whole.isExposed()) && R_BindingIsLocked(Symbol, Found.Home);
  Seen.IsUnshared = Seen.Object == Found.Value && !MAYBE_SHARED(Value) && !ALTREP(Value);
  return Seen;
}

bool matches(const Observed &Expected, const Sight &Seen) {
  if (Expected.IsArgument != Seen.IsArgument)
    return false;
  if (Expected.Is != Seen.Is) // A string that is not looked into is as good as anything opaque.
    return Expected.Is == Observed::Opaque && Seen.Is == Observed::String;
  switch (Seen.Is) {
  case Observed::Array:
    return Expected.Type == Seen.Type && Expected.Labels == labellingOf(Seen) &&
           Expected.IsMatrix == Seen.IsMatrix && Expected.IsLocked == Seen.IsLocked &&
           (Seen.IsNatural || !Expected.IsNatural) &&
           (Expected.Length == Observed::Unknown
                ? Seen.Length != 1
                : Expected.Length == Seen.Length && Expected.Rows == Seen.Rows);
  case Observed::Sample:
    return Expected.Type == Seen.Type && Expected.Length == Seen.Length;
  case Observed::Range:
    return Expected.IsNatural == Seen.IsNatural;
  case Observed::String:
    return Expected.Text == Seen.Text && Expected.IsLocked == Seen.IsLocked;
  case Observed::Function:
    return Expected.Code == Seen.Body;
  case Observed::Dots: {
    llvm::StringRef Rest = Expected.Text;
    auto IsNext = [&](llvm::StringRef Name) {
      return Rest.consume_front(Name) && Rest.consume_front("\n");
    };
    return allNames(Seen.Object, IsNext) && Rest.empty();
  }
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
  Now.IsArgument = Seen.IsArgument;
  Now.Labels = labellingOf(Seen);
  Now.Text = Seen.Text;
  if (Seen.Body)
    Now.Code = Frame.Code->Owner.keep(Seen.Body);
  if (Seen.Is == Observed::Dots) {
    Now.Text.clear();
    allNames(Seen.Object,
             [&](llvm::StringRef Name) { return !(Now.Text += Name.str() + "\n").empty(); });
  }
  bool IsCoarse = Earlier.size() >= MostDetailedVersions;
  if (Seen.Is == Observed::String && IsCoarse)
    return {.Is = Observed::Opaque, .Text = "which is a string that keeps changing"};
  if (Seen.Is == Observed::Sample)
    Now.Length = static_cast<int>(Seen.Length);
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
