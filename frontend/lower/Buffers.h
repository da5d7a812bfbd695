// Buffers.h: the memory that a region allocates. Each place that allocates has a buffer of its own.
#pragma once

#include "frontend/interface/Region.h"
#include "frontend/lower/Value.h"

#include "llvm/ADT/IntEqClasses.h"

namespace rcc {

class Buffers {
public:
  Buffers(ir::Builder &B, Region &Result) : Base(B.index(0)), B(B), Result(Result) {}

  int add();
  /// At run time.
  Val number(int Buffer) { return B.add(Base, Buffer); }
  /// Each level of a recursion has a full set of numbers of its own.
  Val calleeBase() { return B.add(Base, B.name(rt::BufferCount)); }
  void swap(int Buffer, Val Other, int OtherClass);
  /// Says that the memory of one may pass to the other.
  void join(int Buffer, int Other) { Classes.join(Buffer, Other); }

  Storage *newStorage(Storage Memory) { return &Storages.emplace_back(std::move(Memory)); }
  /// By age, so that the code does not depend on addresses.
  std::vector<const Storage *> inOrder(const std::set<const Storage *> &Some) const;

  /// An allocation that is to make an R vector, should its buffer be returned.
  void noteAllocation(int Buffer, ir::Op *Call) { Allocations.emplace_back(Buffer, Call); }
  void forgetAllocation() { Allocations.pop_back(); }
  void noteReturned(int Buffer) { Returned.push_back(Buffer); }

  /// Begins an outermost loop of the R code. The next two are about the latest such nest.
  void beginNest() { Nests.emplace_back(); }
  void noteWritten(int Buffer) { Nests.back().Written.insert(Buffer); }
  /// `Shown` has the buffers that each slot of one of the region's `Boxes` may show.
  void noteBoxed(std::size_t Box, std::multimap<int, int> Shown) {
    Nests.back().Boxed[Box] = std::move(Shown);
  }

  /// Settles which allocations are R vectors, and which items of lists are steady.
  void settle();

  Val Base; ///< The number of the first, at this level of a recursion.

private:
  struct Nest {
    std::set<int> Written;
    std::map<std::size_t, std::multimap<int, int>> Boxed;
  };

  template <typename Some> std::set<unsigned> classesOf(const Some &Numbers) const;
  void markSteadyItems();

  ir::Builder &B;
  Region &Result;
  llvm::IntEqClasses Classes; ///< Buffers that exchange memory.
  std::deque<Storage> Storages;
  std::vector<std::pair<int, ir::Op *>> Allocations;
  std::vector<int> Returned;
  std::vector<Nest> Nests;
};

} // namespace rcc
