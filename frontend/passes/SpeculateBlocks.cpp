// SpeculateBlocks.cpp: runs a serial loop with branches and guards in SIMD lanes.
//
//   for (j in 1:n) if (d[j] < cut) near <- near + 1 else if (via[j] < d[j]) d[j] <- via[j]
//   for (s in 1:t) if (cost[s] < best) { best <- cost[s]; from <- s }
//
// A block of iterations is first tried with its branches converted, and with its counts and stores
// kept aside. These take effect if no iteration has an event: any other change, or a failed guard.
// Otherwise the loop runs that block as it stands, so each exit is as precise as before. A loop
// whose blocks keep failing is tried ever less often.
//
// If all that changes is overwritten at each new running extreme, the loop runs only the iteration
// that has the extreme of the block.
#include "frontend/lower/Estimate.h"
#include "frontend/passes/Accesses.h"
#include "frontend/passes/Counts.h"
#include "frontend/passes/IfConversion.h"
#include "frontend/passes/Rewrite.h"
#include "rt_headers/rcc_types.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;
using Transfer = IfConverter::Transfer;

namespace {

/// The iterations of a block, if events are to be expected, and if they are not.
constexpr std::int64_t ShortBlock = 32, LongBlock = 512;
constexpr std::int64_t FewIterations = 16, LongestRest = 63;
constexpr std::size_t MostStores = 4;

/// A variable that the loop writes.
struct Carry {
  enum Kind : std::uint8_t { Counts, Overwrites, Keeps };

  Op *Variable;
  Kind Is;
  std::int64_t Limit = 0; ///< Of a count.
  Op *Partial = nullptr;  ///< What the block has added, or has written last.
};

bool isOnlyOverwritten(ir::Block &Body, const Op &Variable) {
  auto IsRead = [&](const Op *Part) {
    return Part->is(Opcode::Read) && Part->Operands[0] == &Variable;
  };
  return !ir::any(Body, [&](const Op &Each) {
    return llvm::any_of(Each.Operands, IsRead) ||
           (Each.is(Opcode::Write) && Each.Operands[0] == &Variable && Each.Parent != &Body);
  });
}

class Speculator {
public:
  Speculator(ir::Builder &B, Op &Loop) : B(B), Loop(Loop), Body(*Loop.Bodies[0]) {
    for (Op *Variable : carriedBy(Body)) {
      const std::optional<Count> Counted = countIn(Body, *Variable);
      Carried.push_back(
          {Variable, isOnlyOverwritten(Body, *Variable) ? Carry::Overwrites : Carry::Keeps});
      if (!Counted)
        continue;
      Carried.back() = {Variable, Carry::Counts, Counted->Limit};
      for (const Op *Each : Counted->Web)
        if (Each->is(Opcode::Check))
          Overflows.insert(Each);
    }
  }

  /// Converts one iteration, away from the code, to see what comes of it.
  bool isWorthIt() {
    if (llvm::any_of(Carried, [](const Carry &Each) { return !isReal(Each.Variable->Ty); }))
      return false;
    const ir::Builder::Inside Aside(B, &B.Code.Blocks.emplace_back(), true);
    const Val Any = {B.emit(Opcode::Parameter, Type::Index), {0, LongBlock}};
    for (const std::optional<bool> Hypothesis : {{true}, {false}, std::optional<bool>()})
      if (Improves = Hypothesis; convert(B.index(0), Any))
        return true;
    return false;
  }

  void run() {
    ir::Block &Home = *Loop.Parent;
    const Val Total{Loop.Operands[0], ir::Range::lengths()};
    const std::size_t Place = positionOf(Loop);
    llvm::erase(Home.Ops, &Loop);
    insertOps(B, Home, Place, [&] {
      Rest = startedAt(B.index(0), "rest");
      Failures = startedAt(B.index(0), "failures");
      const Val Blocks = B.call(rt::NaturalQuotient, {B.add(Total, Size - 1), B.index(Size)},
                                ir::Range::lengths());
      emitLoopLike(B, Loop, Blocks, [&](Val Block) {
        const Val First = B.multiply(Block, B.index(Size));
        runBlock(First, B.narrow(B.min(B.subtract(Total, First), B.index(Size)), {1, Size}));
      })->Facts->WhySerial = why::OrderMatters;
    });
  }

private:
  // ---- One iteration

