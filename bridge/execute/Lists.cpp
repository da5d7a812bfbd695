// Lists.cpp: the host's side of rt_headers/rcc_list.h.
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/r/Altrep.h"
#include "bridge/r/Reader.h"
#include "rt_headers/rcc_list.h"

#include <R_ext/Altrep.h>

#include <climits>

using namespace rcc;

namespace {

/// Roughly, and less the vectors that something else holds too.
std::size_t bytesIn(SEXP Item) {
  constexpr R_xlen_t MostCounted = 64;
  if (!Rf_isVector(Item) || MAYBE_REFERENCED(Item))
    return 0;
  std::size_t Bytes = XLENGTH(Item) * sizeof(double);
  for (R_xlen_t I = 0; TYPEOF(Item) == VECSXP && I < std::min(XLENGTH(Item), MostCounted); ++I)
    if (SEXP Part = VECTOR_ELT(Item, I); Rf_isVector(Part) && !MAYBE_SHARED(Part))
      Bytes += XLENGTH(Part) * sizeof(double);
  return Bytes;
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

/// R copies the list, or makes it longer.
void assignItem(Snapshot &Target, rcc_index Index, SEXP Item) {
  SEXP Position = PROTECT(Rf_ScalarReal(static_cast<double>(Index + 1)));
  SEXP Place = PROTECT(Rf_lang3(R_Bracket2Symbol, Target.Symbol, Position));
  SEXP Assignment = PROTECT(Rf_lang3(Rf_install("<-"), Place, quoted(Item)));
  Rf_eval(Assignment, Target.Home);
  Target.Object = valueIn(Target.Home, Target.Symbol);
  Target.Labels = nullptr; // The old names may be freed.
  Target.IsUnshared = !MAYBE_SHARED(Target.Object);
  UNPROTECT(3);
}

} // namespace

rcc_reference rcc_input_list(rcc_task *Task, rcc_index Input) {
  return referenceTo(NativeRun::of(*Task).Inputs[Input].Object);
}

rcc_index rcc_count_items(rcc_reference List) { return XLENGTH(objectOf(List)); }

rcc_reference rcc_item(rcc_reference List, rcc_index Index) {
  bool IsThere = Index >= 0 && Index < rcc_count_items(List);
  return IsThere ? referenceTo(VECTOR_ELT(objectOf(List), Index)) : 0;
}

rcc_index rcc_find_item(rcc_reference List, rcc_reference Name, rcc_bool Partly) {
  SEXP Wanted = objectOf(Name), Names = namesOf(objectOf(List));
  if (Wanted == NA_STRING || Wanted == R_BlankString || !isAscii(Wanted))
    return -2;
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

rcc_index rcc_length_if(rcc_reference Reference, rcc_type Type, rcc_index Allowed) {
  SEXP Item = objectOf(Reference);
  if (!Item || static_cast<SEXPTYPE>(TYPEOF(Item)) != sexpTypeOf(Type))
    return -1;
  bool IsMatrix = false;
  if (!allAttributes(Item, [&](SEXP Name, SEXP Attribute) {
        if (Name == R_DimSymbol)
          return IsMatrix = XLENGTH(Attribute) == 2 && !hasAttributes(Attribute);
        return Allowed >= RCC_WITH_LABELS && (Name == R_NamesSymbol || Name == R_DimNamesSymbol);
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
  constexpr std::size_t Patience = 8;
  return !NativeRun::of(*Task).Kept.areMany(IsCheapToLeave ? 1 : Patience);
}

rcc_reference rcc_box(rcc_task *Task, rcc_index Number, const rcc_slot *Slots) {
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Object = nullptr;
  Run.attempt([&] {
    SEXP New = Run.buildBox(Number, Slots);
    Object = Run.Kept.keep(New, bytesIn(New));
  });
  if (!Object) // Nothing keeps the parts that were made.
    for (Buffer &Each : static_cast<rcc::Task *>(Task)->Buffers)
      Each.Exported = {};
  return referenceTo(Object);
}

rcc_bool rcc_put_item(rcc_task *Task, rcc_index Input, rcc_index Index, rcc_reference Item) {
  NativeRun &Run = NativeRun::of(*Task);
  Snapshot &Target = Run.Inputs[Input];
  const bool IsThere = Index < XLENGTH(Target.Object);
  return Run.attempt([&] {
    if (SEXP Old = IsThere ? VECTOR_ELT(Target.Object, Index) : R_NilValue; Old != R_NilValue)
      Run.Kept.keep(Old);
    if (Target.IsUnshared && IsThere)
      SET_VECTOR_ELT(Target.Object, Index, objectOf(Item));
    else
      assignItem(Target, Index, objectOf(Item));
  });
}

std::vector<HostSymbol> rcc::listSymbols() {
  return {hostSymbol("rcc_null_object", &R_NilValue),
          RCC_HOST_SYMBOL(rcc_input_list),
          RCC_HOST_SYMBOL(rcc_count_items),
          RCC_HOST_SYMBOL(rcc_item),
          RCC_HOST_SYMBOL(rcc_find_item),
          RCC_HOST_SYMBOL(rcc_length_if),
          RCC_HOST_SYMBOL(rcc_rows_of),
          RCC_HOST_SYMBOL(rcc_columns_of),
          RCC_HOST_SYMBOL(rcc_elements_of),
          RCC_HOST_SYMBOL(rcc_may_keep),
          RCC_HOST_SYMBOL(rcc_box),
          RCC_HOST_SYMBOL(rcc_put_item)};
}
