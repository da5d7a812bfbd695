// Describe.h: between terms, which mean something on one path only, and shapes.
#pragma once

#include "analysis/interpret/State.h"

namespace rcc::analysis {

/// The parameter that `Value` is, perhaps coerced; null if there is no one such.
const Term *argumentBehind(const Term *Value);

Size sizeOf(const Term *Number);

/// Adds what `Value` may be to the result of the routine.
void describeResult(const State &Now, const Term *Value, const Term *Length);

/// Makes a value like `Described`, which a function with these arguments has returned.
const Term *instantiate(State &Now, const Shape &Described, llvm::ArrayRef<const Term *> Arguments);

} // namespace rcc::analysis
