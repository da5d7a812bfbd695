// Kinds.h: the lowering functions for complex numbers, raw bytes, arrays and labels.
#pragma once

#include "frontend/builtins/Lower.h"

namespace rcc {

// Complex.cpp
LowerFunction lowerComplexArithmetic, lowerComplexCompare, lowerComplexPart, lowerComplexMaths,
    lowerComplexSum, lowerComplexProd, lowerAsComplex, lowerComplex;
// Raw.cpp
LowerFunction lowerAsRaw, lowerRawAsIntegers, lowerRawLogic;
// Matrices.cpp, Inspect.cpp and Names.cpp
LowerFunction lowerArray, lowerNames, lowerSetNames, lowerSetDimnames, lowerLabelledMatrix;

/// A number that compares with `Bound` as `Number` does, and may cost less.
Val againstBound(ir::Builder &B, Val Number, Val Bound);

} // namespace rcc