  /// What convert() finds.
  struct Outcome {
    Val Event;
    std::vector<Val> News; ///< For each variable.
    std::vector<Transfer> Loads, Stores;
    std::vector<const Op *> Checks;
    Val Key; ///< The less, the better the candidate for the extreme.
  };

  bool convertUnder(IfConverter &Iteration, std::optional<bool> Hypothesis,
                    llvm::ArrayRef<Val> Olds) const {
    Iteration.Hypothesis = Hypothesis;
    for (auto [Each, Old] : llvm::zip(Carried, Olds)) {
      Iteration.Variables[Each.Variable] = Old;
      if (Each.Is == Carry::Keeps)
        Iteration.State.insert(Old.Def);
    }
    return Iteration.run() && Iteration.Streams && Iteration.Stores.size() <= MostStores;
  }

  Val differ(Val A, Val C) {
    if (A.type() == Type::Double)
      std::tie(A, C) = std::pair(B.call(rt::BitsAsIndex, A, ir::Range::wholes()),
                                 B.call(rt::BitsAsIndex, C, ir::Range::wholes()));
    return A.Def == C.Def ? B.boolean(false) : B.invert(B.equal(A, C));
  }

  /// Whether the selects that lead to `New` pass `Old` by. Absent if they may give other state.
  Val replaces(IfConverter &Iteration, Op &New, const Op &Old) {
    if (&New == &Old || !Iteration.State.contains(&New))
      return B.boolean(&New != &Old);
    const Val Then = New.is(Opcode::Select) ? replaces(Iteration, *New.Operands[1], Old) : Val();
    const Val Else = Then ? replaces(Iteration, *New.Operands[2], Old) : Val();
    return Else ? Iteration.choose({New.Operands[0], {}}, Then, Else) : Val();
  }

  /// Adds what the iteration would do if its candidate were the best so far.
  bool convertImprovement(Val First, Val Offset, llvm::ArrayRef<Val> Olds) {
    IfConverter Better(B, Loop, First, Offset, Overflows);
    if (!convertUnder(Better, Improves, Olds) || !Better.Compared || Better.UsesState ||
        Better.HasRareWork)
      return false;
    const auto [Kind, Candidate, Best, IsCandidateFirst] = *Better.Compared;
    std::vector<Val> Changes;
    Val IsTaken, Taken;
    for (auto [Each, Old, Quiet] : llvm::zip(Carried, Olds, Result.News)) {
      const Val New = Better.Variables[Each.Variable];
      if (Each.Is != Carry::Keeps ? New.Def != Quiet.Def
                                  : !Changes.emplace_back(replaces(Better, *New.Def, *Old.Def)))
        return false;
      if (Old.Def == Best.Def)
        std::tie(IsTaken, Taken) = std::pair(Changes.back(), New);
    }
    for (const Transfer &Store : Better.Stores) {
      Changes.push_back(Store.IsMade);
      for (const Transfer &Load : Better.Loads)
        if (Load.Element.Def == Best.Def && Load.Model->Operands[0] == Store.Model->Operands[0] &&
            Load.Index.Def == Store.Index.Def && !Load.FollowsStore)
          std::tie(IsTaken, Taken) = std::pair(Store.IsMade, Store.Element);
    }
    if (!IsTaken || Taken.type() != Candidate.type() || Candidate.isWhole() ||
        llvm::any_of(Better.Stores, [](const Transfer &Each) { return Each.Stride != 0; }))
      return false;
    Val &Event = Result.Event;
    Event = B.either(B.either(Event, Better.Event), B.both(IsTaken, differ(Taken, Candidate)));
    for (const Val Change : Changes)
      Event = B.either(Event, differ(Change, IsTaken));
    const Val Number = B.convert(Candidate, Type::Double);
    const Val Key = IsCandidateFirst == Improves ? Number : B.negate(Number);
    TakesLast = (Kind == Opcode::LessEqual) == Improves;
    // An infinite key could not be told from none.
    Event = B.either(Event, B.both(IsTaken, TakesLast ? B.invert(B.less(Key, B.real(RCC_INF)))
                                                      : B.call(rt::IsNaN, Key)));
    if (Best.type() == Type::Double)
      Event = B.either(Event, B.call(rt::IsNaN, Best));
    Result.Key = B.select(IsTaken, Key, B.real(RCC_INF));
    llvm::append_range(Result.Checks, Better.Checks);
    llvm::append_range(Result.Loads, Better.Loads);
    Result.Stores = Better.Stores;
    return true;
  }

