// Route.h: the one path through a body's nodes that all lanes take together.
#pragma once

#include "passes/widening/Body.h"

#include "llvm/ADT/BitVector.h"

namespace rcc::widening {

class Route {
public:
  explicit Route(const Body &Loop);

  /// Takes note that lanes may part at the branch that ends a node.
  void diverge(unsigned Position) { Diverges.set(Position); }
  /// Brings the route up to date with the branches that diverge. False if it was.
  bool update();

  bool diverges(unsigned Position) const { return Diverges[Position]; }
  /// Whether lanes may wait for the node while others run, and so reach it at different times.
  bool isDeferred(unsigned Position) const { return Deferred[Position]; }
  /// The nodes that lanes may be waiting for when control is at this one.
  const llvm::BitVector &waitingAt(unsigned Position) const { return Waiting[Position]; }

  /// Where control goes from a node once lanes have been sent to `Targets`, except back to a
  /// header.
  unsigned next(unsigned From, llvm::ArrayRef<unsigned> Targets = {}) const;

  /// An earlier node that exactly the same lanes run, if there is one.
  std::optional<unsigned> twinOf(unsigned Position) const;

private:
  llvm::BitVector ahead(unsigned From, llvm::ArrayRef<unsigned> Targets) const;
  bool passOn(unsigned From, llvm::ArrayRef<unsigned> Targets);

  const Body &Loop;
  llvm::BitVector Diverges, Deferred;
  std::vector<llvm::BitVector> Waiting;
};

} // namespace rcc::widening
