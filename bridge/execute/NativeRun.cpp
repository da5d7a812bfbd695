#include "bridge/execute/NativeRun.h"

#include "bridge/devices/Devices.h"
#include "bridge/execute/Callbacks.h"
#include "bridge/execute/Cells.h"
#include "bridge/execute/SpareRoom.h"
#include "bridge/execute/Symbols.h"
#include "bridge/profile/Shapes.h"
#include "bridge/r/Objects.h"
#include "bridge/r/Reader.h"

namespace rcc {

void duringAssignment(llvm::function_ref<void()> Work) {
  static llvm::function_ref<void()> Current;
  static SEXP Assignment = nullptr, Scratch = nullptr;
  if (!Assignment) {
    auto Subscript = [](SEXP, SEXP, SEXP, SEXP) {
      Current();
      return R_NilValue;
    };
    SEXP Variable = Rf_install("x");
    R_PreserveObject(Scratch = R_NewEnv(R_BaseEnv, FALSE, 0));
    Rf_defineVar(Variable, R_NilValue, Scratch);
    SEXP Target = PROTECT(externalCall(Subscript, {}));
    Target = PROTECT(Rf_lang3(R_BracketSymbol, Variable, Target));
    R_PreserveObject(Assignment = Rf_lang3(baseFunction("<-"), Target, R_NilValue));
    UNPROTECT(2);
  }
  const llvm::function_ref<void()> Outer = std::exchange(Current, Work); // Of a finalizer's run.
  Rf_eval(Assignment, Scratch);
  Current = Outer;
}

NativeRun::NativeRun(CallFrame &Frame, const Scopes &Around)
    : Cover(Frame.Environment), Frame(Frame), Around(Around) {}

NativeRun::~NativeRun() = default;

bool NativeRun::attempt(llvm::function_ref<void()> Work) { return Jump.attempt(Work); }

bool NativeRun::attemptQuietly(llvm::function_ref<void()> Work) {
  if (IsInterrupted)
    return false;
  if (attempt([&] { Cover.catchError(Work); }))
    return true;
  if (std::exchange(Cover.Error, nullptr))
    Jump.drop();
  return false;
}

Buffer NativeRun::allocate(rcc_type Type, rcc_index Length) {
  constexpr rcc_index MayNotFit = 1 << 17;
  SEXP Vector = nullptr;
  auto Allocate = [&] {
    SEXP New = (Calls ? allocateResizable : Rf_allocVector)(sexpTypeOf(Type), Length);
    SETCDR(Allocated, Rf_cons(New, CDR(Allocated)));
    Vector = New;
  };
  Length < MayNotFit ? attempt(Allocate) : attemptQuietly(Allocate);
  if (!Vector)
    return {};
  if (Type == RCC_STRING) // The collector learns of the others when it is lengthened again.
    tryResize(Vector, 1);
  return {const_cast<void *>(DATAPTR_RO(Vector)), Length * elementSize(Type), Vector};
}

void NativeRun::release(void *Object) {
  for (SEXP Cell = Allocated; Cell && CDR(Cell) != R_NilValue; Cell = CDR(Cell))
    if (CADR(Cell) == Object) {
      SETCAR(CDR(Cell), R_NilValue); // So that R no longer counts the reference.
      SETCDR(Cell, CDDR(Cell));
      return;
    }
}

bool NativeRun::poll() {
  weighCopies();
  if (IsInterrupted || IsCalledOff)
    return false;
  constexpr int MostPutOff = 3;
  if (Handlers > 0)
    return ++PollsPutOff <= MostPutOff;
  if (!attempt([&] { Cover.poll(); })) {
    if (!Cover.Error)
      return false;
    Jump.drop();
    attempt([&] { Kept.keep(Cover.Error); });
  }
  IsInterrupted = Cover.Error || Cover.hasInterrupt();
  return !IsInterrupted;
}

void NativeRun::noteHandlers(bool Begins) {
  Handlers += Begins ? 1 : -1;
  if (Handlers == 0 && std::exchange(PollsPutOff, 0) > 0)
    rcc_attention = 1;
}

/// Whether the input's vector is in a buffer that compiled code could have taken, and has not.
bool NativeRun::isOnlyOffered(std::size_t Input) const {
  return Inputs[Input].IsUnshared && Plan->Inputs[Input].MayBeOverwritten &&
         Work->Buffers[Plan->Inputs[Input].Buffer].Object == Inputs[Input].Object;
}

OutputReader NativeRun::readerOf(const rcc_slot *Slots) const {
  return {Frame, Around, Inputs, Texts, Slots, Work, /*MayHandOver=*/false};
}

bool NativeRun::keepsMany(std::int64_t Patience) const {
  constexpr std::int64_t MostBytesKept = 128 << 20;
  return Kept.bytes() + Made.bytes() > Patience * MostBytesKept;
}

void NativeRun::noteCopy(std::int64_t Elements) {
  Copied += Elements;
  LongestCopy = std::max(LongestCopy, Elements);
}

std::int64_t NativeRun::excessCopies() const {
  constexpr std::int64_t FirstCopies = 4; // They are no sign that each iteration will make one.
  return std::max<std::int64_t>(Copied - FirstCopies * LongestCopy, 0);
}

void NativeRun::weighCopies() {
  auto CannotResume = [](const Guard &Way) { return Way.Then == Guard::Abandon; };
  IsCalledOff = IsCalledOff || (Frame.InR->wantsControlBack(Work->iterations, excessCopies()) &&
                                llvm::none_of(Plan->Guards, CannotResume));
}

SEXP NativeRun::vectorOf(const rcc_slot &Slot) const {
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

bool NativeRun::isBuffer(SEXP Vector) const {
  return llvm::any_of(Work->Buffers, [&](const Buffer &Each) { return Each.Object == Vector; });
}

bool NativeRun::hasSharedBuffer() const {
  for (SEXP Cell = CDR(Allocated); Cell != R_NilValue; Cell = CDR(Cell))
    if (isSharedBesides(Cell))
      return true;
  return false;
}

/// An input is not unshared if it waits on the stack of R's byte code, as `x` does in `x + g()`.
void NativeRun::countStackReferences() {
  bool IsAnyAtStake = false;
  for (auto [Seen, Wanted] : llvm::zip(Inputs, Plan->Inputs)) {
    // A callback could keep the list that a field is in, and so the field.
    Seen.IsUnshared &= Seen.Is == InputType::List ||
                       (Seen.Is == InputType::Names && TYPEOF(Seen.Object) == VECSXP) ||
                       (Wanted.MayBeOverwritten && Seen.Length > 0 && !(Seen.Parent && Calls));
    IsAnyAtStake |= Seen.IsUnshared;
  }
  if (IsAnyAtStake)
    duringAssignment([&] {
      for (Snapshot &Seen : Inputs)
        Seen.IsUnshared = Seen.IsUnshared && !MAYBE_SHARED(Seen.Object) &&
                          (!Seen.Parent || !MAYBE_SHARED(Seen.Parent));
    });
}

/// A callback or a finalizer may assign an input's variable. Returns how many to unprotect.
int NativeRun::protectInputs() const {
  int Count = 0;
  for (const Snapshot &Seen : Inputs)
    for (SEXP Part : {Seen.Object, Seen.Labels})
      if (Part) {
        PROTECT(Part);
        ++Count;
      }
  for (Snapshot &Seen : Inputs)
    if (Seen.HasOthers) { // The vector itself may come to hold another value.
      SHALLOW_DUPLICATE_ATTRIB(Seen.Attributes = PROTECT(Rf_allocVector(RAWSXP, 0)), Seen.Object);
      ++Count;
    }
  return Count;
}

void NativeRun::passInputs(rcc_slot *Slots) {
  for (auto [Number, Seen] : llvm::enumerate(Inputs)) {
    if (Seen.Is != InputType::Array && Seen.Is != InputType::Range)
      continue;
    fillSlot(Slots[Number], Seen);
    const Input &Wanted = Plan->Inputs[Number];
    if (!Seen.IsUnshared)
      continue;
    Work->Buffers[Wanted.Buffer] = bufferOf(Seen.Object);
    if (Calls) // R must not change it in place meanwhile.
      SETCDR(Allocated, Rf_cons(Seen.Object, CDR(Allocated)));
  }
}

/// Only what R can see afterwards comes back: the inputs, and what the outputs lead to.
int NativeRun::runOnDevice(const DeviceCall &Away, const Version &Code,
                           llvm::MutableArrayRef<rcc_slot> Slots) {
  int Guard = 0;
  auto Run = [&] {
    for (auto [Number, Slot] : llvm::enumerate(Slots))
      if (Number >= Inputs.size() || Inputs[Number].Is != InputType::Array)
        Slot.data = nullptr;
      else if (const Snapshot &Seen = Inputs[Number]; Slot.data && Seen.Length != 1)
        Away.lend(Slot.data, Seen.Length * elementSize(Seen.Type),
                  Seen.IsUnshared ? device::Array::Variable : device::Array::Constant);
    Guard = Code.Run(Slots.data(), Slots.data() + Inputs.size());
    if (Work->undo_next != Work->undo_begin)
      Away.fetchAll();
    for (const rcc_slot &Slot : Slots)
      Away.fetch(Slot.data);
  };
  if (!Plan->IsRepeatable || !Away.tryDeferring(Run)) {
    Work->undo_next = Work->undo_begin;
    Work->iterations = 0;
    Run();
  }
  return Guard;
}

/// Brings R up to date, and gives the exit's result.
SEXP NativeRun::leave(const Exit &Way, OutputReader Reader) {
  if (Variables) {
    Variables->rollBack(*Work);
    Variables->publish();
  }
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

/// A record that has been built anew shares its fields with the old one. R would go on counting
/// those references, and copy a field that it stores into.
void NativeRun::emptyOldRecords(SEXP Result) const {
  for (const Snapshot &Seen : Inputs)
    if (Seen.Is == InputType::Names && Seen.IsUnshared && !MAYBE_REFERENCED(Seen.Object) &&
        Seen.Object != Result)
      for (R_xlen_t I = 0; I < XLENGTH(Seen.Object); ++I)
        SET_VECTOR_ELT(Seen.Object, I, R_NilValue);
}

/// The values of the variables in `Progress`, and then the generator's state.
SEXP NativeRun::readProgress(OutputReader Reader) {
  Reader.Memory = nullptr;
  const Assignments &Variables = Plan->Progress[Progress.value()];
  SEXP Values = PROTECT(Rf_allocVector(VECSXP, std::ssize(Variables) + 1));
  for (R_xlen_t I = 0; I < std::ssize(Variables); ++I)
    SET_VECTOR_ELT(Values, I, Reader.build(Variables[I].second));
  SET_VECTOR_ELT(Values, std::ssize(Variables), Random.currentSeed());
  UNPROTECT(1);
  return Values;
}

/// Gives those variables these values, and keeps in their place what the variables held.
void NativeRun::exchangeProgress(SEXP Values) const {
  auto Exchange = [&](R_xlen_t Position, SEXP Symbol, const Binding &Bound) {
    SEXP Old = PROTECT(Bound.Value ? Bound.Value : R_NilValue);
    Rf_defineVar(Symbol, VECTOR_ELT(Values, Position), Bound.Home);
    SET_VECTOR_ELT(Values, Position, Old);
    UNPROTECT(1);
  };
  R_xlen_t Position = 0;
  for (const auto &[Where, Layout] : Plan->Progress[Progress.value()]) {
    SEXP Symbol = Rf_install(Where.Name.c_str());
    const Binding Bound = Where.Scope == Place::Frame ? Binding::in(Frame.Environment, Symbol)
                                                      : Binding::from(Around[Where.Scope], Symbol);
    if (Bound.Value)
      Exchange(Position, Symbol, Bound);
    ++Position;
  }
  if (VECTOR_ELT(Values, Position) != R_NilValue)
    Exchange(Position, R_SeedsSymbol, Binding::in(R_GlobalEnv, R_SeedsSymbol));
}

NativeRun::Outcome NativeRun::run(Version &Code, llvm::MutableArrayRef<Snapshot> Given) {
  Inputs = Given;
  Plan = &Code.Plan;
  Running = &Code;
  llvm::SmallVector<rcc_slot, 12> Slots;
  Slots.resize_for_overwrite(Inputs.size() + Plan->OutputSlots);
  rcc_slot *Out = Slots.data() + Inputs.size();
  Task Own(this);
  Work = &Own;
  Own.reached = Code.Reached.data();
  Own.tag = &sampler::Current;
  const sampler::Scope Tagged(Own.first_tag = Code.FirstTag);
  Own.Buffers.resize(Plan->Buffers);
  const OutputReader Reader{Frame, Around, Inputs, Texts, Out, Work};
  std::optional<Callbacks> InR;
  if (Code.Relied) {
    Calls = &InR.emplace(*this, Code, Reader);
    Own.KeepsAllInHost = true;
  }

  const DeviceCall Away(Code.OnDevice.get());
  for (Snapshot &Seen : Inputs) // It may have to start again, and then needs them as they are.
    Seen.IsUnshared &= !(Away && Plan->IsRepeatable);
  Outcome Ending{};
  SEXP Unfinished = nullptr;
  try {
    callR([&] {
      Cover.raise();
      const int Protected = protectInputs();
      Allocated = PROTECT(Plan->Buffers > 0 ? Rf_cons(R_NilValue, R_NilValue) : R_NilValue);
      countStackReferences();
      passInputs(Slots.data());
      if (Plan->MayWarn)
        Shield::trapWarnings();
      if (Calls)
        Calls->open();
      Ending.Guard = Away ? runOnDevice(Away, Code, Slots) : Code.Run(Slots.data(), Out);
      Ending.Iterations = Own.iterations;
      if (IsInterrupted && Progress)
        Unfinished = Kept.keep(readProgress(Reader));
      Ending.Result = leave(Plan->Exits[Plan->Guards[Ending.Guard].Exit], Reader);
      if (Calls)
        Calls->close();
      emptyOldRecords(Ending.Result);
      for (Buffer &Each : llvm::concat<Buffer>(Own.Buffers, Own.Outgrown)) {
        blankSpareRoom(Each); // A variable may have been lent it, or given it.
        Own.release(Each);
      }
      UNPROTECT(Protected + 1);
      Cover.lower();
    });
  } catch (const RJump &) { // R code failed or a handler jumped; or memory ran out.
    Allocated = nullptr;
    llvm::for_each(llvm::concat<Buffer>(Own.Buffers, Own.Outgrown), blankSpareRoom);
    PostponedJump().attempt([&] { Random.suspend(Own); });
    throw;
  }
  Allocated = nullptr;
  Jump.resume();
  // The checkpoint is where to go on from, but an interrupt is to find all the work that was done.
  if (IsInterrupted)
    callR([&] {
      PROTECT(Ending.Result ? Ending.Result : R_NilValue);
      if (Unfinished)
        exchangeProgress(Unfinished);
      Cover.deliver();
      if (Unfinished)
        exchangeProgress(Unfinished);
      UNPROTECT(1);
    });
  Away.check();
  if (Stranger) {
    const modules::Protected Result(Ending.Result ? Ending.Result : R_NilValue);
    learnShape();
  }
  return Ending;
}

void NativeRun::learnShape() {
  const ShapeBet &Lost = Plan->ShapeBets[StrangerAt];
  const ObjectShape *Shape =
      shapeOf(Stranger, Frame.Code->Owner, Around[0], Lost.Site.Is == TypeSite::Dispatch);
  const bool IsOfUse = Shape && !llvm::is_contained(Lost.Expected, Shape) &&
                       (Shape->Is == ObjectShape::Function) == (Lost.Site.Is == TypeSite::Callee);
  Running->HasNews |= Frame.Code->Shapes[Lost.Site].add(IsOfUse ? Shape : nullptr);
  Running->IsStale = true;
  Running->Surprise = Lost.Site.At;
}

std::vector<HostSymbol> runSymbols() {
  return {RCC_HOST_SYMBOL(rcc_unless_warned), RCC_HOST_SYMBOL(rcc_note_progress),
          RCC_HOST_SYMBOL(rcc_fails_at_random), RCC_HOST_SYMBOL(rcc_catch)};
}

} // namespace rcc

double rcc_unless_warned(rcc_task *Task, double Result) {
  return rcc::NativeRun::of(*Task).Cover.HasWarned ? RCC_NAN : Result;
}

void rcc_note_progress(rcc_task *Task, rcc_index Number) {
  rcc::NativeRun::of(*Task).Progress = Number;
}

rcc_bool rcc_fails_at_random(rcc_task *Task, rcc_index Guard, rcc_index Period) {
  return rcc::NativeRun::of(*Task).Running->Chaos.strikes(Guard, Period);
}

void rcc_catch(rcc_task *Task, rcc_bool Begins) { rcc::NativeRun::of(*Task).noteHandlers(Begins); }
