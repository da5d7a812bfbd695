// Recursion.cpp: turns a recursive closure into a C function.
//
// The arguments of all its calls meet, like the variables at the head of a loop, and so do its
// results. The body is tried until both forms settle. On the first try no result is known, so only
// the paths that do not recurse get to return. A number that it updates with `<<-` is passed in and
// out like an argument and a result; a vector is updated in place.
//
// A small body is inlined into itself a few levels deep. If it has no effects, one more level is a
// *probe*: it is inlined only as far as its base cases, and otherwise starts again as a call. In a
// tree of calls that saves the leaves, which are half of them.
#include "frontend/lower/Recursion.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Calls.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Ownership.h"
#include "frontend/lower/Roots.h"
#include "frontend/lower/Variables.h"

#include "llvm/ADT/ScopeExit.h"

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::Type;

namespace {

constexpr int MostTries = 16;
/// A body of up to this many nodes is inlined into itself, which saves most of the calls.
constexpr std::size_t SmallBody = 40;
constexpr int InlinedLevels = 3;

struct Unsettled {};

bool absorbAll(Lowering &L, std::map<Key, Phi> &Phis) {
  bool Changed = false;
  representAll(L, Phis);
  for (auto &[Name, Form] : Phis) {
    if (!Form.accepts(incomingValue(L, Name))) {
      const ListProfile *Like = Form.like();
      if (!Form.generalise(L, incomingValue(L, Name)))
        giveUpMeeting(L, why::RecursionStructure);
      changeRepresentation(L, Name, Form.Held);
      for (const Val Object : {noObject(L.B), nullObject(L.B)}) // These stand for the values seen.
        Changed |= Form.absorb(boxedValue(L.B, Object, Like));
    }
    Changed |= Form.absorb(incomingValue(L, Name));
  }
  return Changed;
}

/// Takes the bindings of `Frame` out of the current state, and renumbers them as `NewFrame`.
Bindings takeArguments(Lowering &L, int Frame, int NewFrame) {
  Bindings Arguments;
  for (const auto &[Name, Held] : L.Now.Variables)
    if (Name.Frame == Frame) {
      if (Held.Is == Value::Promise || llvm::any_of(Held.Items, [](const Value &Item) {
            return Item.Is == Value::Promise && !Item.Input;
          }))
        L.giveUp(why::RecursionLazy);
      Arguments[{NewFrame, Name.Name, Name.Is}] = Held;
    }
  std::erase_if(L.Now.Variables, [&](const auto &Binding) { return Binding.first.Frame == Frame; });
  return Arguments;
}

} // namespace

struct Recursion {
  Lowering &L;
  const Node &Call;
  const Value &Callee;
  int Frame = static_cast<int>(L.Frames.size());
  ir::Subroutine &Routine = L.B.Code.Subroutines.emplace_back();
  std::map<Key, Phi> Parameters, Results;
  /// The variables outside it, which must be the same at every call and return.
  Bindings Outside;
  bool Returns = false, UsesBuffers = false;
  /// The frame of the probe in progress, and its arguments.
  std::pair<int, Bindings> Probe{-1, {}};

  Value lower() {
    Routine.Name = Callee.Code->Name;
    completeLazyValues(L);
    shareOuterVariables();
    for (const auto &Binding : L.Now.Variables)
      if (Binding.first.Frame == Frame)
        Parameters.try_emplace(Binding.first, Phi::Parameter);
    absorbAll(L, Parameters);
    for (Key::Role Is : {Key::Result, Key::Visibility})
      Results.try_emplace({.Is = Is}, Phi::Result);

    // All the guards of a subroutine share one exit, which cannot see what that assigns.
    std::optional<int> &Shared = L.Now.Latest->Exit;
    Scoped Exit(Shared,
                Callee.Code->Does.SuperAssigns ? L.exitOf(*L.Now.Latest) : L.interruptExit());
    L.Recursions.push_back(this);
    auto Pop = llvm::scope_exit([&] { L.Recursions.pop_back(); });
    const State Entry = L.Now;
    for (int Try = 0; Try < MostTries; ++Try) {
      bool IsSettled = attempt();
      L.Now = Entry;
      L.Lazy.Pending.clear();
      if (IsSettled)
        return invoke(takeArguments(L, Frame, Frame), /*IsFirst=*/true);
    }
    L.giveUp(why::RecursionUnsettled);
  }

