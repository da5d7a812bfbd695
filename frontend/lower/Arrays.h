// Arrays.h: making vectors, reading their elements, and walking over them.
#pragma once

#include "frontend/lower/Kinds.h"

namespace rcc {

// ---- Making values. A vector whose length is a short constant is computed at once, in registers.

Value voidValue(ir::Builder &B, rcc_type Type);
Value scalar(ir::Builder &B, Val Item, rcc_type Type);
Value flag(ir::Builder &B, bool Truth);
Value registers(ir::Builder &B, std::vector<Val> Items, Val Tag, Shape Size);
Value inMemory(ir::Builder &B, Storage *Store, Val Tag, Shape Size, Val Offset = {});
/// `From + i * By`; `Bounds` holds all of them if they are whole.
Value sequence(Lowering &L, Val From, Val By, Val Tag, Shape Size, Range Bounds);
Value filled(Lowering &L, Val Item, Val Tag, Shape Size);

struct LazyTraits {
  bool ByCell = false; ///< `At` wants a row and a column.
  /// Computing every element reads every element of this many of the sources, from the first.
  std::size_t ReadInFull = 0;
};

/// A vector whose elements `At` computes from those of `Sources`. `At` must not allocate.
Value lazy(Lowering &L, Val Tag, Shape Size, llvm::ArrayRef<Value> Sources,
           std::function<Val(Position)> At, LazyTraits Traits = {});

/// A vector whose elements `At` computes now, in order. It may have effects.
Value computed(Lowering &L, rcc_type Type, const Shape &Size, llvm::function_ref<Val(Position)> At);

using ElementFunction = std::function<Val(llvm::ArrayRef<Val>)>;

/// Applies `Each` element by element, with R's recycling and its rules for dimensions.
Value mapElements(Lowering &L, std::vector<Value> Operands, Val Tag, ElementFunction Each);

Shape matrixShape(Lowering &L, Val Rows, Val Columns);
/// The shape of any rank whose extents multiply to `Length`.
Shape shapeOf(ir::Builder &B, Val Length, llvm::ArrayRef<Val> Extents);
/// The same elements in another shape of the same length.
Value reshape(Lowering &L, const Value &V, Shape Size);

// ---- Requirements. Each guards what it cannot tell, and returns what is then known.

/// A logical, integer or double array.
Value requireNumbers(Lowering &L, Value V);
/// The same, of a type that is known now.
Value requireType(Lowering &L, const Value &V);
Val requireScalar(Lowering &L, const Value &V);
/// One number that is not NA, as a Bool.
Val requireFlag(Lowering &L, const Value &V);
/// One whole number that can be a length.
Val requireCount(Lowering &L, const Value &V);
Val requireLength(Lowering &L, Val Whole);

// ---- Reading

Val lengthOf(ir::Builder &B, const Value &V);
Val elementAt(ir::Builder &B, const Value &V, Position Where);
inline Position linear(Val Index) { return {Index, {}, {}}; }
Position cellAt(ir::Builder &B, const Shape &Size, Val Row, Val Column);
/// The same in a selection, which is often a single row or column.
Position positionIn(ir::Builder &B, const Shape &Selected, Val Row, Val Column);
/// The address of the first element of a value in memory.
Val dataOf(ir::Builder &B, const Value &V);
bool readsStorage(const Value &V, const Storage *Memory);

// ---- Loops

/// Emits `for (i = 0; i < Count; i++) Body(i)`.
ir::LoopFacts &emitLoop(Lowering &L, Val Count, llvm::function_ref<void(Val)> Body);
/// The same, unrolled if short. `Apart` says that no two iterations store to one element.
void forEachIndex(Lowering &L, Val Count, llvm::function_ref<void(Val)> Body, bool Apart = true);
ir::LoopFacts &forEachBlock(Lowering &L, Val Length, std::int64_t Size,
                            llvm::function_ref<void(Val Start, Val Count)> Body);
void forEachPosition(Lowering &L, const Shape &Size, bool ByCell,
                     llvm::function_ref<void(Position)> Body);
/// Notes that code has been emitted that computes every element of `V`.
void markComputed(Lowering &L, const Value &V);

// ---- Memory

Storage *allocate(Lowering &L, rcc_type Type, Val Length);
/// The same for room that may not all be used, which rules out handing it to R as it is.
Storage *allocateAtMost(Lowering &L, rcc_type Type, Val Length);
/// Calls an allocating function of the runtime, which takes `Arguments` after the usual four. The
/// buffer is a new one unless it is given.
Storage *callAllocator(Lowering &L, rt::Symbol Allocator, rcc_type Type,
                       llvm::ArrayRef<Val> Arguments, std::optional<int> Given = {});
void requireAllocated(Lowering &L, Val Data);
Val typeName(ir::Builder &B, rcc_type Type);
void storeElement(ir::Builder &B, const Storage &Memory, Val Index, Val Item);
/// The elements of `V` in new storage, held as `Type`.
Value copyOf(Lowering &L, const Value &V, rcc_type Type);
/// `V` in memory, held as `Type`, without a copy if it is there already.
Value materialized(Lowering &L, const Value &V, rcc_type Type);
/// `V` with nothing lazy in it.
Value completed(Lowering &L, const Value &V);
/// `V` in a form that no later store can change.
Value snapshotOf(Lowering &L, const Value &V);

bool hasLazyVariable(const Lowering &L);
/// Runs the guards of the pending lazy values. Needed before any effect or branch.
void runPendingGuards(Lowering &L);
/// Does that, and computes the lazy values of all variables.
void completeLazyValues(Lowering &L);

} // namespace rcc
