// PrintGeneral.cpp: writes the general version of a function as dialect C.
//
//   if (n > 0) s <- s + f(n)
//
// becomes calls that evaluate `n > 0` with R's own `>`, a C `if`, and so on, with the latest value
// in `v`. It can be entered at any point, and offers to hand over at each one. An argument of a
// closure is a promise in R, so its code stands apart, with an entry of its own.
#include "frontend/Region.h"
#include "frontend/emit/Text.h"
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/NeedsR.h"

namespace rcc {
namespace {

std::string number(std::size_t Value) { return std::to_string(Value); }

/// Whether a fast version could leave in the middle of `Expression`, after a callback.
bool mayBeResumed(const Node &Expression) {
  bool Calls = false;
  forEachNode(Expression, [&](const Node &N) { Calls |= N.needsCode() && !isTransparent(N); });
  return Calls && !Expression.Does.Jumps && !Expression.isLoop();
}

class GeneralPrinter {
public:
  GeneralPrinter(const Program &Whole, bool IsStrict)
      : Code(Whole.root()), IsOpen(Whole.isOpen()), IsStrict(IsStrict) {
    Out.Depth = 1;
    for (const Point &Each : Code.Points)
      if (Each.Is == Point::Statement && (Each.Loop || Each.At->Is == Form::While) &&
          mayBeResumed(expressionOf(*Each.At)))
        Resumable.insert(&expressionOf(*Each.At));
  }

  std::string print() {
    evaluate(Code.body());
    Out.line("return v;");
    Out.label("point_" + number(Code.End->Number));
    Out.line("return rcc_r_null(frame, 0);");
    for (const Node *Island : Code.Islands) {
      evaluate(*Island);
      reach(*Island->Before->Next);
      Out.line("return v;");
    }
    // NOLINTNEXTLINE(modernize-loop-convert): printing one promise may add others.
    for (std::size_t Next = 0; Next < Promises.size(); ++Next) {
      Out.label("promise_" + number(Promises[Next]->Id));
      evaluate(*Promises[Next]);
      Out.line("return v;");
    }

    Text Whole;
    Whole.line("#pragma rcc version(1)");
    Whole.line("#pragma rcc slice(off)");
    Whole.line("");
    Whole.open("rcc_object general(rcc_frame *frame, int entry)");
    Whole.line("rcc_object v = 0;");
    Whole.open("switch (entry)");
    for (const Point &Each : Code.Points)
      Whole.line("case " + number(Each.Number) + ": goto point_" + number(Each.Number) + ";");
    for (const Node *Promise : Promises)
      Whole.line("case -" + number(Promise->Id) + ": goto promise_" + number(Promise->Id) + ";");
    Whole.close();
    Whole.append(Out);
    Whole.close();
    return Whole.str();
  }

private:
  static std::string helper(const std::string &Name, const Node &N, const std::string &More = "") {
    return "rcc_r_" + Name + "(frame, " + number(N.Id) + (More.empty() ? "" : ", ") + More + ")";
  }

  void yield(const std::string &Expression) { Out.line("v = " + Expression + ";"); }
  void yieldNull(bool Visible) { yield(Visible ? "rcc_r_null(frame, 1)" : "rcc_r_null(frame, 0)"); }

  void reach(const Point &Here) {
    Out.line("if (rcc_r_reach(frame, " + number(Here.Number) + ")) return 0;");
    Out.label("point_" + number(Here.Number));
  }

  void postpone(const Node &Call, std::size_t First) {
    for (const Argument &Part : llvm::drop_begin(Call.Arguments, First))
      if (Part.Value->needsCode())
        Promises.push_back(Part.Value.get());
  }

  void call(const Node &N) {
    bool IsEager =
        N.Row && N.Row->has(trait::Primitive) && N.Name == N.Row->Name &&
        llvm::none_of(N.Arguments, [](const Argument &Part) { return Part.Value->isDots(); }) &&
        llvm::any_of(N.Arguments, [](const Argument &Part) { return Part.Value->needsCode(); });
    if (!IsEager) {
      postpone(N, 0);
      return yield(helper("call", N));
    }
    std::string Call = "call_" + number(N.Id);
    Out.line("rcc_object " + Call + " = " + helper("begin", N) + ";");
    Out.open("if (" + Call + ")");
    for (auto [Position, Part] : llvm::enumerate(N.Arguments)) {
      const Node &Operand = *Part.Value;
      if (Operand.Is == Form::Symbol && Position > 0 && N.Name.starts_with('['))
        yield(helper("subscript", Operand));
      else if (Operand.Is == Form::Symbol || Operand.needsCode())
        evaluate(Operand);
      else
        continue;
      Out.line("rcc_r_argument(" + Call + ", " + number(Position) + ", v);");
    }
    Out.close();
    yield(helper("finish", N, Call));
  }

