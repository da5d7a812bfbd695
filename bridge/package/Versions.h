// Versions.h: the regions of a function that a package is to carry.
#pragma once

#include "bridge/code/Session.h"

namespace rcc::package {

/// A fast version for the types in `Frame`. If that makes bets, a cautious one follows, for the
/// calls that lose them. The names of each start with its `prefixOf()`. Throws a Refusal.
std::vector<Region> planVersions(CompiledFunction &Code, const Scopes &Around, SEXP Frame,
                                 const std::string &Stem);

inline std::string prefixOf(const std::string &Stem, std::size_t Version) {
  return Stem + (Version == 0 ? "_" : "_cautious_");
}

/// What a guard would say.
Refusal refusalOf(const Guard &Way);

/// Blames the function's last statement.
Refusal refusalOf(const Function &Code, Reason Why);

} // namespace rcc::package
