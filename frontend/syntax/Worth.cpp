// Worth.cpp: finds the loops that would need R in every iteration.
//
//   for (i in seq_len(n)) { report(i); for (j in 1:m) ... }
//
// Byte code calls `report` for less than a hand-over costs, and the inner loop is a region anyway.
// The outer loop is only worth compiling if that is the way to reach a loop in another function.
#include "frontend/syntax/Worth.h"

#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

constexpr int DeepestCall = 4;

/// A node that R has to run whenever `N` is evaluated to its end.
const Node *surelyNeedsR(const Node &N, int Depth = 0) {
  if (N.Is == Form::Callback ||
      (N.Is == Form::Call && N.Row && !N.Row->Lower && N.Row->Prelude.empty()))
    return &N;
  if (N.Is == Form::Call && N.Callee)
    return Depth < DeepestCall ? surelyNeedsR(N.Callee->body(), Depth + 1) : nullptr;
  bool EvaluatesAll = N.Is == Form::Block || N.isAssignment() ||
                      (N.Is == Form::Call && N.Row && !N.Row->has(trait::Lazy));
  if (N.Is == Form::Literal || N.Is == Form::Repeat || N.Is == Form::For)
    return nullptr;
  for (const Argument &Part : llvm::ArrayRef(N.Arguments).take_front(EvaluatesAll ? N.size() : 1)) {
    if (const Node *Found = surelyNeedsR(*Part.Value, Depth))
      return Found;
    if (Part.Value->Does.Jumps && !Part.Value->isLoop())
      break;
  }
  return nullptr;
}

bool callsLoop(const Node &Root) {
  bool Found = false;
  forEachNode(Root, [&](const Node &N) {
    Found |= N.Is == Form::Call && (N.Row ? N.Row->takesFunction() && N.Row->Lower : N.Does.Loops);
  });
  return Found;
}

std::optional<Refusal> whyLeftToR(const Node &Loop) {
  const Node *Cause = Loop.Is == Form::While ? surelyNeedsR(Loop[0]) : nullptr;
  Cause = Cause ? Cause : surelyNeedsR(Loop.last());
  if (!Cause || callsLoop(Loop.last()))
    return std::nullopt;
  return Refusal{&Loop, &Loop,
                 (Cause->Is == Form::Callback
                      ? Cause->WhyCallback
                      : "calls `" + Cause->Name + "`, which only R can run") +
                     ", in every iteration; do that before or after the loop"};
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
    return Refusal{Cause, &Statement, "calls `" + Cause->Name + "`, which only R can run"};
  return std::nullopt;
}

std::optional<Refusal> whyNotWhole(const Function &Code) {
  for (const Node *N : Code.Nodes)
    if (std::optional<Refusal> Why = N->isLoop() ? whyLeftToR(*N) : std::nullopt)
      return Why;
  return std::nullopt;
}

} // namespace rcc
