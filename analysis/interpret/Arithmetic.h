// Arithmetic.h: builds the terms for numbers, and for addresses that are computed from them.
#pragma once

#include "analysis/interpret/State.h"

namespace rcc::analysis {

/// The `Number` of an operation.
namespace op {
enum : std::int64_t {
  // On integers that do not overflow.
  Add,
  Subtract,
  Multiply,
  Divide,
  Less,
  Equal,
  Both,    ///< Of two flags.
  Other,   ///< From here on, nothing is known but that equal operands give equal results.
  Convert, ///< Of `A` to a type, `B`, that holds any size.
  Instruction,
};
} // namespace op

const Term *operate(Terms &Make, std::int64_t Operator, const Term *A, const Term *B,
                    Ranges Bounds = Ranges::all());
/// The flag for whether `Number` is within `Bounds`.
const Term *isWithin(Terms &Make, const Term *Number, const Ranges &Bounds);
const Term *offsetFrom(Terms &Make, const Term *Pointer, const Term *Bytes);

/// The result of an instruction that has no effects. Null if it is of no kind that is understood.
const Term *compute(State &Now, const llvm::Instruction &Step,
                    llvm::ArrayRef<const Term *> Operands);

const Term *termOf(World &Shared, const llvm::Constant &Value);

} // namespace rcc::analysis
