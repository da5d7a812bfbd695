// Dispatch.cpp: passes control between R's byte code and native code.
//
// There is one way in: a site asks its policy, and an Activation runs native code from there. A
// loop's byte code pauses now and then, so that can happen at any of its heads (on-stack
// replacement). There is one way out: the frame is brought up to date, and byte code runs from
// that position to the next site (deoptimisation).
//
// Byte code is evaluated outside callR(): UseMethod() has to be in its function's own context, and
// `return()` would cost an exception. So nothing here has a destructor.
#include "bridge/tiering/Dispatch.h"

#include "bridge/devices/DeviceArrays.h"
#include "bridge/profile/Results.h"
#include "bridge/tiering/Activation.h"
#include "bridge/tiering/Extent.h"
#include "bridge/tiering/Handover.h"
#include "bridge/tiering/Instrument.h"
#include "platform/Platform.h"

namespace rcc {
namespace {

bool isTurnedOff() {
  static SEXP Name = Rf_install("rccjit.enabled");
  SEXP Option = Rf_GetOption1(Name);
  return Option != R_NilValue && Rf_asLogical(Option) == FALSE;
}

SEXP evaluate(SEXP Code, SEXP Frame) {
  SEXP Value = Rf_eval(PROTECT(Code), Frame);
  UNPROTECT(1);
  return Value;
}

void vacateAll(Body &Code, SEXP Frame) {
  for (auto &[Key, Each] : Code.Sites)
    Each.vacate(Frame);
}

/// What one hook, or one call, does until it gives control back to its caller.
class Dispatcher {
public:
  /// Protects one object, which the caller is to unprotect.
  Dispatcher(Body &Code, SEXP Environment)
      : Code(Code), Tree(Code.Code),
        Frame{.Environment = Environment, .Loops = PROTECT(Rf_cons(R_NilValue, R_NilValue))} {}

  /// Null if native code has not begun.
  SEXP tryFunction(Site &Function, Seconds Expected, bool IsSpeculative) {
    const Attempt Run = attempt(Function, Expected, IsSpeculative);
    if (Run.Result)
      return withVisibility(Run.Result, Frame.IsVisible);
    return Run.HasRun && (Run.HasProgressed || Code.isEager()) ? finishFunction(Run) : nullptr;
  }

  /// `Sequence` is null unless a `for` loop has yet to begin.
  void loop(Site &Loop, SEXP Sequence, bool StartsInR) {
    const bool IsOccupant = Loop.occupy(Frame.Environment);
    const sampler::Tag Outer = sampler::Current;
    sampler::Current = Code.tagOf(Loop.At);
    for (Pass State{IsOccupant, true, StartsInR, Sequence}; advance(Loop, State);
         State.IsFirst = false)
      Loop.lap();
    sampler::Current = Outer;
    Frame.forgetSequence(Loop.At.Id);
    IsOccupant ? Loop.vacate(Frame.Environment) : Loop.lap();
  }

  /// Null if byte code is to run it.
  SEXP tryApply(Site &Apply, bool IsSpeculative) {
    const Attempt Run = attempt(Apply, Apply.Policy.meanRun(), IsSpeculative);
    if (Run.Result && (!Tree.isStatement(Apply.At) || Code.Native.Options.IsBlock))
      return withVisibility(Run.Result, Frame.IsVisible);
    if (Run.Result)
      returnFromFunction(Run.Result);
    return Run.IsFinished ? R_NilValue : nullptr;
  }

private:
  /// One pass through a loop, from its start or from a head to its end.
  struct Pass {
    bool IsOccupant, IsFirst;
    bool StartsInR; ///< Native code has failed at this head.
    SEXP Sequence;  ///< Until the frame has it.
  };

  /// Looking the option up takes as long as a call, so runFunction() does that only now and then.
  Attempt attempt(Site &From, Seconds Expected, bool IsSpeculative = false) {
    Attempt Run;
    if (From.Is == Site::Function || !isTurnedOff())
      fromR([&] {
        Run = Activation(From, Frame, Expected, IsSpeculative).run();
        return R_NilValue;
      });
    return Run;
  }

