// IR.h: the typed, structured IR between R and C.
//
// Values are scalars and pointers, each defined once. Control flow is a tree of blocks; where paths
// meet, values pass through a Variable. R's vectors and types have been resolved by now, and every
// rare case is behind a Guard.
#pragma once

#include "frontend/tables/Reason.h"
#include "frontend/tables/Tables.h"
#include "support/Dependence.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace rcc::ir {

/// What is special about one op.
namespace mark {
enum : std::uint8_t {
  Rare = 1U << 0U,      ///< An `if` that is seldom taken.
  Deferred = 1U << 1U,  ///< A kernel's guard that need not stop the iteration.
  Immovable = 1U << 2U, ///< A guard that must be tested where it stands.
  Extent = 1U << 3U,    ///< An input that LLVM should know to fit an int.
  Recurring = 1U << 4U, ///< A rare `if` that is still taken now and then with any data.
};
} // namespace mark

/// A field of one of the `rcc_slot`s through which a region and its host pass values.
struct SlotField {
  enum Kind : std::uint8_t { Type, Length, Rows, Columns, Data, Values };
  static constexpr std::string_view Names[] = {"type",    "length", "rows",
                                               "columns", "data",   "values"};

  int Number = 0;
  Kind Is = Type;
  int Position = 0; ///< Among the `Values`.

  /// As in `[2].values[0]`.
  std::string str() const;
};

/// What a value is called: mostly an R variable, and which part of that it holds.
struct NameHint {
  enum Part : std::uint8_t { Elements, Type, Length, Rows, Columns, Extent, FirstName };
  static constexpr std::string_view PartNames[] = {"",        "type",   "length", "rows",
                                                   "columns", "extent", "name"};

  std::string Name;
  Part Holds = Elements;

  bool empty() const { return Name.empty(); }
  /// As in `x_length`.
  std::string str() const;
};

/// The statement of R that an op was lowered from, and the code of the root that leads to it.
struct Origin {
  const Node *Statement = nullptr, *Anchor = nullptr;
};

struct Block;
struct Op;

/// How a loop's accumulators start, and how two sets of them merge.
struct Reduction {
  std::vector<Op *> Variables, Identity;
  Block *Combiner = nullptr;
  std::vector<Op *> Left, Right, Merged;
};

struct LoopFacts {
  Op *Counter = nullptr;
  int Site = -1;
  /// The guard for leaving before the first iteration.
  int EntryGuard = 0;
  bool Repeats = true;
  /// It walks over a vector. It has no checkpoint inside, and its iterations store apart.
  bool IsElementwise = false;
  /// Stores made by iterations that run too early can be ignored or redone.
  bool CanRerun = true;
  Reason WhySerial; ///< Set if lowering knows that it cannot be a kernel.
  std::optional<Reduction> Reduces;
};

struct Subroutine {
  std::string Name;
  std::vector<Op *> Parameters, Results;
  Block *Body = nullptr;
};

/// Opcodes.def says which fields each kind of op uses.
struct Op {
  Opcode Code = Opcode::Constant;
  Type Ty = Type::Void;
  std::uint8_t Marks = 0;
  rt::Symbol Symbol = rt::None;
  unsigned Id = 0;
  llvm::SmallVector<Op *, 3> Operands;
  std::int64_t Integer = 0; ///< A constant; or the bits of `Real`.
  double Real = 0;
  std::optional<std::int64_t> Magnitude; ///< Bounds a whole number that has been made an Int.
  int GuardNumber = 0;
  int Length = 0, Position = 0;
  SlotField Slot;
  NameHint Hint;
  ir::Origin Origin;
  Block *Parent = nullptr;
  llvm::SmallVector<Block *, 2> Bodies;
  Op *Target = nullptr;
  LoopFacts *Facts = nullptr;
  Subroutine *Callee = nullptr;

  bool is(Opcode Kind) const { return Code == Kind; }
  /// Whether its opcode has any of these effects.
  bool does(unsigned Effects) const { return (infoOf(Code).Effects & Effects) != 0; }
  /// Whether it calls a routine with any of these flags.
  bool has(unsigned Flags) const { return infoOf(Symbol).has(Flags); }
  bool isMarked(std::uint8_t Mark) const { return (Marks & Mark) != 0; }
  bool isPure() const { return does(effect::Pure); }
  bool canFail() const { return does(effect::Fails); }
  bool isGuard() const { return is(Opcode::Guard) || is(Opcode::Check); }
  bool isPointer() const { return ir::isPointer(Ty); }
  bool isWide() const { return ir::isWide(Ty); }
  bool isFalse() const { return is(Opcode::Constant) && Integer == 0; }
};

struct Block {
  std::vector<Op *> Ops;
  Block *Parent = nullptr;
  bool Repeats = false; ///< The body of a loop or a subroutine.

  bool contains(const Op &Other) const;
};

/// Owns everything. Its parts refer to one another by address.
struct Unit {
  std::deque<Op> Ops;
  std::deque<Block> Blocks;
  std::deque<LoopFacts> Loops;
  std::deque<Subroutine> Subroutines;

  Block *Prologue = nullptr; ///< Reads the inputs.
  Block *Body = nullptr;
  std::vector<Block *> Exits; ///< Fill the outputs. Numbered like the region's exits.
};

/// Calls `Visit` on every op below `Root`, parents first. It enters subroutines, once each.
void walk(Block &Root, llvm::function_ref<void(Op &)> Visit);

bool any(Block &Root, llvm::function_ref<bool(const Op &)> Test);

/// Removes the ops below `Root` that pass `Test`.
void eraseIf(Block &Root, llvm::function_ref<bool(const Op &)> Test);

/// The values that `Root` uses but does not define, in order of first use. Constants are left out.
std::vector<Op *> capturedBy(Block &Root, llvm::ArrayRef<Op *> AlsoUsed = {});

/// An Index as a sum of multiples of the ops that it is added up from.
Affine linearForm(const Op &Value);

/// Whether a double is a square, a sum of squares or the like. It may still be NaN.
bool isNeverNegative(const Op &Value, int Depth = 0);

/// Larger factors are left alone, so that regrouping a sum cannot overflow.
constexpr std::int64_t LargestFactor = 64;

} // namespace rcc::ir
