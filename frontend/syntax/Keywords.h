// Keywords.h: the calls that are R's syntax.
#pragma once

#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Syntax.h"

namespace rcc {

/// Gives a call its form, if it is spelt as a keyword. That name may still have been redefined.
void recogniseKeyword(Node &N);

/// The form of a well-made call of `Name`.
Form formOf(std::string_view Name);

/// Whether `N` is written as a call of one of R's functions that has any of these traits.
inline bool isCallWith(const Node &N, TraitSet Traits) {
  return N.Is == Form::Call && hasTrait(N.Name, Traits);
}

} // namespace rcc
