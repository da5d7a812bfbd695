// Labels.cpp: finds names, and adds to them, for rt_headers/rcc_string.h.
//
//   counts[word] <- 1L      # a new name
//
// A vector's names are a run of some source, as long as the vector. A source only ever grows at its
// end, so a name can be added in place without another vector, or a checkpoint, seeing it. Where
// something else has been added there, the vector gets a source of its own.
#include "bridge/execute/NativeRun.h"
#include "rt_headers/rcc_list.h"
#include "rt_headers/rcc_string.h"

using namespace rcc;

namespace {

/// A vector that begins with `Count` of `Old`, which may be null, and has room for more.
SEXP withRoom(NativeRun &Run, const rcc_reference *Old, R_xlen_t Count) {
  constexpr R_xlen_t Fewest = 8, Bookkeeping = 256;
  const R_xlen_t Room = std::max(2 * Count, Fewest);
  SEXP Names = nullptr;
  Run.attempt([&] {
    Names = Run.Kept.keep(Rf_allocVector(STRSXP, Room), Room * sizeof(SEXP) + Bookkeeping);
  });
  for (R_xlen_t I = 0; Names && Old && I < Count; ++I)
    SET_STRING_ELT(Names, I, objectOf(Old[I]));
  return Names;
}

} // namespace

SEXP Strings::labelsFrom(llvm::ArrayRef<Snapshot> Inputs, rcc_index Source) const {
  if (Source >= RCC_FIRST_MET_SOURCE)
    return Met[Source - RCC_FIRST_MET_SOURCE];
  const auto [Number, Dimension] = std::div(static_cast<int>(Source) - 1, RCC_OWN_STRINGS + 1);
  const Snapshot &Input = Inputs[Number];
  return Dimension == RCC_OWN_STRINGS ? Input.Object
         : Input.Rank == 0            ? Input.Labels
                                      : VECTOR_ELT(Input.Labels, Dimension);
}

rcc_index Strings::sourceOf(SEXP Names) {
  rcc_index Source = -1;
  fits([&] {
    const rcc_index Next = RCC_FIRST_MET_SOURCE + std::ssize(Met);
    if (Next < RCC_LABEL_SOURCES && !MetSources.contains(Names)) {
      Met.push_back(Names);
      MetSources[Names] = Next;
    }
    Source = MetSources.lookup_or(Names, -1);
  });
  return Source;
}

rcc_reference *rcc_labels(rcc_task *Task, rcc_index First) {
  if (First == 0)
    return reinterpret_cast<rcc_reference *>(&R_NaString);
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Names = Run.Texts.labelsFrom(Run.Inputs, First % RCC_LABEL_SOURCES);
  auto *All = static_cast<rcc_reference *>(rcc_elements_of(Task, referenceTo(Names)));
  return All ? All + First / RCC_LABEL_SOURCES : nullptr;
}

rcc_index rcc_find_label(rcc_task *Task, rcc_index First, rcc_index Count, rcc_reference Name,
                         rcc_bool IsSubscript) {
  SEXP Wanted = objectOf(Name);
  if (First == 0 || !Wanted || (IsSubscript && (Wanted == NA_STRING || Wanted == R_BlankString)))
    return 0;
  NativeRun &Run = NativeRun::of(*Task);
  const auto [Skipped, Source] = std::div(First, rcc_index{RCC_LABEL_SOURCES});
  SEXP Names = Run.Texts.labelsFrom(Run.Inputs, Source);
  const auto *Data = static_cast<const SEXP *>(rcc_elements_of(Task, referenceTo(Names)));
  Strings::LabelSource *Known = nullptr;
  if (!Data || !fits([&] { Known = &Run.Texts.Labels[Source]; }))
    return -1;
  const llvm::ArrayRef<SEXP> All(Data, Known->Used.value_or(XLENGTH(Names)));
  const rcc_index Found = Known->Index.find(All, Wanted);
  if (Found > 0 && Found <= Skipped) // It may come again.
    return StringIndex().find(All.drop_front(Skipped).take_front(Count), Wanted);
  return Found <= 0 ? Found : Found - Skipped <= Count ? Found - Skipped : 0;
}

rcc_index rcc_add_label(rcc_task *Task, rcc_index First, rcc_index Count, rcc_reference Name) {
  NativeRun &Run = NativeRun::of(*Task);
  Strings &Texts = Run.Texts;
  const rcc_reference *Old = First == 0 ? nullptr : rcc_labels(Task, First);
  if (objectOf(Name) == NA_STRING || (First != 0 && !Old))
    return -1;
  const auto Known = Texts.Labels.find(First);
  const R_xlen_t Used = Known == Texts.Labels.end() ? -1 : Known->second.Used.value_or(-1);
  if (Used > Count && Old[Count] == Name)
    return First;
  SEXP Names = Used == Count ? Texts.labelsFrom(Run.Inputs, First) : nullptr;
  if (!Names || XLENGTH(Names) == Count)
    Names = withRoom(Run, Old, Count);
  const rcc_index Source = !Names ? -1 : Used == Count ? First : Texts.sourceOf(Names);
  if (Source < 0 || !fits([&] { Texts.Labels[Source].Used = Count + 1; }))
    return -1;
  Texts.Met[Source - RCC_FIRST_MET_SOURCE] = Names;
  SET_STRING_ELT(Names, Count, objectOf(Name));
  return Source;
}

rcc_index rcc_missing_label(rcc_task *Task) {
  NativeRun &Run = NativeRun::of(*Task);
  static SEXP Names = nullptr;
  if (!Names)
    Run.attempt([] {
      SEXP New = PROTECT(Rf_ScalarString(NA_STRING));
      R_PreserveObject(New);
      Names = New;
      UNPROTECT(1);
    });
  return Names ? Run.Texts.sourceOf(Names) : -1;
}
