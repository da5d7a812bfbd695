// MakeKernels.cpp: turns the outermost loops whose iterations are independent into kernels.
//
//   for (j in seq_len(m)) d[, j] <- f(x[j])     # each iteration writes its own column
//
// A loop qualifies if it carries no variable from one iteration to the next (other than a
// reduction's, a count or an extreme), never leaves early, does not use R, and passes the subscript
// test. A guard that fails in a kernel abandons the whole launch, and the region leaves from before
// the loop. So a loop that still has guards must also be one that can be run again from the start.
//
// Loops inside a kernel that qualify too are marked, so that the loader can give any one of a nest
// the SIMD lanes.
#include "frontend/passes/Accesses.h"
#include "frontend/passes/Counts.h"
#include "frontend/passes/Rewrite.h"
#include "frontend/syntax/Blame.h"
#include "rt_headers/rcc_types.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

/// A plain loop with a constant count below this is not worth outlining.
constexpr std::int64_t FewIterations = 64;

ReasonRow<1> whyCarriedIn(const Node &Loop, const std::string &Name) {
  return onlyAddsTo(Loop, Name)     ? why::Summed
         : assignsFirst(Loop, Name) ? why::UsedAfterwards
                                    : why::Carried;
}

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

  Speculation bet() const { return {code(), Assumption::Kernel}; }

private:
  const Node *code() const { return IR.Result.Sites[Facts.Site].Code; }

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
                         ? whyCarriedIn(Code, Name)
                     : Holds == ir::NameHint::Type ? why::TypeCarried
                                                   : why::SizeCarried;
    return Reason(Row, Name).blaming(findAssignment(&Code, Name));
  }

  Reason obstacleInGuard(int Number) {
    const Guard &Way = IR.Result.Guards[Number];
    if (llvm::is_contained(
            {Assumption::Small, Assumption::Scanned, Assumption::Reordered, Assumption::DrawnAhead},
            Way.Assumed.second))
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
    if (Each.has(ir::flag::MainThread) || (IR.Options.IsPortable && Each.has(ir::flag::AsksR))) {
      if (Each.has(ir::flag::Draws))
        return Reason(why::Draws).blaming(findDraw(code()));
      return Each.has(ir::flag::Journaled) ? why::UpdatesInExpression : why::NeedsMainThread;
    }
    NeedsPreciseExit |= Each.has(ir::flag::PrefersMainThread);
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

  Reason conflict() const {
    const Op *Shared = nullptr;
    allDependences(&Loop, [&](const Access &Store, const DependenceVector &Vector) {
      Shared = Vector[0] == 0 ? nullptr : Store.Base;
      return !Shared;
    });
    return Shared ? Reason(why::SharesElement, Shared->Hint.Name)
                        .blaming(findAssignment(code(), Shared->Hint.Name))
                  : Reason();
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

ir::Reduction reductionOf(ir::Builder &B, llvm::ArrayRef<Count> Counts,
                          llvm::ArrayRef<Extreme> Extremes) {
  ir::Reduction Parts{.Combiner = &B.Code.Blocks.emplace_back()};
  const ir::Builder::Inside Combiner(B, Parts.Combiner, true);
  auto Add = [&](Op *Variable, ir::Val Identity, auto Merge) {
    Parts.Variables.push_back(Variable);
    Parts.Identity.push_back(Identity.Def);
    Op *Left = Parts.Left.emplace_back(B.emit(Opcode::Parameter, Variable->Ty));
    Op *Right = Parts.Right.emplace_back(B.emit(Opcode::Parameter, Variable->Ty));
    Parts.Merged.push_back(Merge(anyValue(Left), anyValue(Right)).Def);
  };
  for (const Count &Each : Counts)
    Add(Each.Variable, B.index(0), [&](ir::Val A, ir::Val C) { return B.add(A, C); });
  for (const Extreme &Each : Extremes)
    Add(Each.Variable, B.real(Each.Merge == rt::Max ? -RCC_INF : RCC_INF),
        [&](ir::Val A, ir::Val C) { return B.call(Each.Merge, {A, C}); });
  return Parts;
}

/// Makes a reduction of a nest that only its counts and extremes keep serial. False if there is
/// more than that.
bool convertCounting(RegionIR &IR, ir::Block &Home, std::size_t &Index) {
  Op &Loop = *Home.Ops[Index];
  ir::Block &Body = *Loop.Bodies[0];
  if (Loop.Facts->Reduces || Loop.Facts->WhySerial || IR.Options.ForDevice || isInnermost(Body))
    return false;
  std::vector<Count> Counts;
  std::vector<Extreme> Extremes;
  for (Op *Variable : carriedBy(Body))
    if (std::optional<Count> Counted = countIn(Body, *Variable))
      Counts.push_back(std::move(*Counted));
    else if (const std::optional<Extreme> Found = extremeIn(Body, *Variable))
      Extremes.push_back(*Found);
  if (Counts.empty() && Extremes.empty())
    return false;
  ir::Builder &B = IR.B;
  const ir::LoopFacts Before = *Loop.Facts;
  Loop.Facts->Reduces = reductionOf(B, Counts, Extremes);
  Loop.Facts->CanRerun |= llvm::all_of(
      accessesOf(Body), [](const Access &Each) { return Each.User->is(Opcode::Load); });
  Candidate Kernel(IR, Loop);
  if (!Loop.Facts->CanRerun || Kernel.whySerial()) {
    *Loop.Facts = Before;
    return false;
  }
  std::vector<ir::Val> Olds;
  Index += insertOps(B, Home, Index, [&] {
    for (Op *Variable : Loop.Facts->Reduces->Variables)
      Olds.push_back(B.read(Variable, ir::Range::wholes()));
  });
  const std::size_t Added = Kernel.convert(Home, Index);
  const int Lost = deriveGuard(IR.Result, Before.EntryGuard, Guard::Retry, Kernel.bet());
  Index +=
      Added + insertOps(B, Home, Index + 1, [&] {
        for (auto [Each, Old] : llvm::zip(Counts, Olds)) {
          const ir::Val Total = B.add(Old, B.read(Each.Variable, ir::Range::wholes()));
          B.guard(B.both(B.lessEqual(B.index(0), Old), B.less(Total, B.index(Each.Limit))), Lost);
          B.write(Each.Variable, Total);
        }
        for (auto [Each, Old] : llvm::zip(Extremes, llvm::drop_begin(Olds, Counts.size()))) {
          B.guard(B.invert(B.call(rt::IsNaN, Old)), Lost);
          B.write(Each.Variable, B.call(Each.Merge, {Old, B.read(Each.Variable, {})}));
        }
      });
  return true;
}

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
      if (Each.Facts->Repeats && convertCounting(IR, Part, Index))
        continue;
      if (Reason &Known = IR.Result.Sites[Each.Facts->Site].WhySerial;
          !Known && Why.Id != ReasonId::DrawsAhead)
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
