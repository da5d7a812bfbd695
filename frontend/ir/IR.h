// IR.h: the typed, structured IR between R and C.
//
// Values are scalars and pointers, each defined once. Control flow is a tree of blocks; where paths
// meet, values pass through a Variable. R's vectors and types have been resolved by now, and every
// rare case is behind a Guard.
#pragma once

#include "support/Dependence.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace rcc::ir {

enum class Type : std::uint8_t {
  Void,
  Bool,
  Index, ///< A 64-bit whole number, never NA.
  Int,   ///< R's logical or integer, possibly NA.
  Double,
  Extended, ///< long double
  Sum,      ///< rcc_sum
  Peak,     ///< rcc_peak
  Complex,
  Reference, ///< To an R object.
  IntPointer,
  DoublePointer,
  BytePointer, ///< Its elements are loaded and stored as Int.
  ComplexPointer,
  ReferencePointer,
};

constexpr Type pointeeOf(Type Pointer) {
  return Pointer == Type::DoublePointer      ? Type::Double
         : Pointer == Type::ComplexPointer   ? Type::Complex
         : Pointer == Type::ReferencePointer ? Type::Reference
                                             : Type::Int;
}

enum class Opcode : std::uint8_t {
  // Pure, and defined for all operands.
  Constant,
  Add,
  Subtract,
  Multiply,
  Divide,
  Negate,
  Less,
  LessEqual,
  Equal,
  And,
  Or,
  Not,
  Select,
  Convert,
  Cell, ///< (row, column, rows): the position of a matrix element that is within bounds.
  Call, ///< `Symbol(operands)`

  // Defined by their place.
  Text,      ///< The C expression `Symbol`, which does not change: an input, or a name.
  Parameter, ///< Of a subroutine or a combiner.
  Counter,   ///< From 0 up to, but not including, `Target`.
  Array,     ///< `Integer` elements on the stack.
  Variable,
  Result, ///< (invocation): its result with the number `Integer`.

  // Read or change state.
  Read,   ///< (variable)
  Write,  ///< (variable, value)
  Load,   ///< (pointer, index)
  Store,  ///< (pointer, index, value)
  Effect, ///< `Symbol(operands)`
  Output, ///< (value): sets `Symbol`, a field of an output slot.

  // Control. `Integer` is the number of the guard that fails.
  Guard,  ///< (condition)
  Check,  ///< (index, limit, excused): a guard that `excused || 0 <= index < limit`.
  Poll,   ///< A guard that the user has not interrupted.
  If,     ///< (condition): two bodies.
  Loop,   ///< (count), or no operand for a loop that only Goto ends.
  Scope,  ///< A body that Goto can leave.
  Goto,   ///< To the end of `Target`.
  Invoke, ///< Calls `Callee`, and fails if a guard in it does.
  Launch, ///< (count, captured...): runs the body as a kernel, and fails if a guard in it does.
};

namespace flag {
enum : std::uint16_t {
  Pinned = 1U << 0U,     ///< A call that must stay behind its guards, and may be slow.
  MainThread = 1U << 1U, ///< It uses R.
  Journaled = 1U << 2U,  ///< A draw or a remembered store.
  Rare = 1U << 3U,       ///< An `if` that is seldom taken.
  Commit = 1U << 4U,
  Swaps = 1U << 5U,     ///< It moves memory between buffers, or grows one.
  Deferred = 1U << 6U,  ///< A kernel's guard that need not stop the iteration.
  Immovable = 1U << 7U, ///< A guard that must be tested where it stands.
  Draws = 1U << 8U,     ///< The journal in question is that of the draws.
};
} // namespace flag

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
  std::string WhySerial; ///< Set if lowering knows that it cannot be a kernel.
  std::optional<Reduction> Reduces;
};

struct Subroutine {
  std::string Name;
  std::vector<Op *> Parameters, Results;
  Block *Body = nullptr;
};

struct Op {
  Opcode Code = Opcode::Constant;
  Type Ty = Type::Void;
  std::uint16_t Flags = 0;
  unsigned Id = 0;
  llvm::SmallVector<Op *, 3> Operands;
  std::int64_t Integer = 0;
  double Real = 0;
  std::optional<std::int64_t> Magnitude; ///< Bounds a whole number that has been made an Int.
  std::string Symbol;
  std::string Hint; ///< A name for it in the C text.
  Block *Parent = nullptr;
  llvm::SmallVector<Block *, 2> Bodies;
  Op *Target = nullptr;
  LoopFacts *Facts = nullptr;
  Subroutine *Callee = nullptr;

  bool is(Opcode Kind) const { return Code == Kind; }
  bool has(std::uint16_t Flag) const { return (Flags & Flag) != 0; }
  bool isPure() const { return Code <= Opcode::Call; }
  bool isPointer() const { return Ty >= Type::IntPointer; }
  /// Too large to be passed to a kernel.
  bool isWide() const { return Ty >= Type::Extended && Ty <= Type::Peak; }
  bool isGuard() const { return is(Opcode::Guard) || is(Opcode::Check); }
  /// Whether `Integer` is the number of a guard.
  bool canFail() const {
    return isGuard() || is(Opcode::Poll) || is(Opcode::Invoke) || is(Opcode::Launch);
  }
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
