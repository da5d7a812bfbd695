// Loops.cpp: lowers a loop by trying its body until the forms of its variables settle.
//
//   s <- 0L; for (v in x) s <- s + v        # x is double
//
// The first try finds that `s` comes back as a double. The second carries it as a double with a
// type that says "integer" until the first iteration, and finds that it comes back the same. The
// forms are remembered, so an inner loop settles at once when an outer one tries again.
//
// A shared vector that the loop may store into is copied in front of it, which leaves the body free
// to run in lanes and on threads. That is a bet that the loop has about as much work as the copy.
// Where it is lost, or nothing says how long the loop will run, the first store makes the copy.
#include "frontend/lower/Loops.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Roots.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Blame.h"
#include "frontend/syntax/Flow.h"

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::Type;

namespace {

constexpr int MostTries = 24;

/// Thrown out of a try whose forms turned out too narrow.
struct Unsettled {};

/// Copying this many elements takes about as long as a call, or as an iteration does in R.
constexpr double CopiedPerCall = 4096, CopiedPerIteration = 32;

/// Thrown out of a try that has copied these variables ahead, although that bet has been lost.
struct CopiedInVain {
  std::vector<Key> Names;
};

/// Whether `N`, in the body of a loop, may end that loop.
bool mayLeave(const Node &N, bool IsNested = false) {
  if (N.Is == Form::Return || (N.Is == Form::Break && !IsNested))
    return true;
  return N.Does.Jumps && N.Is != Form::Literal &&
         llvm::any_of(N.Arguments, [&](const Argument &Part) {
           return mayLeave(*Part.Value, IsNested || N.isLoop());
         });
}

/// Estimates, in front of a loop, how many iterations it and the loops inside it make.
struct Workload {
  Builder &B;
  const ir::Block &Outermost;
  /// Those of the vectors in question. A branch that walks over all of one is likely to be its
  /// copy.
  std::set<const ir::Op *> Lengths;

  /// Absent if there is no telling.
  Val of(const ir::Op &Each, bool IsInBranch = false) const {
    const bool IsLoop = Each.is(Opcode::Loop);
    if (Each.Callee || (Each.is(Opcode::Effect) && Each.has(ir::flag::Pinned)) ||
        (IsLoop && (Each.Operands.empty() || Outermost.contains(*Each.Operands[0]))))
      return {};
    if (IsLoop && IsInBranch && Lengths.contains(Each.Operands[0]))
      return B.real(0);
    Val Total = B.real(IsLoop);
    for (const ir::Block *Body : Each.Bodies)
      for (const ir::Op *Part : Body->Ops) {
        const Val Own = of(*Part, IsInBranch || Each.is(Opcode::If));
        if (!Own)
          return {};
        Total = Own.Def == B.real(0).Def ? Total : B.add(Total, Own);
      }
    return IsLoop ? B.multiply(asDouble(B, {Each.Operands[0], Range::lengths()}), Total) : Total;
  }
};

Val isWorthCopying(Builder &B, Val Elements, Val Iterations) {
  return B.lessEqual(
      asDouble(B, Elements),
      B.add(B.real(CopiedPerCall), B.multiply(B.real(CopiedPerIteration), Iterations)));
}

/// Adds `Name`, and all that an inner function or a default argument of that name may read.
void addWithCaptures(const Node &Use, const std::string &Name, NameSet &Names) {
  NameSet Reached;
  for (const Function *Inner : innerFunctionsNamed(Use, Name))
    Reached.insert(Inner->Free.begin(), Inner->Free.end());
  for (const Node *Each : Use.CallsVariable ? Use.Owner->Nodes : std::vector<const Node *>())
    if (Each->Is == Form::Literal)
      Reached.insert(Each->Callee->Free.begin(), Each->Callee->Free.end());
  for (const Argument &Formal : llvm::drop_end(Use.Owner->Literal->Arguments))
    if (Formal.Name == Name)
      Reached.merge(namesRead(*Formal.Value));
  Names.insert(Name);
  for (const std::string &Next : Reached)
    if (!Names.contains(Next))
      addWithCaptures(Use, Next, Names);
}

/// Whether iterations that ran too early leave no trace once all are run again in order.
bool canRerun(const Program &Whole, const Node &Loop) {
  NameSet Assigned, Read = Whole.borrowedNames();
  bool Leaves = false;
  std::set<const Node *> Targets;
  forEachNode(Loop.last(), [&](const Node &N) {
    Leaves |= N.Is == Form::Break || N.Is == Form::Return;
    if (N.isAssignment()) {
      Assigned.insert(N.assignedVariable().Name);
      Targets.insert(&N.assignedVariable());
    } else if (!Targets.contains(&N)) {
      addWithCaptures(N, N.Name, Read);
    }
  });
  return !Leaves && llvm::none_of(Assigned, [&](const std::string &Name) {
    return Read.contains(Name) && Loop.Head->Live.contains(Name);
  });
}

class LoopLowering {
public:
  /// `Count` is absent for `while` and `repeat`. `Done` iterations have run before the region.
  LoopLowering(Lowering &L, const Node &At, Val Count, Val Done)
      : L(L), B(L.B), At(At), Count(Count), Done(Done), HasCheckpoints(At.Head && L.isAtRoot()),
        Phis(L.Seen.LoopForms[path()]) {}

