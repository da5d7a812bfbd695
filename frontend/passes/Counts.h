// Counts.h: the variables to which a loop only adds small whole numbers.
//
//   if (dx * dy > 0) concordant <- concordant + 1
//
// Such a sum is exact in any order, whether R has it as an integer or as a double.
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

/// The variables from outside `Body` that it writes, in the order of their first writes.
std::vector<ir::Op *> carriedBy(ir::Block &Body);

} // namespace rcc
