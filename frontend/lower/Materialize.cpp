// Materialize.cpp: the loops that walk over vectors, and the memory that they fill.
#include "frontend/lower/Arrays.h"

#include "frontend/lower/Scalars.h"

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::Type;

// ---- Loops

ir::LoopFacts &emitLoop(Lowering &L, Val Count, llvm::function_ref<void(Val)> Body) {
  Builder &B = L.B;
  ir::Op *Loop = B.create(Opcode::Loop, Type::Void, {Count});
  ir::LoopFacts &Facts = B.Code.Loops.emplace_back();
  Loop->Facts = &Facts;
  Facts.IsElementwise = true;
  Facts.CanRerun = !L.Storing.IsOverwriting;
  if (!L.Storing.MayInterrupt)
    Facts.WhySerial = why::MustFinish;
  Facts.Site = L.siteOf(*L.Walk.Expression);
  Facts.EntryGuard = L.addInterruptGuard(why::ElementNeedsR);
  {
    Builder::Inside Iteration(B, Loop->Bodies.emplace_back(B.newBlock(true)));
    Scoped Depth(L.Loop.Depth, L.Loop.Depth + 1);
    Facts.Counter = B.emit(Opcode::Counter, Type::Index);
    Facts.Counter->Target = Count.Def;
    if (L.Storing.MayInterrupt)
      L.poll();
    Body({Facts.Counter, {0, std::max<std::int64_t>(Count.Bounds.High - 1, 1)}});
  }
  B.append(Loop);
  ++L.Loop.Emitted;
  return Facts;
}

void forEachIndex(Lowering &L, Val Count, llvm::function_ref<void(Val)> Body, bool Apart) {
  if (std::int64_t Short = Count.constant().value_or(ir::IntMax); Short <= RCC_SHORT_LENGTH) {
    for (std::int64_t I = 0; I < Short; ++I)
      Body(L.B.index(I));
    return;
  }
  ir::LoopFacts &Facts = emitLoop(L, Count, Body);
  if (!Apart)
    Facts.WhySerial = why::OrderMatters;
}

ir::LoopFacts &forEachBlock(Lowering &L, Val Length, std::int64_t Size,
                            llvm::function_ref<void(Val, Val)> Body) {
  Builder &B = L.B;
  const Val Blocks = wholeDivision(B, false, B.add(Length, Size - 1), B.index(Size));
  return emitLoop(L, Blocks, [&](Val Block) {
    const Val Start = B.narrow(B.multiply(Block, B.index(Size)), {0, ir::IntMax - 1});
    Body(Start, B.narrow(B.min(B.subtract(Length, Start), B.index(Size)), {1, Size}));
  });
}

void forEachPosition(Lowering &L, const Shape &Size, bool ByCell,
                     llvm::function_ref<void(Position)> Body) {
  if (!ByCell)
    return forEachIndex(L, Size.Length, [&](Val Index) { Body(linear(Index)); });
  forEachIndex(L, Size.Columns, [&](Val Column) {
    forEachIndex(L, Size.Rows, [&](Val Row) { Body(cellAt(L.B, Size, Row, Column)); });
  });
}

void markComputed(Lowering &L, const Value &V) {
  if (!V.has(Elements::Lazy))
    return;
  std::erase_if(L.Lazy.Pending, [&](const Value &Waiting) {
    return Waiting.Data == V.Data || V.Data->Covers.contains(Waiting.Data.get());
  });
  int Here = L.siteOf(*L.Walk.Expression);
  for (int Origin : V.Data->Sites)
    if (Origin != Here)
      L.Result.Sites[Origin].FusedInto = Here;
}

// ---- Memory

Val typeName(Builder &B, rcc_type Type) {
  constexpr rt::Symbol Names[] = {rt::LogicalType, rt::IntegerType, rt::DoubleType, rt::ComplexType,
                                  rt::RawType,     rt::StringType,  rt::ListType};
  return B.name(Names[std::max(Type, RCC_LOGICAL) - RCC_LOGICAL]);
}

