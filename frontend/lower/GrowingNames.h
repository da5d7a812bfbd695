// GrowingNames.h: a vector that a loop appends to, with names that grow beside its elements.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Whether `V` is such a vector, or could be held as one.
bool mayGrowNames(const Value &V);
/// `V` as a record of its elements, its names, and whether it has any.
Value withGrowingNames(Lowering &L, const Value &V);
/// What the loop reads of such a variable: the elements, with names that are not known.
Value elementsOfGrowing(const Lowering &L, const Key &Name, const Value &Record);
/// Follows a loop. Makes vectors again of those that no loop around it carries.
void settleNames(Lowering &L, const Node &Loop);

} // namespace rcc
