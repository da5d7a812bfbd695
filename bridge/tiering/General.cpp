// General.cpp: walks a function's tree.
//
//   if (n > 0) s <- s + f(n)
//
// evaluates `n > 0` with R's own `>`, takes a branch, and so on. Statements are walked from point
// to point, so the walk can begin at any point, and offers to hand over at each one. Expressions
// are walked by recursion.
#include "bridge/tiering/General.h"

#include "bridge/r/Reader.h"
#include "bridge/tiering/GeneralCalls.h"
#include "bridge/tiering/GeneralRules.h"
#include "bridge/tiering/Resume.h"
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/NeedsR.h"

#include <R_ext/Utils.h>

namespace rcc {
namespace {

/// What becomes of an expression's value.
enum class Use : std::uint8_t { Operand, Condition, Discarded, Result };

/// Whether a fast version could leave in the middle of `Expression`, after a callback.
bool mayBeResumed(const Node &Expression) {
  bool Calls = false;
  forEachNode(Expression, [&](const Node &N) { Calls |= N.needsCode() && !isTransparent(N); });
  return Calls && !Expression.Does.Jumps && !Expression.isLoop();
}

/// Whether the arguments can be evaluated one by one, before the function is called.
bool isEager(const Node &Call) {
  return Call.Row && Call.Row->has(trait::Primitive) && Call.Name == Call.Row->Name &&
         llvm::none_of(Call.Arguments, [](const Argument &Part) { return Part.Value->isDots(); }) &&
         llvm::any_of(Call.Arguments, [](const Argument &Part) { return Part.Value->needsCode(); });
}

void pollNowAndThen() {
  constexpr unsigned Interval = 64;
  static unsigned Count = 0;
  if (++Count % Interval == 0)
    R_CheckUserInterrupt();
}

class Walker {
public:
  explicit Walker(CallFrame &Frame) : Frame(Frame), Code(*Frame.Code) {}

  SEXP run(const Point *Here) {
    while ((Here = step(*Here)))
      if (handsOver(*Here))
        return nullptr;
    return Returned;
  }

  /// If `Jump` is set afterwards, the value means nothing.
  SEXP evaluate(const Node &N, Use As = Use::Operand) {
    return isLeftWhole(N, As) ? evaluateInR(Frame, N) : evaluateByParts(N, As);
  }

private:
  enum class Jumping : std::uint8_t { None, Break, Next, Return };

  bool jumps() const { return Jump != Jumping::None; }

  SEXP yield(SEXP Value, bool IsVisible) {
    Frame.IsVisible = IsVisible;
    return Value;
  }

  SEXP jump(Jumping Kind) {
    Jump = Kind;
    return R_NilValue;
  }

  // ---- Statements

  bool handsOver(const Point &Here) {
    const bool IsWorthTrying =
        Here.Is == Point::LoopHead
            ? Here.Number != Frame.IdleHead || Frame.IdleIterations-- <= 0
            : Here.Is == Point::Statement && !Here.Loop && Here.Number > Frame.RunThrough;
    Frame.Point = Here.Number;
    if (Here.Number == Frame.Stop || (Frame.MayHandOver && IsWorthTrying))
      return true;
    Code.RanGeneral[Here.Number] = true;
    return false;
  }

  /// Does what comes before the next point, and gives that. Null if the function returns.
  const Point *step(const Point &Here) {
    const Point *Next = stepUnlessJumping(Here);
    switch (std::exchange(Jump, Jumping::None)) {
    case Jumping::None:
      return Next;
    case Jumping::Break:
      return Here.Loop->Next;
    case Jumping::Next:
      return Here.Loop;
    case Jumping::Return:
      break;
    }
    return nullptr;
  }

  const Point *stepUnlessJumping(const Point &Here) {
    const Node &N = *Here.At;
    if (Here.Is == Point::End) {
      Returned = yield(R_NilValue, false);
      return nullptr;
    }
    if (Here.Is == Point::LoopHead) {
      pollNowAndThen();
      const bool Repeats = N.Is == Form::While ? holds(resume(N[0], Use::Condition))
                                               : N.Is == Form::Repeat || advanceLoop(Frame, N);
      return Repeats ? N.last().Before : Here.Next;
    }
    auto Evaluate = [&](Use As) {
      return Here.Loop ? resume(expressionOf(N), As) : evaluate(expressionOf(N), As);
    };
    if (N.Is == Form::If)
      return holds(Evaluate(Use::Condition)) ? N[1].Before
             : N.size() == 3                 ? N[2].Before
                                             : Here.Next;
    if (N.isLoop()) {
      if (N.Is == Form::For)
        begin(N, Evaluate(Use::Operand));
      return N.Head;
    }
    SEXP Value = Evaluate(Here.IsTail ? Use::Result : Use::Discarded);
    if (!Here.IsTail || jumps())
      return Here.Next;
    Returned = Value;
    return nullptr;
  }

  /// Finishes an expression that a fast version has begun. One that R takes whole is rewritten the
  /// first time too, to see what its callbacks give.
  SEXP resume(const Node &N, Use As) {
    const bool IsNew = !Code.WasTakenWhole[N.Id] && isLeftWhole(N, As);
    if (!IsNew && !Frame.hasOperands())
      return evaluate(N, As);
    Code.WasTakenWhole[N.Id] = true;
    return mayBeResumed(N) ? finishExpression(Frame, N) : evaluate(N, As);
  }

  // ---- Expressions

