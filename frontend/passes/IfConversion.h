// IfConversion.h: works out, without branches or effects, what one iteration of a loop would do.
#pragma once

#include "frontend/ir/Builder.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace rcc {

class IfConverter {
public:
  /// It emits into the builder's current block, for the iteration numbered `First + Offset`.
  /// `Offset` fits an int. The ops in `Skipped` are checks that are made in another way.
  IfConverter(ir::Builder &B, const ir::Op &Loop, ir::Val First, ir::Val Offset,
              const llvm::DenseSet<const ir::Op *> &Skipped);

  /// False if every iteration would have an event, or if it has too much work for lanes.
  bool run();

  // ---- To be set first

  /// The values of variables: of those that the loop carries, and afterwards their new ones.
  llvm::MapVector<const ir::Op *, ir::Val> Variables;
  /// The values that an earlier iteration may have changed. Loads of an element that the loop
  /// stores into again and again join them.
  llvm::DenseSet<const ir::Op *> State;
  /// If set, the one comparison with such a value is taken to give this.
  std::optional<bool> Hypothesis;

  // ---- What comes of it

  /// The iteration does something that has not been worked out: it leaves, meets NA, fails a guard,
  /// or takes a branch that cannot be converted. Nothing else then means anything.
  ir::Val Event;

  struct Transfer {
    ir::Op *Model; ///< The loop's load or store.
    std::int64_t Stride;
    ir::Val Index, Element;
    ir::Val IsMade; ///< Of a store. Those of one element have been merged.
    bool FollowsStore =
        false; ///< Of a load: a store into its memory comes earlier in the iteration.
  };
  std::vector<Transfer> Loads, Stores;

  struct Comparison {
    ir::Opcode Kind;
    ir::Val Candidate, Best;
    bool IsCandidateFirst;
  };
  std::optional<Comparison> Compared; ///< The one that the hypothesis is about.
  bool UsesState = false;             ///< In any other way than to keep it.

  /// The checks of subscripts that move with the counter. They must hold for what has been emitted.
  std::vector<const ir::Op *> Checks;
  bool HasRareWork = false; ///< Some event is no failure.
  bool Streams = false;     ///< It walks through memory, and so cannot go on for long.

  /// `Condition ? Then : Else`, in logic if it can be.
  ir::Val choose(ir::Val Condition, ir::Val Then, ir::Val Else);

private:
  void convert(const ir::Block &Part);
  /// False if it cannot be done in lanes.
  bool convert(ir::Op &Each);
  bool compute(ir::Op &Each);
  ir::Val simplified(const ir::Op &Each, llvm::ArrayRef<ir::Val> Parts);
  ir::Val assume(ir::Opcode Kind, ir::Val Left, ir::Val Right);
  ir::Val extreme(bool IsMax, ir::Val First, ir::Val Second);
  ir::Val truthOf(ir::Val Number);
  std::optional<std::int64_t> strideOfElement(const ir::Op &Each) const;
  bool load(ir::Op &Each);
  bool store(ir::Op &Each);
  bool check(const ir::Op &Each);
  void enclose(const ir::Op &Scope);
  void branch(const ir::Op &If);
  void write(const ir::Op &Variable, ir::Val New);
  void stop(bool IsFailure = false);
  ir::Val valueOf(ir::Op *Value);

  ir::Builder &B;
  const ir::Op &Loop;
  ir::Block &Body;
  const ir::Val Offset;
  const llvm::DenseSet<const ir::Op *> &Skipped;
  llvm::DenseMap<const ir::Op *, ir::Val> Values;
  llvm::DenseMap<const ir::Op *, ir::Val> Arrivals; ///< Whether the end of a scope is jumped to.
  llvm::DenseMap<const ir::Op *, ir::Val> Declared; ///< What was active at a variable's place.
  ir::Val Active;                                   ///< Whether control gets here.
  bool HasBound = false; ///< A condition may be all that keeps a later subscript in bounds.
  int Work = 0;
};

} // namespace rcc
