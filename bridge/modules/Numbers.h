// Numbers.h: R's atomic vectors to and from C's numbers.
//
// A number is converted only if it keeps its value, except that floating point rounds. Items lie
// `Stride` bytes apart, and need not be aligned.
#pragma once

#include "bridge/r/Objects.h"
#include "metadata/Types.h"

namespace rcc::modules {

/// Whether the type and class of `Value` suit the numbers of `Type`.
bool holdsNumbersFor(const DataType &Type, SEXP Value);

/// The type of R vector that holds numbers of `Type`.
SEXPTYPE vectorTypeOf(const DataType &Type);

/// An array of `Type` is an R vector's elements, bit for bit.
bool hasLayoutOfVector(const DataType &Type);
/// And `Value` is such a vector.
bool hasLayoutOf(const DataType &Type, SEXP Value);

/// Converts all of `Value`, or refuses the first element that does not fit.
void storeNumbers(const DataType &Type, SEXP Value, const Place &Where, char *To,
                  std::int64_t Stride);

/// False if `Size` does not fit the integer `Type`.
bool storeSize(const DataType &Type, std::int64_t Size, char *To);

/// A vector without attributes.
SEXP loadNumbers(const DataType &Type, const char *From, std::int64_t Count, std::int64_t Stride);

} // namespace rcc::modules
