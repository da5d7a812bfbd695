#include "bridge/execute/Outputs.h"

#include "bridge/classes/Frames.h"
#include "bridge/classes/Views.h"
#include "bridge/execute/SpareRoom.h"
#include "bridge/r/Reader.h"
#include "rt_headers/rcc_scalar.h"
#include "rt_headers/rcc_string.h"

#include <bit>
#include <cstring>

namespace rcc {
namespace {

bool isRange(const Output &Layout, const rcc_slot &Slot) {
  return Layout.Is == Output::Sequence && Slot.type == RCC_INTEGER && Slot.length > 0 &&
         !Layout.hasAttributes() && (Slot.values[1] == 1 || Slot.values[1] == -1);
}

/// A real number, the real part of a complex one, or the bits of a reference.
double elementOf(const Output &Layout, const rcc_slot &Slot, R_xlen_t Index) {
  if (Layout.Is == Output::Sequence)
    return Slot.values[1] == 0 ? Slot.values[0]
                               : Slot.values[0] + static_cast<double>(Index) * Slot.values[1];
  if (Layout.Is == Output::Registers)
    return Slot.values[Index];
  return static_cast<const double *>(Slot.data)[Layout.Stored == RCC_COMPLEX ? 2 * Index : Index];
}

/// Whether the elements are in memory just as an R vector holds them.
bool isVerbatim(const Output &Layout, const rcc_slot &Slot) {
  return Layout.Is == Output::Memory &&
         Layout.Stored == std::max<rcc_index>(Slot.type, RCC_INTEGER);
}

SEXP copyOut(const Output &Layout, const rcc_slot *Slots, bool MayGrow) {
  const rcc_slot &Slot = Slots[Layout.Slot];
  const auto Type = static_cast<rcc_type>(Slot.type);
  SEXP Vector =
      MayGrow ? allocateRoomy(Type, Slot.length) : Rf_allocVector(sexpTypeOf(Type), Slot.length);
  void *Data = const_cast<void *>(DATAPTR_RO(Vector));
  if (isVerbatim(Layout, Slot) && Type < RCC_STRING) {
    if (Slot.length > 0)
      std::memcpy(Data, Slot.data, Slot.length * elementSize(Type));
    return Vector;
  }
  for (R_xlen_t I = 0; I < Slot.length; ++I) {
    double Item = elementOf(Layout, Slot, I);
    if (Type == RCC_DOUBLE)
      static_cast<double *>(Data)[I] = Item;
    else if (Type == RCC_COMPLEX)
      static_cast<rcc_complex *>(Data)[I] = {Item,
                                             elementOf(Layout, Slots[Layout.ImaginarySlot], I)};
    else if (Type == RCC_RAW)
      static_cast<Rbyte *>(Data)[I] = static_cast<Rbyte>(Item);
    else if (Type == RCC_STRING)
      SET_STRING_ELT(Vector, I, std::bit_cast<SEXP>(Item));
    else if (Type == RCC_LIST)
      SET_VECTOR_ELT(Vector, I, std::bit_cast<SEXP>(Item));
    else
      static_cast<int *>(Data)[I] = rcc_as_integer(Item);
  }
  return Vector;
}

/// R's `:` keeps a range compact.
SEXP makeRange(const Output &Layout, const rcc_slot &Slot) {
  static SEXP Colon = baseFunction(":");
  SEXP Call = PROTECT(Rf_lang3(Colon, R_NilValue, R_NilValue));
  SETCADR(Call, Rf_ScalarReal(Slot.values[0]));
  SETCADDR(Call, Rf_ScalarReal(elementOf(Layout, Slot, Slot.length - 1)));
  SEXP Range = Rf_eval(Call, R_BaseEnv);
  UNPROTECT(1);
  return Range;
}

bool holds(SEXP Vector, const rcc_slot &Slot) {
  return atomicTypeOf(Vector) == Slot.type && XLENGTH(Vector) == Slot.length &&
         DATAPTR_OR_NULL(Vector) == Slot.data;
}

rcc_index extentOf(const Output &Layout, const rcc_slot *Slots, int Dimension) {
  if (Layout.Rank != 2)
    return static_cast<rcc_index>(Slots[Layout.ExtentSlot].values[Dimension]);
  return Dimension == 0 ? Slots[Layout.Slot].rows : Slots[Layout.Slot].columns;
}

SEXP withLabelsAlone(SEXP List) {
  SEXP Copy = PROTECT(Rf_shallow_duplicate(PROTECT(List)));
  allAttributes(List, [&](SEXP Name, SEXP) {
    if (Name != R_NamesSymbol && Name != R_DimSymbol && Name != R_DimNamesSymbol)
      Rf_setAttrib(Copy, Name, R_NilValue);
    return true;
  });
  UNPROTECT(2);
  return Copy;
}

/// `Parts` has the row names of a data frame as R stores them, and positions among them.
SEXP selectRowNames(SEXP Parts) {
  using namespace classes;
  return tidily([&] {
    SEXP All = VECTOR_ELT(PROTECT(Parts), 0), Positions = VECTOR_ELT(Parts, 1);
    SEXP NoNames = PROTECT(Rf_allocVector(STRSXP, 0));
    const Frame From =
        Frame::of(PROTECT(framed(Rf_allocVector(VECSXP, 0), NoNames, All, Order::ClassLast)));
    const std::optional<Picks> Rows = From ? positionsOf(Positions, From.Height) : std::nullopt;
    const Frame Some = Frame::of(Rows ? rowsOf(From, *Rows) : nullptr);
    return Some ? Some.Stored : callPackage("selected_row_names", {All, Positions});
  });
}

/// So that these attributes come after the others.
void setAgain(SEXP Object, const std::array<SEXP, 3> &Names) {
  std::array<SEXP, 3> Values{};
  for (auto [Value, Name] : llvm::zip(Values, Names))
    Value = PROTECT(Name == R_NamesSymbol && Rf_isArray(Object) ? R_NilValue
                                                                : Rf_getAttrib(Object, Name));
  for (auto [Value, Name] : llvm::zip(Values, Names))
    if (Value != R_NilValue) {
      Rf_setAttrib(Object, Name, R_NilValue);
      Rf_setAttrib(Object, Name, Value);
    }
  UNPROTECT(static_cast<int>(Values.size()));
}

} // namespace

std::int64_t OutputReader::countElements(const Output &Layout) const {
  bool IsLong = Layout.Is == Output::Memory || Layout.Is == Output::Sequence;
  std::int64_t Count = IsLong && Slots[Layout.Slot].type > RCC_NULL ? Slots[Layout.Slot].length : 0;
  for (const Output &Item : Layout.Items)
    Count += countElements(Item);
  return Count;
}

// These two give null if there are none.

SEXP OutputReader::labelsFrom(rcc_index First, R_xlen_t Count) const {
  if (First == Output::NoNames)
    return nullptr;
  SEXP All = Texts.labelsFrom(Inputs, First % RCC_LABEL_SOURCES);
  if (XLENGTH(All) == Count)
    return All;
  SEXP Some = PROTECT(Rf_allocVector(STRSXP, Count));
  for (R_xlen_t I = 0; I < Count; ++I)
    SET_STRING_ELT(Some, I, STRING_ELT(All, First / RCC_LABEL_SOURCES + I));
  UNPROTECT(1);
  return Some;
}

SEXP OutputReader::labelsFor(const Output &Layout) const {
  const rcc_slot &Slot = Slots[Layout.Slot];
  if (Layout.FirstName != Output::NoNames)
    return labelsFrom(Slot.rows, Slot.length);
  if (!Layout.LabelSlot)
    return Layout.LabelledLike ? Inputs[*Layout.LabelledLike].Labels : nullptr;
  const double *Firsts = Slots[*Layout.LabelSlot].values;
  if (Firsts[0] == 0 && Firsts[1] == 0)
    return nullptr;
  SEXP Both = PROTECT(Rf_allocVector(VECSXP, 2));
  for (const int Dimension : {0, 1})
    if (SEXP Names = labelsFrom(static_cast<rcc_index>(Firsts[Dimension]),
                                extentOf(Layout, Slots, Dimension)))
      SET_VECTOR_ELT(Both, Dimension, Names);
  UNPROTECT(1);
  return Both;
}

SEXP OutputReader::dimensionsOf(const Output &Layout) const {
  SEXP Dimensions = Layout.Rank == 0 ? R_NilValue : Rf_allocVector(INTSXP, Layout.Rank);
  for (int Dimension = 0; Dimension < Layout.Rank; ++Dimension)
    INTEGER(Dimensions)[Dimension] = static_cast<int>(extentOf(Layout, Slots, Dimension));
  return Dimensions;
}

void OutputReader::dress(SEXP Vector, const Output &Layout) const {
  if (!Layout.hasAttributes() && !hasAttributes(Vector))
    return;
  PROTECT(Vector);
  SHALLOW_DUPLICATE_ATTRIB(Vector, Layout.HasOthers ? Inputs[Layout.LabelledLike.value()].Attributes
                                                    : R_NilValue);
  if (!Layout.HasOthers) {
    Rf_setAttrib(Vector, R_DimSymbol, dimensionsOf(Layout));
    if (SEXP Labels = labelsFor(Layout))
      Rf_setAttrib(Vector, Layout.Rank > 0 ? R_DimNamesSymbol : R_NamesSymbol, Labels);
  }
  UNPROTECT(1);
}

bool OutputReader::isDressedAs(const Snapshot &Input, const Output &Layout) const {
  if (Input.HasOthers || Layout.HasOthers)
    return Layout.HasOthers && Inputs[Layout.LabelledLike.value()].Object == Input.Object;
  bool IsSame = Input.Rank == Layout.Rank && Input.Labels == labelsFor(Layout);
  for (int Dimension = 0; IsSame && Dimension < Layout.Rank; ++Dimension)
    IsSame = INTEGER_ELT(Rf_getAttrib(Input.Object, R_DimSymbol), Dimension) ==
             extentOf(Layout, Slots, Dimension);
  return IsSame;
}

bool OutputReader::hasAttributesOf(SEXP Vector, const Output &Layout) const {
  if (!Layout.hasAttributes() || !hasAttributes(Vector))
    return !Layout.hasAttributes() && !hasAttributes(Vector);
  auto Has = [&](SEXP Name, SEXP Wanted) {
    PROTECT(Wanted = Wanted ? Wanted : R_NilValue);
    const bool IsSame = R_compute_identical(Rf_getAttrib(Vector, Name), Wanted, 0);
    UNPROTECT(1);
    return IsSame;
  };
  return !Layout.HasOthers && labelsOf(Vector) && Has(R_DimSymbol, dimensionsOf(Layout)) &&
         Has(Layout.Rank > 0 ? R_DimNamesSymbol : R_NamesSymbol, labelsFor(Layout));
}

// Each of the next three gives null if it has no such vector.

SEXP OutputReader::inputHolding(const Output &Layout) const {
  for (const Snapshot &Input : Inputs)
    if (!Layout.IsCopy && Input.Is == InputType::Array && !Input.IsUnshared && !Input.IsBared &&
        Input.Object && Input.Type != RCC_NULL && holds(Input.Object, Slots[Layout.Slot]) &&
        isDressedAs(Input, Layout))
      return Input.Object;
  return nullptr;
}

/// The buffer's own vector, made to look like the value.
SEXP OutputReader::handOver(Buffer &Source, const Output &Layout) const {
  const rcc_slot &Slot = Slots[Layout.Slot];
  auto *Vector = static_cast<SEXP>(Source.Object);
  if (!MayHandOver || !Vector || Source.Exported.IsHandedOver ||
      atomicTypeOf(Vector) != Slot.type || !isVerbatim(Layout, Slot))
    return nullptr;
  const bool MayResize = Layout.IsWhole && !Layout.hasAttributes() && !hasAttributes(Vector) &&
                         isWorthKeeping(Source, Slot.length);
  if (MayResize ? !tryResize(Vector, Slot.length) : XLENGTH(Vector) != Slot.length)
    return nullptr;
  dress(Vector, Layout);
  Source.Exported = {.IsHandedOver = true};
  return Vector;
}

/// The one that was last made of the buffer, unless a store has changed the value since.
SEXP OutputReader::earlierVector(const Buffer &Source, const Output &Layout) const {
  const rcc_slot &Slot = Slots[Layout.Slot];
  auto *Vector = static_cast<SEXP>(Source.Exported.Object);
  const auto Type = static_cast<rcc_type>(Slot.type);
  if (!Vector || static_cast<SEXPTYPE>(TYPEOF(Vector)) != sexpTypeOf(Type) ||
      XLENGTH(Vector) != Slot.length || !hasAttributesOf(Vector, Layout))
    return nullptr;
  const bool IsCurrent =
      Vector == Source.Object ||
      (Layout.SteadyIn != 0 && Layout.SteadyIn == Source.Exported.Stamp) ||
      (isVerbatim(Layout, Slot) && Slot.length > 0 &&
       std::memcmp(DATAPTR_RO(Vector), Slot.data, Slot.length * elementSize(Type)) == 0);
  return IsCurrent ? Vector : nullptr;
}

SEXP OutputReader::copyOf(const Output &Layout, bool MayGrow) const {
  const rcc_slot &Slot = Slots[Layout.Slot];
  const bool MayView = MakesViews && isVerbatim(Layout, Slot) && Slot.length > RCC_SHORT_LENGTH;
  SEXP View = MayView ? classes::makeView(sexpTypeOf(Slot.type), Slot.data, Slot.length) : nullptr;
  SEXP Copy = View ? View : copyOut(Layout, Slots, MayGrow);
  dress(Copy, Layout);
  return Copy;
}

SEXP OutputReader::buildFromMemory(const Output &Layout) const {
  if (SEXP Input = inputHolding(Layout))
    return Input;
  Buffer *Source = Memory ? Memory->bufferAt(Slots[Layout.Slot].data) : nullptr;
  if (!Source)
    return copyOf(Layout);
  const bool MayShare = Layout.IsWhole && !Layout.IsCopy;
  SEXP Vector = handOver(*Source, Layout);
  if (!Vector && MayShare)
    Vector = earlierVector(*Source, Layout);
  if (!Vector)
    Vector = copyOf(Layout, MayHandOver && Source->HasGrown && !Layout.hasAttributes());
  if (MayShare) {
    Source->Exported.Object = Vector;
    Source->Exported.Stamp = Layout.SteadyIn;
  }
  return Vector;
}

SEXP OutputReader::buildList(const Output &Layout) const {
  auto Length = static_cast<R_xlen_t>(Layout.Items.size());
  SEXP List = PROTECT(Rf_allocVector(VECSXP, Length));
  for (R_xlen_t I = 0; I < Length; ++I)
    SET_VECTOR_ELT(List, I, build(Layout.Items[I]));
  if (Layout.Names)
    Rf_setAttrib(List, R_NamesSymbol, static_cast<SEXP>(Layout.Names));
  UNPROTECT(1);
  return List;
}

SEXP OutputReader::buildNamed(llvm::ArrayRef<Output> Parts) const {
  if (Slots[Parts[2].Slot].values[0] == 0)
    return build(Parts[0]);
  SEXP Vector = PROTECT(copyOf(Parts[0]));
  Rf_setAttrib(Vector, R_NamesSymbol, copyOf(Parts[1]));
  UNPROTECT(1);
  return Vector;
}

SEXP OutputReader::buildAttributed(const Output &Layout) const {
  const Output &Bare = Layout.Items[0];
  SEXP Whole = PROTECT(Bare.Is <= Output::Sequence ? copyOf(Bare) : build(Bare));
  Whole = PROTECT(Bare.Is <= Output::List ? Whole : Rf_shallow_duplicate(Whole));
  bool IsClassLast = false;
  for (R_xlen_t I = 1; I < std::ssize(Layout.Items); ++I) {
    SEXP Name = Rf_installChar(STRING_ELT(static_cast<SEXP>(Layout.Names), I));
    if (Name == R_NamesSymbol)
      setAgain(Whole, {R_DimSymbol, R_DimNamesSymbol, R_NamesSymbol});
    else if (Name != R_ClassSymbol)
      Rf_setAttrib(Whole, Name, build(Layout.Items[I]));
    else if (IsClassLast = Slots[Layout.Items[I].Slot].values[0] != 0; !IsClassLast)
      Rf_setAttrib(Whole, Name, static_cast<SEXP>(Layout.Classes));
  }
  if (IsClassLast)
    Rf_setAttrib(Whole, R_ClassSymbol, static_cast<SEXP>(Layout.Classes));
  UNPROTECT(2);
  return Whole;
}

bool OutputReader::isUnbound(const Output &Layout) const {
  return Layout.Is == Output::Item
             ? !std::bit_cast<SEXP>(Slots[Layout.Slot].values[0])
             : Layout.Is <= Output::Sequence && Slots[Layout.Slot].type == RCC_UNBOUND;
}

SEXP OutputReader::build(const Output &Layout) const {
  if (Layout.Is == Output::List)
    return Layout.Means == Output::NamedVector  ? buildNamed(Layout.Items)
           : Layout.Means == Output::Attributed ? buildAttributed(Layout)
           : Layout.Means == Output::Bared      ? withLabelsAlone(build(Layout.Items[0]))
           : Layout.Means == Output::RowNames   ? selectRowNames(buildList(Layout))
                                                : buildList(Layout);
  if (Layout.Is == Output::Input)
    return Inputs[Layout.Slot].Object;
  if (Layout.Is == Output::Source)
    return Rf_eval(sourceOf(*Layout.Literal), Frame.Environment);
  const rcc_slot &Slot = Slots[Layout.Slot];
  if (Layout.Is == Output::Item)
    return isUnbound(Layout) ? R_NilValue : std::bit_cast<SEXP>(Slot.values[0]);
  if (Slot.type <= RCC_NULL)
    return R_NilValue;
  if (isRange(Layout, Slot))
    return makeRange(Layout, Slot);
  return Layout.Is == Output::Memory ? buildFromMemory(Layout) : copyOf(Layout);
}

/// An argument that a loop might have assigned, and has not, is to stay the promise that it is.
bool OutputReader::isUnchangedArgument(const Place &Where, SEXP Value) const {
  if (Where.Scope != Place::Frame || !Frame.Code->Whole.isExposed())
    return false;
  constexpr int BitForBit = 1 | 2 | 4;
  const Binding Bound =
      Binding::in(Frame.Environment, Rf_install(Where.Name.c_str()), /*MayBeActive=*/false);
  return Bound.Is == Binding::Forced &&
         (Bound.Value == Value || (Rf_xlength(Value) <= RCC_SHORT_LENGTH &&
                                   R_compute_identical(Bound.Value, Value, BitForBit)));
}

void OutputReader::assign(const Place &Where, const Output &Layout, SEXP Value) const {
  const rcc_slot *Slot = Layout.Is <= Output::Sequence ? &Slots[Layout.Slot] : nullptr;
  if (Where.Scope == Place::LoopPosition)
    Frame.loop(Where.Loop).Position = Rf_asInteger(Value);
  else if (Where.Scope == Place::LoopSequence && Slot && isRange(Layout, *Slot))
    Frame.setRange(Where.Loop, static_cast<int>(Slot->values[0]), static_cast<int>(Slot->values[1]),
                   Slot->length);
  else if (Where.Scope == Place::LoopSequence)
    Frame.setSequence(Where.Loop, Value);
  else if (isUnbound(Layout) || isUnchangedArgument(Where, Value))
    return;
  else if (Where.Scope == Place::Frame)
    Rf_defineVar(Rf_install(Where.Name.c_str()), Value, Frame.Environment);
  else
    Rf_setVar(Rf_install(Where.Name.c_str()), Value, Around[Where.Scope]);
}

SEXP OutputReader::take(const Exit &Way) const {
  // Everything is built first: assigning one variable may free the memory that another is read
  // from.
  auto Count = static_cast<R_xlen_t>(Way.Variables.size());
  SEXP Values = PROTECT(Count > 0 ? Rf_allocVector(VECSXP, Count) : R_NilValue);
  for (R_xlen_t I = 0; I < Count; ++I)
    SET_VECTOR_ELT(Values, I, build(Way.Variables[I].second));
  SEXP Result = PROTECT(Way.Resume ? R_NilValue : build(Way.Result[0]));
  for (R_xlen_t I = 0; I < Count; ++I) {
    assign(Way.Variables[I].first, Way.Variables[I].second, VECTOR_ELT(Values, I));
    SET_VECTOR_ELT(Values, I, R_NilValue); // A second reference would make the next store copy it.
  }
  UNPROTECT(2);
  if (Way.Resume)
    return nullptr;
  Frame.IsVisible = Slots[Way.Result[1].Slot].values[0] != 0;
  return Result;
}

} // namespace rcc
