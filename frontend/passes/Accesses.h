// Accesses.h: what a loop does to memory, and which of its iterations can meet there.
#pragma once

#include "frontend/ir/IR.h"

#include <set>

namespace rcc {

struct Access {
  ir::Op *User;
  const ir::Op *Base;
  ir::Op *Index; ///< Null if it could be any element.

  bool writes() const { return User->is(ir::Opcode::Store); }
};

/// The uses that `Body` makes of memory from outside it.
std::vector<Access> accessesOf(ir::Block &Body);

/// The variables, and the bases of the memory, that an op may write.
std::vector<const ir::Op *> writtenBy(const ir::Op &Each);
/// The same for all of `Body`.
std::set<const ir::Op *> changedBy(ir::Block &Body);
/// Whether it may run R code, or change memory that it is given no pointer to.
bool mayChangeObjects(const ir::Op &Each);

/// For each loop of a nest, from the outermost in: how many iterations lie between two accesses of
/// one element, if that is always the same.
using DependenceVector = llvm::SmallVector<std::optional<std::int64_t>, 2>;

/// For two accesses with one base, inside all of `Nest`. Absent if they never meet.
std::optional<DependenceVector> dependenceOf(const Access &From, const Access &To,
                                             llvm::ArrayRef<const ir::Op *> Nest);

/// Whether `Test` holds of the dependences of each store on each other access of its memory.
bool allDependences(llvm::ArrayRef<const ir::Op *> Nest,
                    llvm::function_ref<bool(const Access &Store, const DependenceVector &)> Test);

} // namespace rcc
