// Filling.cpp: changes in place a list that the frame holds, for rt_headers/rcc_list.h.
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/r/Reader.h"
#include "rt_headers/rcc_list.h"
#include "rt_headers/rcc_scalar.h"

using namespace rcc;

namespace {

/// R copies the list, or makes it longer.
void assignItem(NativeRun &Run, Snapshot &Target, rcc_index Index, SEXP Item) {
  if (Target.IsUnshared && MAYBE_SHARED(Target.Object)) // The region's root is why.
    Run.noteCopy(XLENGTH(Target.Object));
  SEXP Position = PROTECT(Rf_ScalarReal(static_cast<double>(Index + 1)));
  SEXP Place = PROTECT(Rf_lang3(R_Bracket2Symbol, Target.Symbol, Position));
  SEXP Assignment = PROTECT(Rf_lang3(Rf_install("<-"), Place, quoted(Item)));
  Rf_eval(Assignment, Target.Home);
  Target.Object = valueIn(Target.Home, Target.Symbol);
  Target.Labels = nullptr; // The old names may be freed.
  Target.IsUnshared = !MAYBE_SHARED(Target.Object);
  UNPROTECT(3);
}

bool isOwnList(const Snapshot &Target) {
  return Target.IsUnshared && !MAYBE_SHARED(Target.Object); // An operation may have given it.
}

/// Uses the room that R has left when it last made the list longer.
bool tryAppend(SEXP List, rcc_index Index) {
  return Index == XLENGTH(List) && !ALTREP(List) && !hasAttributes(List) &&
         Index < capacityOf(List) && tryResize(List, Index + 1);
}

/// The item of `List`, which is made a copy first if it is shared. Null if it cannot be changed.
SEXP ownItem(NativeRun &Run, SEXP List, rcc_index Index, bool IsHeld) {
  SEXP Item = objectOf(rcc_item(referenceTo(List), Index));
  if (!Item || ALTREP(List) || ALTREP(Item) || !Rf_isVector(Item))
    return nullptr;
  const bool IsOwn = (!IsHeld && !MAYBE_SHARED(Item)) || Run.attempt([&] {
    Run.noteCopy(XLENGTH(Item));
    Item = SET_VECTOR_ELT(List, Index, Rf_shallow_duplicate(Run.Made.keep(Item, bytesIn(Item))));
  });
  return IsOwn ? Item : nullptr;
}

/// An item of a list that may be changed.
struct Cell {
  SEXP List = nullptr; ///< Null if there is none.
  rcc_index Index = 0;
};

Cell ownCell(NativeRun &Run, Snapshot &Target, const std::array<rcc_index, RCC_DEEPEST_ITEM> &Path,
             bool IsHeld) {
  SEXP Outermost = objectOf(rcc_item(referenceTo(Target.Object), Path[0]));
  if (!Outermost || Outermost == R_NilValue)
    return {};
  if (!isOwnList(Target) &&
      (!Run.attempt([&] { assignItem(Run, Target, Path[0], Outermost); }) || !isOwnList(Target)))
    return {};
  Cell Found{Target.Object, Path[0]};
  for (const rcc_index Next : llvm::drop_begin(Path))
    if (Found.List && Next >= 0)
      Found = {ownItem(Run, Found.List, Found.Index, IsHeld), Next};
  return Found.List && rcc_item(referenceTo(Found.List), Found.Index) ? Found : Cell();
}

bool scatter(NativeRun &Run, Cell Where, bool IsHeld, llvm::ArrayRef<double> Positions,
             llvm::ArrayRef<double> Numbers) {
  const auto Length = static_cast<double>(Rf_xlength(VECTOR_ELT(Where.List, Where.Index)));
  if ((Numbers.size() != 1 && Numbers.size() != Positions.size()) || Numbers.empty() ||
      !llvm::all_of(Positions, [&](double Each) { return Each >= 1 && Each <= Length; }))
    return false;
  SEXP Vector = ownItem(Run, Where.List, Where.Index, IsHeld);
  if (!Vector)
    return false;
  void *Data = const_cast<void *>(DATAPTR_RO(Vector));
  const bool IsReal = TYPEOF(Vector) == REALSXP;
  for (auto [Next, Position] : llvm::enumerate(Positions)) {
    const double Number = Numbers[Numbers.size() == 1 ? 0 : Next];
    if (const auto Index = static_cast<R_xlen_t>(Position) - 1; IsReal)
      static_cast<double *>(Data)[Index] = Number;
    else
      static_cast<int *>(Data)[Index] = rcc_as_integer(Number);
  }
  return true;
}

} // namespace

