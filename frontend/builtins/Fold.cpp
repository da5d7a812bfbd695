// Fold.cpp: the loops behind reductions.
//
// R sums in long double, which has no SIMD form. A long sum is cut into blocks instead: a vector
// loop computes a block's elements into an array on the stack, rcc_sum_block() adds them in
// compensated lanes, and only the blocks' totals are added in long double.
#include "frontend/builtins/Fold.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Scalars.h"

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::Type;

namespace {

constexpr std::int64_t BlockLength = 256;

class Accumulators {
public:
  Accumulators(Builder &B, const Fold &How) : B(B), How(How) {
    for (Val Start : How.Identity)
      B.write(Variables.emplace_back(B.variable(Start.type(), "total")), Start);
  }

  Tuple read() const {
    Tuple Now;
    for (auto [Variable, Start] : llvm::zip(Variables, How.Identity))
      Now.push_back(B.read(Variable, Start.Bounds));
    return Now;
  }

  void include(const Tuple &Part) const {
    for (auto [Variable, New] : llvm::zip(Variables, How.Merge(read(), Part)))
      B.write(Variable, New);
  }

  ir::Reduction describe() const {
    ir::Reduction Parts{.Variables = Variables, .Combiner = &B.Code.Blocks.emplace_back()};
    Builder::Inside Combiner(B, Parts.Combiner, true);
    Tuple Left, Right;
    for (Val Start : How.Identity) {
      Parts.Identity.push_back(Start.Def);
      Left.push_back({Parts.Left.emplace_back(B.emit(Opcode::Parameter, Start.type())), Start.Bounds});
      Right.push_back({Parts.Right.emplace_back(B.emit(Opcode::Parameter, Start.type())), Start.Bounds});
    }
    for (Val Merged : How.Merge(Left, Right))
      Parts.Merged.push_back(Merged.Def);
    return Parts;
  }

private:
  Builder &B;
  const Fold &How;
  std::vector<ir::Op *> Variables;
};

} // namespace

Tuple fold(Lowering &L, const Value &X, const Fold &How) {
  Builder &B = L.B;
  auto Lift = [&](Position Where) { return How.Lift(elementAt(B, X, Where), Where.Linear); };
  if (X.has(Elements::Registers) && X.Size.Length.constant()) {
    std::optional<Tuple> Total;
    forEachIndex(L, X.Size.Length, [&](Val Index) {
      Total = Total ? How.Merge(*Total, Lift(linear(Index))) : Lift(linear(Index));
    });
    return Total.value_or(How.Identity);
  }
  Accumulators Totals(B, How);
  if (X.Data->ByCell) {
    forEachPosition(L, X.Size, true, [&](Position Where) { Totals.include(Lift(Where)); });
  } else {
    ir::LoopFacts &Loop = emitLoop(L, X.Size.Length, [&](Val Index) { Totals.include(Lift(linear(Index))); });
    if (!How.IsAssociative)
      Loop.WhySerial = "its elements must be combined in order";
    else if (L.LoopDepth > 0)
      Loop.WhySerial = "it is too light a reduction to start threads for inside a loop";
    else
      Loop.Reduces = Totals.describe();
  }
  markComputed(L, X);
  return Totals.read();
}

Fold anyOf(Builder &B, std::size_t Count, std::function<Tuple(Val)> Tests) {
  return {Tuple(Count, {B.boolean(false).Def, {0, 1}}),
          [Tests = std::move(Tests)](Val Item, Val) { return Tests(Item); },
          [&B](const Tuple &Earlier, const Tuple &Later) {
            Tuple Merged;
            for (auto [First, Second] : llvm::zip(Earlier, Later))
              Merged.push_back(B.either(First, Second));
            return Merged;
          }};
}

Val extendedSum(Lowering &L, const Value &X) {
  Builder &B = L.B;
  Val Zero = B.real(0, Type::Extended);
  Fold Adding{{Zero},
              [&](Val Item, Val) { return Tuple{represent(B, Item, Type::Extended)}; },
              [&](const Tuple &Earlier, const Tuple &Later) { return Tuple{B.add(Earlier[0], Later[0])}; },
              false};
  if (X.has(Elements::Registers) || L.Options.Math == MathMode::Exact)
    return B.add(fold(L, X, Adding)[0], Zero); // R starts from +0, so the sum is never -0.

  Value Source = X.Data->ByCell ? completed(L, X) : X;
  bool IsInPlace = Source.has(Elements::Memory) && Source.Data->Sample.type() == Type::Double;
  Val Length = X.Size.Length;
  Val Blocks = wholeDivision(B, false, B.add(Length, BlockLength - 1), B.index(BlockLength));
  Accumulators Totals(B, Adding);
  ir::LoopFacts &Loop = emitLoop(L, Blocks, [&](Val Block) {
    Val Start = B.narrow(B.multiply(Block, B.index(BlockLength)), {0, ir::IntMax - 1});
    Val Count = B.narrow(B.min(B.subtract(Length, Start), B.index(BlockLength)), {1, BlockLength});
    Val Items;
    if (IsInPlace) {
      Items = B.offset(dataOf(B, Source), Start);
    } else {
      Items = {B.emit(Opcode::Array, Type::DoublePointer), {}};
      Items.Def->Integer = BlockLength;
      Items.Def->Hint = "block";
      emitLoop(L, Count, [&](Val Index) {
        Val Where = B.narrow(B.add(Start, Index), {0, ir::IntMax - 1});
        B.store(Items, Index, asDouble(B, elementAt(B, Source, linear(Where))));
      }).WhySerial = "it fills one block of a sum";
    }
    Totals.include({B.effect("rcc_sum_block", Type::Extended, {Items, Count}, ir::flag::ReadsOnly)});
  });
  Loop.Reduces = Totals.describe();
  L.Result.Sites[Loop.Site].HasSimdCall = true;
  markComputed(L, Source);
  return Totals.read()[0];
}

} // namespace rcc
