// SplitTails.cpp: makes a kernel of the independent head of a loop whose tail is serial.
//
//   for (n in 1:limit) { steps <- chain_length(n); if (steps > longest) longest <- steps }
//
//   for (t in seq_along(gap)) level <- exp(-rate * gap[t]) * (1 + level)
//
// The head of an iteration is what it computes, up to an inner loop or costly maths, without
// reading anything that another iteration changes. Now and then the loop runs the heads of its next
// iterations as a kernel, and keeps what their tails need in buffers.
//
// So a head may run that R never would have. It has no effect, and if a guard in it fails, the loop
// goes on serially from the iteration that launched it. Three rules bound the work that can be
// lost: a batch is no longer than all those before it, nor may it take far longer, and a `while`
// loop gives up after a million turns.
#include "frontend/lower/Estimate.h"
#include "frontend/passes/Accesses.h"
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/SetVector.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;

namespace {

constexpr std::int64_t LongestBatch = 1 << 16, MostTurns = 1 << 20;
/// Maths ends by itself, so its batches need not start small.
constexpr std::int64_t BatchOfMaths = 1 << 12;
constexpr double FewIterations = 64;
constexpr std::size_t MostResults = 8;

bool isCostly(const Op &Each) {
  return Each.is(Opcode::Call) && Each.has(ir::flag::Pinned) && !Each.has(ir::flag::Divides) &&
         Each.Symbol != rt::Sqrt && Each.Symbol != rt::Sign;
}

class Splitter {
public:
  Splitter(RegionIR &IR, Op &Loop) : IR(IR), B(IR.B), Loop(Loop), Body(*Loop.Bodies[0]) {}

  void run() {
    if (runsToItsEnd() && findHead() && findResults())
      split();
  }

private:
  Speculation bet() const { return {IR.Result.Sites[Loop.Facts->Site].Code, Assumption::Kernel}; }

  bool leavesByDesign(const Op &Each) const {
    if (Each.isGuard())
      return !llvm::is_contained({Guard::Deoptimise, Guard::Retry},
                                 IR.Result.Guards[Each.GuardNumber].Then);
    return Each.is(Opcode::Goto) && !Body.contains(*Each.Target);
  }

  /// Also notes what the loop changes.
  bool runsToItsEnd() {
    if (Loop.Operands.empty() || !Loop.Facts->Repeats || Loop.Facts->IsElementwise ||
        IR.Options.Blacklist.contains(bet()))
      return false;
    Changed = changedBy(Body);
    return !ir::any(Body, [&](const Op &Each) {
      return leavesByDesign(Each) || Each.Callee || Each.Symbol == rt::CallBack;
    });
  }

  bool isKnownAhead(const Op &Value) const {
    if (Body.contains(Value))
      return Ahead.contains(&Value) || Repeated.contains(&Value);
    return !Changed.contains(Value.isPointer() ? baseOf(&Value) : &Value) &&
           !(Value.Parent && Value.isWide());
  }

  /// Whether `Top` can run ahead of its time, given that `Ahead` does.
  bool canRunAhead(Op &Top) const {
    std::set<const Op *> Own;
    bool Can = true;
    walkFrom(Top, [&](Op &Each) {
      Own.insert(&Each);
      Can &=
          !Each.is(Opcode::Output) && !Each.is(Opcode::Answer) &&
          !Each.has(ir::flag::MainThread | ir::flag::Commit | ir::flag::Swaps) &&
          (!Each.is(Opcode::Effect) || Each.Symbol == rt::Reserve || Each.has(ir::flag::Pinned)) &&
          (!Each.is(Opcode::Goto) || Own.contains(Each.Target));
      for (const Op *Used : Each.Operands)
        Can &= Own.contains(Used) || isKnownAhead(*Used);
    });
    return Can;
  }

  bool isCheapToRepeat(const Op &Each) const {
    return Each.isPure() && !Each.has(ir::flag::Pinned) && !Each.isWide() && !Each.isPointer() &&
           llvm::all_of(Each.Operands, [&](const Op *Used) {
             return Repeated.contains(Used) || (!Body.contains(*Used) && !Used->isWide());
           });
  }

