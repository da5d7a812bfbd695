// Callbacks.h: expressions that R evaluates in the middle of a fast version.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Whether `N` is an expression of the root function that can be handed to R by itself.
bool standsAlone(const Lowering &L, const Node &N);

/// The value of such an expression: by a callback if R is to evaluate it in line, else `InPlace`.
Value callBackOr(Lowering &L, const Node &N, llvm::function_ref<Value()> InPlace);

/// What a guard assumes if the expression in hand is to become a callback once that has failed
/// often.
Speculation betAgainstCallback(const Lowering &L);

/// Gives up at code that needs R. If that turns out to be common, it becomes a callback.
[[noreturn]] void leaveToR(const Lowering &L, const Reason &Why);

/// Before a loop: no callback need watch an input or a function that is not used again.
void forgetEarlierUses(Lowering &L);

/// Takes a checkpoint where paths meet inside a statement, after a callback on some of them.
void checkpointAfter(Lowering &L, const Node &N, const Value &Result);

} // namespace rcc
