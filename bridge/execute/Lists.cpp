// Lists.cpp: reads lists, and makes them, for rt_headers/rcc_list.h.
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/r/Altrep.h"
#include "bridge/r/Reader.h"
#include "rt_headers/rcc_list.h"
#include "rt_headers/rcc_scalar.h"

#include <R_ext/Altrep.h>

#include <climits>

using namespace rcc;

namespace {

constexpr rcc_index AttributeCell = 7; ///< Its size, in pointers.

/// -1 unless it is a list or NULL.
rcc_index countItems(SEXP List) {
  return List == R_NilValue || TYPEOF(List) == VECSXP ? rcc_count_elements(referenceTo(List)) : -1;
}

rcc_index extentOf(rcc_reference Matrix, int Dimension) {
  SEXP Dimensions = Rf_getAttrib(objectOf(Matrix), R_DimSymbol);
  return Dimensions == R_NilValue ? 0 : INTEGER_ELT(Dimensions, Dimension);
}

/// R's own search is slow for a lookup in each iteration, but finds names in dimnames too.
SEXP namesOf(SEXP List) {
  SEXP Stored = nullptr;
  allAttributes(List, [&](SEXP Name, SEXP Attribute) {
    Stored = Name == R_NamesSymbol ? Attribute : nullptr;
    return !Stored;
  });
  return Stored ? Stored : Rf_getAttrib(List, R_NamesSymbol);
}

/// A copy without the item at `Index`. If that is past the end, it has one more instead, whose name
/// may be null.
SEXP resized(SEXP List, R_xlen_t Index, SEXP Name) {
  SEXP OldNames = PROTECT(namesOf(List));
  const R_xlen_t Count = XLENGTH(List), Length = Index < Count ? Count - 1 : Count + 1;
  SEXP Copy = PROTECT(Rf_allocVector(VECSXP, Length));
  const bool HasNames = OldNames != R_NilValue || (Name && Length > Count);
  SEXP Names = PROTECT(HasNames ? Rf_allocVector(STRSXP, Length) : R_NilValue);
  for (R_xlen_t To = 0; To < std::min(Count, Length); ++To) {
    const R_xlen_t From = To < Index ? To : To + 1;
    SET_VECTOR_ELT(Copy, To, VECTOR_ELT(List, From));
    if (OldNames != R_NilValue)
      SET_STRING_ELT(Names, To, STRING_ELT(OldNames, From));
  }
  if (Name && Length > Count)
    SET_STRING_ELT(Names, Count, Name);
  Rf_setAttrib(Copy, R_NamesSymbol, Names);
  Rf_copyMostAttrib(List, Copy);
  UNPROTECT(3);
  return Copy;
}

} // namespace

rcc_reference rcc_input_list(rcc_task *Task, rcc_index Input) {
  const Snapshot &Seen = NativeRun::of(*Task).Inputs[Input];
  return referenceTo(Seen.HasOthers ? Seen.Attributes : Seen.Object);
}

rcc_index rcc_count_elements(rcc_reference Reference) {
  const R_xlen_t Length = rcc_type_of(Reference) < 0 ? -1 : Rf_xlength(objectOf(Reference));
  return Length <= INT_MAX ? Length : -1;
}

rcc_reference rcc_item(rcc_reference List, rcc_index Index) {
  bool IsThere = Index >= 0 && Index < countItems(objectOf(List));
  return IsThere ? referenceTo(VECTOR_ELT(objectOf(List), Index)) : 0;
}

rcc_index rcc_find_item(rcc_reference List, rcc_reference Name, rcc_bool Partly) {
  SEXP Wanted = objectOf(Name);
  if (TYPEOF(objectOf(List)) != VECSXP || Wanted == NA_STRING || Wanted == R_BlankString ||
      !isAscii(Wanted))
    return -2;
  SEXP Names = namesOf(objectOf(List));
  if (Names == R_NilValue)
    return -1;
  const auto *First = static_cast<const SEXP *>(DATAPTR_OR_NULL(Names));
  if (!First)
    return -2;
  llvm::ArrayRef<SEXP> All(First, XLENGTH(Names));
  if (const SEXP *Found = llvm::find(All, Wanted); Found != All.end())
    return Found - First;
  auto Resembles = [&](SEXP Each) { return llvm::StringRef(CHAR(Each)).starts_with(CHAR(Wanted)); };
  return (Partly || Resembles(NA_STRING)) && llvm::any_of(All, Resembles) ? -2 : -1;
}

rcc_reference rcc_field(rcc_reference List, rcc_reference Name, rcc_bool Partly) {
  const rcc_index Index = objectOf(List) == R_NilValue ? -1 : rcc_find_item(List, Name, Partly);
  return Index < -1 ? 0 : referenceTo(Index < 0 ? R_NilValue : VECTOR_ELT(objectOf(List), Index));
}