  [[noreturn]] void returnFromFunction(SEXP Value) const {
    vacateAll(Code, Frame.Environment);
    SEXP Call = PROTECT(quoted(PROTECT(Value)));
    if (!Frame.IsVisible)
      Call = PROTECT(Rf_lang2(baseFunction("invisible"), Call));
    evaluate(Rf_lang2(baseFunction("return"), Call), Frame.Environment);
    Rf_error("rccjit failed: return() has returned");
  }

  /// Evaluates a unit, with the parts that native code has evaluated in their places.
  SEXP withOperands(UnitKey::Kind Is, const Node &At, const Handover &Values) {
    SEXP Unit = PROTECT(Code.code(Is, At, Frame.Environment, Frame.operands()));
    for (SEXP Rest = Frame.operands(); Rest != R_NilValue; Rest = CDDR(Rest)) {
      Values.give(INTEGER_ELT(CADR(Rest), 0), CAR(Rest));
      SETCAR(Rest, R_NilValue); // So that R no longer counts the reference.
    }
    Frame.forgetOperands();
    SEXP Value = Rf_eval(Unit, Frame.Environment);
    UNPROTECT(1);
    return Value;
  }

  // ---- Outside loops

  SEXP finishFunction(const Attempt &Exit) {
    if (Exit.IsFinished)
      return withVisibility(R_NilValue, false);
    Position Here = Exit.Resume;
    if (Tree.loopAround(Here))
      Here = finishLoops(Here, Exit.IsDeoptimised, nullptr).value();
    return tail(Here.Is == Position::After ? Tree.following(*Here.At) : Here.At,
                Exit.IsDeoptimised ? Exit.FailedAt : -1);
  }

  /// Native code is not tried again until the statement `FailedAt` is past.
  SEXP tail(const Node *Next, int FailedAt) {
    for (; Next; Next = Tree.following(*Next)) {
      while (Next->Is == Form::Block && Next->size() > 0)
        Next = &(*Next)[0];
      if (Next->Id > FailedAt && !Next->isLoop())
        return enterTail(*Next);
      if (SEXP Value = statement(*Next))
        return Value;
    }
    return withVisibility(R_NilValue, false);
  }

  SEXP enterTail(const Node &First) {
    R_CheckStack();
    Site &Rest = Code.site(Site::Tail, First);
    const bool IsOccupant = Rest.occupy(Frame.Environment);
    Rest.Work += 1;
    SEXP Value = Rest.Policy.wantsNative(0) ? tryFunction(Rest, 0, false) : nullptr;
    if (!Value)
      Value = tail(&First, First.Id);
    if (IsOccupant)
      Rest.vacate(Frame.Environment);
    return Value;
  }

  /// The function's value, or null if it goes on.
  SEXP statement(const Node &N) {
    sampler::Current = Code.tagOf(N);
    const Handover Values(Frame.Environment);
    SEXP Value = withOperands(UnitKey::Statement, N, Values);
    Values.finish();
    return Value == Instrumenter::fallThrough() ? nullptr : Value;
  }

  // ---- Loops

  /// Runs from `Here` to the next head of `Outer`, or to the end of the outermost loop if that is
  /// null. Gives the position after the loop that has ended, or nothing if `Outer` goes on.
  std::optional<Position> finishLoops(Position Here, bool IsDeoptimised, const Node *Outer) {
    for (const Node *Inner = Tree.loopAround(Here); Inner; Inner = Tree.loopAround(Here)) {
      const bool IsAtHead = Here.Is == Position::Head && !Frame.hasOperands();
      const bool Repeats = IsAtHead || finishIteration(Here);
      if (Inner == Outer && Repeats)
        return std::nullopt;
      if (Repeats)
        loop(Code.site(Site::Loop, *Inner), nullptr, IsAtHead && IsDeoptimised);
      Here = {Position::After, Inner};
      if (Inner == Outer)
        break;
    }
    return Here;
  }

