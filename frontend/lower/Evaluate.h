// Evaluate.h: the walk over syntax.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Lowers the region that starts at `L.Start`.
void lowerRegion(Lowering &L);

/// Emits the code for `N` in the active frame. Throws Diverged or Unsupported if it gives no value.
Value evaluate(Lowering &L, const Node &N);

/// Ends the call of the active frame.
[[noreturn]] void returnValue(Lowering &L, const Value &Given);

/// Evaluates the nodes in order, and shields each value from the assignments of later ones.
std::vector<Value> evaluateAll(Lowering &L, llvm::ArrayRef<const Node *> Nodes);

/// Thrown when a function is too large to be worth a fast version.
struct TooLarge {};

} // namespace rcc
