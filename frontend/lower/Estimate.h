// Estimate.h: guesses lengths and times from the inputs that the region is being compiled for.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// What `Number` is likely to be; its upper bound if nothing is known. It may guide a choice
/// between methods that are all right.
double estimate(const Lowering &L, Val Number);

/// The same for a pass; NaN if nothing is known.
double expectedValue(const Region &Plan, const ir::Op &Number);

/// For a region as it is lowered.
Prospect estimateProspect(const Region &Plan, ir::Block &Body, const Point &Start);

/// Whether the two would be equal in the first iteration, for the inputs as they are now.
bool startsAt(const Lowering &L, Val Index, Val Length);

} // namespace rcc
