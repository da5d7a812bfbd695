// Searching.h: the routines of rt_headers/rcc_routines.h that sort and search.
#pragma once

#include "runtime/Loader.h"

#include <span>

namespace rcc {

/// How many of `Items` pass `Test`, which holds for a first part of them. There must be some.
/// Where to go on is computed, since a branch would be mispredicted half of the time.
int countLeading(std::span<const double> Items, auto Test) {
  std::size_t Low = 0;
  for (std::size_t Left = Items.size(); Left > 1; Left -= Left / 2)
    Low = __builtin_unpredictable(Test(Items[Low + Left / 2])) ? Low + Left / 2 : Low;
  return static_cast<int>(Low) + Test(Items[Low]);
}

std::vector<HostSymbol> searchingSymbols();

} // namespace rcc
