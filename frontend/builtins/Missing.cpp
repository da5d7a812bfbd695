// Missing.cpp: missing(), in a function that is inlined.
//
//   size <- function(x, k) if (missing(k)) dim(x) else dim(x)[k]
//
// The call says whether `k` was left out. But R also looks through an argument that is a bare name
// to the caller's own argument, and an assignment makes it present. Those cases are left to R.
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Matching.h"

namespace rcc {
namespace {

bool contains(const Node &Root, const Node &Part) {
  bool Found = false;
  forEachNode(Root, [&](const Node &N) { Found |= &N == &Part; });
  return Found;
}

/// Whether a statement that assigns `Name` may have run when `Use` is evaluated.
bool mayBeAssignedBefore(const Node &Use, const std::string &Name) {
  const Function &Code = *Use.Owner;
  const Node *First = &Use; // Outside any loop, statements run in the order of their numbers.
  for (const Node *N : llvm::reverse(Code.Nodes))
    if (N->isLoop() && contains(*N, Use))
      First = N;
  bool IsDeferred = !contains(Code.body(), Use) || llvm::any_of(Code.Nodes, [&](const Node *N) {
    return N->Is == Form::Call && N != &Use && !(N->Row && N->Row->has(trait::Primitive)) &&
           contains(*N, Use);
  });
  return llvm::any_of(Code.Nodes, [&](const Node *N) {
    bool Assigns =
        (N->Is == Form::Assign || N->Is == Form::For) && N->assignedVariable().Name == Name;
    return Assigns && (IsDeferred || (First != &Use && contains(*First, *N)) ||
                       (N->Id < First->Id && !contains(*N, Use)) || !contains(Code.body(), *N));
  });
}

/// Whether the call of `Callee` gives `Formal` something that R cannot find to be missing in turn.
bool isSurelyGiven(Lowering &L, const Frame &Callee, const std::string &Formal) {
  const Node &Call = *Callee.CallSite;
  std::vector<std::string> Names;
  for (const Argument &Given : Call.Arguments) {
    if (Given.Value->isDots())
      return false;
    Names.push_back(Given.Name);
  }
  std::optional<std::vector<std::size_t>> Matched = matchArguments(*Callee.Code, Names);
  if (Call.Row || Call.ComputesCallee || !Matched)
    return false;
  for (auto [Given, Position] : llvm::zip(Call.Arguments, *Matched)) {
    const Node &Code = *Given.Value;
    if (Callee.Code->formal(Position).Name != Formal || Code.Is != Form::Symbol)
      continue;
    for (const Argument &Own : llvm::drop_end(Code.Owner->Literal->Arguments))
      if (Own.Name == Code.Name) // Without a default, it is present if it could be evaluated.
        return Own.Value->Is == Form::Empty && Code.Owner == &L.Whole.root() &&
               peekVariable(L, {L.Active, Formal}).Is != Value::Promise;
  }
  return true;
}

} // namespace

Value lowerMissing(Lowering &L, const Invocation &Call) {
  const Frame &Here = L.Frames[L.Active];
  const std::string &Name = Call.Call[0].Name;
  const bool IsOmitted = Here.Omitted.contains(Name);
  bool IsKnown =
      Here.Code->IsPrelude ||
      (!Here.Code->IsRecursive && !L.Whole.sharedNames().contains(Name) &&
       !mayBeAssignedBefore(Call.Call, Name) && (IsOmitted || isSurelyGiven(L, Here, Name)));
  if (!IsKnown)
    L.giveUp(why::MissingUnknown);
  return scalar(L.B, L.B.boolean(IsOmitted), RCC_LOGICAL);
}

} // namespace rcc
