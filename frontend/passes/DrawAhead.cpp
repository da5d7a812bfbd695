// DrawAhead.cpp: splits a loop's random draws from the rest of it.
//
//   replicate(n, { x <- rnorm(m, mu); mean(x) / sd(x) })
//
// For a batch of iterations, R's stream is first drawn onto a tape, in order. The loop then reads
// the tape, so that it can have threads and lanes like any other. That needs to know ahead how many
// numbers each iteration draws, and with which parameters. Those of the usual distributions are no
// obstacle, since lowering draws their standard forms. A normal number waits on the tape as the two
// uniform ones that it is made of, so little is left that is serial.
//
// The generator has no state for the middle of a batch. So every guard leaves from before the loop,
// which must be able to run again, and the next version draws as it goes.
#include "frontend/lower/Estimate.h"
#include "frontend/passes/Accesses.h"
#include "frontend/passes/Counts.h"
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/DenseSet.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;

namespace {

/// A batch fits in the cache, unless that leaves too few iterations to share out.
constexpr std::int64_t UsualTape = 1 << 15, LongestTape = 1 << 22, FewestInBatch = 16;
constexpr double FewestDraws = 256;

/// The operands of rcc_draw(). The routines that fill a vector take that first, and its length
/// last.
enum : std::uint8_t { Task, Family, FirstParameter, SecondParameter };

bool isDraw(const Op &Each) {
  return llvm::is_contained({rt::Draw, rt::DrawDoubles, rt::DrawIntegers}, Each.Symbol);
}

bool draws(Op &Top) {
  bool Found = false;
  walkFrom(Top, [&](const Op &Each) { Found |= isDraw(Each); });
  return Found;
}

/// A call that draws, or a loop that has some inside.
struct Drawing {
  Op *Def;
  std::vector<Drawing> Inside;

  bool isLoop() const { return Def->is(Opcode::Loop); }
  bool fills() const { return !isLoop() && Def->Symbol != rt::Draw; }
  /// Null if it happens once.
  Op *times() const {
    return isLoop() ? Def->Operands[0] : fills() ? Def->Operands.back() : nullptr;
  }
  Op *argument(int Which) const { return Def->Operands[Which + fills()]; }

  bool isStandard(rt::Symbol Name) const {
    auto Is = [&](int Which, double Number) {
      return argument(Which)->is(Opcode::Constant) && argument(Which)->Real == Number;
    };
    return !isLoop() && argument(Family)->Symbol == Name && Is(FirstParameter, 0) &&
           Is(SecondParameter, 1);
  }
  bool isNormal() const { return isStandard(rt::Rnorm); }

  void forEachCall(llvm::function_ref<void(const Drawing &)> Visit) const {
    if (!isLoop())
      Visit(*this);
    for (const Drawing &Part : Inside)
      Part.forEachCall(Visit);
  }
};

class Survey {
public:
  Survey(RegionIR &IR, Op &Loop) : IR(IR), Loop(Loop), Body(*Loop.Bodies[0]) {}

  /// Absent unless the loop's draws are known ahead, and it can run again.
  std::optional<Drawing> run() {
    Drawing Whole{&Loop, {}};
    if (ir::any(Body, [&](const Op &Each) { return isObstacle(Each); }) || !canRunAgain() ||
        !collect(Body, Whole) || Whole.Inside.empty())
      return std::nullopt;
    return Whole;
  }

private:
  bool isObstacle(const Op &Each) const {
    if (Each.isGuard())
      return !llvm::is_contained({Guard::Deoptimise, Guard::Retry},
                                 IR.Result.Guards[Each.GuardNumber].Then);
    if (Each.is(Opcode::Goto))
      return !Body.contains(*Each.Target);
    return Each.Callee ||
           (Each.is(Opcode::Effect) && Each.has(ir::flag::MainThread | ir::flag::Commit) &&
            !isDraw(Each) && Each.Symbol != rt::CommitDraws &&
            (!Each.has(ir::flag::Pinned) || Each.has(ir::flag::Draws)));
  }

  /// No element may be read before it is written. After an interrupt, a frame that R can see is
  /// expected to show the work done so far.
  bool canRunAgain() const {
    const std::vector<Op *> Carried = carriedBy(Body);
    if (llvm::any_of(Carried, [&](const Op *Each) { return Each->isPointer() || IR.IsExposed; }))
      return false;
    const std::vector<Access> Accesses = accessesOf(Body);
    for (const Access &Store : Accesses)
      for (const Access &Use : Accesses) {
        if (!Store.writes() || Use.writes() || Store.Base != Use.Base)
          continue;
        const std::optional<DependenceVector> Vector = dependenceOf(Store, Use, &Loop);
        if (Vector && (*Vector)[0].value_or(-1) < (&Store < &Use && isInnermost(Body) ? 0 : 1))
          return false;
      }
    return true;
  }