rcc_reference rcc_share_list(rcc_task *Task, rcc_index Input) {
  NativeRun &Run = NativeRun::of(*Task);
  SEXP List = Run.Inputs[Input].Object;
  return Run.attempt([&] { Run.Made.keep(List, bytesIn(List)); }) ? referenceTo(List) : 0;
}

rcc_bool rcc_put_item(rcc_task *Task, rcc_index Input, rcc_index Index, rcc_reference Item) {
  NativeRun &Run = NativeRun::of(*Task);
  Snapshot &Target = Run.Inputs[Input];
  const bool IsThere = Index < XLENGTH(Target.Object);
  return Run.attempt([&] {
    if (SEXP Old = IsThere ? VECTOR_ELT(Target.Object, Index) : R_NilValue; Old != R_NilValue)
      Run.Made.keep(Old);
    if (isOwnList(Target) && (IsThere || tryAppend(Target.Object, Index)))
      SET_VECTOR_ELT(Target.Object, Index, objectOf(Item));
    else
      assignItem(Run, Target, Index, objectOf(Item));
  });
}

rcc_bool rcc_put_list(rcc_task *Task, rcc_index Input, rcc_reference List) {
  NativeRun &Run = NativeRun::of(*Task);
  Snapshot &Target = Run.Inputs[Input];
  return rcc_type_of(List) == RCC_LIST && !Rf_isObject(objectOf(List)) && Run.attempt([&] {
    Run.Made.keep(Target.Object, bytesIn(Target.Object));
    Rf_defineVar(Target.Symbol, objectOf(List), Target.Home);
    Target.Object = objectOf(List);
    Target.Labels = nullptr;
    Target.IsUnshared = false;
  });
}

rcc_bool rcc_store_number(rcc_task *Task, rcc_index Input, rcc_index First, rcc_index Second,
                          rcc_index Third, rcc_bool IsHeld, double Position, double Number) {
  NativeRun &Run = NativeRun::of(*Task);
  const Cell Where = ownCell(Run, Run.Inputs[Input], {First, Second, Third}, IsHeld);
  if (!Where.List)
    return false;
  if (!(Position < 0))
    return scatter(Run, Where, IsHeld, Position, Number);
  SEXP Old = VECTOR_ELT(Where.List, Where.Index);
  const auto Type = static_cast<rcc_index>(-Position);
  if (rcc_number_type(referenceTo(Old)) == Type && !IsHeld && !MAYBE_SHARED(Old))
    return scatter(Run, Where, IsHeld, 1.0, Number);
  const rcc_reference New = rcc_box_number(Task, Number, Type);
  return New && Run.attempt([&] {
    Run.Made.keep(Old);
    SET_VECTOR_ELT(Where.List, Where.Index, Rf_duplicate(objectOf(New)));
  });
}

rcc_bool rcc_store_numbers(rcc_task *Task, rcc_index Input, rcc_index First, rcc_index Second,
                           rcc_index Third, rcc_bool IsHeld, const double *Positions,
                           rcc_index Count, const double *Numbers, rcc_index Length) {
  NativeRun &Run = NativeRun::of(*Task);
  const Cell Where = ownCell(Run, Run.Inputs[Input], {First, Second, Third}, IsHeld);
  return Where.List &&
         scatter(Run, Where, IsHeld, {Positions, Positions + Count}, {Numbers, Numbers + Length});
}

std::vector<HostSymbol> rcc::fillingSymbols() {
  return {RCC_HOST_SYMBOL(rcc_share_list), RCC_HOST_SYMBOL(rcc_put_item),
          RCC_HOST_SYMBOL(rcc_put_list), RCC_HOST_SYMBOL(rcc_store_number),
          RCC_HOST_SYMBOL(rcc_store_numbers)};
}
