// Fold.h: loops that reduce a vector to a few numbers.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

using Tuple = std::vector<Val>;

struct Fold {
  /// Its types are those of every tuple, and its bounds those of every result.
  Tuple Identity;
  std::function<Tuple(Val Item, Val Index)> Lift;
  std::function<Tuple(const Tuple &Earlier, const Tuple &Later)> Merge;
  /// Whether elements may be merged in groups, which lets the loop become a reduce kernel.
  bool IsAssociative = true;
};

Tuple fold(Lowering &L, const Value &X, const Fold &How);

/// For each of `Count` tests, whether any element passes it.
Fold anyOf(ir::Builder &B, std::size_t Count, std::function<Tuple(Val)> Tests);

enum class Total : std::uint8_t { Sum, Mean };

/// sum(X) or mean(X), as a double that agrees with R's.
Val accurateTotal(Lowering &L, const Value &X, Total Wanted);

} // namespace rcc
