// Scalars.h: conversions between the ways of holding one R number.
//
// A number that cannot be NA and is known to be whole is an Index or a Bool, whatever its R type:
// that is how `x[i + 1]` becomes integer arithmetic although `1` is a double.
#pragma once

#include "frontend/lower/Value.h"

namespace rcc {

Val missingInt(ir::Builder &B);
Val missingOf(ir::Builder &B, rcc_type Type);

/// The constant `Number`, held as the R type `Type` allows.
Val numberOf(ir::Builder &B, double Number, rcc_type Type);

/// The same number held as `To`, which must be able to hold it. NA stays NA.
Val represent(ir::Builder &B, Val Number, ir::Type To);
inline Val asDouble(ir::Builder &B, Val Number) { return represent(B, Number, ir::Type::Double); }
inline Val asInt(ir::Builder &B, Val Number) { return represent(B, Number, ir::Type::Int); }

/// The narrowest way to hold as the R type `Type` a number that is now held as `Held`.
ir::Type representationFor(ir::Type Held, rcc_type Type);
inline Val promote(ir::Builder &B, Val Number, rcc_type Type) {
  return represent(B, Number, representationFor(Number.type(), Type));
}

inline ir::Type storedAs(rcc_type Type) {
  return Type == RCC_DOUBLE ? ir::Type::Double : ir::Type::Int;
}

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
