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

/// The sum of `X` exactly as R computes it, as an Extended.
Val extendedSum(Lowering &L, const Value &X);
/// Whether accurateSum() comes to the same thing.
bool sumsSerially(const Lowering &L, const Value &X);
/// The sum of `X`, over `Count` if that is given, as accurate as R's.
Val accurateSum(Lowering &L, const Value &X, Val Count = {});

} // namespace rcc
