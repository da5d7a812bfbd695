// Builder.h: makes IR, and simplifies it on the way in.
//
// It folds constants and whatever ranges decide, gives equal expressions one op, keeps sums of
// indices in one canonical order, and places each pure op outside the loops that it does not
// depend on. So "is this length the same?" is a pointer comparison, and "is this invariant?" asks
// only where an op stands.
#pragma once

#include "frontend/ir/IR.h"

#include "llvm/ADT/DenseMap.h"

#include <limits>
#include <set>
#include <tuple>

namespace rcc::ir {

constexpr std::int64_t IntMax = std::numeric_limits<int>::max();
/// Whole numbers are kept within this, so that a sum of two is still exact as a double.
constexpr std::int64_t WholeMax = std::int64_t{1} << 52U;

struct Range {
  std::int64_t Low = 0, High = 1;

  static constexpr Range integers() { return {-IntMax, IntMax}; }
  static constexpr Range lengths() { return {0, IntMax}; }
  static constexpr Range wholes() { return {-WholeMax, WholeMax}; }

  bool within(Range Outer) const { return Low >= Outer.Low && High <= Outer.High; }
  bool contains(std::int64_t Number) const { return Low <= Number && Number <= High; }
  std::int64_t magnitude() const { return std::max(-Low, High); }
  Range hull(Range Other) const { return {std::min(Low, Other.Low), std::max(High, Other.High)}; }
  bool operator==(const Range &) const = default;
};

/// A value, with the range that an Index or a Bool is known to have at the place where it is used.
struct Val {
  Op *Def = nullptr;
  Range Bounds;

  explicit operator bool() const { return Def != nullptr; }
  Type type() const { return Def->Ty; }
  bool isWhole() const { return ir::isWhole(type()); }
  std::optional<std::int64_t> constant() const {
    return isWhole() && Def->is(Opcode::Constant) ? std::optional(Def->Integer) : std::nullopt;
  }
  bool is(std::int64_t Number) const { return constant() == Number; }
};

class Builder {
public:
  explicit Builder(Unit &Code) : Code(Code) {}

  // ---- Constants
  Val index(std::int64_t Number) { return constant(Type::Index, Number); }
  Val boolean(bool Truth) { return constant(Type::Bool, Truth); }
  Val real(double Number, Type Ty = Type::Double);
  Val constant(Type Ty, std::int64_t Number);
  Val name(rt::Symbol Constant);
  /// The length of the input in this slot. Like a constant, it stands in no block.
  Val lengthOfInput(int Slot);

  /// A copy of `Values` that lasts as long as the builder.
  llvm::ArrayRef<Val> list(llvm::ArrayRef<Val> Values) { return Lists.emplace_back(Values.vec()); }

  // ---- Pure operations, on operands of one type
  Val add(Val A, Val B);
  Val subtract(Val A, Val B);
  Val multiply(Val A, Val B);
  Val divide(Val A, Val B);
  Val negate(Val A);
  Val add(Val A, std::int64_t Number) { return add(A, index(Number)); }
  Val min(Val A, Val B);
  Val max(Val A, Val B);
  Val less(Val A, Val B);
  Val lessEqual(Val A, Val B);
  Val equal(Val A, Val B);
  Val equal(Val A, std::int64_t Number) { return equal(A, index(Number)); }
  Val both(Val A, Val B);
  Val either(Val A, Val B);
  Val invert(Val A);
  Val select(Val Condition, Val A, Val B);
  /// C's conversion, which knows nothing of NA.
  Val convert(Val A, Type To, Range Bounds = Range::wholes());
  Val cell(Val Row, Val Column, Val Rows);
  Val offset(Val Pointer, Val Elements);
  Val call(rt::Symbol Routine, llvm::ArrayRef<Val> Arguments, Range Bounds = {});
  /// The pure op `Model` of other operands, of whose value nothing is known.
  Val copy(const Op &Model, llvm::ArrayRef<Val> Operands) {
    return pure(Model.Code, Model.Ty, Operands, Model.Ty == Type::Bool ? Range() : Range::wholes(),
                Model.Symbol);
  }

  /// `A`, now known to lie in `Bounds` too.
  Val narrow(Val A, Range Bounds);