  bool findHead() {
    std::size_t Length = 0, UpToMaths = 0;
    for (Op *Each : Body.Ops) {
      if (Each->is(Opcode::Poll)) {
        Poll = Each;
      } else if (Each->is(Opcode::Counter) || isCheapToRepeat(*Each)) {
        Repeated.insert(Each);
      } else if (Poll && canRunAhead(*Each)) {
        Head.push_back(Each);
        walkFrom(*Each, [&](Op &Part) {
          Ahead.insert(&Part);
          Length = Part.Facts ? Head.size() : Length;
        });
        UpToMaths = isCostly(*Each) ? Head.size() : UpToMaths;
      } else if (Each->does(ir::effect::Fails | ir::effect::Controls) ||
                 (Each->is(Opcode::Write) && Ahead.contains(Each->Operands[0]))) {
        break; // What follows may rely on it.
      }
    }
    HasLoop = Length > 0;
    if (HasLoop || expectedValue(IR.Result, *Loop.Operands[0]) >= FewIterations)
      Length = std::max(Length, UpToMaths);
    for (Op *Late : llvm::drop_begin(Head, Length))
      walkFrom(*Late, [&](Op &Part) { Ahead.erase(&Part); });
    Head.resize(Length);
    return Length > 0;
  }

  bool findResults() {
    auto Note = [&](Op &User) {
      for (Op *Used : User.Operands)
        if (Ahead.contains(Used))
          Results.insert(Used);
      Users.push_back(&User);
    };
    auto NoteExit = [&](int Number) {
      ir::walk(*IR.Code.Exits[IR.Result.Guards[Number].Exit], Note);
    };
    ir::walk(Body, [&](Op &Each) {
      if (Ahead.contains(&Each))
        return;
      Note(Each);
      if (Each.canFail())
        NoteExit(Each.GuardNumber);
      if (Each.Facts)
        NoteExit(Each.Facts->EntryGuard);
    });
    // A swap names its buffers by number, and may mean one of the head's.
    const bool HasBuffers =
        llvm::any_of(Ahead, [](const Op *Each) { return Each->Symbol == rt::Reserve; });
    if (HasBuffers && ir::any(Body, [](const Op &Each) { return Each.has(ir::flag::Swaps); }))
      return false;
    return Results.size() <= MostResults &&
           llvm::all_of(Results, [](const Op *Each) { return isReal(Each->Ty); });
  }

  /// A `while` loop in the head ends, or abandons the launch.
  void bound(Op &Inner) {
    Inner.Operands = {B.index(MostTurns).Def};
    insertOps(B, *Inner.Bodies[0], 0, [&] {
      Inner.Facts->Counter = B.emit(Opcode::Counter, Type::Index);
      Inner.Facts->Counter->Target = Inner.Operands[0];
    });
    if (isInnermost(*Inner.Bodies[0]))
      llvm::erase_if(Inner.Bodies[0]->Ops, [](const Op *Each) { return Each->is(Opcode::Poll); });
    insertOps(B, *Inner.Parent, positionOf(Inner) + 1, [&] { B.guard(B.boolean(false), Failure); });
  }

  void emitHead(Val Iteration, Val Position) {
    Copier Copy{B, Body, {{Loop.Facts->Counter, Iteration.Def}}};
    std::vector<Op *> Whiles;
    for (Op *Top : Head) {
      walkFrom(*Top, [&](Op &Each) {
        for (Op *&Used : Each.Operands)
          Used = Repeated.contains(Used) ? Copy(Used).Def : Used;
        Each.Code = Each.is(Opcode::Launch) ? Opcode::Loop : Each.Code;
        if (Each.is(Opcode::Loop) && Each.Operands.empty())
          Whiles.push_back(&Each);
      });
      moveHere(B, *Top);
    }
    for (auto [Result, Buffer] : llvm::zip(Results, Buffers)) {
      Val Kept = Result->is(Opcode::Variable) ? B.read(Result, {}) : anyValue(Result);
      B.store(Buffer, Position,
              Kept.type() == Type::Index ? B.call(rt::IndexAsBits, Kept)
                                         : B.convert(Kept, Type::Double));
    }
    for (Op *Inner : Whiles)
      bound(*Inner);
  }

