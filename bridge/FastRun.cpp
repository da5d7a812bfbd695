#include "bridge/FastRun.h"

#include "bridge/Callbacks.h"
#include "bridge/Devices.h"
#include "bridge/Reader.h"

#include <R_ext/Utils.h>

namespace rcc {

bool FastRun::attempt(llvm::function_ref<void()> Work) { return Jump.attempt(Work); }

Buffer FastRun::allocate(rcc_type Type, rcc_index Length) {
  SEXP Vector = nullptr;
  attempt([&] {
    SEXP New = (Calls ? allocateResizable : Rf_allocVector)(sexpTypeOf(Type), Length);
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

/// Whether the input's vector is in a buffer that compiled code could have taken, and has not.
bool FastRun::isOnlyOffered(std::size_t Input) const {
  return Inputs[Input].IsUnshared && Plan->Inputs[Input].MayBeOverwritten &&
         Work->Buffers[Plan->Inputs[Input].Buffer].Object == Inputs[Input].Object;
}

SEXP FastRun::vectorOf(const rcc_slot &Slot) const {
  auto Found =
      llvm::find_if(Work->Buffers, [&](const Buffer &Each) { return Each.Data == Slot.data; });
  auto *Vector = Found == Work->Buffers.end() ? nullptr : static_cast<SEXP>(Found->Object);
  if (!Vector || atomicTypeOf(Vector) != Slot.type)
    return nullptr;
  for (std::size_t I = 0; I < Inputs.size(); ++I)
    if (Inputs[I].Object == Vector && isOnlyOffered(I))
      return nullptr;
  return Vector;
}

bool FastRun::isBuffer(SEXP Vector) const {
  return llvm::any_of(Work->Buffers, [&](const Buffer &Each) { return Each.Object == Vector; });
}

bool FastRun::hasSharedBuffer() const {
  for (SEXP Cell = CDR(Allocated); Cell != R_NilValue; Cell = CDR(Cell))
    if (isSharedBesides(Cell))
      return true;
  return false;
}

void FastRun::passInputs(rcc_slot *Slots) {
  for (auto [Number, Seen] : llvm::enumerate(Inputs)) {
    if (Seen.Is != Observed::Array && Seen.Is != Observed::Range)
      continue;
    fillSlot(Slots[Number], Seen);
    const Input &Wanted = Plan->Inputs[Number];
    Seen.IsUnshared &= Wanted.MayBeOverwritten && Seen.Length > 0;
    if (!Seen.IsUnshared)
      continue;
    Work->Buffers[Wanted.Buffer] = {Slots[Number].data, Seen.Length * elementSize(Seen.Type),
                                    Seen.Object};
    if (Calls) // R must not change it in place meanwhile.
      SETCDR(Allocated, Rf_cons(Seen.Object, CDR(Allocated)));
  }
}

/// Only what R can see afterwards comes back: the inputs, and what the outputs lead to.
int FastRun::runOnDevice(const DeviceCall &Away, const Version &Code,
                         llvm::MutableArrayRef<rcc_slot> Slots) {
  for (auto [Number, Slot] : llvm::enumerate(Slots))
    if (Number >= Inputs.size() || Inputs[Number].Is != Observed::Array)
      Slot.data = nullptr;
    else if (const Sight &Seen = Inputs[Number]; Slot.data && Seen.Length != 1)
      Away.lend(Slot.data, Seen.Length * elementSize(Seen.Type),
                Seen.IsUnshared ? device::Array::Variable : device::Array::Constant);
  const int Guard = Code.Run(Slots.data(), Slots.data() + Inputs.size());
  if (Work->undo_next != Work->undo_begin)
    Away.fetchAll();
  for (const rcc_slot &Slot : Slots)
    Away.fetch(Slot.data);
  return Guard;
}

/// Brings R up to date, and gives the exit's result.
SEXP FastRun::leave(const Exit &Way, OutputReader Reader) {
  Work->rollBack();
  Random.rewind(*Work);
  Random.suspend(*Work);
  for (std::size_t I = 0; I < Inputs.size(); ++I)
    if (isOnlyOffered(I)) { // Its variable still has it, so no other value may take it over.
      Work->release(Work->Buffers[Plan->Inputs[I].Buffer]);
      Inputs[I].IsUnshared = false;
    }
  OutputReader Copier = Reader;
  Copier.Memory = nullptr;
  for (const auto &[Operand, Layout] : Way.Operands)
    Frame.addOperand(Operand->Id, Copier.build(Layout));
  if (Way.Answered)
    Frame.addOperand(Way.Answered->Id, Calls->latestValue());
  return (Calls && Calls->LatestReply != RCC_ANSWERED ? Copier : Reader).take(Way);
}

FastRun::Outcome FastRun::run(Version &Code, llvm::MutableArrayRef<Sight> Given) {
  Inputs = Given;
  Plan = &Code.Plan;
  llvm::SmallVector<rcc_slot, 12> Slots;
  Slots.resize_for_overwrite(Inputs.size() + Plan->OutputSlots);
  rcc_slot *Out = Slots.data() + Inputs.size();
  Task Own(this);
  Work = &Own;
  Own.reached = Code.Reached.data();
  Own.Buffers.resize(Plan->Buffers);
  const OutputReader Reader{Frame, Around, Inputs, Out, Work};
  std::optional<Callbacks> InR;
  if (Code.Relied) {
    Calls = &InR.emplace(*this, Code, Reader);
    Own.KeepsAllInHost = true;
  }

  const DeviceCall Away(Code.OnDevice.get());
  Outcome Ending{};
  try {
    callR([&] {
      Allocated = PROTECT(Plan->Buffers > 0 ? Rf_cons(R_NilValue, R_NilValue) : R_NilValue);
      passInputs(Slots.data());
      if (Calls)
        Calls->open();
      auto Began = std::chrono::steady_clock::now();
      Ending.Guard = Away ? runOnDevice(Away, Code, Slots) : Code.Run(Slots.data(), Out);
      Ending.Time = std::chrono::steady_clock::now() - Began;
      Ending.Result = leave(Plan->Exits[Plan->Guards[Ending.Guard].Exit], Reader);
      if (Calls)
        Calls->close();
      for (Buffer &Each : Own.Buffers) // A variable may have been lent one.
        Own.release(Each);
      UNPROTECT(1);
    });
  } catch (const RJump &) { // R code failed or a handler jumped; or memory ran out.
    Allocated = nullptr;
    PostponedJump().attempt([&] { Random.suspend(Own); });
    throw;
  }
  Allocated = nullptr;
  Jump.resume();
  Away.check();
  if (Calls) {
    Ending.Time = Calls->gain(Ending.Time);
    Ending.WasWasteful = Calls->IsWasteful;
  }
  return Ending;
}

} // namespace rcc
