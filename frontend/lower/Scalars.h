// Scalars.h: conversions between the ways of holding one R number.
//
// A number that cannot be NA and is known to be whole is an Index or a Bool, whatever its R type:
// that is how `x[i + 1]` becomes integer arithmetic although `1` is a double.
#pragma once

#include "frontend/lower/Value.h"

namespace rcc {

Val missingInt(ir::Builder &B);
/// What a subscript past the end reads: NA, except for raw bytes.
Val missingOf(ir::Builder &B, rcc_type Type);
Val emptyString(ir::Builder &B);

/// The constant `Number`, held as the R type `Type` allows.
Val numberOf(ir::Builder &B, double Number, rcc_type Type);

/// The same number held as `To`, which must be able to hold it. NA stays NA. A number held as a
/// string only fills a place that is never read.
Val represent(ir::Builder &B, Val Number, ir::Type To);
inline Val asDouble(ir::Builder &B, Val Number) { return represent(B, Number, ir::Type::Double); }
inline Val asInt(ir::Builder &B, Val Number) { return represent(B, Number, ir::Type::Int); }

/// The narrowest way to hold as the R type `Type` a number that is now held as `Held`.
ir::Type representationFor(ir::Type Held, rcc_type Type);
inline Val promote(ir::Builder &B, Val Number, rcc_type Type) {
  return represent(B, Number, representationFor(Number.type(), Type));
}

ir::Type pointerTo(rcc_type Type);
/// The widest type whose elements are stored behind such a pointer.
rcc_type typeBehind(ir::Type Pointer);
inline ir::Type storedAs(rcc_type Type) { return ir::pointeeOf(pointerTo(Type)); }

Val makeComplex(ir::Builder &B, Val Real, Val Imaginary);
Val realPart(ir::Builder &B, Val Z);
Val imaginaryPart(ir::Builder &B, Val Z);

/// `Condition ? A : C`, for numbers of one R type that may be held differently.
Val selectNumber(ir::Builder &B, Val Condition, Val A, Val C);

/// Truncated to an Index. NA, and what is beyond the integers, gives a number below -IntMax.
Val truncate(ir::Builder &B, Val Number);

Val isMissing(ir::Builder &B, Val Number);
/// Whether it is nonzero. Unspecified for NA.
Val isTrue(ir::Builder &B, Val Number);
Val makeLogical(ir::Builder &B, Val Truth, Val Missing);
Val asLogical(ir::Builder &B, Val Number);
Val logicalAnd(ir::Builder &B, Val X, Val Y);
Val logicalOr(ir::Builder &B, Val X, Val Y);

/// `X %% Y` or `X %/% Y` of whole numbers, where `Y` is not zero.
Val wholeDivision(ir::Builder &B, bool WantsRemainder, Val X, Val Y);

Val isWithin(ir::Builder &B, Val Whole, Range Bounds);

} // namespace rcc