  Substitution loadResults(Val Position) {
    Substitution Loaded;
    for (auto [Result, Buffer] : llvm::zip(Results, Buffers)) {
      Val Kept = B.load(Buffer, Position);
      Kept = Result->Ty == Type::Index ? B.call(rt::BitsAsIndex, Kept, ir::Range::wholes())
                                       : B.convert(Kept, Result->Ty);
      Loaded[Result] = Kept.Def;
      if (Result->is(Opcode::Variable))
        B.write(Loaded[Result] = B.variable(Result->Ty, Result->Hint.str()), Kept);
    }
    return Loaded;
  }

  void speculate(bool Begins) {
    if (HasLoop)
      B.effect(rt::Speculate, {B.name(rt::Task), B.boolean(Begins)});
  }

  void split() {
    const Val Count{Loop.Operands[0], ir::Range::lengths()},
        Longest = B.index(HasLoop ? LongestBatch : BatchOfMaths),
        Now{Loop.Facts->Counter, Count.Bounds};
    Failure = deriveGuard(IR.Result, Poll->GuardNumber, Guard::Retry, bet());
    Op *Begin = nullptr, *End = nullptr; // Of the latest batch.
    insertOps(B, *Loop.Parent, positionOf(Loop), [&] {
      while (Buffers.size() < Results.size())
        Buffers.push_back(
            reserveDoubles(IR, B.min(Count, Longest), "heads",
                           deriveGuard(IR.Result, Loop.Facts->EntryGuard, Guard::Retry, bet())));
      B.write(Begin = B.variable(Type::Index, "batch_begin"), B.index(0));
      B.write(End = B.variable(Type::Index, "batch_end"), B.index(0));
    });
    Substitution Loaded;
    insertOps(B, Body, positionOf(*Poll) + 1, [&] {
      B.when(B.equal(Now, B.read(End, Count.Bounds)), [&] {
        const Val Length =
            B.min(HasLoop ? B.min(B.add(Now, 1), Longest) : Longest, B.subtract(Count, Now));
        speculate(true);
        Op *Launch = emitLoopLike(B, Loop, Length, [&](Val At) { emitHead(B.add(Now, At), At); });
        std::tie(Launch->Code, Launch->GuardNumber) = std::pair(Opcode::Launch, Failure);
        speculate(false);
        B.write(Begin, Now);
        B.write(End, B.add(Now, Length));
      });
      Loaded = loadResults(B.subtract(Now, B.read(Begin, Count.Bounds)));
    });
    for (Op *User : Users)
      substitute(*User, Loaded);
  }

  RegionIR &IR;
  ir::Builder &B;
  Op &Loop;
  ir::Block &Body;
  Op *Poll = nullptr; ///< It leaves to the start of the iteration.
  int Failure = 0;
  bool HasLoop = false;          ///< In the head.
  std::set<const Op *> Changed;  ///< The variables from outside, and the memory, that it writes.
  std::set<const Op *> Repeated; ///< Head and tail each compute these.
  std::vector<Op *> Head;
  std::set<const Op *> Ahead; ///< `Head`, and all that is below it.
  llvm::SetVector<Op *> Results;
  std::vector<Op *> Users; ///< The ops that stay, and those of their exits.
  std::vector<Val> Buffers;
};

/// Outer loops go first, since theirs are the larger heads.
void splitIn(RegionIR &IR, ir::Block &Part) {
  for (Op *Each : std::vector(Part.Ops)) {
    if (Each->is(Opcode::Loop))
      Splitter(IR, *Each).run();
    if (!Each->is(Opcode::Launch))
      for (ir::Block *Inner : Each->Bodies)
        splitIn(IR, *Inner);
  }
}

} // namespace

void splitTails(RegionIR &IR) {
  if (IR.Options.MakesKernels)
    splitIn(IR, *IR.Code.Body);
}

} // namespace rcc