  void run(llvm::function_ref<void(Val)> Body) {
    if (At.Head)
      L.prune(*At.Head);
    completeLazyValues(L);
    if (L.Loop.Depth == 0 && L.isAtRoot())
      forgetEarlierUses(L);
    Scoped Checkpoints(L.Loop.HasCheckpoints, HasCheckpoints);
    // Forcing a promise repeats everything since the checkpoint, earlier iterations included.
    Scoped Force(L.Lazy.MayForce,
                 L.Lazy.MayForce && (HasCheckpoints || !(At.Does.Draws || At.Does.SuperAssigns)));
    if (!L.Loop.Head)
      L.Memory.beginNest();
    if (!At.isLoop() || L.Options.ForDevice)
      return settle(Copying::Ahead, Body);
    if (!Count || mayLeave(At.last()))
      return settle(mayBet() ? Copying::AheadUnlessShared : Copying::AtStore, Body);
    const State Entry = L.Now;
    try {
      settle(Copying::OnBet, Body);
    } catch (const CopiedInVain &Copied) {
      L.Now = Entry;
      L.Lazy.Pending.clear();
      settleBoth(Copied.Names, Body);
    }
  }

private:
  /// When a vector is copied that the loop may store into, and that something else may refer to.
  enum class Copying : std::uint8_t { Ahead, OnBet, AheadUnlessShared, AtStore };

  Speculation copyBet() const { return {&At, Assumption::WorthCopying}; }
  bool mayBet() const { return !L.Options.Blacklist.contains(copyBet()); }
  const Point *after() const { return At.Head ? At.Head->Next : nullptr; }

  /// Emits the loop twice, so that a long run is as fast as it was before the bet was lost.
  void settleBoth(llvm::ArrayRef<Key> Copied, llvm::function_ref<void(Val)> Body) {
    Val Elements = B.index(0);
    representAll(L, Phis);
    for (const Key &Name : Copied)
      if (const Value Held = incomingValue(L, Name); Held.Is == Value::Array)
        Elements = B.add(Elements, lengthOf(B, Held));
    auto Arm = [&](Copying When) {
      settle(When, Body);
      return voidValue(B, RCC_NULL);
    };
    branch(
        L, isWorthCopying(B, Elements, asDouble(B, Count)), [&] { return Arm(Copying::Ahead); },
        [&] { return Arm(Copying::AtStore); }, after());
  }

