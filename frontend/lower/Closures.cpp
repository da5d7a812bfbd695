// Closures.cpp: a frame that escapes is made as an empty environment, and filled when its call
// ends.
//
//   counter <- function() { n <- 0; function() n <<- n + 1 }
//
// Until then its variables are in registers as usual, and the host lets nothing look into it. An
// exit has nothing to undo, since R repeats the whole call.
#include "frontend/lower/Closures.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Strings.h"
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Strictness.h"
#include "rt_headers/rcc_object.h"

#include "llvm/ADT/SetVector.h"

namespace rcc {
namespace {

Val scopeOf(Lowering &L, int Scope) { return L.B.call(rt::Scope, {L.task(), L.B.index(Scope)}); }

Value boxedClosure(Lowering &L, const Value &Closure) {
  ir::Builder &B = L.B;
  if (Closure.Input)
    return boxedValue(B, B.call(rt::InputList, {L.task(), B.index(*Closure.Input)}));
  if (!Closure.Source || Closure.Code->IsPrelude)
    L.giveUp(why::KeepsFunction);
  const Val Frame = objectOf(L, environmentOfFrame(L, Closure.Frame));
  requireRoom(L);
  L.Result.Literals.push_back(Closure.Source);
  const Val Object =
      B.effect(rt::MakeClosure, {L.task(), B.index(std::ssize(L.Result.Literals) - 1), Frame});
  requireAllocated(L, Object);
  return boxedValue(B, Object);
}

/// The frame gets values, so R must have forced each promise whose value could depend on when.
void requireForced(Lowering &L, const Frame &Here, const Argument &Formal, const Value &Held) {
  const bool IsOmitted = Here.Omitted.contains(Formal.Name);
  const bool MayBeEarly =
      IsOmitted ? Formal.Value->Is != Form::Constant && Formal.Value->Is != Form::String
                : Here.Code->IsRecursive || Here.Applied->Early.contains(Formal.Name);
  const bool WasLazy = Here.Promises.contains({L.Active, Formal.Name}) && !IsOmitted;
  if (Held.Is == Value::Promise || Held.Is == Value::Missing || Held.Is == Value::Dots ||
      ((MayBeEarly || WasLazy) && !surelyReads(Here.Code->body(), Formal.Name)))
    L.giveUp({why::KeepsPromise, Formal.Name});
}

/// Any other function needs its frame only from where it asks for it, as new.env() does.
bool makesClosures(const Function &Code) {
  return llvm::any_of(Code.Nodes, [](const Node *N) { return N->Is == Form::Literal; });
}

Value makeFrame(Lowering &L, int Frame) {
  const int Outer = L.Frames[Frame].Parent;
  const auto Enclosure = L.Now.Variables.find({.Frame = Frame, .Is = Key::Enclosure});
  const Val Parent = Outer >= 0 ? objectOf(L, environmentOfFrame(L, Outer))
                     : Enclosure != L.Now.Variables.end() ? objectOf(L, Enclosure->second)
                                                          : scopeOf(L, L.Frames[Frame].Code->Scope);
  requireRoom(L);
  const Val Object = L.B.effect(rt::BeginFrame, {L.task(), Parent});
  requireAllocated(L, Object);
  return L.Now.Variables[{.Frame = Frame, .Is = Key::OwnFrame}] = boxedEnvironment(L, Object);
}

// R lists a frame from its latest variable back, and then the formals.
void fillFrame(Lowering &L, Val Environment) {
  const Frame Here = L.Frames[L.Active];
  llvm::SetVector<llvm::StringRef> Names;
  for (const Argument &Formal : llvm::reverse(llvm::drop_end(Here.Code->Literal->Arguments))) {
    requireForced(L, Here, Formal, L.Now.Variables.at({L.Active, Formal.Name}));
    Names.insert(Formal.Name);
  }
  for (const Node *N : Here.Code->Nodes)
    if (N->Is == Form::Assign || N->Is == Form::For)
      Names.insert(N->assignedVariable().Name);
  for (const llvm::StringRef Name : Names)
    if (const auto Held = L.Now.Variables.find({L.Active, Name.str()});
        Held != L.Now.Variables.end()) {
      noteField(L, Name.str(), Held->second);
      const Val Object = objectOf(L, asBoxed(L, Value(Held->second)));
      L.guard(L.B.effect(rt::Define,
                         {L.task(), Environment, referenceTo(L, {.Text = Name.str()}), Object}),
              why::OutOfMemory);
    }
  L.B.effect(rt::EndFrame, {L.task(), Environment});
}

} // namespace

Value boxedEnvironment(Lowering &L, Val Object) {
  L.Seen.Made[Object.Def] = L.Now.Latest->Id;
  ListProfile &Like = L.Seen.Lists.emplace_back();
  Like.Shapes.add(intern({ObjectShape::Environment}));
  return boxedValue(L.B, Object, &Like);
}

Value environmentOfFrame(Lowering &L, int Frame) {
  const rcc::Frame &Kept = L.Frames[Frame];
  const Builtin *Row = Kept.CallSite ? Kept.CallSite->Row : nullptr;
  if (Kept.Code->IsPrelude || !L.Options.Prefix.empty() ||
      (Row && Row->has(trait::MakesFrame) && Kept.CallSite->size() > 1) ||
      (Kept.Applied && Kept.Applied->Via))
    L.giveUp(why::KeepsFunction);
  L.Whole.keepFrame(*Kept.Code);
  const Key Name{.Frame = Frame, .Is = Key::OwnFrame};
  const auto Own = L.Now.Variables.find(Name);
  if (Frame == 0 || makesClosures(*Kept.Code)) // A callee that has none is to be lowered again.
    return Own != L.Now.Variables.end() ? Own->second
                                        : boxedEnvironment(L, scopeOf(L, RCC_OWN_FRAME));
  if (Own == L.Now.Variables.end())
    return makeFrame(L, Frame);
  Value Earlier = Own->second;
  if (objectOf(L, Earlier).Def->Symbol == rt::BeginFrame)
    return Earlier;
  return branch(
      L, L.B.convert(objectOf(L, Earlier), ir::Type::Bool, {}), [&] { return Earlier; },
      [&] { return makeFrame(L, Frame); });
}

void beginFrame(Lowering &L) {
  if (const Function &Code = *L.Frames[L.Active].Code; Code.KeepsFrame && makesClosures(Code))
    makeFrame(L, L.Active);
}

void endFrame(Lowering &L, Value &Result) {
  const auto Own = L.Now.Variables.find({.Frame = L.Active, .Is = Key::OwnFrame});
  if (Own == L.Now.Variables.end())
    return;
  const Val Environment = objectOf(L, Own->second);
  Result = completed(L, Result);
  auto Nothing = [&] { return voidValue(L.B, RCC_NULL); };
  const Scoped Visible(L.Now.Visible, L.Now.Visible);
  branch(
      L, L.B.convert(Environment, ir::Type::Bool, {}),
      [&] {
        fillFrame(L, Environment);
        return Nothing();
      },
      Nothing);
}

Value withBoxedClosures(Lowering &L, Value V, int Frame) {
  if (V.Is == Value::Closure)
    return V.Frame > Frame || Frame < 0 ? boxedClosure(L, V) : V;
  for (Value &Item : V.Items)
    Item = withBoxedClosures(L, std::move(Item), Frame);
  return V;
}

std::optional<Variable> capturedVariable(Lowering &L, const std::string &Name, int Frame,
                                         int Owner) {
  if (!L.Frames[Owner].Code->outermost().Captured)
    return std::nullopt;
  for (; Frame >= 0; Frame = L.Frames[Frame].Parent)
    if (L.Now.Variables.contains({Frame, Name}))
      return std::nullopt;
  while (L.Frames[Owner].Parent >= 0)
    Owner = L.Frames[Owner].Parent;
  return Variable{L.Now.Variables.at({.Frame = Owner, .Is = Key::Enclosure}),
                  {.Is = Value::String, .Text = Name},
                  true};
}

std::optional<Variable> capturedTarget(Lowering &L, const Node &Assignment) {
  return Assignment.Is == Form::SuperAssign
             ? capturedVariable(L, Assignment.assignedVariable().Name, L.Frames[L.Active].Parent,
                                L.Active)
             : std::nullopt;
}

} // namespace rcc