  /// R evaluates an expression faster whole than operation by operation. That is only done where
  /// the value's visibility does not matter, and no loop would lose its fast version.
  bool isLeftWhole(const Node &N, Use As) const {
    const bool IsOpen = Code.Whole.isOpen();
    if (N.Does.Declares || (IsOpen && N.Is == Form::Return))
      return !N.Does.Declares;
    const bool IsUnseen = As == Use::Condition || As == Use::Discarded || (N.Before && IsOpen);
    return IsUnseen && !Code.Owner.Options.IsStrict && !N.isControl() && !N.Does.Jumps &&
           !N.Does.Loops;
  }

  bool holds(SEXP Condition) const { return !jumps() && isTrue(Condition); }

  void begin(const Node &Loop, SEXP Sequence) {
    if (!jumps())
      beginLoop(Frame, Loop, Sequence);
  }

  SEXP loop(const Node &N) {
    if (N.Is == Form::For)
      begin(N, evaluate(N[1]));
    while (!jumps() && (N.Is == Form::While ? holds(evaluate(N[0], Use::Condition))
                                            : N.Is == Form::Repeat || advanceLoop(Frame, N))) {
      pollNowAndThen();
      evaluate(N.last());
      if (Jump != Jumping::Return && std::exchange(Jump, Jumping::None) == Jumping::Break)
        break;
    }
    return jumps() ? R_NilValue : yield(R_NilValue, false);
  }

  SEXP call(const Node &N) {
    if (!isEager(N))
      return callLazily(Frame, N);
    if (!isStillBuiltin(Frame, N)) // It was redefined in this very call.
      return evaluateInR(Frame, N);
    SEXP Call = PROTECT(Rf_shallow_duplicate(sourceOf(N))), Cell = CDR(Call);
    for (std::size_t Position = 0; Position < N.size(); ++Position, Cell = CDR(Cell)) {
      const Node &Operand = N[Position];
      const bool IsSymbol = Operand.Is == Form::Symbol;
      if (IsSymbol && Position > 0 && N.Name.starts_with('[') && isMissing(Frame, Operand))
        SETCAR(Cell, R_MissingArg);
      else if (IsSymbol || Operand.needsCode())
        SETCAR(Cell, quoted(evaluate(Operand)));
    }
    SEXP Value = evaluateOnce(Call, Frame.Environment);
    UNPROTECT(1);
    return yield(Value, !N.Row->has(trait::Invisible));
  }

  SEXP shortCircuit(const Node &N) {
    const int Deciding = N.Is == Form::Or;
    int Truth = !Deciding;
    for (int Position = 0; Position < 2 && Truth != Deciding; ++Position) {
      SEXP Operand = evaluate(N[Position]);
      if (jumps())
        return R_NilValue;
      const int Side = truthOf(N, Position, Operand);
      Truth = Side == Deciding || Truth != NA_LOGICAL ? Side : Truth;
    }
    return yield(Rf_ScalarLogical(Truth), true);
  }

  SEXP evaluateByParts(const Node &N, Use As) {
    if (N.IsDeclared)
      return callDeclared(Frame, N, As == Use::Result);
    switch (N.Is) {
    case Form::Call:
      return call(N);
    case Form::Block: {
      SEXP Last = yield(R_NilValue, true);
      for (std::size_t Position = 0; Position < N.size() && !jumps(); ++Position)
        Last = evaluate(N[Position]);
      return Last;
    }
    case Form::Parentheses: {
      SEXP Value = evaluate(N[0]);
      return jumps() ? Value : yield(Value, true);
    }
    case Form::If:
      if (holds(evaluate(N[0], Use::Condition)))
        return evaluate(N[1]);
      return jumps() ? R_NilValue : N.size() == 3 ? evaluate(N[2]) : yield(R_NilValue, false);
    case Form::For:
    case Form::While:
    case Form::Repeat:
      return loop(N);
    case Form::Break:
      return jump(Jumping::Break);
    case Form::Next:
      return jump(Jumping::Next);
    case Form::Return: {
      SEXP Value = N.size() > 0 ? evaluate(N[0], Use::Result) : yield(R_NilValue, true);
      if (jumps())
        return Value;
      Returned = Value;
      return jump(Jumping::Return);
    }
    case Form::Assign:
    case Form::SuperAssign: {
      SEXP Value = evaluate(N[1]);
      return jumps() ? Value : yield(assign(Frame, N, Value), false);
    }
    case Form::And:
    case Form::Or:
      return shortCircuit(N);
    case Form::Switch: {
      SEXP Selector = evaluate(N[0]);
      if (jumps())
        return Selector;
      const int Arm = armOf(N, Selector);
      return Arm > 0 ? evaluate(N[Arm]) : yield(R_NilValue, false);
    }
    case Form::StopIfNot:
      for (std::size_t Position = 0; Position < N.size(); ++Position)
        checkClaim(Frame, N, static_cast<int>(Position), evaluate(N[Position]));
      return yield(R_NilValue, false);
    default:
      return evaluateInR(Frame, N);
    }
  }

  CallFrame &Frame;
  CompiledFunction &Code;
  Jumping Jump = Jumping::None;
  SEXP Returned = nullptr; ///< Nothing allocates between `return()` and the end of the walk.
};

} // namespace

SEXP runGeneral(CallFrame &Frame, const Point &Start) { return Walker(Frame).run(&Start); }

SEXP evaluateArgument(CallFrame &Frame, const Node &Argument) {
  return Walker(Frame).evaluate(Argument);
}

} // namespace rcc
