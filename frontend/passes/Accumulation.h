// Accumulation.h: a nest of two loops that accumulates into a vector.
//
//   for (j in 1:n) for (i in 1:m) y[i] <- y[i] + a[i, j] * x[j]
//   for (i in 1:n) for (k in 1:m) out[i + k] <- out[i + k] + x[i] * w[k]
//
// It has no guards, and reads nothing of the vector but the element that it stores. So its steps
// may run in any order in which each element still receives its terms as written.
#pragma once

#include "frontend/passes/Rewrite.h"

namespace rcc {

struct Accumulation {
  static std::optional<Accumulation> find(ir::Op &Outer);

  ir::Op *Outer = nullptr, *Inner = nullptr;
  ir::Op *Store = nullptr;
  ir::Op *Old = nullptr; ///< The load of the element.
  std::int64_t Skew = 0; ///< How far the element moves in the outer loop: 0 or 1.
};

} // namespace rcc
