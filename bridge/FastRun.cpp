#include "bridge/FastRun.h"

#include "bridge/Outputs.h"
#include "bridge/Reader.h"

#include <R_ext/Utils.h>

namespace rcc {

bool FastRun::attempt(llvm::function_ref<void()> Work) {
  IsInterrupted = IsInterrupted || !tryR(Work);
  return !IsInterrupted;
}

Buffer FastRun::allocate(rcc_type Type, rcc_index Length) {
  SEXP Vector = nullptr;
  attempt([&] {
    SEXP New = Rf_allocVector(sexpTypeOf(Type), Length);
    SETCDR(Allocated, Rf_cons(New, CDR(Allocated)));
    Vector = New;
  });
  if (!Vector)
    return {};
  return {const_cast<void *>(DATAPTR_RO(Vector)), Length * elementSize(Type), Vector};
}

void FastRun::release(void *Object) {
  for (SEXP Cell = Allocated; Cell && CDR(Cell) != R_NilValue; Cell = CDR(Cell))
    if (CADR(Cell) == Object) {
      SETCAR(CDR(Cell), R_NilValue); // So that R no longer counts the reference.
      SETCDR(Cell, CDDR(Cell));
      return;
    }
}

bool FastRun::poll() { return attempt(R_CheckUserInterrupt); }

FastRun::Outcome FastRun::run(Version &Code, llvm::MutableArrayRef<Sight> Given) {
  Inputs = Given;
  const Region &Plan = Code.Plan;
  llvm::SmallVector<rcc_slot, 12> Slots;
  Slots.resize_for_overwrite(Inputs.size() + Plan.OutputSlots);
  rcc_slot *Out = Slots.data() + Inputs.size();
  Task Work(this);
  Work.reached = Code.Reached.data();
  Work.Buffers.resize(Plan.Buffers);

  Outcome Ending{};
  try {
    callR([&] {
      Allocated = PROTECT(Plan.Buffers > 0 ? Rf_cons(R_NilValue, R_NilValue) : R_NilValue);
      for (std::size_t I = 0; I < Inputs.size(); ++I) {
        Sight &Seen = Inputs[I];
        if (Seen.Is != Observed::Array && Seen.Is != Observed::Range)
          continue;
        fillSlot(Slots[I], Seen);
        Seen.IsUnshared &= Plan.Inputs[I].MayBeOverwritten && Seen.Length > 0;
        if (Seen.IsUnshared)
          Work.Buffers[Plan.Inputs[I].Buffer] = {Slots[I].data,
                                                 Seen.Length * elementSize(Seen.Type), Seen.Object};
      }
      auto Began = std::chrono::steady_clock::now();
      Ending.Guard = Code.Run(Slots.data(), Out);
      Ending.Time = std::chrono::steady_clock::now() - Began;
      Work.rollBack();
      Random.rewind(Work);
      Random.suspend(Work);
      Ending.Result = OutputReader{Frame, Around, Inputs, Out, &Work}.take(
          Plan.Exits[Plan.Guards[Ending.Guard].Exit]);
      UNPROTECT(1);
    });
  } catch (const RJump &) { // A routine of R's warned, and a handler jumped; or memory ran out.
    Allocated = nullptr;
    tryR([&] { Random.suspend(Work); });
    throw;
  }
  Allocated = nullptr;
  if (IsInterrupted)
    resumeJump();
  return Ending;
}

} // namespace rcc