  void loop(const Node &N) {
    if (N.Is == Form::For) {
      evaluate(N[1]);
      Out.line(helper("for", N, "v") + ";");
    }
    Out.open("for (;;)");
    if (N.Head)
      reach(*N.Head);
    Out.line("rcc_r_poll();");
    if (N.Is == Form::For)
      Out.line("if (!" + helper("next", N) + ") break;");
    if (N.Is == Form::While) {
      evaluate(N[0], true);
      Out.line("if (!rcc_r_condition(v)) break;");
    }
    evaluate(N.last());
    Out.close();
    yieldNull(false);
  }

  void conditional(const Node &N) {
    evaluate(N[0], true);
    Out.open("if (rcc_r_condition(v))");
    evaluate(N[1]);
    Out.reopen("else");
    if (N.size() == 3)
      evaluate(N[2]);
    else
      yieldNull(false);
    Out.close();
  }

  void shortCircuit(const Node &N) {
    std::string Truth = "truth_" + number(N.Id), Deciding = N.Is == Form::And ? "0" : "1";
    evaluate(N[0]);
    Out.line("int " + Truth + " = " + helper("operand", N, "0, v") + ";");
    Out.open("if (" + Truth + " != " + Deciding + ")");
    evaluate(N[1]);
    Out.line("int right = " + helper("operand", N, "1, v") + ";");
    Out.line("if (right == " + Deciding + " || " + Truth + " != RCC_NA_INT) " + Truth +
             " = right;");
    Out.close();
    yield("rcc_r_logical(frame, " + Truth + ")");
  }

  void choice(const Node &N) {
    std::string Chosen = "arm_" + number(N.Id);
    evaluate(N[0]);
    Out.line("int " + Chosen + " = " + helper("switch", N, "v") + ";");
    Out.open("if (" + Chosen + " == 0)");
    yieldNull(false);
    for (std::size_t Arm = 1; Arm < N.size(); ++Arm)
      if (N[Arm].Is != Form::Empty) {
        Out.reopen("else if (" + Chosen + " == " + number(Arm) + ")");
        evaluate(N[Arm]);
      }
    Out.close();
  }

  /// R evaluates an expression faster whole than operation by operation. That is only done where
  /// the value's visibility does not matter, and no loop would lose its fast version.
  bool isLeftWhole(const Node &N, bool IsCondition) const {
    if (IsOpen && N.Is == Form::Return && !N.Does.Declares)
      return true;
    bool IsDiscarded = N.Before && (!N.Before->IsTail || IsOpen);
    return !IsStrict && (IsDiscarded || IsCondition) && !N.isControl() && !N.Does.Jumps &&
           !N.Does.Loops && !N.Does.Declares;
  }

  void evaluate(const Node &N, bool IsCondition = false) {
    if (N.Before && N.Before->At == &N)
      reach(*N.Before);
    const bool IsWhole = isLeftWhole(N, IsCondition);
    if (Resumable.contains(&N))
      Out.open("if (!(v = " + helper("resume", N, IsWhole ? "1" : "0") + "))");
    IsWhole ? yield(helper("leaf", N)) : evaluateByParts(N);
    if (Resumable.contains(&N))
      Out.close();
  }

  void evaluateByParts(const Node &N) {
    if (N.IsDeclared) {
      bool IsResult = &N == Returned || (N.Before && N.Before->IsTail);
      return yield(helper("callback", N, IsResult ? "1" : "0"));
    }
    switch (N.Is) {
    case Form::Call:
      return call(N);
    case Form::Block:
      for (const Argument &Part : N.Arguments)
        evaluate(*Part.Value);
      return N.size() == 0 ? yieldNull(true) : void();
    case Form::Parentheses:
      evaluate(N[0]);
      return yield("rcc_r_visible(frame, v)");
    case Form::If:
      return conditional(N);
    case Form::For:
    case Form::While:
    case Form::Repeat:
      return loop(N);
    case Form::Break:
      return Out.line("break;");
    case Form::Next:
      return Out.line("continue;");
    case Form::Return:
      Returned = N.size() > 0 ? &N[0] : nullptr;
      N.size() > 0 ? evaluate(N[0]) : yieldNull(true);
      return Out.line("return v;");
    case Form::Assign:
    case Form::SuperAssign:
      for (const Node *Target = &N[0]; Target->Is == Form::Call; Target = &(*Target)[0])
        postpone(*Target, 1);
      evaluate(N[1]);
      return yield(helper("assign", N, "v"));
    case Form::And:
    case Form::Or:
      return shortCircuit(N);
    case Form::Switch:
      return choice(N);
    case Form::StopIfNot:
      for (auto [Position, Claim] : llvm::enumerate(N.Arguments)) {
        evaluate(*Claim.Value);
        Out.line(helper("assert", N, number(Position) + ", v") + ";");
      }
      return yieldNull(false);
    default:
      return yield(helper("leaf", N));
    }
  }

  const Function &Code;
  bool IsOpen, IsStrict;
  Text Out;
  std::vector<const Node *> Promises;
  std::set<const Node *> Resumable;
  const Node *Returned = nullptr; ///< The argument of the latest `return()`.
};

} // namespace

std::string buildGeneralVersion(const Program &Whole, bool IsStrict) {
  return GeneralPrinter(Whole, IsStrict).print();
}

} // namespace rcc
