// NeedsR.h: questions about the parts of a function that only R can evaluate.
#pragma once

#include "frontend/syntax/Syntax.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace rcc {

/// Whether it is a callback, or a call of a builtin that has no fast version.
bool needsR(const Node &N);
/// For such a node; it finishes "it ...".
Reason whyNeedsR(const Node &N);
Reason whyOnlyRCanCall(std::string_view Name);

/// The first node that passes `Test`, among those that are evaluated whenever `N` is evaluated to
/// its end. It looks into the closures that are called, but not into what needs R.
const Node *findSure(const Node &N, llvm::function_ref<bool(const Node &)> Test);
inline const Node *surelyNeedsR(const Node &N) { return findSure(N, needsR); }
/// The same for a call itself, whatever its arguments are.
inline const Node *alwaysNeedsR(const Node &N) {
  return needsR(N) || (N.Is == Form::Call && N.Callee) ? surelyNeedsR(N) : nullptr;
}
/// The same as findSure(), for one iteration of a loop.
const Node *findInEachIteration(const Node &Loop, llvm::function_ref<bool(const Node &)> Test);

/// Whether `N`, or a closure that it calls, may raise an error by design or do what only R knows.
bool mayStop(const Node &N);

/// Whether `N` evaluates its parts at most once, in order, and never looks at their code. R can
/// then finish it with the values of some parts in their place.
bool isTransparent(const Node &N);

/// Whether it has a loop that runs in the frame of its own function.
bool hasOwnLoop(const Node &N);

/// What a statement evaluates before anything else: all of it, or its condition or sequence.
const Node &expressionOf(const Node &Statement);

} // namespace rcc
