// Representation.h: how lists of different kinds come to share one form where paths meet.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

enum class Representation : std::uint8_t {
  AsGiven,
  GrowingNames,
  Record, ///< An input is taken apart.
  Items,  ///< A vector of references.
  Boxed,
};

/// For values that cannot share a form as they are. `AsGiven` if nothing helps.
Representation commonRepresentation(Lowering &L, const Value &A, const Value &B);
/// Gives the variable `Name` that representation, if it can have it.
void changeRepresentation(Lowering &L, const Key &Name, Representation Wanted);
/// For a path whose value does not suit the others'. If that is often taken, all are boxed.
[[noreturn]] void giveUpMeeting(const Lowering &L, const Reason &Why);

} // namespace rcc