  void settle(Copying When, llvm::function_ref<void(Val)> Body) {
    Copies = When;
    const State Entry = L.Now;
    for (int Try = 0; Try < MostTries; ++Try) {
      try {
        Join Break(L, after());
        Break.enclose([&] { attempt(Break, Body); });
        ++L.Loop.Emitted;
        return;
      } catch (const Unsettled &) {
        L.Now = Entry;
        L.Lazy.Pending.clear();
      }
    }
    L.giveUp(why::FormsUnsettled);
  }

  /// Comes after the copies, and so is lost at the price of one.
  void betOnCopies(const ir::Op &Loop) {
    CopiedInVain Copied;
    Workload Work{B, *Loop.Bodies[0], {}};
    Val Elements = B.index(0);
    for (const auto &[Name, Form] : Phis)
      if (Form.CopiedAhead) {
        Copied.Names.push_back(Name);
        Work.Lengths.insert(incomingValue(L, Name).Size.Length.Def);
        Elements = B.add(Elements, Form.CopiedAhead);
      }
    const bool IsCounted = Copies == Copying::OnBet;
    if (Copied.Names.empty() || (!IsCounted && Copies != Copying::AheadUnlessShared) ||
        (IsCounted && Work.Lengths.size() == 1 && Work.Lengths.contains(Count.Def)))
      return;
    const Val Iterations = IsCounted ? Work.of(Loop) : B.real(0);
    if (Iterations && !L.bet(isWorthCopying(B, Elements, Iterations), copyBet()) && IsCounted)
      throw Copied;
  }

  std::vector<const Node *> path() const {
    std::vector Path = {&At};
    for (const Frame &Caller : L.Frames)
      Path.push_back(Caller.CallSite);
    return Path;
  }

  void notePosition(Val Begun) {
    if (HasCheckpoints && Count)
      L.Loop.Positions[At.Id] = B.add(Done, Begun);
  }

  void checkpointHead(Val Begun) {
    notePosition(Begun);
    if (HasCheckpoints)
      L.checkpoint(*At.Head);
  }

  void readCarried() {
    auto Variable = Variables.begin();
    unpackAll(L, Phis, [&](Type, Range Bounds, const ir::NameHint &Hint) {
      (*Variable)->Hint = Hint;
      return B.read(*Variable++, Bounds);
    });
  }

  void enter() {
    representAll(L, Phis);
    for (auto &[Name, Form] : Phis) {
      Form.restart();
      if (!Form.accepts(incomingValue(L, Name)))
        Form.clear();
      Form.absorb(incomingValue(L, Name));
      if (Copies >= Copying::AheadUnlessShared)
        Form.allowBorrowing(L, Name, incomingValue(L, Name), Copies == Copying::AtStore);
    }
    Variables.clear();
    for (Val Part : packAll(L, Phis))
      B.write(Variables.emplace_back(B.variable(Part.type(), "")), Part);
    checkpointHead(B.index(0));
  }

  /// `Entry` is what the variables held before the loop, and `Head` what this iteration began with.
  void loopBack(const State &Entry, const Bindings &Head) {
    runPendingGuards(L);
    bool Changed = false;
    for (const Key &Name : differingKeys(Head, L.Now.Variables)) {
      auto [Found, IsNew] = Phis.try_emplace(Name, Phi::LoopHead);
      if (!IsNew)
        continue;
      Scoped Before(L.Now, Entry);
      Found->second.absorb(incomingValue(L, Name));
      Changed = true;
    }
    representAll(L, Phis);
    bool Fits = true;
    for (auto &[Name, Form] : Phis)
      if (const Value Incoming = incomingValue(L, Name); !Form.accepts(Incoming)) {
        Fits = false;
        Changed |= Form.generalise(L, Incoming);
      }
    if (Fits)
      for (auto &[Name, Form] : Phis)
        Changed |= Form.absorb(incomingValue(L, Name));
    if (Changed)
      throw Unsettled();
    if (!Fits && HasCheckpoints)
      L.proceed(*At.Head);
    if (!Fits)
      giveUpMeeting(L, why::StructureChanges);
    for (auto [Variable, Part] : llvm::zip(Variables, packAll(L, Phis)))
      if (!Part.Def->is(Opcode::Read) || Part.Def->Operands[0] != Variable)
        B.write(Variable, Part);
    releaseRoots(L, At, Phis, L.Loop.Collected);
  }

