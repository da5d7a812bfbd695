// Lower.h: the functions that rows of the table name. Each emits the fast version of a call.
#pragma once

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Calls.h"
#include "frontend/lower/Scalars.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {

using LowerFunction = Value(Lowering &L, const Invocation &Call);

// Arithmetic.cpp
LowerFunction lowerPlusOrMinus, lowerTimes, lowerDivide, lowerPower, lowerModulo, lowerAbs;
// Logic.cpp
LowerFunction lowerCompare, lowerAndOr, lowerNot, lowerIfElse, lowerClassify;
// Maths.cpp
LowerFunction lowerMaths, lowerPnorm, lowerRounding, lowerLog, lowerParallelExtreme;
// Reductions.cpp
LowerFunction lowerSum, lowerMean, lowerProd, lowerExtreme, lowerWhichExtreme, lowerAnyAll,
    lowerCumulative, lowerWhich, lowerTabulate;
// Sequences.cpp
LowerFunction lowerColon, lowerSeqLen, lowerSeqAlong, lowerSeq, lowerRep, lowerRev;
// Vectors.cpp
LowerFunction lowerCombine, lowerList, lowerVector, lowerCoerce, lowerSubset, lowerElement,
    lowerField;
// Matrices.cpp
LowerFunction lowerMatrix, lowerTranspose, lowerDrop, lowerProduct, lowerSpread, lowerIdentity;
// Inspect.cpp
LowerFunction lowerLength, lowerExtent, lowerDim, lowerIs, lowerIsTrue, lowerInvisible,
    lowerMissing, lowerRequire;
// Apply.cpp
LowerFunction lowerSapply, lowerApply;
// Random.cpp
LowerFunction lowerDraw;

/// The type of arithmetic on values of these types: integer at least.
inline Val arithmeticTag(ir::Builder &B, Val A, Val C) {
  return B.max(B.max(A, C), B.index(RCC_INTEGER));
}

/// The lesser or greater of two numbers, as min() and max() define it.
Val extremeOf(ir::Builder &B, bool IsMax, Val A, Val C);

} // namespace rcc