  void shareOuterVariables() {
    if (!Callee.Code->Does.SuperAssigns)
      return;
    for (const std::string &Name : L.Whole.sharedNames()) {
      if (!Callee.Code->Free.contains(Name) || Callee.Code->outermost().Captured)
        continue;
      auto [Home, Held] = findVariable(L, Name, Callee.Frame, Callee.Code->Scope);
      if (Held.isScalar()) {
        Parameters.try_emplace(Home, Phi::Parameter);
        Results.try_emplace(Home, Phi::Result);
      } else if (Held.Is == Value::Array && !Held.isVoid()) {
        L.Now.Variables[Home] = makeWritable(L, Home, Held, Held.widestType(), Sharing::CopyViews);
      }
    }
  }

  void requireOutsideUnchanged() const {
    for (const Key &Name : differingKeys(Outside, L.Now.Variables))
      if (Name.Frame < Frame && Name.Is == Key::Variable &&
          !(Parameters.contains(Name) && L.Now.Variables.at(Name).isScalar()))
        L.giveUp({why::RecursionReplaces, Name.Name});
  }

  /// False if a form had to change.
  bool attempt() try {
    Builder &B = L.B;
    Routine.Body = B.newBlock(true);
    Routine.Parameters.clear();
    Builder::Inside Body(B, Routine.Body);
    auto AddParameter = [&](Type Ty, Range Bounds, const ir::NameHint &Hint) {
      Routine.Parameters.push_back(B.emit(Opcode::Parameter, Ty));
      Routine.Parameters.back()->Hint = Hint;
      return Val{Routine.Parameters.back(), Bounds};
    };
    Scoped Base(L.Memory.Base, UsesBuffers
                                   ? AddParameter(Type::Index, Range::lengths(), {"buffers"})
                                   : B.index(0));
    Scoped Force(L.Lazy.MayForce, L.Lazy.MayForce && !Call.Does.Draws && !Call.Does.SuperAssigns);
    Scoped Depth(L.Loop.Depth, L.Loop.Depth + 1);
    unpackAll(L, Parameters, AddParameter);
    Outside = L.Now.Variables;
    int BuffersBefore = L.Result.Buffers;
    bool Changed = false;
    L.reaches([&] {
      L.guard(B.effect(rt::HasStack, {L.task()}), why::RecursionTooDeep);
      L.poll();
      bindResult(L, inlineBody(L, Call, Callee));
      requireOutsideUnchanged();
      runPendingGuards(L);
      Changed = absorbAll(L, Results);
      Routine.Results.clear();
      for (Val Part : packAll(L, Results))
        Routine.Results.push_back(Part.Def);
      if (!Callee.Code->Does.SuperAssigns && B.current() == Routine.Body)
        releaseRoots(L, *Routine.Body);
      Returns = true;
    });
    Changed |= L.Result.Buffers != BuffersBefore && !std::exchange(UsesBuffers, true);
    return !Changed;
  } catch (const Unsettled &) {
    return false;
  }

  /// A call from inside it, which is the `Level`th in progress. Its arguments have been bound.
  Value callAgain(const Node &Inner, std::ptrdiff_t Level) {
    const int Next = static_cast<int>(L.Frames.size());
    // Beside the host's work on a list, a call costs nothing.
    auto MakesList = [](const Node *N) { return N->isCallOf("list"); };
    auto IsBoxedArgument = [&](const auto &Binding) {
      return Binding.first.Frame == Next && Binding.second.isList();
    };
    const bool IsSmall = Callee.Code->Nodes.size() <= SmallBody && !Callee.Code->Dispatches &&
                         !Callee.Code->KeepsFrame && llvm::none_of(Callee.Code->Nodes, MakesList) &&
                         llvm::none_of(L.Now.Variables, IsBoxedArgument);
    if (IsSmall && Level <= InlinedLevels)
      return inlineBody(L, Inner, Callee);
    const Bindings Arguments = takeArguments(L, Next, Frame);
    if (Probe.first == Next - 1 && !L.Lazy.EagerCall) {
      std::erase_if(L.Now.Variables,
                    [&](const auto &Local) { return Local.first.Frame == Next - 1; });
      L.Frames.back().Return->jump(invoke(Probe.second, false));
    }
    const auto &Does = Callee.Code->Does;
    if (!IsSmall || Level > InlinedLevels + 1 ||
        llvm::any_of(Callee.Code->Nodes, std::mem_fn(&Node::isLoop)) || Does.Draws ||
        Does.SuperAssigns ||
        !llvm::all_of(llvm::make_second_range(Arguments), std::mem_fn(&Value::isScalar)))
      return invoke(Arguments, false);
    for (const auto &[Name, Held] : Arguments)
      L.Now.Variables[{Next, Name.Name, Name.Is}] = Held;
    Scoped Probing(Probe, {Next, Arguments});
    return inlineBody(L, Inner, Callee);
  }