  void iterate(ir::LoopFacts &Facts, Join &Break, llvm::function_ref<void(Val)> Body) {
    const State Entry = L.Now;
    Val Counter;
    if (Count) {
      Facts.Counter = B.emit(Opcode::Counter, Type::Index);
      Facts.Counter->Target = Count.Def;
      Counter = {Facts.Counter, {0, std::max<std::int64_t>(Count.Bounds.High - 1, 1)}};
    }
    readCarried();
    checkpointHead(Counter);
    const Bindings Head = L.Now.Variables;
    Scoped Start(L.Loop.Head, &Head);
    Scoped Results(L.Loop.Collected, std::nullopt);
    L.poll();
    if (Count)
      notePosition(B.add(Counter, 1));
    Join Next(L, At.Head);
    std::vector<LoopTargets> Targets = L.Frames[L.Active].Loops;
    Targets.push_back({&Break, &Next});
    Scoped Nested(L.Frames[L.Active].Loops, Targets);
    Next.enclose([&] {
      Body(Counter);
      Next.arrive();
    });
    loopBack(Entry, Head);
  }

  void describe(ir::LoopFacts &Facts) {
    Facts.Site = L.siteOf(At.Owner->IsPrelude ? *L.Walk.Expression : At);
    Facts.EntryGuard = L.addInterruptGuard(why::IterationNeedsR);
    Facts.CanRerun = !HasCheckpoints || canRerun(L.Whole, At);
    if (!Count)
      Facts.WhySerial = why::CountUnknown;
    else if (At.Does.SuperAssigns)
      Facts.WhySerial =
          Reason(why::SuperAssigns).blaming(findSuperAssignment(L.Result.Sites[Facts.Site].Code));
  }

  void attempt(Join &Break, llvm::function_ref<void(Val)> Body) {
    Scoped Positions(L.Loop.Positions, L.Loop.Positions);
    enter();
    const State Entry = L.Now;
    ir::Op *Loop =
        B.create(Opcode::Loop, Type::Void, Count ? llvm::ArrayRef(Count) : llvm::ArrayRef<Val>());
    Loop->Facts = &B.Code.Loops.emplace_back();
    describe(*Loop->Facts);
    {
      Builder::Inside Iteration(B, Loop->Bodies.emplace_back(B.newBlock(true)));
      Scoped Depth(L.Loop.Depth, L.Loop.Depth + 1);
      Scoped Serial(L.Loop.IsSerial, !Loop->Facts->CanRerun || !Count);
      Loop->Facts->Repeats = L.reaches([&] { iterate(*Loop->Facts, Break, Body); });
    }
    L.Now = Entry;
    betOnCopies(*Loop);
    B.append(Loop);
    if (!Count)
      throw Diverged();
    L.Now.HasActed |= At.Does.Draws || At.Does.SuperAssigns;
    readCarried();
    if (HasCheckpoints)
      L.checkpoint(*At.Head->Next);
    Break.arrive();
  }

