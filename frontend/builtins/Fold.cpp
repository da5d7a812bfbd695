// Fold.cpp: the loops behind reductions.
//
// R sums in long double, which has no SIMD form. A sum of unknown length uses the compensated lanes
// of rcc_sum.h instead. When the elements are costly or guarded, or the
// sum may be long enough for threads, it is cut into blocks: a loop that LLVM can vectorise
// computes a block's elements into an array on the stack, and the lanes add them from there.
#include "frontend/builtins/Fold.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Scalars.h"

#include "llvm/Support/FormatVariadic.h"

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::Type;

namespace {

/// A device wants many blocks.
std::int64_t blockLength(const Lowering &L) { return L.Options.ForDevice ? 32 : 256; }

/// On a device, even a light reduction is a kernel, so that its data can stay there.
bool isTooLight(const Lowering &L) { return L.LoopDepth > 0 && !L.Options.ForDevice; }

class Accumulators {
public:
  Accumulators(Builder &B, const Fold &How) : B(B), How(How) {
    for (Val Start : How.Identity)
      B.write(Variables.emplace_back(B.variable(Start.type(), "total")), Start);
  }

  ir::Op *variable() const { return Variables.front(); }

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
      Left.push_back(
          {Parts.Left.emplace_back(B.emit(Opcode::Parameter, Start.type())), Start.Bounds});
      Right.push_back(
          {Parts.Right.emplace_back(B.emit(Opcode::Parameter, Start.type())), Start.Bounds});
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
  if (X.Data->ByCell && How.IsAssociative && L.Options.ForDevice) // A nest is no reduce kernel.
    return fold(L, completed(L, X), How);
  Accumulators Totals(B, How);
  if (X.Data->ByCell) {
    forEachPosition(L, X.Size, true, [&](Position Where) { Totals.include(Lift(Where)); });
  } else {
    ir::LoopFacts &Loop =
        emitLoop(L, X.Size.Length, [&](Val Index) { Totals.include(Lift(linear(Index))); });
    if (!How.IsAssociative)
      Loop.WhySerial = "its elements must be combined in order";
    else if (isTooLight(L))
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

namespace {

/// The sum of `X` less `Centre`, in long double and in order, as R computes it.
Val extendedSum(Lowering &L, const Value &X, Val Centre = {}) {
  Builder &B = L.B;
  Val Zero = B.real(0, Type::Extended);
  auto Term = [&](Val Item, Val) {
    Val Extended = represent(B, Item, Type::Extended);
    return Tuple{Centre ? B.subtract(Extended, Centre) : Extended};
  };
  auto Add = [&](const Tuple &Earlier, const Tuple &Later) {
    return Tuple{B.add(Earlier[0], Later[0])};
  };
  return B.add(fold(L, X, {{Zero}, Term, Add, false})[0],
               Zero); // R starts from +0, so it is never -0.
}

Val serialTotal(Lowering &L, const Value &X, Total Wanted) {
  Builder &B = L.B;
  Val Sum = extendedSum(L, X);
  if (Wanted == Total::Sum)
    return B.call(rt::Narrow, Sum);
  Val Count = B.convert(X.Size.Length, Type::Extended), Mean = B.divide(Sum, Count);
  if (X.widestType() == RCC_DOUBLE) { // R corrects the mean of doubles in a second pass.
    Val Corrects =
        B.both(B.equal(X.Tag, RCC_DOUBLE), B.call(rt::IsFinite, B.convert(Mean, Type::Double)));
    Mean = B.select(Corrects, B.add(Mean, B.divide(extendedSum(L, X, Mean), Count)), Mean);
  }
  return B.convert(Mean, Type::Double);
}

/// Adds `Count` terms to the variable `Sum`. SpreadSums.cpp finds the lanes for it.
void addInLanes(Lowering &L, ir::Op *Sum, Val Count, llvm::function_ref<Val(Val)> Term) {
  Builder &B = L.B;
  emitLoop(L, Count, [&](Val Index) {
    Val Item = asDouble(B, Term(Index));
    B.write(Sum, B.call(rt::SumOne, {B.read(Sum, {}), Item}));
  }).WhySerial = "it is too light a reduction to start threads for inside a loop";
}

Val sumInLanes(Lowering &L, const Value &X) {
  Builder &B = L.B;
  Fold Merging{{B.name(rt::EmptySum)}, {}, [&](const Tuple &Earlier, const Tuple &Later) {
                 return Tuple{B.call(rt::SumMerge, {Earlier[0], Later[0]})};
               }};
  Accumulators Totals(B, Merging);
  auto ItemAt = [&](Val Index) { return elementAt(B, X, linear(Index)); };
  constexpr int CheapToUnroll = 7;
  bool IsSimple = X.Data->Cost <= CheapToUnroll && !X.Data->IsGuarded && !X.Data->Branches;
  Val Length = X.Size.Length;
  if (IsSimple && isTooLight(L)) {
    addInLanes(L, Totals.variable(), Length, ItemAt);
    return Totals.read()[0];
  }
  const std::int64_t BlockLength = blockLength(L);
  Val Blocks = wholeDivision(B, false, B.add(Length, BlockLength - 1), B.index(BlockLength));
  emitLoop(L, Blocks, [&](Val Block) {
    Val Start = B.narrow(B.multiply(Block, B.index(BlockLength)), {0, ir::IntMax - 1});
    Val Count = B.narrow(B.min(B.subtract(Length, Start), B.index(BlockLength)), {1, BlockLength});
    auto InBlock = [&](Val Index) {
      return ItemAt(B.narrow(B.add(Start, Index), {0, ir::IntMax - 1}));
    };
    if (IsSimple)
      return addInLanes(L, Totals.variable(), Count, InBlock);
    Val Items{B.emit(Opcode::Array, Type::DoublePointer), {}};
    Items.Def->Length = BlockLength;
    Items.Def->Hint = {"block"};
    emitLoop(L, Count, [&](Val Index) {
      B.store(Items, Index, asDouble(B, InBlock(Index)));
    }).WhySerial = "it fills one block of a sum";
    addInLanes(L, Totals.variable(), Count, [&](Val Index) { return B.load(Items, Index); });
  }).Reduces = Totals.describe();
  return Totals.read()[0];
}

} // namespace

Val accurateTotal(Lowering &L, const Value &X, Total Wanted) {
  Builder &B = L.B;
  if (X.has(Elements::Registers) || L.Options.Math == MathMode::Exact)
    return serialTotal(L, X, Wanted);
  Value Source = X.Data->ByCell ? completed(L, X) : X;
  auto Compute = [&] {
    Val Sum = B.call(rt::SumAcross, sumInLanes(L, Source));
    markComputed(L, Source);
    Val Quick = Wanted == Total::Sum ? B.call(rt::SumTotal, Sum)
                                     : B.call(rt::SumMean, {Sum, asDouble(B, X.Size.Length)});
    return B.choose(
        B.invert(B.call(rt::SumAgrees, Sum)), [&] { return serialTotal(L, Source, Wanted); },
        [&] { return Quick; }, ir::mark::Rare);
  };
  // mean(x) and sd(x) often come together.
  const std::set<const Storage *> &Reads = Source.Data->Reads;
  if (Reads.size() != 1 || Source.Data->IsGuarded)
    return Compute();
  L.Summed.push_back(Source.Data); // Its address is part of the key, so it must not be used again.
  std::string What = llvm::formatv("{0} {1}", Wanted == Total::Sum, Source.Data.get());
  return B.remember(What, (*Reads.begin())->Data, {X.Size.Length, X.Tag}, Compute);
}

} // namespace rcc