  /// Whether it follows from counters and from memory that the loop does not change.
  bool isKnownAhead(const Op &Value) const {
    if (!Body.contains(Value) || Value.is(Opcode::Counter))
      return true;
    auto Overwrites = [&](const Op &Each) {
      return Each.is(Opcode::Store) && baseOf(Each.Operands[0]) == baseOf(Value.Operands[0]);
    };
    const bool IsSafeLoad = Value.is(Opcode::Load) && !IsBounded && !ir::any(Body, Overwrites);
    return (IsSafeLoad || (Value.isPure() && !Value.has(ir::flag::Pinned | ir::flag::Divides))) &&
           llvm::all_of(Value.Operands, [&](const Op *Part) { return isKnownAhead(*Part); });
  }

  bool collect(ir::Block &Part, Drawing &Into) {
    return llvm::all_of(Part.Ops, [&](Op *Each) {
      if (Each->is(Opcode::Scope)) {
        const bool IsKnown = collect(*Each->Bodies[0], Into);
        Awaited.erase(Each);
        return IsKnown;
      }
      if (!draws(*Each)) {
        walkFrom(*Each, [&](const Op &Inner) { note(Inner, *Each); });
        return true;
      }
      Drawing &Found = Into.Inside.emplace_back(Each);
      if (!Awaited.empty() || Each->is(Opcode::If) || Each->Operands.empty() ||
          (Found.times() && Body.contains(*Found.times())))
        return false;
      if (Found.isLoop()) // One that may end early does not draw so often.
        return Each->Facts->Counter && collect(*Each->Bodies[0], Found) && Awaited.empty();
      return isKnownAhead(*Found.argument(FirstParameter)) &&
             isKnownAhead(*Found.argument(SecondParameter));
    });
  }

  void note(const Op &Each, const Op &Top) {
    auto IsAround = [&](const ir::Block *Inner) { return Inner->contains(*Each.Target); };
    if (Each.is(Opcode::Goto) && llvm::none_of(Top.Bodies, IsAround))
      Awaited.insert(Each.Target);
    IsBounded |= Each.is(Opcode::Check) ||
                 (Each.is(Opcode::Guard) && comparesIndices(*Each.Operands[0], /*OrEquates=*/true));
  }

  RegionIR &IR;
  Op &Loop;
  ir::Block &Body;
  llvm::DenseSet<const Op *> Awaited; ///< The scopes to whose ends control may have jumped.
  bool IsBounded = false; ///< A guard may be all that keeps a later subscript in bounds.
};

class Splitter {
public:
  Splitter(RegionIR &IR, Drawing Found)
      : IR(IR), B(IR.B), Whole(std::move(Found)), Loop(*Whole.Def), Body(*Loop.Bodies[0]) {}

  static Speculation bet(const RegionIR &IR, const Op &Loop) {
    return {IR.Result.Sites[Loop.Facts->Site].Code, Assumption::DrawnAhead};
  }

  bool isWorthIt() const { return !(expectedDraws(Whole) < FewestDraws); }

  void run() {
    Lost = deriveGuard(IR.Result, Loop.Facts->EntryGuard, Guard::Retry, bet(IR, Loop));
    const bool Commits = leaveFromStart();
    ir::Block &Home = *Loop.Parent;
    const std::size_t Place = positionOf(Loop);
    llvm::erase(Home.Ops, &Loop);
    insertOps(B, Home, Place, [&] {
      const Val Total{Loop.Operands[0], ir::Range::lengths()}, Each = measure(Whole);
      const Val Longest = B.index(LongestTape), IsEmpty = B.equal(Total, 0);
      B.guard(B.either(IsEmpty, B.both(B.less(B.index(0), Each), B.less(Each, Longest))), Lost);
      auto Fitting = [&](Val Room) { return quotient(Room, B.max(Each, B.index(1))); };
      const Val Size =
          B.min(B.max(Fitting(B.index(UsualTape)), B.index(FewestInBatch)), Fitting(Longest));
      Tape = reserveDoubles(IR, B.multiply(B.min(Size, Total), Each), "tape", Lost);
      serially(quotient(B.add(B.add(Total, Size), -1), Size), [&](Val Batch) {
        const Val First = B.narrow(B.multiply(Batch, Size), ir::Range::lengths());
        runBatch(First, B.narrow(B.min(B.subtract(Total, First), Size), {1, LongestTape}));
      });
      if (Commits)
        B.effect(rt::CommitDraws, B.name(rt::Task));
    });
  }

private:
  double expectedDraws(const Drawing &Part) const {
    double Each = !Part.isLoop();
    for (const Drawing &Inner : Part.Inside)
      Each += expectedDraws(Inner);
    return Part.times() ? Each * expectedValue(IR.Result, *Part.times()) : Each;
  }

