// Environments.h: the variables of an environment that is a value.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

struct Variable {
  Value Environment; ///< Boxed, and known to be one.
  Value Name;
  bool Inherits = false;
};

enum class WhenAbsent : std::uint8_t { Null, Error };

/// Guards that `V` is an environment, whatever its class.
Value requireEnvironment(Lowering &L, const Value &V, std::string_view Callee);

Value readFrom(Lowering &L, const Variable &Where, WhenAbsent Absent);
/// For a store into a part of it, which must follow at once. It gives up on an active binding.
Value borrowFrom(Lowering &L, const Variable &Where);
/// The same for a function, which stays boxed.
Value functionIn(Lowering &L, const Variable &Where);
Val isBound(Lowering &L, const Variable &Where);

void writeTo(Lowering &L, const Variable &Where, const Value &New);
/// Stores into its vector or list in place. `Item` is held as `Tag` says, and `Index` counts from
/// 0.
void writeElement(Lowering &L, const Variable &Where, Val Index, Val Item, Val Tag);
void remove(Lowering &L, const Variable &Where);

Value countVariables(Lowering &L, const Value &Environment);
Value listVariables(Lowering &L, const Value &Environment, Val TakesAll, Val Sorts);

} // namespace rcc
