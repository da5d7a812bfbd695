// Join.cpp: merges the variables of paths that meet.
//
// Paths are lowered first, and the code that brings each into the common form is added to its end
// afterwards. A path that cannot share a form with the first (a matrix against a vector) leaves the
// region instead.
#include "frontend/lower/Join.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Callbacks.h"

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::Type;

namespace {

/// The guard that a block amounts to, if it does nothing but leave for R.
std::optional<int> soleExit(const Lowering &L, const ir::Block &Body) {
  auto IsIdle = [&](const ir::Op *Each) {
    return Each->isPure() || Each->is(Opcode::Load) ||
           (Each->isGuard() && L.Result.Guards[Each->GuardNumber].Then == Guard::Deoptimise);
  };
  if (Body.Ops.empty() || !llvm::all_of(Body.Ops, IsIdle) || !Body.Ops.back()->is(Opcode::Guard) ||
      !Body.Ops.back()->Operands[0]->isFalse())
    return std::nullopt;
  return Body.Ops.back()->GuardNumber;
}

} // namespace

std::set<Key> differingKeys(const Bindings &A, const Bindings &B) {
  std::set<Key> Keys;
  for (const auto &[Name, Held] : A)
    if (auto Other = B.find(Name); Other == B.end() || !isSameValue(Held, Other->second))
      Keys.insert(Name);
  for (const auto &Binding : B)
    if (!A.contains(Binding.first))
      Keys.insert(Binding.first);
  return Keys;
}

void bindResult(Lowering &L, Value Result) {
  L.Now.Variables[{.Is = Key::Result}] = std::move(Result);
  L.Now.Variables[{.Is = Key::Visibility}] = scalar(L.B, L.Now.Visible, RCC_LOGICAL);
}

Value takeResult(Lowering &L) {
  auto Given = L.Now.Variables.extract({.Is = Key::Result});
  if (!Given)
    return voidValue(L.B, RCC_NULL);
  L.Now.Visible = L.Now.Variables.extract({.Is = Key::Visibility}).mapped().Data->Items[0];
  return Given.mapped();
}

void Join::arrive(std::optional<Value> Result) {
  if (After)
    L.prune(*After);
  if (Result)
    bindResult(L, std::move(*Result));
  // Guards stay pending in case this is the only path, and its lazy values can still be fused.
  Paths.push_back({L.B.current(), std::move(L.Now), std::exchange(L.Lazy.Pending, {})});
}

void Join::jump(std::optional<Value> Result) {
  arrive(std::move(Result));
  throw Diverged();
}

bool Join::onPath(Path &Way, llvm::function_ref<void()> Work) {
  Builder::Inside End(L.B, Way.End, true);
  L.Now = std::move(Way.Brought);
  L.Lazy.Pending = std::exchange(Way.Pending, {});
  bool Reached = L.reaches(Work);
  Way.Brought = std::move(L.Now);
  return Reached;
}

/// Finds the representation of each variable whose values may be unlike.
void Join::chooseRepresentations() {
  for (auto &[Name, Form] : Phis) {
    auto HasList = [&](const Path &Way) {
      auto Found = Way.Brought.Variables.find(Name);
      return Found != Way.Brought.Variables.end() &&
             (Found->second.isList() || Found->second.Is == Value::Attributed);
    };
    if (L.mayAssume(Assumption::Alike) && llvm::none_of(Paths, HasList))
      continue;
    Phi Trial;
    llvm::erase_if(Paths, [&](Path &Way) {
      return !onPath(Way, [&] {
        const Value Incoming = incomingValue(L, Name);
        if (Trial.accepts(Incoming))
          Trial.absorb(Incoming);
        else if (Phi Wider = Trial; Wider.generalise(L, Incoming))
          Form.Held = std::max(Form.Held, Wider.Held);
      });
    });
  }
}

