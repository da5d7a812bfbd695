// Missing.cpp: missing() and nargs(), in a function that is inlined.
//
//   size <- function(x, k) if (missing(k)) dim(x) else dim(x)[k]
//
// The call says whether `k` was left out. But R also looks through an argument that is a bare name
// to the caller's own argument, and an assignment makes it present. Those cases are left to R.
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Variables.h"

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

/// A native call of a recursion does not tell.
bool knowsCall(const Frame &Here) { return !Here.Code->IsRecursive || Here.Applied->IsInlined; }

/// Whether the call gives `Formal` something that R cannot find to be missing in turn.
bool isSurelyGiven(Lowering &L, const Application &Applied, const std::string &Formal) {
  const Value Held = peekVariable(L, {L.Active, Formal});
  return !Applied.Doubtful.contains(Formal) &&
         (Held.Is != Value::Promise || (Held.Source && Held.Source->Is != Form::Symbol));
}

} // namespace

Value lowerMissing(Lowering &L, const Invocation &Call) {
  const Frame &Here = L.Frames[L.Active];
  const std::string &Name = Call.Call[0].Name;
  const bool IsOmitted = Here.Omitted.contains(Name);
  bool IsKnown =
      Here.Code->IsPrelude || (knowsCall(Here) && !L.Whole.sharedNames().contains(Name) &&
                               !mayBeAssignedBefore(Call.Call, Name) &&
                               (IsOmitted || isSurelyGiven(L, *Here.Applied, Name)));
  if (!IsKnown)
    L.giveUp(why::MissingUnknown);
  return flag(L.B, IsOmitted);
}

Value lowerCountArguments(Lowering &L, const Invocation &) {
  const Frame &Here = L.Frames[L.Active];
  if (!Here.Applied || !knowsCall(Here) ||
      (Here.CallSite->Row && Here.CallSite->Row->has(trait::MakesFrame)))
    L.giveUp(why::MissingUnknown);
  return scalar(L.B, L.B.index(std::ssize(Here.Applied->Arguments)), RCC_INTEGER);
}

} // namespace rcc