Storage *callAllocator(Lowering &L, rt::Symbol Allocator, rcc_type Type,
                       llvm::ArrayRef<Val> Arguments, std::optional<int> Given) {
  Builder &B = L.B;
  int Buffer = Given ? *Given : L.Memory.add();
  llvm::SmallVector<Val> All = {L.task(), L.Memory.number(Buffer), typeName(B, Type),
                                B.name(rt::ForScratch)};
  llvm::append_range(All, Arguments);
  Val Data = B.effect(Allocator, All, pointerTo(Type));
  Data.Def->Hint = {"buffer"};
  L.Memory.noteAllocation(Buffer, Data.Def);
  requireAllocated(L, Data);
  return L.Memory.newStorage({.Data = Data, .Buffer = Buffer, .Epoch = L.Now.Latest->Id});
}

void requireAllocated(Lowering &L, Val Data) {
  L.guard(L.B.convert(Data, Type::Bool, {}), why::OutOfMemory);
  L.B.current()->Ops.back()->Marks |= ir::mark::Immovable;
}

Storage *allocate(Lowering &L, rcc_type Type, Val Length) {
  return callAllocator(L, rt::Reserve, Type, {Length});
}

Storage *allocateAtMost(Lowering &L, rcc_type Type, Val Length) {
  Storage *Room = allocate(L, Type, Length);
  L.Memory.forgetAllocation();
  return Room;
}

void storeElement(Builder &B, const Storage &Memory, Val Index, Val Item) {
  B.store(Memory.Data, Index, represent(B, Item, ir::pointeeOf(Memory.Data.type())));
}

Value copyOf(Lowering &L, const Value &V, rcc_type Type) {
  Scoped Reported(L.Walk.Expression, V.Data->Origin ? V.Data->Origin : L.Walk.Expression);
  Shape Size = V.Size;
  Size.Length = lengthOf(L.B, V);
  Storage *Copy = allocate(L, Type, Size.Length);
  forEachPosition(L, Size, V.Data->ByCell, [&](Position Where) {
    storeElement(L.B, *Copy, Where.Linear, elementAt(L.B, V, Where));
  });
  markComputed(L, V);
  return inMemory(L.B, Copy, V.Tag, Size);
}

Value materialized(Lowering &L, const Value &V, rcc_type Type) {
  bool IsThere = V.has(Elements::Memory) && V.Data->Sample.type() == storedAs(Type);
  return IsThere ? V : copyOf(L, V, Type);
}

namespace {

/// Copies the arrays in `V` that pass `Test`.
Value copyWhere(Lowering &L, Value V, llvm::function_ref<bool(const Value &)> Test) {
  if (V.Is == Value::Array && Test(V))
    return copyOf(L, V, V.widestType());
  for (Value &Item : V.Items)
    Item = copyWhere(L, Item, Test);
  return V;
}

/// Computes the lazy values of the variables that pass `Test`.
void completeVariables(Lowering &L, llvm::function_ref<bool(const Value &)> Test) {
  for (auto &[Name, Held] : L.Now.Variables)
    if (Test(Held))
      Held = completed(L, Held);
}

} // namespace

Value completed(Lowering &L, const Value &V) {
  return copyWhere(L, V, [](const Value &Part) { return Part.has(Elements::Lazy); });
}

Value snapshotOf(Lowering &L, const Value &V) {
  return copyWhere(L, V, [](const Value &Part) { return !Part.Data->Reads.empty(); });
}

bool hasLazyVariable(const Lowering &L) {
  return !L.Lazy.Pending.empty() || llvm::any_of(L.Now.Variables, [](const auto &Binding) {
    return Binding.second.has(Elements::Lazy);
  });
}

void runPendingGuards(Lowering &L) {
  // A variable will be wanted anyway, so its elements are kept.
  completeVariables(L, [&](const Value &Held) {
    return Held.has(Elements::Lazy) && llvm::any_of(L.Lazy.Pending, [&](const Value &Waiting) {
             return Waiting.Data == Held.Data || Held.Data->Covers.contains(Waiting.Data.get());
           });
  });
  while (!L.Lazy.Pending.empty()) {
    Value Waiting = L.Lazy.Pending.back();
    forEachPosition(L, Waiting.Size, Waiting.Data->ByCell,
                    [&](Position Where) { elementAt(L.B, Waiting, Where); });
    markComputed(L, Waiting);
  }
}

void completeLazyValues(Lowering &L) {
  completeVariables(L, [](const Value &) { return true; });
  runPendingGuards(L);
}

} // namespace rcc