  /// Gives whether the loop had checkpoints.
  bool leaveFromStart() {
    const int Entry = Loop.Facts->EntryGuard;
    bool Commits = false;
    ir::eraseIf(Body, [&](const Op &Each) {
      Commits |= Each.Symbol == rt::CommitDraws;
      const Op *Test = Each.is(Opcode::Guard) && Each.Operands[0]->is(Opcode::Not)
                           ? Each.Operands[0]->Operands[0]
                           : &Each;
      return Each.Symbol == rt::CommitDraws ||
             (Each.is(Opcode::Guard) && isDraw(*Each.Operands[0])) ||
             (Test->Symbol == rt::IsNaN && Test != &Each && isDraw(*Test->Operands[0]));
    });
    ir::walk(Body, [&](Op &Each) {
      if (Each.canFail())
        Each.GuardNumber = Each.is(Opcode::Poll) ? Entry : Lost;
      if (Each.Facts)
        Each.Facts->EntryGuard = Entry;
    });
    Loop.Facts->CanRerun = true;
    return Commits;
  }

  Val quotient(Val A, Val C) { return B.call(rt::NaturalQuotient, {A, C}, ir::Range::lengths()); }

  /// A count may not have been checked yet.
  Val clamped(Val Number) { return B.min(B.max(Number, B.index(0)), B.index(LongestTape)); }
  Val timesOf(const Drawing &Part) {
    return !Part.times()                        ? B.index(1)
           : Part.times()->is(Opcode::Constant) ? B.index(Part.times()->Integer)
                                                : clamped(anyValue(Part.times()));
  }

  /// The places on the tape for one of its times.
  Val measure(const Drawing &Part) {
    Val Width = B.index(Part.isLoop() ? 0 : Part.isNormal() ? 2 : 1);
    for (const Drawing &Inner : Part.Inside)
      Width = clamped(B.add(Width, Spans[Inner.Def] = B.multiply(timesOf(Inner), measure(Inner))));
    return Widths[Part.Def] = Width;
  }

  void serially(Val Count, llvm::function_ref<void(Val)> Work) {
    emitLoopLike(B, Loop, Count, Work)->Facts->WhySerial = why::DrawsAhead;
  }

  void runBatch(Val First, Val Count) {
    bool HasNormal = false;
    Whole.forEachCall([&](const Drawing &Call) { HasNormal |= Call.isNormal(); });
    if (HasNormal)
      B.guard(B.effect(rt::InvertsNormals, B.name(rt::Task)), Lost);
    record(Whole, Count, B.index(0), {}, First);
    const Val Counter = restartCounter(B, Loop, First, Count);
    B.append(&Loop);
    Body.Parent = Loop.Parent;
    replay(Whole, Count, Counter, B.index(0));
  }

  // ---- Onto the tape

  /// The family and the parameters of what `Call` puts there.
  std::array<Op *, 3> sourceOf(const Drawing &Call) {
    return {Call.isNormal() ? B.name(rt::Runif).Def : Call.argument(Family),
            Call.argument(FirstParameter), Call.argument(SecondParameter)};
  }

