// Join.h: keeps the number of states bounded.
//
// Paths that have built different things are kept apart, each with the facts that led to it. So in
//
//   if (full) ans = allocVector(VECSXP, 3);  ...  if (full) return ans;
//
// the path on which `ans` is unset never reaches the `return`. Paths that differ in nothing that
// could show in the result are joined at once. See Das, Lerner and Seigle, "ESP" (PLDI 2002).
#pragma once

#include "analysis/interpret/State.h"

namespace rcc::analysis {

/// Whether a register may yet be read.
using Liveness = llvm::function_ref<bool(unsigned Register)>;

enum class Distance : std::uint8_t {
  None,
  Slight, ///< In a size, a flag, or which of two similar objects is meant.
  Wide,   ///< In a type or a name.
};

Distance distanceBetween(const State &A, const State &B, Liveness IsLive);

/// Adds `New`, and joins the two nearest states if there are too many.
void addState(States &All, State New, Liveness IsLive, bool KeepsApart);

/// A term for a value that may be either. If one is null, so is the result.
const Term *either(State &Now, const Term *A, const Term *B);

/// The state at the head of a loop, which grows until it covers every iteration.
class LoopHead {
public:
  /// The numbers in the registers `Varying` are taken to change from the start.
  LoopHead(State Entry, llvm::ArrayRef<unsigned> Varying);

  /// False if it covered `Arriving` already.
  bool widen(const State &Arriving, Liveness IsLive);

  State Now;

private:
  unsigned Birth; ///< The id of a term, which tells older terms from those of an iteration.
};

} // namespace rcc::analysis