  /// False if the loop has ended.
  bool finishIteration(Position Here, SEXP Sequence = nullptr) {
    const Node *First = Here.Is == Position::After ? Tree.following(*Here.At) : Here.At;
    if (!First)
      return true;
    const Handover Values(Frame.Environment);
    Values.give(Instrumenter::MayGoOn, Rf_ScalarLogical(FALSE));
    Values.give(Instrumenter::MayGoOn, Rf_ScalarLogical(TRUE));
    if (Sequence)
      Values.give(Instrumenter::Sequence, Sequence);
    withOperands(Here.Is == Position::Head ? UnitKey::OneIteration : UnitKey::RestOfIteration,
                 *First, Values);
    const bool HasEnded = Values.isWaiting(Instrumenter::MayGoOn);
    Values.finish();
    return !HasEnded;
  }

  double iterationsLeft(const Node &Loop, SEXP Sequence) const {
    if (Loop.Is != Form::For)
      return 1;
    if (Sequence)
      return Rf_isVector(Sequence) || Rf_isPairList(Sequence)
                 ? static_cast<double>(Rf_xlength(Sequence))
                 : 0;
    return static_cast<double>(Frame.loop(Loop.Id).Length - Frame.loop(Loop.Id).Position);
  }

  /// Does some of a loop, from its head. False once it has ended.
  bool advance(Site &Loop, Pass &State) {
    const Node &N = Loop.At;
    const double Left = iterationsLeft(N, State.Sequence);
    if (Left == 0 && !State.Sequence)
      return false;
    const Seconds Expected = Left * Loop.Policy.sureRate();
    if (!Code.isEager())
      Loop.Values.visit(N, Frame.Environment);
    const bool IsHot = Left > 0 && Loop.IsWanted && Loop.Policy.wantsNative(Expected);
    State.StartsInR |= IsHot && State.IsFirst && State.IsOccupant && Loop.IsPeeled;
    if (IsHot && !State.StartsInR) {
      if (State.Sequence)
        Frame.beginLoop(N.Id, std::exchange(State.Sequence, nullptr));
      const Attempt Run = attempt(Loop, Expected);
      Loop.IsPeeled |= State.IsFirst && Loop.Stalls > 0 && !Code.isEager();
      if (Run.Result)
        returnFromFunction(Run.Result);
      if (Run.HasRun) {
        State.StartsInR =
            Run.IsDeoptimised && Run.Resume == Position{Position::Head, &N} && !Frame.hasOperands();
        return !Run.IsFinished && !finishLoops(Run.Resume, Run.IsDeoptimised, &N);
      }
      if (iterationsLeft(N, nullptr) == 0) // An earlier version may have got that far.
        return false;
    }
    const bool IsPaused = inByteCode(Loop, State);
    State.Sequence = nullptr;
    State.StartsInR = false;
    return IsPaused;
  }

  /// Only the occupant may use the loop's ticks.
  bool inByteCode(Site &Loop, const Pass &State) {
    const Node &N = Loop.At;
    const bool IsFor = N.Is == Form::For;
    const bool IsCounted = State.IsOccupant && (Loop.IsWanted || State.IsFirst);
    const std::int64_t Count = State.StartsInR ? 1 : IsCounted ? Loop.Policy.chunk() : R_XLEN_T_MAX;
    // One more element than is to be run tells a pause from a `break`.
    SEXP Items = !IsFor ? nullptr : State.Sequence ? State.Sequence : Frame.next(N.Id, Count + 1);
    PROTECT(IsFor ? Items : R_NilValue);
    if (!IsFor || Rf_xlength(Items) > 0)
      Loop.RanInR = Code.Native.Call;
    bool IsPaused = false;
    if (State.StartsInR && !IsCounted) {
      IsPaused = finishIteration({Position::Head, &N}, Items);
    } else {
      SEXP Unit = PROTECT(IsCounted ? Code.usualCode(Loop, Frame.Environment)
                                    : Code.code(UnitKey::PlainLoop, N, Frame.Environment));
      if (IsFor)
        Handover(Frame.Environment).give(Instrumenter::Sequence, Items);
      if (IsCounted)
        Loop.Ticks.Left = Loop.Allotted = Count;
      Rf_eval(Unit, Frame.Environment);
      UNPROTECT(1);
      IsPaused = IsCounted && Loop.Ticks.Left < 0;
    }
    if (!IsCounted)
      Loop.Work += IsFor && !State.StartsInR ? static_cast<double>(Rf_xlength(Items)) : 1;
    if (IsPaused && State.Sequence)
      Frame.beginLoop(N.Id, State.Sequence);
    if (IsPaused && IsFor)
      Frame.loop(N.Id).Position += Count;
    UNPROTECT(1);
    return IsPaused;
  }

