// Subscripts.h: what a subscript selects, and reading it.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Takes the zeros out of the subscripts of `Call`, a call of `[`, if there is reason to expect
/// any.
void dropZeros(Lowering &L, const Node &Call, llvm::MutableArrayRef<Value> Subscripts);

/// The positions, counted from 0, that `Subscript` selects in a dimension of `Extent`. All are
/// within bounds, though a lazy result has not been checked yet.
Value selectPositions(Lowering &L, const Value &Subscript, Val Extent);
/// Whether they are consecutive and ascending.
bool isRun(const Value &Positions);
Val positionAt(ir::Builder &B, const Value &Positions, Val Index);

/// Whether a subscript is one number that is taken to be positive.
bool selectsOne(const Value &Subscript);
/// That number less one, unchecked.
Val positionOf(Lowering &L, const Value &Subscript);
/// Whether such a position is that of a zero. It is bet not to be, until that has failed.
Val isZeroPosition(Lowering &L, Val Index);

/// `Subscript`, with a matrix of coordinates into `X` turned into a plain vector of subscripts.
Value asLinear(Lowering &L, const Value &X, const Value &Subscript);

Value subsetVector(Lowering &L, const Value &X, const Value &Given);
Value subsetMatrix(Lowering &L, const Value &X, const Value &Rows, const Value &Columns, bool Drop);
/// The same for positions. With `Thin`, what is known to be one row or column is a vector.
Value readBlock(Lowering &L, const Value &X, const Value &Down, const Value &Across, bool Thin);
/// The elements of `V`, without dimensions.
Value asVector(Lowering &L, const Value &V);
/// `X` without its dimensions of extent 1.
Value dropDimensions(Lowering &L, const Value &X);

} // namespace rcc