  /// A load must not depend on a store that is kept aside. Where both move, mayTry() tests that.
  bool separate(const Transfer &Store, const Transfer &Load) {
    Op *Pointer = Store.Model->Operands[0], *Other = Load.Model->Operands[0];
    if (baseOf(Pointer) != baseOf(Other))
      return true;
    if (Pointer != Other)
      return false;
    if (Store.Stride == 0 && Store.Model->Operands[1] == Load.Model->Operands[1])
      return !Load.FollowsStore;
    if (Store.Stride == 0 || Load.Stride == 0) {
      const Val Meets = B.equal(Store.Index, Load.Index);
      const Val Matters = Store.Stride == 0    ? B.boolean(true)
                          : Store.IsMade.is(1) ? differ(Store.Element, Load.Element)
                                               : Store.IsMade;
      Result.Event = B.either(Result.Event, B.both(Matters, Meets));
      return true;
    }
    const std::optional<DependenceVector> Vector =
        dependenceOf({Store.Model, Pointer, Store.Model->Operands[1]},
                     {Load.Model, Pointer, Load.Model->Operands[1]}, &Loop);
    return Store.Stride == Load.Stride &&
           (!Vector || (*Vector)[0].value_or(-1) < (Load.FollowsStore ? 0 : 1));
  }

  bool convert(Val First, Val Offset) {
    std::vector<Val> Olds;
    Olds.reserve(Carried.size());
    for (const Carry &Each : Carried)
      Olds.push_back(Each.Is == Carry::Counts ? B.index(0) : read(Each.Variable));
    IfConverter Usual(B, Loop, First, Offset, Overflows);
    if (!convertUnder(Usual, Improves ? std::optional(!*Improves) : std::nullopt, Olds))
      return false;
    Result = {Usual.Event, {}, Usual.Loads, Usual.Stores, Usual.Checks};
    bool HasRareWork = Usual.HasRareWork;
    for (auto [Each, Old] : llvm::zip(Carried, Olds)) {
      const Val New = Result.News.emplace_back(Usual.Variables[Each.Variable]);
      if (Each.Is != Carry::Keeps || New.Def == Old.Def)
        continue;
      if (!New.Def->is(Opcode::Select) && !New.Def->has(ir::flag::PicksOperand))
        return false;
      Result.Event = B.either(Result.Event, differ(New, Old));
      HasRareWork = true;
    }
    if (Improves &&
        (HasRareWork || Usual.UsesState || !Usual.Stores.empty() ||
         llvm::is_contained(llvm::map_range(Carried, std::mem_fn(&Carry::Is)), Carry::Counts) ||
         !convertImprovement(First, Offset, Olds)))
      return false;
    Size = HasRareWork ? ShortBlock : LongBlock;
    return llvm::all_of(Result.Stores, [&](const Transfer &Store) {
      return llvm::all_of(Result.Loads,
                          [&](const Transfer &Load) { return separate(Store, Load); });
    });
  }

  // ---- One block

  Op *startedAt(Val Start, std::string Hint) {
    Op *Variable = B.variable(Start.type(), std::move(Hint));
    B.write(Variable, Start);
    return Variable;
  }

