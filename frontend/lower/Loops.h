// Loops.h: loops whose bodies are R code.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

void lowerLoop(Lowering &L, const Node &Loop);
/// The same for a region that starts at the loop's head, after any number of iterations.
void resumeLoop(Lowering &L, const Node &Loop);
/// `break` or `next`.
[[noreturn]] void lowerJump(Lowering &L, const Node &Jump);

/// Lowers `Body` once for each index below `Count`, on behalf of the apply function `Call`. `Body`
/// may be called several times, until the forms of the variables settle; the last call counts.
void lowerIterations(Lowering &L, const Node &Call, Val Count, llvm::function_ref<void(Val)> Body);

} // namespace rcc