  /// Draws all that `Part` does in `Times` times. A loop counts from `First`.
  void record(const Drawing &Part, Val Times, Val At, Substitution Counters, Val First) {
    std::set<std::array<Op *, 3>> Sources;
    Part.forEachCall([&](const Drawing &Call) { Sources.insert(sourceOf(Call)); });
    const auto [Kind, A, C] = *Sources.begin();
    auto Varies = [&](const Op *Each) {
      return Part.isLoop() && Part.Def->Bodies[0]->contains(*Each);
    };
    if (Sources.size() > 1 || Varies(A) || Varies(C))
      return serially(Times, [&](Val Time) {
        Counters[Part.Def->Facts->Counter] = B.add(First, Time).Def;
        Val Next = B.add(At, B.multiply(Time, Widths[Part.Def]));
        for (const Drawing &Inner : Part.Inside) {
          record(Inner, timesOf(Inner), Next, Counters, B.index(0));
          Next = B.add(Next, Spans[Inner.Def]);
        }
      });
    Copier Copy{B, Body, Counters};
    const Val Length = B.multiply(Times, Widths[Part.Def]);
    if (Length.constant().value_or(ir::IntMax) > 2) {
      B.guard(
          B.effect(rt::DrawDoubles,
                   {B.offset(Tape, At), B.name(rt::Task), {Kind, {}}, Copy(A), Copy(C), Length}),
          Lost);
      return;
    }
    for (std::int64_t Next = 0; Next < *Length.constant(); ++Next) {
      const Val Drawn = B.effect(rt::Draw, {B.name(rt::Task), {Kind, {}}, Copy(A), Copy(C)});
      B.guard(B.invert(B.call(rt::IsNaN, Drawn)), Lost);
      B.store(Tape, B.add(At, Next), Drawn);
    }
  }

  // ---- From the tape

  void before(const Op &Later, llvm::function_ref<void()> Work) {
    insertOps(B, *Later.Parent, positionOf(Later), Work);
  }

  /// The draws of the loop `Around` start at `At`.
  void replay(const Drawing &Around, Val Count, Val Counter, Val At) {
    const Val Width = Widths[Around.Def];
    for (const Drawing &Part : Around.Inside) {
      Op &Def = *Part.Def;
      Val Here, Data = Tape;
      before(Def, [&] { Here = B.add(At, B.multiply(Counter, Width)); });
      if (Part.isLoop()) {
        replay(Part, {Part.times(), ir::Range::lengths()},
               {Def.Facts->Counter, ir::Range::lengths()}, Here);
      } else if (Part.fills()) {
        before(Def, [&] { fill(Part, Here); });
        llvm::erase(Def.Parent->Ops, &Def);
      } else {
        if (Part.isNormal()) // In lanes, for the whole loop.
          before(*Around.Def, [&] {
            Data = reserveDoubles(IR, Count, "normals", Lost);
            B.effect(rt::NormalsOf, {Data, B.offset(Tape, At), Width, Count});
            Here = Counter;
          });
        std::tie(Def.Code, Def.Symbol) = std::pair(Opcode::Load, rt::None);
        Def.Operands = {Data.Def, Here.Def};
      }
      before(*Around.Def, [&] { At = B.add(At, Spans[&Def]); });
    }
  }

  void fill(const Drawing &Call, Val At) {
    const Val Out{Call.Def->Operands[0], {}}, Length{Call.times(), ir::Range::lengths()};
    if (Call.isNormal()) {
      B.effect(rt::NormalsOf, {Out, B.offset(Tape, At), B.index(2), Length});
      return;
    }
    emitLoopLike(B, Loop, Length, [&](Val Index) {
      Val Item = B.load(Tape, B.add(At, Index));
      if (Out.type() == Type::IntPointer) {
        B.guard(B.call(rt::FitsInteger, Item), Lost);
        Item = B.call(rt::AsInteger, Item);
      }
      B.store(Out, Index, Item);
    });
  }

  RegionIR &IR;
  ir::Builder &B;
  const Drawing Whole;
  Op &Loop;
  ir::Block &Body;
  int Lost = 0;
  Val Tape;
  /// The places on the tape for one time of each part, and for all of them.
  llvm::DenseMap<const Op *, Val> Widths, Spans;
};

/// Outer loops go first, since theirs is the most work to share.
void splitIn(RegionIR &IR, ir::Block &Part) {
  for (Op *Each : std::vector(Part.Ops)) {
    if (Each->is(Opcode::Loop) && !Each->Operands.empty() && Each->Facts->Counter &&
        Each->Facts->Repeats && !Each->Facts->WhySerial && draws(*Each) &&
        !IR.Options.Blacklist.contains(Splitter::bet(IR, *Each)))
      if (std::optional<Drawing> Found = Survey(IR, *Each).run())
        if (Splitter Batches(IR, std::move(*Found)); Batches.isWorthIt()) {
          Batches.run();
          continue;
        }
    for (ir::Block *Inner : Each->Bodies)
      splitIn(IR, *Inner);
  }
}

} // namespace

void drawAhead(RegionIR &IR) { splitIn(IR, *IR.Code.Body); }

} // namespace rcc
