// Filters.cpp: a filter is a vector of positions, through which its readers gather.
//
//   sum(d[g == k])        # flags for a block, in lanes; the positions of those; a sum of `d` there
//
// So a filtered vector need not be stored, and one mask is gone through once for all its uses.
#include "frontend/lower/Filters.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Estimate.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Subscripts.h"

#include "llvm/Support/FormatVariadic.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

constexpr std::int64_t Block = 1024;
constexpr double WorthLanes = 32;

} // namespace

Value positionsWhere(Lowering &L, Val Count, std::int64_t First,
                     llvm::function_ref<Val(Val)> Keep) {
  Builder &B = L.B;
  Storage *Positions = allocateAtMost(L, RCC_INTEGER, Count);
  ir::Op *Kept = B.variable(Type::Index, "kept");
  B.write(Kept, B.index(0));
  if (L.Options.ForDevice || estimate(L, Count) < WorthLanes)
    forEachIndex(
        L, Count,
        [&](Val Index) { // Storing all, and advancing only past those kept, takes no branch.
          const Val Next = B.read(Kept, {0, ir::IntMax - 1});
          const Val Step = B.convert(Keep(Index), Type::Index);
          storeElement(B, *Positions, Next, B.add(Index, First));
          B.write(Kept, B.add(Next, Step));
        },
        /*Apart=*/false);
  else
    forEachBlock(L, Count, Block, [&](Val Start, Val Length) {
      const Val Flags = B.array(Type::IntPointer, Block, "flags");
      emitLoop(L, Length, [&](Val Offset) {
        const Val Passes = Keep(B.narrow(B.add(Start, Offset), {0, ir::IntMax - 1}));
        B.store(Flags, Offset, B.convert(Passes, Type::Int));
      }).WhySerial = why::OrderMatters;
      const Val Next = B.read(Kept, Range::lengths());
      const Val Added = B.effect(rt::SelectPositions, {B.offset(Positions->Data, Next), Flags,
                                                       Length, B.add(Start, First)});
      B.write(Kept, B.add(Next, {Added.Def, {0, Block}}));
    }).WhySerial = why::OrderMatters;
  return inMemory(B, Positions, B.index(RCC_INTEGER), {B.read(Kept, Range::lengths())});
}

Value positionsInMask(Lowering &L, const Value &Mask) {
  Builder &B = L.B;
  auto Find = [&] {
    const Value Found = positionsWhere(L, Mask.Size.Length, 0, [&](Val Index) {
      const Val Flag = elementAt(B, Mask, linear(Index));
      L.guard(B.invert(isMissing(B, Flag)), why::MaskHasNA);
      return isTrue(B, Flag);
    });
    markComputed(L, Mask);
    L.Lazy.Selected[Found.Size.Length.Def] = Found;
    return Found.Size.Length;
  };
  // A lazy value keeps its elements, but memory is written in place.
  const Val Memory = Mask.Data->Store ? Mask.Data->Store->Data : L.task();
  L.Lazy.Remembered.push_back(Mask.Data);
  const std::string What = llvm::formatv("mask {0}", Mask.Data.get());
  return L.Lazy.Selected.at(B.remember(What, Memory, Mask.Size.Length, Find).Def);
}

Value compress(Lowering &L, const Value &X, llvm::function_ref<Val(Val, Val)> Keep) {
  Builder &B = L.B;
  const Value All = completed(L, X);
  const Value Positions = positionsWhere(L, All.Size.Length, 0, [&](Val Index) {
    return Keep(elementAt(B, All, linear(Index)), Index);
  });
  Storage *Kept = allocate(L, X.widestType(), Positions.Size.Length);
  forEachIndex(L, Positions.Size.Length, [&](Val Index) {
    storeElement(B, *Kept, Index, elementAt(B, All, linear(positionAt(B, Positions, Index))));
  });
  return inMemory(B, Kept, X.Tag, Positions.Size);
}

} // namespace rcc