  Val read(Op *Variable) {
    return B.read(Variable, Variable->Ty == Type::Bool ? ir::Range() : ir::Range::wholes());
  }

  Val onStack(Type Element) {
    return B.array(Element == Type::Double ? Type::DoublePointer : Type::IntPointer, Size, "aside");
  }

  Val valueAt(Op *Value, Val Counter) {
    return Copier{B, Body, {{Loop.Facts->Counter, Counter.Def}}}(Value);
  }

  Val mayTry(Val First, Val Length) {
    const Val Left = read(Rest);
    B.write(Rest, B.add(Left, -1));
    Val May = B.both(B.lessEqual(Left, B.index(0)),
                     B.lessEqual(B.index(Size == ShortBlock ? Size : FewIterations), Length));
    for (const Val End : {First, B.add(B.add(First, Length), -1)})
      for (const Op *Each : Result.Checks)
        May = B.both(May, B.call(rt::Within,
                                 {valueAt(Each->Operands[0], End), anyValue(Each->Operands[1])}));
    for (const Transfer &Store : Result.Stores)
      for (const Transfer &Load : Result.Loads)
        if (Store.Stride != 0 && Load.Stride != 0 &&
            Store.Model->Operands[0] == Load.Model->Operands[0]) {
          const Val Later = B.multiply(B.index(Store.Stride),
                                       B.subtract(valueAt(Store.Model->Operands[1], First),
                                                  valueAt(Load.Model->Operands[1], First)));
          May = B.both(May, B.either(B.less(Later, B.index(Load.FollowsStore ? 0 : 1)),
                                     B.lessEqual(Length, Later)));
        }
    return May;
  }

  /// Gives whether no iteration has an event. `Aside` gets the keys, or each store's elements.
  Val attempt(Val First, Val Count, llvm::ArrayRef<Val> Aside) {
    Op *Events = startedAt(B.index(0), "events");
    emitLoopLike(B, Loop, Count, [&](Val Offset) {
      convert(First, B.narrow(Offset, {0, Size - 1}));
      for (auto [Each, New] : llvm::zip(Carried, Result.News))
        if (Each.Partial)
          B.write(Each.Partial, Each.Is == Carry::Counts ? B.add(read(Each.Partial), New) : New);
      std::vector<Val> Elements;
      for (const Transfer &Each : Result.Stores)
        if (const Val Data{Each.Model->Operands[0], {}}; !Improves)
          Elements.push_back(B.select(Each.IsMade, Each.Element, B.load(Data, Each.Index)));
      Elements.push_back(Result.Key);
      for (auto [Items, Element] : llvm::zip(Aside, Elements))
        B.store(Items, Offset, Element);
      B.write(Events, B.add(read(Events), B.convert(Result.Event, Type::Index)));
    })->Facts->WhySerial = why::LightReduction;
    Val IsQuiet = B.equal(read(Events), 0);
    for (const Carry &Each : Carried)
      if (const Val Old = Each.Is == Carry::Counts ? read(Each.Variable) : Val())
        IsQuiet = B.both(B.both(IsQuiet, B.lessEqual(B.index(0), Old)),
                         B.less(B.add(Old, read(Each.Partial)), B.index(Each.Limit)));
    // Two failures in a row are free, and each further one doubles the rest.
    const Val Streak =
        B.select(IsQuiet, B.index(0),
                 B.min(B.add(B.multiply(B.index(2), read(Failures)), 1), B.index(4 * LongestRest)));
    B.write(Failures, Streak);
    B.write(Rest, B.call(rt::NaturalHighBits, {Streak, B.index(2)}, ir::Range::lengths()));
    return IsQuiet;
  }