void Join::mergeStates() {
  llvm::erase_if(Paths, [&](Path &Way) { return !onPath(Way, [&] { runPendingGuards(L); }); });
  for (const Path &Way : Paths)
    for (const Key &Name : differingKeys(Paths[0].Brought.Variables, Way.Brought.Variables))
      Phis.try_emplace(Name);
  if (L.isRepeated())
    chooseRepresentations();
  llvm::erase_if(Paths, [&](Path &Way) {
    return !onPath(Way, [&] {
      representAll(L, Phis);
      for (auto &[Name, Form] : Phis) {
        if (Form.accepts(incomingValue(L, Name)))
          continue;
        if (After && L.isAtRoot())
          L.proceed(*After);
        giveUpMeeting(L, why::StructureDiffers);
      }
      for (auto &[Name, Form] : Phis) {
        const Value Incoming = incomingValue(L, Name);
        Form.absorb(Incoming);
        Form.allowBorrowing(L, Name, Incoming);
      }
    });
  });
  llvm::erase_if(Paths, [&](Path &Way) {
    std::vector<Val> Parts;
    if (!onPath(Way, [&] { Parts = packAll(L, Phis); }))
      return true;
    for (std::size_t I = Variables.size(); I < Parts.size(); ++I)
      Variables.push_back(L.B.variable(Parts[I].type(), ""));
    Builder::Inside End(L.B, Way.End, true);
    for (auto [Variable, Part] : llvm::zip(Variables, Parts))
      L.B.write(Variable, Part);
    return false;
  });
}

Value Join::merge(llvm::function_ref<void()> Place) {
  if (Paths.size() > 1)
    mergeStates();
  for (const Path &Way : Paths)
    if (Scope && Way.End != Scope->Bodies[0]) {
      Builder::Inside End(L.B, Way.End, true);
      L.B.emit(Opcode::Goto, Type::Void)->Target = Scope;
    }
  Place();
  if (Paths.empty())
    throw Diverged();

  L.Now = std::move(Paths[0].Brought);
  L.Lazy.Pending = std::move(Paths[0].Pending);
  auto Variable = Variables.begin();
  unpackAll(L, Phis, [&](Type, Range Bounds, const ir::NameHint &Hint) {
    (*Variable)->Hint = Hint;
    return L.B.read(*Variable++, Bounds);
  });
  Value Result = takeResult(L);
  L.Now.HasActed = llvm::any_of(Paths, [](const Path &Way) { return Way.Brought.HasActed; });
  if (llvm::any_of(Paths, [&](const Path &Way) { return Way.Brought.Latest != L.Now.Latest; })) {
    if (After)
      L.checkpoint(*After);
    else
      checkpointAfter(L, *L.Walk.Current, Result);
  }
  return Result;
}

Value Join::enclose(llvm::function_ref<void()> Body) {
  Builder &B = L.B;
  Scope = B.create(Opcode::Scope, Type::Void);
  ir::Block *Inner = Scope->Bodies.emplace_back(B.newBlock());
  {
    Builder::Inside Within(B, Inner);
    L.reaches(Body);
  }
  return merge([&] {
    if (Paths.size() == 1 && Paths[0].End == Inner)
      B.splice(*Inner);
    else
      B.append(Scope);
  });
}

Value branch(Lowering &L, Val Condition, llvm::function_ref<Value()> Then,
             llvm::function_ref<Value()> Else, const Point *After) {
  Builder &B = L.B;
  if (B.isKnown(Condition) || B.isKnown(B.invert(Condition)))
    return B.isKnown(Condition) ? Then() : Else();
  runPendingGuards(L);

  State Before = L.Now;
  const Val Tests[] = {Condition, B.invert(Condition)};
  const llvm::function_ref<Value()> Arms[] = {Then, Else};
  bool Reached[2] = {};
  ir::Op *Fork = B.create(Opcode::If, Type::Void, {Condition});
  Join Meeting(L, After);
  for (int Arm : {0, 1}) {
    Builder::Inside Body(B, Fork->Bodies.emplace_back(B.newBlock()));
    Scoped Operands(L.Walk.Operands, L.Walk.Operands);
    Scoped InBranch(L.Loop.IsInBranch, L.Loop.Depth > 0);
    if (Arm == 1)
      std::swap(L.Now, Before);
    B.assume(Tests[Arm]);
    Reached[Arm] = L.reaches([&] {
      Value Result = Arms[Arm]();
      Meeting.arrive(After ? std::nullopt : std::optional(Result));
    });
  }
  return Meeting.merge([&] {
    if (Reached[0] == Reached[1])
      return static_cast<void>(B.append(Fork));
    // The code that follows belongs with the only branch that gets there.
    int Live = Reached[1] ? 1 : 0;
    ir::Block *Continuation = std::exchange(Fork->Bodies[Live], B.newBlock());
    if (std::optional<int> Number = soleExit(L, *Fork->Bodies[1 - Live]))
      B.guard(Tests[Live], *Number);
    else
      B.append(Fork);
    B.splice(*Continuation);
  });
}

} // namespace rcc
