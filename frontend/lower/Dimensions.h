// Dimensions.h: arrays of one dimension, or of more than two.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// The shape of an array of any rank with these extents.
Shape arrayShape(Lowering &L, llvm::ArrayRef<Val> Extents);

/// What one subscript for each dimension selects, with the array taken as a matrix: its first
/// dimension down, and all the others across.
struct Slice {
  Shape Grid;
  Value Down, Across;
  std::vector<Val> Counts; ///< For each dimension.
};

Slice selectSlice(Lowering &L, const Shape &Size, llvm::ArrayRef<Value> Subscripts);

/// `X[...]` with one subscript for each of two or more dimensions.
Value subsetArray(Lowering &L, const Value &X, llvm::ArrayRef<Value> Subscripts, bool Drop);

/// `Selected`, which one subscript took from an array of one dimension, in the shape R gives it.
Value asOneDimensional(Lowering &L, const Value &Selected);

} // namespace rcc
