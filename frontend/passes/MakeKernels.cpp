// MakeKernels.cpp: turns the outermost loops whose iterations are independent into kernels.
//
//   for (j in seq_len(m)) d[, j] <- f(x[j])     # each iteration writes its own column
//
// A loop qualifies if it carries no variable from one iteration to the next (other than a
// reduction's), never leaves early, does not use R, and passes the subscript test. A guard that
// fails in a kernel abandons the whole launch, and the region leaves from before the loop. So a
// loop that still has guards must also be one that can be run again from the start.
//
// Loops inside a kernel that qualify too are marked, so that the loader can give any one of a nest
// the SIMD lanes.
#include "frontend/passes/Passes.h"
#include "frontend/syntax/Blame.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

/// A plain loop with a constant count below this is not worth outlining.
constexpr std::int64_t FewIterations = 64;

struct Access {
  const Op *Base;
  const Op *Index; ///< Null if it could be any element.
  bool Writes;
};

class Candidate {
public:
  Candidate(RegionIR &IR, Op &Loop)
      : IR(IR), Loop(Loop), Body(*Loop.Bodies[0]), Facts(*Loop.Facts) {}

  /// None if the loop can be a kernel.
  Reason whySerial() {
    if (Facts.WhySerial)
      return Facts.WhySerial;
    if (Loop.Operands[0]->is(Opcode::Constant) && Loop.Operands[0]->Integer < FewIterations &&
        isInnermost(Body))
      return why::TooShort;
    Reason Why;
    ir::walk(Body, [&](const Op &Each) {
      if (!Why)
        Why = obstacle(Each);
    });
    if (!Why && !Facts.IsElementwise)
      Why = conflict();
    if (Why)
      return Why;
    if (!Facts.CanRerun && FirstGuard && !Restart)
      return {why::UpdatesInPlace, FirstGuard->Why};
    if (llvm::any_of(ir::capturedBy(Body),
                     [&](const Op *Value) { return Value->isWide() && !isOwn(*Value); }))
      return why::ExtendedPrecision;
    if (!IR.Options.MakesKernels)
      return why::NotParallel;
    return IR.Options.Blacklist.contains(bet()) ? why::KeepsNeedingR : Reason();
  }

  /// Returns the number of ops added after it.
  std::size_t convert(ir::Block &Home, std::size_t Index) {
    Loop.Code = Opcode::Launch;
    Loop.GuardNumber =
        Restart            ? *Restart
        : !Facts.CanRerun  ? deriveGuard(IR.Result, Facts.EntryGuard, Guard::Abandon, {})
        : NeedsPreciseExit ? deriveGuard(IR.Result, Facts.EntryGuard, Guard::Retry, bet())
                           : Facts.EntryGuard;
    if (FirstGuard && !NeedsPreciseExit && !Restart)
      IR.Result.Guards[Loop.GuardNumber].Why = FirstGuard->Why;
    llvm::erase_if(Body.Ops, [&](const Op *Each) { return llvm::is_contained(LastValues, Each); });
    ir::Builder &B = IR.B;
    return insertOps(B, Home, Index + 1, [&] {
      for (const Op *Write : LastValues)
        B.when(B.less(B.index(0), {Loop.Operands[0], ir::Range::lengths()}),
               [&] { B.write(Write->Operands[0], {atLastIteration(*Write->Operands[1]), {}}); });
    });
  }

  void markIfIndependent() {
    if (!Facts.Repeats || Facts.Reduces || whySerial() || !LastValues.empty())
      return;
    ir::Builder &B = IR.B;
    insertOps(B, Body, 0,
              [&] { B.effect(rt::Independent, {{Facts.Counter, {}}, B.boolean(true)}); });
  }

private:
  const Node *code() const { return IR.Result.Sites[Facts.Site].Code; }
  Speculation bet() const { return {code(), Assumption::Kernel}; }

  bool isOwn(const Op &Variable) const {
    return Body.contains(Variable) ||
           (Facts.Reduces && llvm::is_contained(Facts.Reduces->Variables, &Variable));
  }