  Body &Code;
  const Outline &Tree;
  CallFrame Frame;
};

/// Whether to ask the front end how long a site will take, which has not been timed with such
/// input.
bool maySpeculate(Site &Caller, SEXP Frame) {
  const Tier &Policy = Caller.Policy;
  return Caller.IsTimed && Policy.state() == Tier::Cold &&
         (Policy.isNew() || Policy.meanRun() > tuning::Lap / 4) && Overhead::hasAllowance() &&
         !Caller.Owner.hasNativeCode() && hasNewLargeInput(Caller, Frame);
}

/// Where on the C stack the innermost call began. One that has been left by a jump has not said so,
/// but it cannot be the caller of one that begins further out.
const void *InnermostCall = nullptr;

/// A level of recursion in a stub's byte code takes up to ten times the C stack that it takes in R,
/// and one in native code far less. So once half is gone, R waits for native code.
bool isRunningOutOfStack(const Tier &Policy) {
  static const std::span<const char> Stack =
      platform::stackOfThread().value_or(std::span<const char>());
  return std::less<>()(__builtin_frame_address(0), Stack.data() + Stack.size() / 2) &&
         Policy.state() != Tier::GivenUp && !Policy.isOverBudget();
}

std::string nameOfCall(SEXP Frame) {
  SEXP Call = Rf_eval(PROTECT(Rf_lang1(baseFunction("sys.call"))), Frame);
  UNPROTECT(1);
  return TYPEOF(Call) == LANGSXP && Rf_isSymbol(CAR(Call)) ? CHAR(PRINTNAME(CAR(Call)))
                                                           : "function";
}

SEXP runBody(Entry &Function, Body &Code, SEXP Frame, bool IsOutermost) {
  Site &Whole = Code.function();
  Function.HasRun = true;
  unwrapDeviceArrays(Code.Native.Formals, Frame);
  if (Code.isEager())
    fromR([&] {
      Code.EntryDelay = testSwitch("RCC_ENTER_AFTER");
      return R_NilValue;
    });
  const bool WasTurnedOff = Code.Native.IsTurnedOff;
  if (IsOutermost)
    Code.Native.beginCall();
  if ((Whole.IsTimed || Code.isEager()) && IsOutermost ? isTurnedOff() : WasTurnedOff) {
    Code.Native.IsTurnedOff = true;
    Whole.vacate(Frame);
    return evaluate(R_BytecodeExpr(Function.Plain), Frame);
  }
  if (!IsOutermost && Whole.IsTimed && --Whole.Untimed < 0) { // So that one recursion can get hot.
    Whole.Untimed = tuning::LongestStride;
    Whole.lap();
  }
  Code.noticeCall(Function.Plain, Code.Native.Options.scopeAround(Frame));
  Whole.Work += 1;

  // Counting comes first, whatever a look at the inputs goes on to spend.
  const bool HasAllowance = IsOutermost && Whole.IsTimed && Overhead::hasAllowance();
  SEXP Value = nullptr;
  const bool IsBlock = Code.Native.Options.IsBlock;
  const bool IsDeep = !IsOutermost && isRunningOutOfStack(Whole.Policy);
  const bool IsHot = IsBlock ? Code.Native.Options.IsStrict : IsDeep || Whole.Policy.wantsNative(0);
  if (IsHot || (IsOutermost && !IsBlock && maySpeculate(Whole, Frame))) {
    if (!IsOutermost && Whole.Policy.state() != Tier::Compiled) // That time was byte code's.
      Whole.lap();
    const Seconds Expected = IsOutermost ? Whole.Policy.meanRun() : IsDeep ? tuning::Overflow : 0;
    Value = Dispatcher(Code, Frame).tryFunction(Whole, Expected, !IsHot);
    UNPROTECT(1);
    if (!IsOutermost)
      Whole.lap();
  }
  if (!Value) {
    Whole.RanInR = Code.Native.Call;
    SEXP Unit = Code.wholeCode(Function.Plain, Frame, HasAllowance);
    if (IsOutermost && Whole.Untimed > 0 && !IsHot && Code.isPlain(Unit))
      Function.bypass(Unit, std::exchange(Whole.Untimed, 0));
    Value = evaluate(Unit, Frame);
  }
  if (IsOutermost)
    Whole.vacate(Frame);
  return Value;
}

} // namespace

SEXP runFunction(Entry &Function, SEXP Frame) {
  Body &Code = Function.body();
  if (Code.Name.empty() && !Code.Native.Options.IsBlock)
    Code.Name = nameOfCall(Frame);
  const void *Here = __builtin_frame_address(0), *Around = std::exchange(InnermostCall, Here);
  const bool IsNested = std::less<>()(Here, Around);
  const sampler::Tag Caller = IsNested ? sampler::Current : sampler::Idle;
  const bool IsOutermost = Code.function().occupy(Frame);
  if (IsOutermost)
    Code.Latest = {.Begin = sampler::beginCall(), .From = Caller};
  sampler::Current = Code.tagOf(soleExpression(Code.Code.body()));
  SEXP Value = runBody(Function, Code, Frame, IsOutermost);
  Code.Latest.HasEnded = IsOutermost;
  sampler::Current = Caller;
  InnermostCall = IsNested ? Around : nullptr;
  return Value;
}

SEXP runLoop(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  auto &Loop = Hook::in<Site>(Arguments);
  Dispatcher(Loop.Owner, Environment)
      .loop(Loop, Loop.At.Is == Form::For ? CADDR(Arguments) : nullptr, false);
  UNPROTECT(1);
  return Loop.IsSeen ? withVisibility(R_NilValue, false) : R_NilValue;
}

SEXP runApply(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  auto &Apply = Hook::in<Site>(Arguments);
  const bool IsOccupant = Apply.occupy(Environment), IsHot = Apply.Policy.wantsNative(0);
  Apply.Work += 1;
  if (!Apply.Owner.isEager())
    Apply.Values.visit(Apply.At, Environment);
  const sampler::Tag Outer = sampler::Current;
  sampler::Current = Apply.Owner.tagOf(Apply.At);
  SEXP Value = nullptr;
  if (IsHot || (IsOccupant && maySpeculate(Apply, Environment))) {
    Value = Dispatcher(Apply.Owner, Environment).tryApply(Apply, !IsHot);
    UNPROTECT(1);
  }
  if (!Value) {
    Apply.RanInR = Apply.Owner.Native.Call;
    Value = evaluate(Apply.Owner.usualCode(Apply, Environment), Environment);
  }
  if (IsOccupant)
    Apply.vacate(Environment);
  sampler::Current = Outer;
  return Value;
}

SEXP checkCallback(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  const auto &Check = Hook::in<Hook>(Arguments);
  SEXP Value = evaluate(Check.Owner.code(UnitKey::Expression, Check.At, Environment), Environment);
  checkPrototype(Value, Check.Owner.Native.Options.declaration(Check.At.Name), sourceOf(Check.At));
  return Value;
}

SEXP leaveFunction(SEXP /*Call*/, SEXP /*Operator*/, SEXP Arguments, SEXP Environment) {
  vacateAll(Hook::in<Site>(Arguments).Owner, Environment);
  return R_NilValue;
}

} // namespace rcc
