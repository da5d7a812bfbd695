// Callbacks.cpp: evaluates an R expression for a fast version that is waiting for it.
//
// 1. Show R the variables that compiled code holds. A number is written into the object that held
//    it last time, and a vector is lent: every buffer of such a run is an R vector.
// 2. Evaluate the expression's byte code in the frame. An error leaves the frame as R would have.
// 3. Check that no variable or function has changed, and that R has kept none of the buffers.
//
// All of this runs inside the callR() of the run, and is on the path of every iteration.
#include "bridge/execute/Callbacks.h"

#include "bridge/code/DirectCall.h"
#include "bridge/execute/Cells.h"
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/profile/Results.h"
#include "bridge/r/Reader.h"

namespace rcc {
namespace {

/// Reading the clock costs as much as all the rest of a callback.
constexpr std::int64_t CallbacksPerCheck = 32;

/// But for the length and the number of rows.
bool hasSameAttributes(const Output &A, const Output &B) {
  return A.Rank <= 2 && A.FirstName != Output::VaryingNames && !A.LabelSlot && !B.LabelSlot &&
         std::tie(A.Rank, A.LabelledLike, A.HasOthers, A.FirstName) ==
             std::tie(B.Rank, B.LabelledLike, B.HasOthers, B.FirstName);
}

} // namespace

Callbacks::Callbacks(NativeRun &Run, Version &Code, const OutputReader &Reader)
    : Run(Run), Code(Code), Relied(Code.Relied.value()), Reader(Reader),
      Sites(Code.Plan.Callbacks.size()), ByteCode(Reader.Frame.Code->function().Nodes.size()) {
  this->Reader.Memory = nullptr;
  Variables.reserve(Relied.Variables.size());
  for (const Dependencies::Variable &Each : Relied.Variables) {
    bool IsLocal = Each.Scope == Place::Frame;
    Variables.push_back(
        {{Each.Symbol, IsLocal ? Reader.Frame.Environment : Reader.Around[Each.Scope], IsLocal},
         Each.List ? &Run.Inputs[*Each.List] : nullptr});
  }
}

/// A new cell that refers to `Object`.
SEXP Callbacks::hold(SEXP Object) { return SETCDR(Held, Rf_cons(Object, CDR(Held))); }

void Callbacks::watch(Variable &Target, BindingGuard::Origin From) {
  const Binding Now = Target.Watched.now();
  Target.Watched.reset(Now, Now.Is == Binding::Plain && Run.isBuffer(Now.Value) ? BindingGuard::Lent
                                                                                : From);
}

// R must not change an input in place, unless compiled code does so too.
void Callbacks::open() {
  Held = PROTECT(Rf_cons(R_NilValue, R_NilValue));
  for (const Snapshot &Input : Run.Inputs) {
    if (Input.Labels)
      hold(Input.Labels);
    if (Input.Object && !Input.IsUnshared)
      hold(Input.Object);
    if (Input.Object)
      Run.Kept.keepElements(Input.Object);
  }
  for (Variable &Each : Variables) {
    Each.Watched.Holder = hold(R_NilValue);
    if (!Each.List)
      watch(Each, BindingGuard::FromR);
  }
}

void Callbacks::close() {
  for (SEXP Cell = Held; Cell != R_NilValue; Cell = CDR(Cell))
    SETCAR(Cell, R_NilValue);
  UNPROTECT(1);
}

/// The R vector of the buffer that holds the value, made to look like it. Null if there is none.
SEXP Callbacks::lend(Variable &Target, const Output &Layout) {
  const rcc_slot &Slot = Reader.Slots[Layout.Slot];
  SEXP Vector = Run.vectorOf(Slot);
  if (!Vector)
    return nullptr;
  for (Variable &Other : Variables) {
    if (&Other == &Target || Other.Watched.value() != Vector)
      continue;
    if (Other.Shown == Count)
      return nullptr;
    Other.Watched.clear(); // That variable is dead, or about to be shown.
  }
  if (Target.Watched.value() != Vector || XLENGTH(Vector) != Slot.length || !Target.Layout ||
      !hasSameAttributes(*Target.Layout, Layout) ||
      (Layout.Rank == 2 && Target.Rows != Slot.rows)) {
    if (!tryResize(Vector, Slot.length))
      return nullptr;
    Reader.dress(Vector, Layout);
  }
  return Vector;
}

void Callbacks::show(Variable &Target, const Place &Where, const Output &Layout) {
  const rcc_slot &Slot = Reader.Slots[Layout.Slot];
  if (Layout.Is == Output::Source && Target.Layout && Target.Layout->Literal == Layout.Literal)
    return;
  bool IsInMemory = Layout.Is == Output::Memory && Slot.type > RCC_NULL;
  SEXP Value = IsInMemory ? lend(Target, Layout) : nullptr;
  if (Value && Value == Target.Watched.value())
    return;
  if (!Value) {
    Value = Reader.build(Layout);
    if (Value != Target.Watched.value() && !ALTREP(Value))
      Run.noteCopy(Reader.countElements(Layout));
  }
  if (Value != Target.Watched.value()) {
    PROTECT(Value);
    Reader.assign(Where, Layout, Value);
    UNPROTECT(1);
  }
  watch(Target, Layout.Is == Output::Registers ? BindingGuard::Made : BindingGuard::FromR);
}

SEXP Callbacks::byteCodeOf(const Node &N) {
  SEXP &Known = ByteCode[N.Id];
  return Known ? Known : Known = CAR(hold(Reader.Frame.InR->byteCodeOf(N)));
}

/// Null unless `N` is a call of a routine, and still means that one.
SEXP Callbacks::callDirectly(const Node &N, llvm::ArrayRef<std::optional<Output>> Computed) {
  const auto *Call = static_cast<const DirectCall *>(N.Direct.InHost);
  SEXP Frame = Reader.Frame.Environment;
  if (!Call || !Call->stillHolds(Frame))
    return nullptr;
  return Call->make(N, [&](std::size_t Position) {
    if (Position < Computed.size() && Computed[Position])
      return Reader.build(*Computed[Position]);
    const Node &Argument = N[Position];
    if (SEXP Value = callDirectly(Argument, {}))
      return Value;
    SEXP Value = Rf_eval(Argument.needsCode() ? byteCodeOf(Argument) : sourceOf(Argument), Frame);
    checkDeclared(Argument, Value);
    return Value;
  });
}

bool Callbacks::isUndisturbed() {
  for (Variable &Each : Variables) {
    if (!Each.Watched.isUnchanged())
      return false;
    if (Each.List) {
      SETCAR(Each.Watched.Holder, R_NilValue);
      Each.List->IsUnshared = Each.List->IsUnshared && !MAYBE_SHARED(Each.List->Object);
    }
  }
  for (std::size_t Input : Relied.Options)
    if (!hasUsualOption(Code.Plan.Inputs[Input].Where, Code.Symbols[Input]))
      return false;
  return (Code.Plan.Buffers == 0 || !Run.hasSharedBuffer()) &&
         (Relied.Probes.empty() || Reader.Frame.Code->Names.stillHold(Relied.Probes, Reader.Around,
                                                                      Reader.Frame.Environment));
}

SEXP Callbacks::latestValue() const {
  return LatestType == RCC_UNBOUND   ? CAR(Held)
         : LatestType == RCC_DOUBLE  ? Rf_ScalarReal(LatestNumber)
         : LatestType == RCC_INTEGER ? Rf_ScalarInteger(rcc_as_integer(LatestNumber))
                                     : Rf_ScalarLogical(rcc_as_integer(LatestNumber));
}

/// Checks and notes a value, and puts it into the slot.
rcc_reply Callbacks::accept(std::size_t Number, SEXP Value, rcc_slot &Reply) {
  const auto &[N, Shown, Expected, Arguments] = Code.Plan.Callbacks[Number];
  // A value that is not used may be one of the buffers, which would then look shared.
  SETCAR(Held, Expected ? Value : R_NilValue);
  LatestType = RCC_UNBOUND;
  checkDeclared(*N, Value);
  if (!Expected)
    return RCC_ANSWERED;
  profileResult(*Reader.Frame.Code, *N, Value);
  if (!fillResult(Reply, Value, *Expected))
    return RCC_SURPRISED;
  if (rcc_type Type = typeOf(Value);
      Type > RCC_NULL && Expected == ResultProfile{.Lowest = Type, .Highest = Type})
    Sites[Number].Scalar = Type;
  if (!Expected->IsUsable)
    Run.Made.keep(Value, bytesIn(Value));
  else if (Expected->Highest == RCC_STRING)
    Run.Kept.keep(STRING_ELT(Value, 0), LENGTH(STRING_ELT(Value, 0)));
  else
    return RCC_ANSWERED;
  return Run.keepsMany() ? RCC_DISTURBED : RCC_ANSWERED;
}

void Callbacks::showAll(std::size_t Number) {
  for (Variable &Each : Variables)
    if (Each.List)
      Each.Watched.reset(Each.Watched.now(), BindingGuard::FromR);
  const std::size_t *Index = Relied.Shown[Number].data();
  for (const auto &[Where, Layout] : Code.Plan.Callbacks[Number].Shown) {
    Variable &Target = Variables[*Index++];
    const rcc_slot &Slot = Reader.Slots[Layout.Slot];
    if (Layout.Is != Output::Registers || Layout.hasAttributes() || !Target.Watched.update(Slot))
      show(Target, Where, Layout);
    Target.Layout = &Layout;
    Target.Rows = Layout.Rank == 2 ? Slot.rows : 0;
    Target.Shown = Count;
  }
}

rcc_reply Callbacks::make(rcc_task &Task, std::size_t Number, rcc_slot &Reply) {
  ++Count;
  Run.Random.suspend(Task);
  if (Run.Variables)
    Run.Variables->publish();
  Run.Closures.clear();
  ++Run.Epoch;
  showAll(Number);
  Run.Cover.lower();
  Prepared &Site = Sites[Number];
  const Callback &Planned = Code.Plan.Callbacks[Number];
  SEXP Value = callDirectly(*Planned.Code, Planned.Arguments);
  if (!Value) {
    Code.CalledBack[Number] = 1;
    Value = Rf_eval(byteCodeOf(*Planned.Code), Reader.Frame.Environment);
  }
  if (Site.Scalar > RCC_NULL && typeOf(Value) == Site.Scalar && XLENGTH(Value) == 1 &&
      !hasAttributes(Value)) {
    LatestType = Site.Scalar;
    LatestNumber = Reply.values[0] = LatestType == RCC_DOUBLE ? REAL(Value)[0] : firstNumber(Value);
  } else {
    LatestReply = accept(Number, Value, Reply);
  }
  Run.Cover.raise();
  if (LatestReply == RCC_ANSWERED && (!isUndisturbed() || isCalledOff(Task, Number)))
    LatestReply = RCC_DISTURBED;
  return LatestReply;
}

bool Callbacks::isCalledOff(const rcc_task &Task, std::size_t Number) {
  if (Code.Chaos.Period > 0 &&
      Code.Chaos.strikes(-1 - static_cast<std::int64_t>(Number), Code.Chaos.Period))
    return true;
  const std::int64_t Excess = Run.excessCopies();
  return (Count % CallbacksPerCheck == 0 || Excess > 0) &&
         Reader.Frame.InR->wantsControlBack(Task.iterations, Excess);
}

std::vector<HostSymbol> callbackSymbols() { return {RCC_HOST_SYMBOL(rcc_call_back)}; }

} // namespace rcc

rcc_index rcc_call_back(rcc_task *Task, rcc_index Number, rcc_slot *Slots) {
  return rcc::NativeRun::of(*Task).Calls->make(*Task, Number, *Slots);
}