  Value invoke(const Bindings &Arguments, bool IsFirst) {
    Builder &B = L.B;
    runPendingGuards(L);
    std::vector<Val> Operands;
    if (UsesBuffers)
      Operands.push_back(L.Memory.calleeBase());
    {
      Scoped Saved(L.Now.Variables, L.Now.Variables);
      if (!IsFirst)
        requireOutsideUnchanged();
      auto IsFormal = [&](const auto &Entry) { return Entry.first.Frame == Frame; };
      if (!llvm::equal(llvm::make_first_range(llvm::make_filter_range(Parameters, IsFormal)),
                       llvm::make_first_range(Arguments)))
        L.giveUp(why::RecursionArguments);
      for (const auto &[Name, Held] : Arguments)
        L.Now.Variables[Name] = Held;
      if (!IsFirst && absorbAll(L, Parameters))
        throw Unsettled();
      representAll(L, Parameters);
      llvm::append_range(Operands, packAll(L, Parameters));
    }
    if (!Returns)
      L.giveUp(why::RecursionEndless);
    if (UsesBuffers)
      L.guard(B.effect(rt::NumberBuffers, {L.task(), B.add(Operands[0], B.name(rt::BufferCount))}),
              why::OutOfMemory);

    ir::Op *Invoke = B.create(Opcode::Invoke, Type::Void, Operands);
    Invoke->Callee = &Routine;
    Invoke->GuardNumber = L.addGuard(Guard::Deoptimise, {});
    B.append(Invoke);
    ++L.Loop.Emitted;
    int Next = 0;
    unpackAll(L, Results, [&](Type Ty, Range Bounds, const ir::NameHint &Hint) {
      ir::Op *Part = B.emit(Opcode::Result, Ty, {{Invoke, {}}});
      Part->Position = Next++;
      Part->Hint = Hint;
      return Val{Part, Bounds};
    });
    L.Now.HasActed |= Callee.Code->Does.Draws || Callee.Code->Does.SuperAssigns;
    return takeResult(L);
  }
};

Value callRecursive(Lowering &L, const Node &Call, const Value &Callee) {
  auto Begin = [&] { return Recursion{L, Call, Callee}.lower(); };
  if (L.Recursions.empty())
    return Begin();
  Recursion &Innermost = *L.Recursions.back();
  auto Active = llvm::count_if(llvm::drop_begin(L.Frames, Innermost.Frame),
                               [&](const Frame &Each) { return Each.Code == Callee.Code; });
  if (Innermost.Callee.Code == Callee.Code && Innermost.Callee.Frame == Callee.Frame)
    return Innermost.callAgain(Call, Active);
  if (llvm::any_of(L.Recursions,
                   [&](const Recursion *Outer) { return Outer->Callee.Code == Callee.Code; }))
    L.giveUp(why::RecursionTwoCycles);
  // Another function of the same cycle is inlined, unless it comes round again by itself.
  for (const Frame &Caller : llvm::reverse(L.Frames))
    if (Caller.Code == Callee.Code || Caller.Code == Innermost.Callee.Code)
      return Caller.Code == Callee.Code ? Begin() : inlineBody(L, Call, Callee);
  return Begin();
}

} // namespace rcc