  bool followsFromCounter(const Op &Value, int Depth = 0) const {
    constexpr int Deepest = 6;
    if (!Body.contains(Value) || &Value == Facts.Counter)
      return true;
    return Depth < Deepest && Value.isPure() && !Value.has(ir::flag::Pinned) &&
           llvm::all_of(
               Value.Operands,
               [&](const Op *Part) { return followsFromCounter(*Part, Depth + 1); });
  }

  /// Emits what such a value is in the last iteration.
  Op *atLastIteration(Op &Value) const {
    ir::Builder &B = IR.B;
    if (!Body.contains(Value))
      return &Value;
    if (&Value == Facts.Counter)
      return B.add({Loop.Operands[0], ir::Range::lengths()}, -1).Def;
    Op *Copy = B.create(Value.Code, Value.Ty);
    std::tie(Copy->Operands, Copy->Symbol) = std::tie(Value.Operands, Value.Symbol);
    for (Op *&Part : Copy->Operands)
      Part = atLastIteration(*Part);
    return B.append(Copy);
  }

  /// Whether every iteration sets a value that follows from its number alone, and only exits read
  /// the variable: `i` itself where R may look at the frame afterwards, or the type of `y` in
  /// `y <- rep(NA, n); for (i in 1:n) y[i] <- 0.5`.
  bool isLastValue(const Op &Write) const {
    if (Write.Parent != &Body || !followsFromCounter(*Write.Operands[1]))
      return false;
    std::set<const Op *> Tainted = {Write.Operands[0]};
    return !ir::any(Body, [&](const Op &Each) {
      if (&Each == &Write ||
          llvm::none_of(Each.Operands, [&](const Op *Used) { return Tainted.contains(Used); }))
        return false;
      Tainted.insert(&Each);
      return !Each.isPure() && !Each.is(Opcode::Read);
    });
  }

  Reason whyCarried(const Op &Variable) const {
    const Node &Code = *code();
    if (!Code.isLoop() && !Code.Does.Loops)
      return why::Recurrence;
    const auto &[Name, Holds] = Variable.Hint;
    const auto Row = Holds == ir::NameHint::Elements || Holds == ir::NameHint::FirstName
                         ? why::Carried
                     : Holds == ir::NameHint::Type ? why::TypeCarried
                                                   : why::SizeCarried;
    return Reason(Row, Name).blaming(findAssignment(&Code, Name));
  }

  Reason obstacleInGuard(int Number) {
    const Guard &Way = IR.Result.Guards[Number];
    if (llvm::is_contained({Assumption::Small, Assumption::Scanned}, Way.Assumed.second))
      Restart = Number;
    if (Way.Then == Guard::Proceed)
      return Reason(why::StopsEarly).blaming(findEarlyExit(code()));
    if (Way.Then == Guard::Force)
      return why::IterationForces;
    FirstGuard = FirstGuard.value_or(Way);
    NeedsPreciseExit |= Way.Assumed.first || Way.Exit != IR.Result.Guards[Facts.EntryGuard].Exit;
    return {};
  }

  Reason obstacle(const Op &Each) {
    if (Each.Symbol == rt::CallBack)
      return why::CallsBack;
    if (Each.has(ir::flag::MainThread)) {
      if (Each.has(ir::flag::Draws))
        return Reason(why::Draws).blaming(findDraw(code()));
      return Each.has(ir::flag::Journaled) ? why::UpdatesInExpression : why::NeedsMainThread;
    }
    if (Each.is(Opcode::Goto) && !Body.contains(*Each.Target))
      return Reason(why::StopsEarly).blaming(findEarlyExit(code()));
    if (Each.isGuard())
      return obstacleInGuard(Each.GuardNumber);
    if (Each.is(Opcode::Write) && !isOwn(*Each.Operands[0])) {
      if (!isLastValue(Each))
        return whyCarried(*Each.Operands[0]);
      LastValues.push_back(&Each);
    }
    return {};
  }

