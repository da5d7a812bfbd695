// FlowGraph.h: a function's blocks in the order in which they are interpreted: each after its
// predecessors, but for a loop's head, and each loop in one piece.
#pragma once

#include "analysis/Program.h"

namespace llvm {
class Loop;
class LoopInfo;
} // namespace llvm

namespace rcc::analysis {

class FlowGraph {
public:
  struct Block {
    const llvm::BasicBlock *Code;
    unsigned FirstRegister = 0; ///< After those of its phis.
    /// For a loop's head, the position after the loop; otherwise 0.
    unsigned LoopEnd = 0;
    /// The loop makes or changes R objects, so that its iterations are worth telling apart.
    bool Builds = false;
  };

  /// What a jump gives to a phi.
  using Assignment = std::pair<unsigned, const llvm::Value *>;

  FlowGraph(const Program &Whole, llvm::Function &Code);

  unsigned positionOf(const llvm::BasicBlock *Code) const { return Positions.lookup(Code); }
  /// Arguments and instructions are numbered in order. One that no other block reads has this too.
  static constexpr unsigned Temporary = 1U << 31U;
  unsigned registerOf(const llvm::Value *Value) const { return Registers.lookup(Value); }
  llvm::ArrayRef<Assignment> assignments(unsigned From, unsigned To) const;
  /// Whether `Register` comes before `FirstUnset`, and may be read in block `Position` or later.
  bool isLive(unsigned Register, unsigned Position, unsigned FirstUnset) const {
    Register &= ~Temporary;
    return Register < (FirstUnset & ~Temporary) && LastUses[Register] >= Position;
  }
  std::size_t size() const { return LastUses.size(); }

  /// Empty if the function jumps into a loop, calls setjmp() or catches exceptions.
  std::vector<Block> Blocks;

private:
  using Members = llvm::DenseMap<const llvm::Loop *, std::vector<const llvm::BasicBlock *>>;

  bool place(const Program &Whole, const llvm::LoopInfo &Loops, const Members &All,
             const llvm::Loop *Region);
  void findUses(const llvm::LoopInfo &Loops);

  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Positions;
  llvm::DenseMap<const llvm::Value *, unsigned> Registers;
  llvm::DenseMap<std::pair<unsigned, unsigned>, llvm::SmallVector<Assignment, 2>> Assignments;
  std::vector<unsigned> LastUses;
};

} // namespace rcc::analysis