  // ---- State
  Val load(Val Pointer, Val Position);
  void store(Val Pointer, Val Position, Val Element);
  /// The result of `Compute`, or of an earlier call that read the same unchanged memory for `What`.
  Val remember(const std::string &What, Val Pointer, llvm::ArrayRef<Val> Operands,
               llvm::function_ref<Val()> Compute);
  /// A call that stays where it is made. If the routine may give any pointer, `Pointer` says which.
  Val effect(rt::Symbol Routine, llvm::ArrayRef<Val> Arguments, Type Pointer = Type::Void);
  /// `Length` elements on the stack.
  Val array(Type Pointer, std::int64_t Length, std::string Hint);
  Op *variable(Type Ty, std::string Hint);
  Val read(Op *Variable, Range Bounds);
  void write(Op *Variable, Val New);

  // ---- Structure
  Op *create(Opcode Kind, Type Ty, llvm::ArrayRef<Val> Operands = {});
  Op *append(Op *New);
  Op *emit(Opcode Kind, Type Ty, llvm::ArrayRef<Val> Operands = {}) {
    return append(create(Kind, Ty, Operands));
  }

  Op *guard(Val Condition, int GuardNumber);

  /// A block below the current one. The op that owns it is appended once it is complete.
  Block *newBlock(bool Repeats = false);
  Block *current() const { return Current; }
  /// Moves the ops of `Inner` to the end of the current block.
  void splice(Block &Inner);

  /// While it exists, ops go to the end of another block.
  class Inside {
  public:
    /// `Reopened` says that later code follows the block already, and so must not be relied on.
    Inside(Builder &B, Block *Target, bool Reopened = false);
    ~Inside();
    Inside(const Inside &) = delete;
    Inside &operator=(const Inside &) = delete;

  private:
    Builder &B;
    Block *Previous, *PreviousHorizon;
  };

  /// `Condition ? Then() : Else()`, where only the chosen one runs.
  Val choose(Val Condition, llvm::function_ref<Val()> Then, llvm::function_ref<Val()> Else,
             std::uint8_t Marks = 0);
  void when(Val Condition, llvm::function_ref<void()> Then);

  // ---- Facts that hold from here to the end of the current block
  void assume(Val Condition);
  bool isKnown(Val Condition) const;

  Unit &Code;
  ir::Origin Origin; ///< Of the ops that it makes.

private:
  /// What makes two ops the same.
  struct Key {
    Opcode Kind;
    Type Ty;
    llvm::SmallVector<Op *, 3> Operands;
    std::int64_t Generation;
    rt::Symbol Routine = rt::None;
    std::string What; ///< For remember().

    bool operator==(const Key &) const = default;
    std::size_t hash() const;
  };

  /// Something that holds from here to the end of a block: an op's number, or a fact.
  struct Entry {
    Key Identity;
    Op *Def;
    const Block *Scope;
    const Entry *Older; ///< With the same hash.
  };

  void record(Key Identity, Op *Def, const Block *Scope);
  /// The op that has been recorded under `Identity`, if it is certain to have run. With
  /// `InIteration`, that must have been inside the innermost loop.
  Op *lookUp(const Key &Identity, bool InIteration = false) const;

  Val pure(Opcode Kind, Type Ty, llvm::ArrayRef<Val> Operands, Range Bounds = {},
           rt::Symbol Routine = rt::None, std::int64_t Generation = 0);
  Val linear(Val A, Val B, std::int64_t Factor, Range Bounds);
  void forgetMemory() { Forgotten = ++Clock; }
  std::int64_t generationOf(Val Pointer);
  Block *homeOf(llvm::ArrayRef<Val> Operands) const;

  Block *Current = nullptr;
  Block *Horizon = nullptr;
  std::deque<Entry> Entries;
  llvm::DenseMap<std::size_t, const Entry *> Newest;    ///< By hash.
  llvm::DenseMap<const Block *, const Block *> Spliced; ///< Into which block each has been.
  llvm::DenseMap<std::tuple<Opcode, Type, std::int64_t>, Op *> Constants;
  std::deque<std::vector<Val>> Lists;
  std::int64_t Clock = 0, Forgotten = 0;
  llvm::DenseMap<const Op *, std::int64_t> LatestStores;
};

} // namespace rcc::ir
