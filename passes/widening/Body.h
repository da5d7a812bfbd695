// Body.h: one iteration of an independent loop, as far as lanes will run it.
#pragma once

#include "passes/widening/Marks.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Error.h"

namespace llvm {
class AAResults;
class DominatorTree;
} // namespace llvm

namespace rcc::widening {

/// An edge that lanes do not follow. As soon as one of them takes it, they all stop.
struct Escape {
  llvm::BasicBlock *To;
  /// The scalar loop runs their iterations again. Otherwise the edge is an exit, and is taken.
  bool Reruns;
};

struct Node {
  llvm::BasicBlock *Block;
  /// Positions, each once. Only the header of an inner loop can be this node or an earlier one.
  llvm::SmallVector<unsigned, 2> Successors;
  llvm::SmallVector<Escape, 1> Escapes;
};

struct Body {
  llvm::Loop *Whole;
  const llvm::LoopInfo *Loops;
  llvm::PHINode *Counter; ///< It counts up by one, while it is below `End`.
  llvm::Value *End;
  llvm::Value *Holds; ///< Whether the iterations are independent this time.

  /// From the header to the latch. Each inner loop is a run of nodes, and so is each branch's arm.
  std::vector<Node> Nodes;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Positions{};

  /// What depends on earlier iterations, in order. It is pure, and nothing else depends on it.
  llvm::SetVector<llvm::Instruction *> Carried;

  /// An iteration may stop the loop for a cause of its own, so later ones might never have run.
  bool MayFail = false;

  /// Whether `Value` is computed in the loop.
  bool defines(const llvm::Value *Value) const {
    const auto *I = llvm::dyn_cast<llvm::Instruction>(Value);
    return I && Whole->contains(I);
  }

  /// Whether lanes can go from one block to the other.
  bool hasEdge(const llvm::BasicBlock *From, const llvm::BasicBlock *To) const {
    return Positions.contains(From) && Positions.contains(To) &&
           llvm::is_contained(Nodes[Positions.at(From)].Successors, Positions.at(To));
  }

  const llvm::Loop *loopAt(unsigned Position) const {
    return Loops->getLoopFor(Nodes[Position].Block);
  }
};

/// The error says why the loop cannot run in lanes.
llvm::Expected<Body> findBody(llvm::Loop &Whole, const llvm::CallInst &Mark,
                              const llvm::LoopInfo &Loops, const llvm::DominatorTree &Dominators,
                              llvm::AAResults &Aliases);

} // namespace rcc::widening
