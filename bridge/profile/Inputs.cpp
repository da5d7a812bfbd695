#include "bridge/profile/Inputs.h"

#include "bridge/devices/DeviceArrays.h"
#include "bridge/profile/Shapes.h"
#include "bridge/profile/Survey.h"
#include "bridge/r/Altrep.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Methods.h"
#include "bridge/r/Reader.h"
#include "bridge/r/Saved.h"
#include "frontend/syntax/Builtin.h"
#include "rt_headers/rcc_list.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>

namespace rcc {
namespace {

/// With this many versions at a point, the next ones are specialised to types alone.
constexpr std::size_t MostDetailedVersions = 12;

/// A string gets a version of its own for this many texts, and a record for this many shapes.
constexpr std::size_t MostTexts = 2;

constexpr R_xlen_t MostFields = 32;

Snapshot opaque(ReasonRow<0> Why) { return {.Is = InputType::Opaque, .Obstacle = Why}; }

unsigned labellingOf(const Snapshot &Seen) {
  unsigned Present = Seen.Labels && Seen.Rank == 0 ? 1 : 0;
  for (int Dimension = 0; Seen.Labels && Dimension < Seen.Rank; ++Dimension)
    if (VECTOR_ELT(Seen.Labels, Dimension) != R_NilValue)
      Present |= 1U << static_cast<unsigned>(Dimension);
  return Present;
}

bool hasNamedDimensions(const Snapshot &Seen) {
  return Seen.Labels && Seen.Rank > 0 && hasAttributes(Seen.Labels);
}

SEXP tableMethodOf(const Builtin &Row) {
  std::array<char, 64> Name; // R may jump, so this is no string.
  std::snprintf(Name.data(), Name.size(), "%.*s.table", static_cast<int>(Row.Name.size()),
                Row.Name.data());
  return Rf_install(Name.data());
}

/// A table for which subscripts and questions about its size have no method but R's own.
bool isPlainTable(const CallFrame &Frame, SEXP Value) {
  if (!Rf_isObject(Value) || Rf_length(Rf_getAttrib(Value, R_ClassSymbol)) != 1 ||
      !Rf_inherits(Value, "table") || !Rf_isArray(Value) || Rf_isS4(Value))
    return false;
  return llvm::none_of(builtins(), [&](const Builtin &Row) {
    return Row.has(trait::Tables) && hasMethod(Frame.Environment, tableMethodOf(Row), "base");
  });
}

void lookAtElement(Snapshot &Seen) {
  if (const char *Text = plainText(Seen.Object)) {
    Seen.IsPlainText = true;
    Seen.Text = Text;
  } else if (Seen.Type == RCC_RAW) {
    Seen.Number = RAW_ELT(Seen.Object, 0);
  } else if (Seen.Type <= RCC_DOUBLE) {
    double Number = Seen.Number = firstNumber(Seen.Object);
    Seen.IsNatural = !std::signbit(Number) && Number <= INT_MAX && std::floor(Number) == Number;
  }
}

bool hasExtent(int Expected, R_xlen_t Seen) {
  return Expected == InputType::Unknown || Expected == Seen;
}

bool isCostlyToExpand(const Snapshot &Seen) {
  return Seen.IsUnexpanded && Seen.Length > CheapToExpand;
}

/// A long compact sequence stays compact, in compiled code as in R.
std::optional<Snapshot> lookAtRange(SEXP Value) {
  const R_xlen_t Length = Rf_xlength(Value);
  const std::optional<int> Step = Length > CheapToExpand ? compactStep(Value) : std::nullopt;
  if (!Step || Length > INT_MAX ||
      std::max(std::abs(compactElement(Value, 0)), std::abs(compactElement(Value, Length - 1))) >
          INT_MAX)
    return std::nullopt;
  return Snapshot{.Is = InputType::Range,
                  .Type = atomicTypeOf(Value),
                  .IsNatural = *Step > 0,
                  .Length = Length,
                  .Number = compactElement(Value, 0),
                  .Object = Value};
}

Snapshot lookAtArray(SEXP Value, bool IsBared) {
  if (std::optional<Snapshot> Range = ALTREP(Value) && !IsBared ? lookAtRange(Value) : std::nullopt)
    return *Range;
  SEXP Labels = labelsOf(Value, IsBared);
  Snapshot Seen{.Is = InputType::Array,
                .Type = atomicTypeOf(Value),
                .HasOthers = !Labels,
                .IsTable = !IsBared && Rf_isObject(Value),
                .Length = Rf_xlength(Value),
                .Object = Value,
                .IsBared = IsBared};
  if (!Labels && !Rf_isS4(Value))
    Labels = labelsOf(Value, true);
  SEXP Dimensions = hasAttributes(Value) ? Rf_getAttrib(Value, R_DimSymbol) : R_NilValue;
  Seen.Rank = Rf_length(Dimensions);
  if (!Labels || Seen.Rank > RCC_MOST_DIMENSIONS)
    return opaque(why::InputHasAttributes);
  Seen.Labels = Labels == R_NilValue ? nullptr : Labels;
  if ((Seen.Labels || Seen.IsTable) && labellingOf(Seen) == 0)
    return opaque(why::InputHasNullLabels);
  if (Seen.Length == 0 && (Seen.Labels || Seen.HasOthers || (Seen.Rank != 0 && Seen.Rank != 2)))
    return opaque(why::InputEmpty);
  if (Seen.Rank == 2) {
    Seen.Rows = INTEGER_ELT(Dimensions, 0);
    Seen.Columns = INTEGER_ELT(Dimensions, 1);
  }
  if (Seen.Length > INT_MAX)
    return opaque(why::InputTooLong);
  Seen.IsUnexpanded = Seen.Length != 1 && isUnexpanded(Value);
  if (Seen.Length == 1)
    lookAtElement(Seen);
  return Seen;
}

SEXP namesOf(SEXP List) {
  SEXP Names = Rf_getAttrib(List, R_NamesSymbol);
  return Names == R_NilValue ? nullptr : Names;
}

/// The body of a closure over the frame, as the function's tree has it. They are two objects once
/// the function has been saved, or if jit() has put regions in it. Null for a closure that is
/// from outside a block.
SEXP innerBodyOf(const CallFrame &Frame, SEXP Closure) {
  SEXP Body = sourceBodyOf(Closure), Alike = Frame.Code->Whole.isBlock() ? nullptr : Body;
  const auto &Inner = Frame.Code->function().InnerFunctions;
  for (const auto &[Name, Code] : Inner)
    if (Code->body().Source == Body)
      return Body;
  for (const auto &[Name, Code] : Inner)
    if (isSameCode(sourceOf(Code->body()), Body) &&
        isSameCode(CADR(sourceOf(*Code->Literal)), formalsOf(Closure)))
      Alike = sourceOf(Code->body());
  return Alike;
}

/// Of the first item of a list without names, if that is atomic.
rcc_type itemTypeOf(SEXP List) {
  const bool HasItem = !ALTREP(List) && XLENGTH(List) > 0 && !hasAttributes(List);
  return HasItem ? std::max(atomicTypeOf(VECTOR_ELT(List, 0)), RCC_NULL) : RCC_NULL;
}

Snapshot lookAtValue(const CallFrame &Frame, SEXP Value, bool IsBared = false) {
  if (Rf_isFunction(Value)) {
    bool IsInner = TYPEOF(Value) == CLOSXP && environmentOf(Value) == Frame.Environment;
    return {.Is = InputType::Function,
            .Object = Value,
            .Body = IsInner ? innerBodyOf(Frame, Value) : nullptr,
            .Obstacle = why::InputIsFunction};
  }
  if (!IsBared && !isPlain(Value)) {
    if (isDeviceArray(Value))
      return lookAtArray(withoutDevice(Value), false);
    if (!isPlainTable(Frame, Value))
      return hasOrdinaryClass(Value) ? Snapshot{.Is = InputType::Object,
                                                .Object = Value,
                                                .Obstacle = why::InputHasAttributes}
                                     : opaque(why::InputOfOtherType);
  }
  if (atomicTypeOf(Value) != RCC_UNBOUND)
    return lookAtArray(Value, IsBared);
  if (TYPEOF(Value) == VECSXP)
    return {.Is = InputType::List,
            .Type = itemTypeOf(Value),
            .Object = Value,
            .Labels = namesOf(Value),
            .IsBared = IsBared,
            .Obstacle = why::InputIsList};
  return isDeviceArray(Value) ? lookAtArray(withoutDevice(Value), false)
                              : opaque(why::InputOfOtherType);
}

bool isOwnDefault(const CallFrame &Frame, const Place &Where, const Binding &Promise) {
  for (const Argument &Formal : Frame.Code->function().Literal->Arguments)
    if (Formal.Name == Where.Name)
      return isSameCode(sourceOf(*Formal.Value),
                        Promise.code()); // A saved function has two copies.
  return false;
}

/// Whether R code could tell that a promise has been replaced by the value that it has.
bool isMissed(const CallFrame &Frame, const std::string &Name, const Binding &Promise) {
  const Program &Whole = Frame.Code->Whole;
  auto IsItsDefault = [&](const Argument &Formal) {
    return Formal.Name == Name && isSameCode(sourceOf(*Formal.Value), Promise.code());
  };
  return Whole.isWatched(Name) || (Whole.isExposed() && Whole.root().Assigned.contains(Name) &&
                                   llvm::any_of(Whole.root().Literal->Arguments, IsItsDefault));
}

/// The item that has exactly this name; NULL if no name even starts with it, and otherwise null.
SEXP itemNamed(SEXP List, llvm::StringRef Wanted) {
  SEXP Names = Rf_getAttrib(List, R_NamesSymbol);
  bool IsDoubtful = !llvm::isASCII(Wanted);
  for (R_xlen_t I = 0; I < Rf_xlength(Names); ++I) {
    llvm::StringRef Name = CHAR(STRING_ELT(Names, I));
    if (Name == Wanted && STRING_ELT(Names, I) != NA_STRING)
      return VECTOR_ELT(List, I);
    IsDoubtful |= Name.starts_with(Wanted);
  }
  return IsDoubtful ? nullptr : R_NilValue;
}

SEXP attributeNamed(SEXP Value, std::string_view Wanted) {
  SEXP Found = R_NilValue;
  allAttributes(Value, [&](SEXP Name, SEXP Attribute) {
    Found = Wanted == CHAR(PRINTNAME(Name)) ? Attribute : Found;
    return true;
  });
  return Found;
}

/// `Names` may be null.
Snapshot lookAtNames(SEXP Value, SEXP Names) {
  Names = Names && TYPEOF(Names) == STRSXP && !ALTREP(Names) ? Names : nullptr;
  const R_xlen_t Count = Names ? Rf_xlength(Names) : 0;
  bool IsRecord = Count > 0 && Count <= MostFields && !hasAttributes(Names);
  for (R_xlen_t I = 0; IsRecord && I < Count; ++I) {
    SEXP Name = STRING_ELT(Names, I);
    IsRecord = Name != NA_STRING && Name != R_BlankString &&
               llvm::all_of(llvm::StringRef(CHAR(Name)), llvm::isPrint);
    for (R_xlen_t Earlier = 0; Earlier < I; ++Earlier)
      IsRecord &= STRING_ELT(Names, Earlier) != Name;
  }
  return IsRecord ? Snapshot{.Is = InputType::Names, .Object = Value, .Labels = Names}
                  : Snapshot{.Is = InputType::Any};
}

/// Whether `Text` has each name that `AllNames` tests, with a line break, and no more.
template <typename Visitor> bool listsNames(llvm::StringRef Text, const Visitor &AllNames) {
  return AllNames([&](const char *Name) {
           return Text.consume_front(Name) && Text.consume_front("\n");
         }) &&
         Text.empty();
}

template <typename Predicate> bool allFieldNames(const Snapshot &Record, const Predicate &Test) {
  return llvm::all_of(llvm::seq(XLENGTH(Record.Labels)),
                      [&](R_xlen_t I) { return Test(CHAR(STRING_ELT(Record.Labels, I))); });
}

/// `Parent` gets the list that it is a field of, if that is `Value` itself.
Snapshot lookAtField(const CallFrame &Frame, SEXP Value, llvm::ArrayRef<Step> Path,
                     SEXP *Parent = nullptr) {
  SEXP Whole = Value, Holder = nullptr;
  bool IsBared = false;
  for (const Step &Next : Path) {
    if (Next.Is == Step::Names) {
      const bool MayBeRecord = !Rf_isArray(Value) && (TYPEOF(Value) != VECSXP || !ALTREP(Value));
      return lookAtNames(Value, MayBeRecord ? labelsOf(Value, IsBared || TYPEOF(Value) != VECSXP)
                                            : nullptr);
    }
    if (Next.Is == Step::Strings)
      return lookAtNames(Value, Value);
    if (Next.Is == Step::ClassIsLast)
      return lookAtArray(Rf_ScalarLogical(isClassLast(Value)), false); // One of R's constants.
    IsBared = Next.Is == Step::Bare;
    if (IsBared)
      continue;
    if (Next.Is == Step::Field && TYPEOF(Value) != VECSXP)
      return {};
    Holder = Next.Is == Step::Field ? Value : nullptr;
    Value = Holder ? itemNamed(Value, Next.Name) : attributeNamed(Value, Next.Name);
    if (!Value)
      return opaque(why::InputNamedInPart);
    if (!Holder && Next.Name == "row.names") // It is stored in a form of its own.
      return {.Is = InputType::Opaque, .Object = Value, .Obstacle = why::InputOfOtherType};
  }
  Snapshot Seen = lookAtValue(Frame, Value, IsBared);
  Seen.Object = Seen.Object ? Seen.Object : Value;
  if (Parent && Holder == Whole && Seen.Is == InputType::Array && Seen.Object == Value && !IsBared)
    *Parent = Holder;
  return Seen;
}

Snapshot promiseAt(const CallFrame &Frame, const Binding &Lazy, bool IsArgument = false) {
  return {.Is = InputType::Promise,
          .IsArgument = IsArgument,
          .Position = Lazy.Position,
          .Home = Lazy.Home,
          .Symbol = Lazy.Symbol,
          .IsQuiet = quietValue(Lazy, Frame.Code->Whole.sharedNames()) != nullptr};
}

/// It may read the frame, of which an exit shows only what was there at the checkpoint.
Snapshot lookAtOuterPromise(const CallFrame &Frame, const Binding &Lazy) {
  const NameSet &Changing = Frame.Code->Changing;
  const bool IsQuiet = quietValue(Lazy, Changing) != nullptr;
  if (!IsQuiet && !isHarmless(Lazy, Changing))
    return opaque(why::InputLazy);
  return {.Is = InputType::Promise,
          .Home = Lazy.Home,
          .Symbol = Lazy.Symbol,
          .IsQuiet = IsQuiet,
          .Obstacle = why::InputLazy};
}

Snapshot lookAtDots(const CallFrame &Frame, SEXP Home, llvm::ArrayRef<Step> Path) {
  if (Path.empty())
    return allDotNames(Home, [](const char *Name) { return !std::strchr(Name, '\n'); })
               ? Snapshot{.Is = InputType::Dots, .Home = Home}
               : opaque(why::InputNameSpansLines);
  const Binding Item = Binding::ofDot(Home, Path[0].Position);
  if (Item.Is == Binding::Unbound)
    return {};
  return Item.Is == Binding::Lazy
             ? promiseAt(Frame, Item)
             : lookAtField(Frame, Item.Value ? Item.Value : R_MissingArg, Path.drop_front());
}

/// Whether the search for a variable gets as far as `Frame`.
bool comesToFrame(SEXP Environment, SEXP Symbol, SEXP Frame) {
  while (Environment != Frame && Environment != R_EmptyEnv &&
         !R_existsVarInFrame(Environment, Symbol))
    Environment = parentOf(Environment);
  return Environment == Frame;
}

Snapshot lookAtLoop(const CallFrame &Frame, const Place &Where) {
  const CallFrame::Loop State = Frame.loop(Where.Loop);
  if (State.Length > INT_MAX)
    return opaque(why::InputTooLong);
  if (Where.Scope == Place::LoopPosition)
    return {.Is = InputType::Array,
            .Type = RCC_INTEGER,
            .IsNatural = true,
            .Length = 1,
            .Number = static_cast<double>(State.Position)};
  if (State.IsRange)
    return {.Is = InputType::Range,
            .Type = RCC_INTEGER,
            .IsNatural = State.By > 0,
            .Length = State.Length,
            .Number = static_cast<double>(State.From)};
  return lookAtField(Frame, Frame.sequence(Where.Loop), Where.Path);
}

} // namespace

bool hasUsualOption(const Place &Where, SEXP Symbol) {
  SEXP Value = Rf_GetOption1(Symbol);
  return Value == R_NilValue ||
         (Rf_isVectorAtomic(Value) && XLENGTH(Value) == 1 && Where.Usual == CHAR(Rf_asChar(Value)));
}

Snapshot look(const CallFrame &Frame, const Scopes &Around, const Place &Where, SEXP Symbol) {
  if (Where.Scope == Place::Option)
    return hasUsualOption(Where, Symbol) ? Snapshot() : opaque(why::InputIsOption);
  if (Where.Scope == Place::Constant)
    return Where.Literal
               ? lookAtField(Frame, static_cast<SEXP>(Where.Literal), Where.Path)
               : Snapshot{
                     .Is = InputType::Array, .Type = RCC_STRING, .Length = 1, .Symbol = Symbol};
  if (Where.Scope < Place::Frame)
    return lookAtLoop(Frame, Where);
  bool IsLocal = Where.Scope == Place::Frame;
  const Program &Whole = Frame.Code->Whole;
  if (Where.Scope > 0 && Whole.isBlock() && Whole.root().hasLocal(Where.Name) &&
      comesToFrame(Around[Where.Scope], Symbol, Frame.Environment))
    return {.Is = InputType::InFrame, .Obstacle = why::InputOfOtherType};
  const Binding Found =
      IsLocal ? Binding::in(Frame.Environment, Symbol, Whole.isExposed() && !Frame.IsFresh)
              : Binding::from(Around[Where.Scope], Symbol);
  if (Found.Is == Binding::Unbound)
    return {};
  if (Found.Is == Binding::Active)
    return {.Is = InputType::Active, .Obstacle = why::InputActive};
  if (Symbol == R_DotsSymbol)
    return lookAtDots(Frame, Found.Home, Where.Path);
  if (Found.Is == Binding::Missing)
    return {.Is = InputType::Missing, .Obstacle = why::InputMissing};

  bool IsArgument = IsLocal && Found.isPromise() && isMissed(Frame, Where.Name, Found);
  if (Found.Is == Binding::Lazy && IsLocal) {
    if (Found.scope() != Frame.Environment)
      return promiseAt(Frame, Found, IsArgument);
    if (!Whole.runsUnknownCode() && isOwnDefault(Frame, Where, Found))
      return {.Is = InputType::Default};
    return {.Is = InputType::Opaque, .IsArgument = IsArgument, .Obstacle = why::InputLazyDefault};
  }
  if (Found.Is == Binding::Lazy && !isSettled(Found))
    return lookAtOuterPromise(Frame, Found);
  SEXP Value = Found.force();
  if (IsLocal && Found.isPromise() && isDeviceArray(Value))
    Found.replaceValue(withoutDevice(Value)); // For R too.

  SEXP Parent = nullptr;
  Snapshot Seen = lookAtField(Frame, Value, Where.Path, &Parent);
  // Each run that stores into it makes a copy, and without a clock nothing would put a stop to
  // that.
  if (Seen.Is == InputType::List && Seen.Object == Value && XLENGTH(Value) > RCC_CHEAP_TO_COPY &&
      Frame.Code->Owner.Options.IsEager && Whole.sharedNames().contains(Where.Name))
    return opaque(why::InputIsList);
  Seen.Home = Found.Home;
  Seen.Symbol = Symbol;
  Seen.IsArgument = IsArgument;
  Seen.IsLocked = (!IsLocal || Whole.isExposed()) && R_BindingIsLocked(Symbol, Found.Home);
  Seen.IsUnshared = Found.Is == Binding::Plain && (Seen.Object == Value || Parent) &&
                    !Seen.IsBared && !MAYBE_SHARED(Value) && !MAYBE_SHARED(Seen.Object) &&
                    !ALTREP(Seen.Object);
  Seen.Parent = Parent;
  return Seen;
}

bool matches(const InputType &Expected, const Snapshot &Seen) {
  if (Expected.IsArgument != Seen.IsArgument)
    return false;
  if (Expected.Is == InputType::Any)
    return true;
  if (Expected.Is == InputType::String)
    return Seen.IsPlainText && Expected.Text == Seen.Text && Expected.IsLocked == Seen.IsLocked;
  if (Expected.Is != Seen.Is)
    return false;
  switch (Seen.Is) {
  case InputType::Array:
    return Expected.Type == Seen.Type && Expected.Labels == labellingOf(Seen) &&
           Expected.Rank == Seen.Rank && Expected.IsTable == Seen.IsTable &&
           Expected.HasOthers == Seen.HasOthers &&
           Expected.HasNamedDimensions == hasNamedDimensions(Seen) &&
           Expected.IsLocked == Seen.IsLocked && (Seen.IsNatural || !Expected.IsNatural) &&
           (Expected.IsCostlyToExpand || !isCostlyToExpand(Seen)) &&
           (Expected.Length != InputType::Unknown || Seen.Length != 1) &&
           hasExtent(Expected.Length, Seen.Length) && hasExtent(Expected.Rows, Seen.Rows) &&
           hasExtent(Expected.Columns, Seen.Columns);
  case InputType::List:
    return Expected.Labels == labellingOf(Seen) &&
           (Expected.Type == Seen.Type || std::min(Expected.Type, Seen.Type) == RCC_NULL);
  case InputType::Object:
    return Expected.IsLocked == Seen.IsLocked && hasShape(Seen.Object, *Expected.Shape);
  case InputType::Range:
    return Expected.Type == Seen.Type && Expected.IsNatural == Seen.IsNatural &&
           Expected.IsLocked == Seen.IsLocked;
  case InputType::Promise:
    return Expected.IsQuiet == Seen.IsQuiet;
  case InputType::Function:
    return Expected.Code == Seen.Body;
  case InputType::Dots:
    return listsNames(Expected.Text, [&](auto Test) { return allDotNames(Seen.Home, Test); });
  case InputType::Names:
    return listsNames(Expected.Text, [&](auto Test) { return allFieldNames(Seen, Test); });
  default:
    return true;
  }
}

bool expandAll(llvm::ArrayRef<Snapshot> Inputs) {
  return llvm::all_of(
      Inputs, [](const Snapshot &Seen) { return !Seen.IsUnexpanded || tryExpand(Seen.Object); });
}

void fillSlot(rcc_slot &Slot, const Snapshot &Seen) {
  Slot.length = Seen.Length;
  Slot.rows = Seen.Rows;
  Slot.columns = Seen.Columns;
  Slot.values[0] = Seen.Number;
  bool HasData = Seen.Is == InputType::Array && Seen.Type != RCC_NULL && Seen.Length != 1;
  Slot.data = HasData ? const_cast<void *>(DATAPTR_RO(Seen.Object)) : nullptr;
  if (Seen.Length == 1 && Seen.Type == RCC_STRING)
    Slot.data = Seen.Object ? STRING_ELT(Seen.Object, 0) : PRINTNAME(Seen.Symbol);
  if (Seen.Length == 1 && Seen.Type == RCC_COMPLEX) {
    Slot.values[0] = COMPLEX_ELT(Seen.Object, 0).r;
    Slot.values[1] = COMPLEX_ELT(Seen.Object, 0).i;
  }
  for (int Dimension = 0; Seen.Rank > 2 && Dimension < Seen.Rank; ++Dimension)
    Slot.values[RCC_FIRST_EXTENT + Dimension] =
        INTEGER_ELT(Rf_getAttrib(Seen.Object, R_DimSymbol), Dimension);
}

bool FrameObserver::isSteadyText(const Place &Where, llvm::StringRef Text) const {
  std::set<llvm::StringRef> Texts = {Text};
  for (const std::shared_ptr<Version> &Other : Earlier)
    for (const Input &Before : Other->Plan.Inputs)
      if (Before.Where == Where && !Before.Expected.Text.empty())
        Texts.insert(Before.Expected.Text);
  return Texts.size() <= MostTexts;
}

Handle FrameObserver::constantOf(llvm::ArrayRef<std::string> Strings) {
  SEXP &Known = Constants[Strings.vec()];
  if (Known)
    return Known;
  callR([&] {
    Known = PROTECT(Rf_allocVector(STRSXP, std::ssize(Strings)));
    for (R_xlen_t I = 0; I < XLENGTH(Known); ++I)
      SET_STRING_ELT(Known, I, Rf_mkChar(Strings[I].c_str()));
    MARK_NOT_MUTABLE(Known);
    UNPROTECT(1);
  });
  return Frame.Code->Owner.keep(Known);
}

Snapshot FrameObserver::snapshotAt(const Place &Where) const {
  Snapshot Seen;
  callR([&] {
    Seen =
        look(Frame, Around, Where, Where.Name.empty() ? nullptr : Rf_install(Where.Name.c_str()));
  });
  return Seen;
}

std::shared_ptr<const HeapProfile> FrameObserver::survey(const Place &Where) {
  const Snapshot Seen = snapshotAt(Where);
  return Seen.Object && Seen.Is != InputType::Array
             ? rcc::survey(Seen.Object, Frame.Code->Owner, Around[0])
             : nullptr;
}

std::shared_ptr<const HeapProfile> FrameObserver::survey(Handle Sample, const std::string &Name,
                                                         bool Inherits) {
  return surveyVariable(static_cast<SEXP>(Sample), Name, Inherits, Frame.Code->Owner, Around[0]);
}

InputType FrameObserver::observe(const Place &Where) {
  const Snapshot Seen = snapshotAt(Where);
  InputType Now{Seen.Is, Seen.Type, Seen.Rank, Seen.IsLocked, Seen.IsNatural};
  Now.IsArgument = Seen.IsArgument;
  Now.Labels = labellingOf(Seen);
  Now.HasOthers = Seen.HasOthers;
  Now.IsTable = Seen.IsTable;
  Now.IsQuiet = Seen.IsQuiet;
  Now.HasNamedDimensions = hasNamedDimensions(Seen);
  Now.IsCostlyToExpand = isCostlyToExpand(Seen);
  Now.Text = Seen.Text;
  Now.Obstacle = Seen.Obstacle;
  Now.Hint = {static_cast<double>(Seen.Length), static_cast<double>(Seen.Rows),
              static_cast<double>(Seen.Columns), Seen.Number, Seen.Home};
  if (Seen.Is == InputType::Object) { // Its parts are inputs of their own, with their own details.
    ObjectShape Shape = *shapeOf(Seen.Object, Frame.Code->Owner, Around[0]);
    Shape.Bare.IsScalar = false;
    Shape.Bare.HasLabels = Shape.Is == ObjectShape::Atomic;
    for (TypeProfile &Form : llvm::make_second_range(Shape.Attributes))
      Form = {RCC_LIST};
    Now.Shape = intern(std::move(Shape));
  }
  if (Seen.Body)
    Now.Code = Frame.Code->Owner.keep(Seen.Body);
  auto Append = [&](const char *Name) { return !Now.Text.append(Name).append("\n").empty(); };
  if (Seen.Is == InputType::Dots)
    callR([&] { allDotNames(Seen.Home, Append); });
  bool IsCoarse = Earlier.size() >= MostDetailedVersions;
  if (Seen.Is == InputType::Names) {
    callR([&] { allFieldNames(Seen, Append); });
    Now.Is = IsCoarse || !isSteadyText(Where, Now.Text) ? InputType::Any : Now.Is;
  }
  const Variation::Details Past = Where.Scope == Place::Frame && Where.Path.empty()
                                      ? InR.of(Seen.Symbol)
                                      : Variation::Details();
  if (Seen.IsPlainText && !IsCoarse && !Past.TextVaries && Where.Scope >= Place::Frame &&
      isSteadyText(Where, Seen.Text))
    Now.Is = InputType::String;
  if (Now.Is != InputType::Array)
    return Now;

  bool KeepsLength =
      Seen.Length > 0 && Seen.Length <= RCC_SHORT_LENGTH && !IsCoarse && !Past.LengthVaries;
  // The few columns of a tall matrix, say, make each of its rows a short vector.
  auto IsFew = [&](R_xlen_t Extent) {
    return Seen.Length > RCC_SHORT_LENGTH && Extent > 1 && Extent <= RCC_SHORT_LENGTH &&
           !IsCoarse && !Past.LengthVaries && !Frame.Code->Owner.Options.Device;
  };
  bool KeepsRows = IsFew(Seen.Rows), KeepsColumns = IsFew(Seen.Columns);
  Now.IsNatural &= !(IsCoarse || Past.MayBeFraction) || Where.Scope == Place::LoopPosition;
  for (const std::shared_ptr<Version> &Other : Earlier)
    for (const Input &Before : Other->Plan.Inputs) {
      const InputType &Then = Before.Expected;
      if (Before.Where != Where || Then.Is != InputType::Array || Then.Type != Seen.Type ||
          Then.Rank != Seen.Rank)
        continue;
      KeepsRows &= Then.Rows == Seen.Rows;
      KeepsColumns &= Then.Columns == Seen.Columns;
      if (Then.Length == 1)
        Now.IsNatural &= Then.IsNatural;
      else
        KeepsLength &= Then.Length == Seen.Length && Then.Rows == Seen.Rows;
    }
  KeepsLength |= Seen.Length == 1;
  Now.Length = KeepsLength ? static_cast<int>(Seen.Length) : InputType::Unknown;
  Now.Rows = KeepsLength || KeepsRows ? static_cast<int>(Seen.Rows) : InputType::Unknown;
  Now.Columns = KeepsLength || KeepsColumns ? static_cast<int>(Seen.Columns) : InputType::Unknown;
  return Now;
}

} // namespace rcc
