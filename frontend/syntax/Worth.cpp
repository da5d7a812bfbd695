// Worth.cpp: finds the loops that have nothing to gain, because R does all their work.
//
//   for (i in seq_len(n)) report(i)
//
// A callback costs a little more than the same call from byte code. So a loop that needs R in every
// iteration must have as much to do itself, or be the way to reach a loop in another function.
#include "frontend/syntax/Worth.h"

#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/NeedsR.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

int countOwnOperations(const Node &N) {
  if (N.Is == Form::Literal || alwaysNeedsR(N))
    return 0;
  int Count = N.Is == Form::Call;
  for (const Argument &Part : N.Arguments)
    Count += countOwnOperations(*Part.Value);
  return Count;
}

bool gainsDespiteCallbacks(const Node &Loop) {
  int Callbacks = 0;
  findInEachIteration(Loop, [&](const Node &N) {
    Callbacks += needsR(N);
    return false;
  });
  int Own =
      countOwnOperations(Loop.last()) + (Loop.Is == Form::While ? countOwnOperations(Loop[0]) : 0);
  return Loop.Does.Declares || (Loop.Head && Own >= Callbacks);
}

bool callsLoop(const Node &Root) {
  bool Found = false;
  forEachNode(Root, [&](const Node &N) {
    Found |= N.Is == Form::Call &&
             (N.Row ? N.Row->takesFunction() && N.Row->Lower : N.Does.Loops && !alwaysNeedsR(N));
  });
  return Found;
}

/// Only where R runs the loop is it offered the compiled form of such a callee; see
/// bridge/tiering/Offer.cpp.
bool callsLoopThatNeedsR(const Node &Loop) {
  return findInEachIteration(Loop, [](const Node &N) {
    return N.Is == Form::Call && N.Callee && N.Callee->Does.Loops && alwaysNeedsR(N);
  });
}

std::optional<Refusal> whyLeftToR(const Node &Loop) {
  const Node *Cause = findInEachIteration(Loop, needsR);
  if (!Cause || callsLoop(Loop.last()) ||
      (gainsDespiteCallbacks(Loop) && (Loop.Does.Declares || !callsLoopThatNeedsR(Loop))))
    return std::nullopt;
  return Refusal{&Loop, &Loop, whyNeedsR(*Cause) + ", in every iteration"};
}

} // namespace

std::optional<Refusal> whyNotRegion(const Node &Statement) {
  if (Statement.isLoop() && Statement.Head)
    return whyLeftToR(Statement);
  if (Statement.Is == Form::Callback)
    return Refusal{&Statement, &Statement, Statement.WhyCallback};
  if (!Statement.Before || (Statement.Does.Jumps && Statement.Is != Form::Return))
    return Refusal{&Statement, &Statement, "is inside an expression that R evaluates"};
  if (const Node *Cause = surelyNeedsR(Statement))
    return Refusal{Cause, &Statement, whyNeedsR(*Cause)};
  return std::nullopt;
}

std::optional<Refusal> whyNotWhole(const Function &Code) {
  if (Code.Does.Declares) // R would not check all that the callbacks give.
    return std::nullopt;
  for (const Node *N : Code.Nodes)
    if (std::optional<Refusal> Why = N->isLoop() ? whyLeftToR(*N) : std::nullopt)
      return Why;
  return std::nullopt;
}

} // namespace rcc