  Lowering &L;
  Builder &B;
  const Node &At;
  Val Count, Done;
  bool HasCheckpoints;
  Copying Copies = Copying::Ahead;
  std::map<Key, Phi> &Phis;
  std::vector<ir::Op *> Variables;
};

void lowerFor(Lowering &L, const Node &Loop, const Value &Sequence, Val Done) {
  Builder &B = L.B;
  const Key Hidden{L.Active, "", Key::Sequence, Loop.Id}, Variable{L.Active, Loop[0].Name};
  L.Now.Variables[Hidden] = Sequence;
  Val Count = B.narrow(B.subtract(lengthOfSequence(L, Sequence), Done), Range::lengths());
  LoopLowering(L, Loop, Count, Done).run([&](Val Counter) {
    const Value Items = L.Now.Variables.at(Hidden);
    assignVariable(L, Variable, itemOfSequence(L, Items, B.add(Done, Counter)));
    evaluate(L, Loop.last());
  });
  L.Now.Variables.erase(Hidden);
}

void lowerWhile(Lowering &L, const Node &Loop) {
  LoopLowering(L, Loop, {}, {}).run([&](Val) {
    if (Loop.Is == Form::While) {
      Join &Break = *L.Frames[L.Active].Loops.back().Break;
      Scoped Operands(L.Walk.Operands, Loop.Head ? Evaluated() : L.Walk.Operands);
      branch(
          L, requireFlag(L, numberIfBoxed(L, evaluate(L, Loop[0]))),
          [&] { return voidValue(L.B, RCC_NULL); }, [&]() -> Value { Break.jump(); });
    }
    evaluate(L, Loop.last());
  });
}

/// `for` looks for no methods, but R's byte code has the labels of a factor.
Value withoutClass(Lowering &L, const Value &Sequence) {
  const ObjectShape *Shape = knownShape(L, Sequence);
  if (Shape && Shape->inherits("factor"))
    L.giveUp(why::LoopsOverOther);
  return Shape ? bare(L, Sequence, *Shape) : Sequence;
}

} // namespace

void lowerLoop(Lowering &L, const Node &Loop) {
  leaveToFill(L, Loop);
  if (Loop.Is != Form::For)
    return lowerWhile(L, Loop);
  Value Sequence = asElements(L, withoutClass(L, evaluate(L, Loop[1])));
  if (Sequence.Is != Value::Array)
    Sequence = requireSequence(L, keepable(L, Sequence, L.Active));
  assignVariable(L, {L.Active, Loop[0].Name}, voidValue(L.B, RCC_NULL));
  if (Sequence.isVoid())
    return;
  if (Sequence.Is == Value::Boxed)
    return lowerFor(L, Loop, Sequence, L.B.index(0));
  Val Length = lengthOf(L.B, Sequence);
  Sequence.Tag = L.B.max(Sequence.Tag, L.B.index(RCC_LOGICAL)); // NULL is as good as logical(0).
  lowerFor(L, Loop, reshape(L, Sequence, {Length}), L.B.index(0));
}

void resumeLoop(Lowering &L, const Node &Loop) {
  if (Loop.Is != Form::For)
    return lowerWhile(L, Loop);
  std::optional<Value> Sequence = inputAt(L, {.Scope = Place::LoopSequence, .Loop = Loop.Id});
  std::optional<Value> Done = inputAt(L, {.Scope = Place::LoopPosition, .Loop = Loop.Id});
  if (!Sequence || !Done)
    L.giveUp(why::LoopsOverOther);
  lowerFor(L, Loop, requireSequence(L, withoutClass(L, *Sequence)), requireCount(L, *Done));
}

void lowerJump(Lowering &L, const Node &Jump) {
  const std::vector<LoopTargets> &Loops = L.Frames[L.Active].Loops;
  bool IsBreak = Jump.Is == Form::Break;
  if (!Loops.empty())
    (IsBreak ? Loops.back().Break : Loops.back().Next)->jump();
  // The loop began before this region did.
  L.proceed(IsBreak ? *L.Walk.Statement->Loop->Next : *L.Walk.Statement->Loop);
}

void lowerIterations(Lowering &L, const Node &Call, Val Count, llvm::function_ref<void(Val)> Body) {
  LoopLowering(L, Call, Count, L.B.index(0)).run(Body);
}

} // namespace rcc
