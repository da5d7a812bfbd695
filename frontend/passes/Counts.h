// Counts.h: the variables to which a loop only adds small whole numbers, or that keep an extreme.
//
//   if (dx * dy > 0) concordant <- concordant + 1
//
//   widest <- max(widest, gap)
//
// Both are exact however the iterations are grouped, whether R has an integer or a double.
#pragma once

#include "frontend/ir/Builder.h"

#include "llvm/ADT/DenseSet.h"

namespace rcc {

struct Count {
  ir::Op *Variable;
  /// The loop's ops that hold it or a part of it, and its checks for overflow.
  llvm::DenseSet<const ir::Op *> Web;
  /// Those checks all hold while it is from 0 to below this.
  std::int64_t Limit = ir::WholeMax;
};

/// Absent unless `Variable`, which is from outside `Body`, is one.
std::optional<Count> countIn(ir::Block &Body, ir::Op &Variable);

struct Extreme {
  ir::Op *Variable;
  rt::Symbol Merge; ///< Of an earlier and a later one.
};

/// The same. A test of it for NA counts only for the value that it starts with.
std::optional<Extreme> extremeIn(ir::Block &Body, ir::Op &Variable);

/// The variables from outside `Body` that it writes, in the order of their first writes.
std::vector<ir::Op *> carriedBy(ir::Block &Body);

} // namespace rcc