  Subscript subscriptOf(const Op &Index) const {
    Affine Form = ir::linearForm(Index);
    if (auto Counter = Form.Terms.extract(Facts.Counter))
      Form.Stride = Counter.mapped();
    bool IsInvariant = llvm::none_of(Form.Terms, [&](const auto &Term) {
      return Body.contains(*static_cast<const Op *>(Term.first));
    });
    return IsInvariant ? Subscript(Form) : std::nullopt;
  }

  bool mayMeet(const Access &A, const Access &C) const {
    if (!A.Index || !C.Index)
      return true;
    std::vector<Subscript> First, Second;
    const Op *P = A.Index, *Q = C.Index;
    // The column of an array's element is a cell in turn.
    for (; P->is(Opcode::Cell) && Q->is(Opcode::Cell); P = P->Operands[1], Q = Q->Operands[1]) {
      if (P->Operands[2] != Q->Operands[2] || Body.contains(*P->Operands[2]))
        return true;
      First.push_back(subscriptOf(*P->Operands[0]));
      Second.push_back(subscriptOf(*Q->Operands[0]));
    }
    First.push_back(subscriptOf(*P));
    Second.push_back(subscriptOf(*Q));
    return mayConflict(First, Second);
  }

  Reason conflict() const {
    std::vector<Access> Accesses;
    ir::walk(Body, [&](const Op &Each) {
      bool IsElement = Each.is(Opcode::Load) || Each.is(Opcode::Store);
      if (IsElement || Each.is(Opcode::Effect) || Each.is(Opcode::Write) || Each.is(Opcode::Invoke))
        for (const Op *Operand : Each.Operands)
          if (Operand->isPointer() && !Body.contains(*baseOf(Operand)))
            Accesses.push_back(
                {baseOf(Operand), IsElement ? Each.Operands[1] : nullptr, Each.is(Opcode::Store)});
    });
    for (const Access &Store : Accesses)
      for (const Access &Other : Accesses)
        if (Store.Writes && Store.Base == Other.Base && mayMeet(Store, Other))
          return Reason(why::SharesElement, Store.Base->Hint.Name)
              .blaming(findAssignment(code(), Store.Base->Hint.Name));
    return {};
  }

  RegionIR &IR;
  Op &Loop;
  ir::Block &Body;
  const ir::LoopFacts &Facts;
  std::optional<Guard> FirstGuard;
  /// Only a serial rerun can tell which assumption failed, or in which iteration.
  bool NeedsPreciseExit = false;
  /// Any failure is first blamed on a bet that restarts the region, which costs least to give up.
  std::optional<int> Restart;
  std::vector<const Op *> LastValues;
};

void convertIn(RegionIR &IR, ir::Block &Part) {
  for (std::size_t Index = 0; Index < Part.Ops.size(); ++Index) {
    Op &Each = *Part.Ops[Index];
    if (Each.is(Opcode::Loop)) {
      Candidate Loop(IR, Each);
      const Reason Why = Each.Facts->Repeats ? Loop.whySerial() : why::NeverRepeats;
      if (!Why) {
        Index += Loop.convert(Part, Index);
        continue;
      }
      if (Reason &Known = IR.Result.Sites[Each.Facts->Site].WhySerial; !Known)
        Known = Why;
    }
    for (ir::Block *Inner : Each.Bodies)
      convertIn(IR, *Inner);
  }
}

} // namespace

void makeKernels(RegionIR &IR) { convertIn(IR, *IR.Code.Body); }

void markIndependentLoops(RegionIR &IR) {
  std::vector<Op *> Loops;
  ir::walk(*IR.Code.Body, [&](const Op &Kernel) {
    if (Kernel.is(Opcode::Launch))
      ir::walk(*Kernel.Bodies[0], [&](Op &Each) {
        if (Each.is(Opcode::Loop) && Each.Facts->Counter && Kernel.Bodies[0]->contains(Each))
          Loops.push_back(&Each);
      });
  });
  for (Op *Loop : Loops)
    Candidate(IR, *Loop).markIfIndependent();
}

} // namespace rcc
