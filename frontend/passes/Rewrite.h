// Rewrite.h: what the passes that restructure loops have in common.
#pragma once

#include "frontend/passes/Passes.h"

namespace rcc {

using Substitution = std::map<const ir::Op *, ir::Op *>;

/// `Value`, of which nothing more is known.
inline ir::Val anyValue(ir::Op *Value) { return {Value, ir::Range::wholes()}; }

/// Visits the ops of the prologue, the body and the exits.
void walkAll(ir::Unit &Code, llvm::function_ref<void(ir::Op &)> Visit);

/// Visits `Root` and all that is below it.
void walkFrom(ir::Op &Root, llvm::function_ref<void(ir::Op &)> Visit);

/// Visits each loop that is outside every kernel and subroutine, inner ones first. `Visit` may
/// insert ops beside it.
void forEachSerialLoop(ir::Block &Root, llvm::function_ref<void(ir::Op &)> Visit);

std::size_t positionOf(const ir::Op &Each);
void substitute(ir::Op &User, const Substitution &New);
/// Moves `Each`, with all that is below it, to the end of the current block.
void moveHere(ir::Builder &B, ir::Op &Each);

/// Emits a loop of `Count` iterations that jit_explain() takes for part of `Model`.
ir::Op *emitLoopLike(ir::Builder &B, const ir::Op &Model, ir::Val Count,
                     llvm::function_ref<void(ir::Val)> Body);

/// Has a counted loop run `Count` of its iterations, from `First` on. Gives its new counter, which
/// the body and its exits see only as part of a sum.
ir::Val restartCounter(ir::Builder &B, ir::Op &Loop, ir::Val First, ir::Val Count);

/// A scratch buffer of doubles, or else a way out by that guard.
ir::Val reserveDoubles(RegionIR &IR, ir::Val Length, std::string Hint, int GuardNumber);

/// Computes again, in the current block, the pure values and loads that `From` defines.
struct Copier {
  ir::Val operator()(ir::Op *Value);

  ir::Builder &B;
  const ir::Block &From;
  Substitution Copies; ///< It starts with a value for each op of any other kind.
};

} // namespace rcc
