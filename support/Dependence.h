// Dependence.h: can two different iterations of a loop touch the same element?
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <map>
#include <optional>

namespace rcc {

/// `Stride * counter + Offset + the sum of Terms`, where each term is a multiple of some value
/// that does not change in the loop. The caller chooses what identifies such a value.
struct Affine {
  std::int64_t Stride = 0;
  std::int64_t Offset = 0;
  std::map<const void *, std::int64_t> Terms;

  /// `*this + Factor * Other`, unless a coefficient overflows.
  std::optional<Affine> plus(const Affine &Other, std::int64_t Factor) const;
};

/// One dimension of an access. Absent if it is not affine.
using Subscript = std::optional<Affine>;

/// False only if two accesses to one array, each within bounds in every dimension, are proved
/// never to meet in different iterations.
bool mayConflict(llvm::ArrayRef<Subscript> A, llvm::ArrayRef<Subscript> B);

} // namespace rcc
