// Recycling.cpp: the shape of an element-wise result, and where each operand is read for it.
//
// The fast version bets that lengths are equal, or that a vector is as long as a matrix's columns.
// Once that has failed, the operand is read modulo its length instead, which still leaves the cases
// that warn to R.
#include "frontend/lower/Arrays.h"

#include "frontend/lower/Scalars.h"

namespace rcc {
namespace {

enum class Access : std::uint8_t { Broadcast, Direct, ByRow, Modulo };

/// The first array decides. Otherwise the longest operand does.
Shape resultShape(Lowering &L, llvm::ArrayRef<Value> Operands) {
  ir::Builder &B = L.B;
  if (const auto *Array = llvm::find_if(Operands, [](const Value &V) { return V.Size.rank() > 0; });
      Array != Operands.end())
    return Array->Size;
  Val Length;
  for (const Value &Operand : Operands) {
    Val Own = Operand.Size.Length;
    if (Operand.isScalar())
      continue;
    if (Length && !L.speculate(B.equal(Length, Own), why::Recycles, Assumption::SameLength))
      Length = B.max(Length, Own);
    else if (!Length || Own.constant())
      Length = Own;
  }
  return {Length ? Length : B.index(1)};
}

Access accessFor(Lowering &L, const Value &Operand, const Shape &Size) {
  ir::Builder &B = L.B;
  const Shape &Own = Operand.Size;
  if (Own.rank() > 0) {
    Val Conforms = B.boolean(Own.rank() == Size.rank());
    for (auto [Extent, Wanted] : llvm::zip(Own.extents(), Size.extents()))
      Conforms = B.both(Conforms, B.equal(Extent, Wanted));
    L.guard(Conforms, why::DimensionsDiffer);
    return Access::Direct;
  }
  if (Operand.isScalar())
    return Access::Broadcast;
  if (Size.isMatrix() && Own.Length.Def == Size.Rows.Def)
    return Access::ByRow;
  if (Size.isMatrix() && !B.isKnown(B.equal(Own.Length, Size.Length)) &&
      L.bet(B.both(B.equal(Own.Length, Size.Rows), B.less(B.index(0), Size.Length)),
            {L.Walk.Current, Assumption::KeepsRank}))
    return Access::ByRow;
  if (L.speculate(B.equal(Own.Length, Size.Length), why::Recycles, Assumption::SameLength))
    return Access::Direct;
  Val Left = wholeDivision(B, true, Size.Length, Own.Length);
  L.guard(B.both(B.both(B.less(B.index(0), Own.Length), B.lessEqual(Own.Length, Size.Length)),
                 B.equal(Left, 0)),
          why::RecyclesBadly);
  return Access::Modulo;
}

Val read(ir::Builder &B, const Value &Operand, Access How, Val Length, Position Where) {
  if (How == Access::ByRow && Where.Row)
    return elementAt(B, Operand, linear(Where.Row));
  if (How == Access::Direct || How == Access::Broadcast)
    return elementAt(B, Operand, Where);
  // In `s <- 0; for (...) s <- s + x` only the first `s` is short. LLVM makes a loop for each case.
  Val Own = Operand.Size.Length;
  Val Index = B.choose(
      B.equal(Own, Length), [&] { return Where.Linear; },
      [&] { return wholeDivision(B, true, Where.Linear, Own); });
  return elementAt(B, Operand, linear(B.narrow(Index, {0, Own.Bounds.High - 1})));
}

} // namespace

Value mapElements(Lowering &L, std::vector<Value> Operands, Val Tag, ElementFunction Each) {
  Shape Size = resultShape(L, Operands);
  LazyTraits Traits{.ReadInFull = Operands.size()};
  std::vector<Access> Accesses;
  for (Value &Operand : Operands) {
    Access How = Accesses.emplace_back(accessFor(L, Operand, Size));
    if (How == Access::Broadcast)
      Operand = registers(L.B, {requireElement(L, Operand)}, Operand.Tag, Operand.Size);
    else if (How != Access::Direct)
      Operand = completed(L, Operand);
    Traits.ByCell |= Operand.Data->ByCell || How == Access::ByRow;
  }
  auto At = [&B = L.B, Operands, Accesses, Length = Size.Length,
             Each = std::move(Each)](Position Where) {
    llvm::SmallVector<Val> Items;
    for (auto [Operand, How] : llvm::zip(Operands, Accesses))
      Items.push_back(read(B, Operand, How, Length, Where));
    return Each(Items);
  };
  return lazy(L, Tag, Size, Operands, std::move(At), Traits);
}

} // namespace rcc
