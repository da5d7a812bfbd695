// State.h: what is known on one path through a routine, or on several that have been joined.
//
// The objects that the routine has allocated, and its stack variables, are tracked in a heap. The
// invariant that makes this sound: whatever an untracked pointer may lead to is marked as lost, and
// nothing is known of the contents of what is lost. So unknown code cannot change what is known.
#pragma once

#include "analysis/Program.h"
#include "analysis/Summary.h"
#include "analysis/interpret/Term.h"
#include "analysis/interpret/Tree.h"

namespace rcc::analysis {

/// Terms under keys. A null term is one that is not known.
struct Slots {
  struct Cell {
    std::int64_t Key;
    const Term *Value;
    llvm::Type *StoredAs = nullptr; ///< On the stack.
  };

  std::vector<Cell> Cells;    ///< In order of their keys.
  const Term *Rest = nullptr; ///< Under every other key.

  const Cell *find(std::int64_t Key) const;
  const Term *operator[](std::int64_t Key) const { return find(Key) ? find(Key)->Value : Rest; }
  void set(Cell New);
};

struct Object {
  const Term *Type = nullptr, *Length = nullptr; ///< Null on the stack.
  Slots Items;                                   ///< By index; on the stack, by offset.
  Slots Attributes;                              ///< By the id of their symbol.
  /// The parameter that it is a copy of, or the definition of its S4 class.
  const Term *Original = nullptr;
  bool AreItemsLost = false, IsLost = false;
};

/// What all the paths through one routine share.
struct World {
  World(const Program &Whole, const llvm::DataLayout &Layout) : Whole(Whole), Layout(Layout) {}

  const Program &Whole;
  const llvm::DataLayout &Layout;
  Terms Make;
  Summary Found;
  std::int64_t Steps = 0; ///< Instructions that have been run, and differences between states.
  llvm::BumpPtrAllocator Arena;
  std::deque<Object> Objects;
  std::deque<Ranges> Facts;
  /// The tracked objects that some term has among its alternatives.
  llvm::DenseSet<const Term *> Ambiguous;
  /// For a loop's counter, its latest comparison with a limit.
  llvm::DenseMap<const Term *, const Term *> Limits;
};

class State {
public:
  explicit State(World &Shared) : Shared(&Shared) {}

  Terms &make() const { return Shared->Make; }

  // ---- Numbers

  Ranges rangeOf(const Term *Number) const;
  std::optional<std::int64_t> constantOf(const Term *Number) const {
    return rangeOf(Number).single();
  }
  /// Narrows the path to where `Number` is within `Bounds`. False if nothing is left of it.
  bool assume(const Term *Number, const Ranges &Bounds);
  void setFact(const Term &About, const Ranges &Bounds);

  // ---- Objects

  const Term *typeOf(const Term *Value) const;
  TypeSet typesOf(const Term *Value) const { return rangeOf(typeOf(Value)).types(); }
  const Term *lengthOf(const Term *Value) const;

  const Term *allocate(Term::Kind Is, Object Contents);
  /// Null unless `Value` is tracked.
  const Object *contentsOf(const Term *Value) const { return Heap[Value->Id]; }
  /// The contents of a tracked object, to be changed at once.
  Object &edit(const Term *Value);

  /// What the routine does with the argument that `Pointer` leads into; null if there is none.
  Use *useOf(const Term *Pointer) const;
  /// Notes that the argument that `Pointer` leads into may have changed.
  void touch(const Term *Pointer) { Touched |= bitOf(*Pointer->Root); }
  /// Whether `Pointer` leads into an argument that is as the caller gave it.
  bool isPristine(const Term *Pointer) const {
    return Pointer->Root && (Touched & bitOf(*Pointer->Root)) == 0;
  }

  World *Shared;
  Tree<Term> Registers; ///< Of the innermost call.
  Tree<Ranges> Facts;   ///< By the id of their term.
  Tree<Object> Heap;    ///< The same.
  std::uint64_t Touched = 0;
  bool MayHaveGrown = false; ///< Some pairlist or environment has been written to.

  /// The first branch that this path may be unable to take, for all that the facts allow it.
  const llvm::Instruction *Doubt = nullptr;
  unsigned DoubtedSide = 0;

private:
  static std::uint64_t bitOf(const Term &Parameter) { return 1ULL << (Parameter.Number % 64); }
  Ranges rangeOfOperation(const Term &Operation) const;
  bool assumeOfOperands(const Term &Operation, const Ranges &Bounds);
};

using States = llvm::SmallVector<State, 2>;

} // namespace rcc::analysis
