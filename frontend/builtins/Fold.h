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

/// The same for an associative fold whose result is settled once `IsSettled` holds of the elements
/// so far. Only what decides that need be right then.
Tuple foldUntil(Lowering &L, const Value &X, const Fold &How,
                llvm::function_ref<Val(const Tuple &)> IsSettled);

/// For each of `Count` tests, whether any element passes it.
Fold anyOf(ir::Builder &B, std::size_t Count, std::function<Tuple(Val)> Tests);

/// The running results of a fold.
class Accumulators {
public:
  Accumulators(ir::Builder &B, const Fold &How);

  Tuple read() const;
  void include(const Tuple &Part) const;
  /// For the loop that includes parts, so that it may become a reduce kernel.
  ir::Reduction describe() const;

private:
  ir::Builder &B;
  const Fold &How;
  std::vector<ir::Op *> Variables;
};

/// Whether a reduction here is not worth a kernel. On a device any is, so that its data can stay.
bool isTooLight(const Lowering &L);

} // namespace rcc