rcc_reference rcc_attribute(rcc_reference Item, rcc_reference Name) {
  SEXP Found = R_NilValue, Wanted = objectOf(Name);
  if (objectOf(Item) != R_NilValue && !Rf_isVector(objectOf(Item)) &&
      !Rf_isFunction(objectOf(Item)))
    return 0;
  allAttributes(objectOf(Item), [&](SEXP Key, SEXP Attribute) {
    if (llvm::StringRef(CHAR(PRINTNAME(Key))).starts_with(CHAR(Wanted)))
      Found = PRINTNAME(Key) == Wanted ? Attribute : nullptr;
    return PRINTNAME(Key) != Wanted;
  });
  return referenceTo(Found);
}

rcc_index rcc_type_of(rcc_reference Reference) {
  SEXP Item = objectOf(Reference);
  return TYPEOF(Item) == VECSXP ? RCC_LIST : atomicTypeOf(Item);
}

rcc_index rcc_number_type(rcc_reference Reference) {
  SEXP Item = objectOf(Reference);
  const rcc_type Type = typeOf(Item);
  const bool IsNumber =
      Type > RCC_NULL && !ALTREP(Item) && XLENGTH(Item) == 1 && !hasAttributes(Item);
  return IsNumber || Type == RCC_NULL ? Type : -1;
}

double rcc_number_of(rcc_reference Item) {
  return objectOf(Item) == R_NilValue ? 0 : firstNumber(objectOf(Item));
}

rcc_index rcc_labels_of(rcc_task *Task, rcc_reference Reference, rcc_index Dimension) {
  SEXP Item = objectOf(Reference),
       Labels = Item == R_NilValue ? Item : labelsOf(Item, /*MayHaveOthers=*/true);
  if (!Labels || Labels == R_NilValue)
    return Labels ? 0 : -1;
  if (TYPEOF(Labels) == VECSXP && (TYPEOF(Item) == VECSXP || !hasPlainLabels(Item, true)))
    return -1;
  SEXP Names = TYPEOF(Labels) == VECSXP ? VECTOR_ELT(Labels, Dimension) : Labels;
  if (Names == R_NilValue)
    return 0;
  NativeRun &Run = NativeRun::of(*Task);
  const rcc_index Source = Run.Texts.sourceOf(Names);
  const bool IsKept =
      Source < 0 || Run.Kept.hasKeptOnce(Names) || Run.attempt([&] { Run.Kept.keepOnce(Names); });
  return IsKept ? Source : -1;
}

rcc_index rcc_length_if(rcc_reference Reference, rcc_type Type, rcc_index Allowed) {
  SEXP Item = objectOf(Reference);
  if (!Item || static_cast<SEXPTYPE>(TYPEOF(Item)) != sexpTypeOf(Type))
    return -1;
  bool IsMatrix = false;
  if (!allAttributes(Item, [&](SEXP Name, SEXP Attribute) {
        if (Name == R_DimSymbol)
          return IsMatrix = XLENGTH(Attribute) == 2 && !hasAttributes(Attribute);
        if (Name != R_NamesSymbol && Name != R_DimNamesSymbol)
          return Allowed >= RCC_WITH_OTHERS;
        return Allowed % RCC_WITH_OTHERS >= RCC_WITH_LABELS &&
               hasPlainLabels(Item, Allowed >= RCC_WITH_OTHERS);
      }))
    return -1;
  const R_xlen_t Length = XLENGTH(Item);
  return IsMatrix == (Allowed % RCC_WITH_LABELS != 0) && Length <= INT_MAX ? Length : -1;
}

rcc_index rcc_rows_of(rcc_reference Matrix) { return extentOf(Matrix, 0); }
rcc_index rcc_columns_of(rcc_reference Matrix) { return extentOf(Matrix, 1); }

void *rcc_elements_of(rcc_task *Task, rcc_reference Reference) {
  static const std::array<SEXP, 2> Nothing = {NA_STRING, NA_STRING};
  SEXP Item = objectOf(Reference);
  if (!ALTREP(Item))
    return const_cast<void *>(Item == R_NilValue ? &Nothing : DATAPTR_RO(Item));
  // Few of its elements may be wanted, so one that would take long to expand is left to R.
  constexpr R_xlen_t LongestExpanded = R_xlen_t{1} << 20U;
  NativeRun &Run = NativeRun::of(*Task);
  const void *Data = DATAPTR_OR_NULL(Item);
  if (!Data && XLENGTH(Item) <= LongestExpanded)
    Run.attemptQuietly([&] { Data = DATAPTR_RO(Item); });
  if (Data && Run.Calls && !Run.Kept.hasKeptOnce(R_altrep_data1(Item)) &&
      !Run.attempt([&] { Run.Kept.keepElements(Item); }))
    return nullptr;
  return const_cast<void *>(Data);
}