  void runBlock(Val First, Val Length) {
    Op *From = startedAt(First, "from"), *Left = startedAt(Length, "left");
    Op *IsDone = startedAt(B.boolean(false), "done");
    for (Carry &Each : Carried)
      if (Each.Is != Carry::Keeps)
        Each.Partial = startedAt(B.constant(Each.Variable->Ty, 0), Each.Variable->Hint.Name);
    B.when(mayTry(First, Length), [&] {
      const Val Count = Size == ShortBlock ? B.index(Size) : Length;
      std::vector<Val> Aside;
      for (const Transfer &Each :
           llvm::ArrayRef(Result.Stores).take_front(Improves ? 0 : MostStores))
        Aside.push_back(onStack(Each.Element.type()));
      if (Improves)
        Aside.push_back(onStack(Type::Double));
      B.when(attempt(First, Count, Aside), [&] {
        B.write(IsDone, B.boolean(true));
        B.write(Left, B.index(Improves ? 1 : 0));
        if (Improves)
          return B.write(
              From,
              B.add(First, {B.effect(rt::FindLeast, {Aside[0], Count, B.boolean(TakesLast)}).Def,
                            {0, Size}}));
        for (auto [Items, Each] : llvm::zip(Aside, Result.Stores))
          emitLoopLike(B, Loop, Count, [&](Val Offset) {
            B.store({Each.Model->Operands[0], {}},
                    valueAt(Each.Model->Operands[1], B.add(First, Offset)), B.load(Items, Offset));
          })->Facts->WhySerial = why::LightReduction;
      });
    });
    const Val Start = read(From), Remaining = B.read(Left, ir::Range::lengths());
    restartCounter(B, Loop, Start, Remaining);
    Body.Parent = B.append(&Loop)->Parent;
    B.when(read(IsDone), [&] {
      for (const Carry &Each : Carried)
        if (const Val New = Each.Partial ? read(Each.Partial) : Val())
          B.write(Each.Variable, Each.Is == Carry::Counts ? B.add(read(Each.Variable), New) : New);
    });
  }

  ir::Builder &B;
  Op &Loop;
  ir::Block &Body;
  std::vector<Carry> Carried;
  llvm::DenseSet<const Op *> Overflows;
  /// If it looks for an extreme: what its comparison gives for a better candidate.
  std::optional<bool> Improves;
  bool TakesLast = false; ///< Of equal candidates.
  std::int64_t Size = 0;
  Outcome Result;
  Op *Rest = nullptr, *Failures = nullptr;
};

bool isCandidate(const RegionIR &IR, const Op &Loop) {
  if (!Loop.is(Opcode::Loop) || Loop.Operands.empty() || !Loop.Facts->Counter ||
      !Loop.Facts->Repeats || Loop.Facts->Reduces || Loop.Facts->Site < 0)
    return false;
  ir::Block &Body = *Loop.Bodies[0];
  const bool IsShort = expectedValue(IR.Result, *Loop.Operands[0]) < FewIterations;
  // The host counts the iterations of such a loop.
  const bool IsCounted = IR.Result.Sites[Loop.Facts->Site].Code == IR.Start.At &&
                         ir::any(Body, [](const Op &Each) { return Each.is(Opcode::Effect); });
  auto Branches = [&](const Op &Each) {
    return Each.isGuard() || Each.is(Opcode::Goto) || Each.is(Opcode::If) ||
           (!Loop.Facts->IsElementwise && (Each.Symbol == rt::Min || Each.Symbol == rt::Max));
  };
  auto IsKnown = [](const Access &, const DependenceVector &Vector) {
    return Vector[0].has_value();
  };
  return !IsShort && !IsCounted && isInnermost(Body) &&
         (ir::any(Body, Branches) ||
          (!Loop.Facts->IsElementwise && !allDependences(&Loop, IsKnown)));
}

} // namespace

void speculateBlocks(RegionIR &IR) {
  std::vector<Op *> Loops;
  ir::walk(*IR.Code.Body, [&](Op &Each) {
    if (isCandidate(IR, Each))
      Loops.push_back(&Each);
  });
  for (Op *Loop : Loops)
    if (Speculator Blocks(IR.B, *Loop); Blocks.isWorthIt())
      Blocks.run();
}

} // namespace rcc
