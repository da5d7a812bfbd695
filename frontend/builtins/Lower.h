// Lower.h: the functions that rows of the table name. Each emits the fast version of a call.
#pragma once

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Calls.h"
#include "frontend/lower/Scalars.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {

// Arithmetic.cpp
LowerFunction lowerPlusOrMinus, lowerTimes, lowerDivide, lowerModulo, lowerAbs;
// Logic.cpp
LowerFunction lowerCompare, lowerAndOr, lowerNot, lowerIfElse, lowerClassify, lowerBits;
// Maths.cpp
LowerFunction lowerMaths, lowerPower, lowerDnorm, lowerPnorm, lowerLogistic, lowerRounding,
    lowerLog, lowerParallelExtreme;
// Reductions.cpp
LowerFunction lowerSum, lowerMean, lowerProd, lowerExtreme, lowerWhichExtreme, lowerAnyAll,
    lowerRange, lowerCovariance, lowerDeviation, lowerCumulative, lowerWhich, lowerTabulate;
// Searching.cpp
LowerFunction lowerOrder, lowerMedian, lowerMatch, lowerFirstDuplicate, lowerIntervals;
// Sequences.cpp
LowerFunction lowerColon, lowerSeqLen, lowerSeqAlong, lowerSeq, lowerRep, lowerRev;
// Vectors.cpp
LowerFunction lowerCombine, lowerList, lowerAsList, lowerUnlist, lowerVector, lowerCoerce,
    lowerSubset, lowerElement, lowerField;
// Matrices.cpp
LowerFunction lowerMatrix, lowerTranspose, lowerPermute, lowerDrop, lowerSpread, lowerIdentity,
    lowerLineTotals;
// Products.cpp
LowerFunction lowerProduct, lowerCrossProduct, lowerOuterIsPlain;
// Cbind.cpp
LowerFunction lowerBind;
// LinearAlgebra.cpp
LowerFunction lowerSolve, lowerTriangularSolve, lowerCholesky, lowerDeterminant, lowerNorm;
// Inspect.cpp
LowerFunction lowerLength, lowerExtent, lowerDim, lowerIs, lowerIsTrue, lowerIsShort,
    lowerIsSameMemory, lowerInvisible, lowerIsVector, lowerIsNamed, lowerRequire, lowerOnDevice,
    lowerBet;
// Apply.cpp
LowerFunction lowerSapply, lowerApply, lowerMapply, lowerFilter, lowerReduce, lowerReplicate;
// Labelled.cpp
LowerFunction lowerAllEqual, lowerQuantile, lowerWhichCells;
// Control.cpp
LowerFunction lowerMatchArg, lowerDoCall, lowerCatching;
// Missing.cpp
LowerFunction lowerMissing, lowerCountArguments;
// Random.cpp
LowerFunction lowerDraw, lowerDistinct, lowerWeighted;

/// The type of arithmetic on values of these types: integer at least.
inline Val arithmeticTag(ir::Builder &B, Val A, Val C) {
  return B.max(B.max(A, C), B.index(RCC_INTEGER));
}

/// The lesser or greater of two numbers, as min() and max() define it.
Val extremeOf(ir::Builder &B, bool IsMax, Val A, Val C);

/// A number as as.integer() gives it, where that is silent.
Val toInteger(Lowering &L, Val Item);
/// For arithmetic that R does in C. Portable code may meet an R whose compiler has contracted that.
void requireUnfused(Lowering &L);

/// The address of the elements of `V`, as doubles.
Val doublesOf(Lowering &L, const Value &V);
/// The same for two values. If they are one value, the addresses are equal.
std::pair<Val, Val> doublesOfBoth(Lowering &L, const Value &X, const Value &Y);
/// What a routine of rcc_routines.h writes to its first parameter. If it can yield false, `Failure`
/// says why.
Value resultOfRoutine(Lowering &L, rt::Symbol Routine, rcc_type Type, const Shape &Size,
                      llvm::ArrayRef<Val> Arguments, const Reason &Failure = {});

/// Whether the row is called by name, so that `Call.Call` has its arguments as they were written.
bool isDirect(const Invocation &Call);
/// The call of base R's `Name` that has `Call` as its argument at `Position`, or null. Nothing else
/// sees that value, so it may lack whatever that function ignores.
const Node *consumerOf(const Invocation &Call, std::string_view Name, std::size_t Position);

} // namespace rcc