rcc_bool rcc_may_keep(rcc_task *Task, rcc_bool IsCheapToLeave) {
  constexpr std::int64_t Patience = 8;
  return !NativeRun::of(*Task).keepsMany(IsCheapToLeave ? 1 : Patience);
}

rcc_reference rcc_box(rcc_task *Task, rcc_index Number, const rcc_slot *Slots) {
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Object = nullptr;
  Run.attempt([&] {
    SEXP New = Run.readerOf(Slots).build(Run.Running->Plan.Boxes[Number]);
    Object = Run.Made.keep(New, bytesIn(New));
  });
  if (!Object) // Nothing keeps the parts that were made.
    for (Buffer &Each : static_cast<rcc::Task *>(Task)->Buffers)
      Each.Exported = {};
  return referenceTo(Object);
}

rcc_reference rcc_box_number(rcc_task *Task, double Number, rcc_index Type) {
  if (Type <= RCC_LOGICAL) // R has one object for each of these.
    return referenceTo(Type == RCC_LOGICAL ? Rf_ScalarLogical(rcc_as_integer(Number)) : R_NilValue);
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Object = nullptr;
  Run.attempt([&] {
    Object = Run.Made.keep(Type == RCC_DOUBLE ? Rf_ScalarReal(Number)
                                              : Rf_ScalarInteger(rcc_as_integer(Number)));
  });
  return referenceTo(Object);
}

rcc_reference rcc_box_constant(rcc_task *Task, double Number, rcc_index Type) {
  NativeRun &Run = NativeRun::of(*Task);
  rcc_reference &Known = Run.Constants[{std::bit_cast<std::uint64_t>(Number), Type}];
  if (const rcc_reference New = Known ? 0 : rcc_box_number(Task, Number, Type))
    Run.attempt([&] { Known = referenceTo(Run.Kept.keep(objectOf(New))); });
  return Known;
}

rcc_reference rcc_with_item(rcc_task *Task, rcc_reference List, rcc_index Index, rcc_reference Name,
                            rcc_reference Item) {
  SEXP Old = objectOf(List), New = objectOf(Item);
  const rcc_index Count = countItems(Old);
  Index = Index == -1 && Name ? Count : Index;
  if (Old == R_NilValue || Index < 0 || Index > Count || Count > RCC_CHEAP_TO_COPY)
    return 0;
  const bool Replaces = Index < Count && New != R_NilValue;
  if (!Replaces && rcc_length_if(List, RCC_LIST, RCC_WITH_LABELS + RCC_WITH_OTHERS) < 0)
    return 0;
  if (Replaces ? VECTOR_ELT(Old, Index) == New : Index == Count && New == R_NilValue)
    return List;
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Object = nullptr;
  Run.attempt([&] {
    SEXP Copy = Replaces ? Rf_shallow_duplicate(Old) : resized(Old, Index, objectOf(Name));
    if (New != R_NilValue)
      SET_VECTOR_ELT(Copy, Index, New);
    Object = Run.Made.keep(Copy, (Count + AttributeCell) * sizeof(SEXP));
  });
  return referenceTo(Object);
}

std::vector<HostSymbol> rcc::listSymbols() {
  return {hostSymbol("rcc_null_object", &R_NilValue),
          RCC_HOST_SYMBOL(rcc_input_list),
          RCC_HOST_SYMBOL(rcc_count_elements),
          RCC_HOST_SYMBOL(rcc_item),
          RCC_HOST_SYMBOL(rcc_find_item),
          RCC_HOST_SYMBOL(rcc_field),
          RCC_HOST_SYMBOL(rcc_attribute),
          RCC_HOST_SYMBOL(rcc_type_of),
          RCC_HOST_SYMBOL(rcc_number_type),
          RCC_HOST_SYMBOL(rcc_number_of),
          RCC_HOST_SYMBOL(rcc_labels_of),
          RCC_HOST_SYMBOL(rcc_box_number),
          RCC_HOST_SYMBOL(rcc_box_constant),
          RCC_HOST_SYMBOL(rcc_with_item),
          RCC_HOST_SYMBOL(rcc_length_if),
          RCC_HOST_SYMBOL(rcc_rows_of),
          RCC_HOST_SYMBOL(rcc_columns_of),
          RCC_HOST_SYMBOL(rcc_elements_of),
          RCC_HOST_SYMBOL(rcc_may_keep),
          RCC_HOST_SYMBOL(rcc_box)};
}
