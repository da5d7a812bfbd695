// Totals.cpp: sums, means and variances. Long double has no SIMD form, so there are three ways.
//
//   serial        In long double and in order, as R does. For a few terms, and as the last resort.
//   compensated   In doubles, with a test of whether the result may stand for R's (rcc_sum.h).
//                 Under "exact" the test fails about once in 1,400 / n sums of n terms.
//   by binades    A long sum, with R's bits, by rcc_add_terms().
//
// Terms that are costly or guarded are computed a block at a time, by a loop that can be
// vectorised.
#include "frontend/builtins/Totals.h"

#include "frontend/builtins/Fold.h"
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Arrays.h"
#include "frontend/lower/Estimate.h"
#include "frontend/lower/Scalars.h"

#include "llvm/Support/FormatVariadic.h"

#include <cfloat>
#include <cmath>

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

/// So few terms often add up to a tie, which no margin can decide.
constexpr double FewTerms = 8;
/// With more terms than this, the test of a compensated sum fails too often.
constexpr double ManyTerms = 400;

constexpr std::int64_t StackBlock = 512, DeviceBlock = 32;
/// Long enough to be worth threads, and short enough to stay in the cache.
constexpr std::int64_t ThreadedBlock = 1 << 15;

using Term = llvm::function_ref<Val(Val Item)>;

bool isCheap(const Value &X) {
  constexpr int CheapToUnroll = 7;
  return X.Data->Cost <= CheapToUnroll && !X.Data->IsGuarded && !X.Data->Branches;
}

/// The sum of `Each` over the elements, in long double and in order.
Val serialSum(Lowering &L, const Value &X, llvm::function_ref<Val(Val Item, Val Index)> Each) {
  Builder &B = L.B;
  const Val Zero = B.real(0, Type::Extended);
  auto Lift = [&](Val Item, Val Index) {
    return Tuple{Each(represent(B, Item, Type::Extended), Index)};
  };
  auto Add = [&](const Tuple &Earlier, const Tuple &Later) {
    return Tuple{B.add(Earlier[0], Later[0])};
  };
  return B.add(fold(L, X, {{Zero}, Lift, Add, false})[0], Zero); // From +0, so it is never -0.
}

Val covarianceAbout(Lowering &L, const Value &X, Val MeanOfX, const Value &Y, Val MeanOfY) {
  Builder &B = L.B;
  requireUnfused(L);
  const Val Sum = serialSum(L, X, [&](Val Item, Val Index) {
    const Val Other =
        X.Data == Y.Data ? Item : represent(B, elementAt(B, Y, linear(Index)), Type::Extended);
    return B.multiply(B.subtract(Item, B.convert(MeanOfX, Type::Extended)),
                      B.subtract(Other, B.convert(MeanOfY, Type::Extended)));
  });
  return B.divide(Sum, B.convert(B.add(X.Size.Length, -1), Type::Extended));
}

class Adder {
public:
  Adder(Lowering &L, const Value &Given, Total Wanted)
      : L(L), B(L.B), X(Given), Length(X.Size.Length), Expected(estimate(L, Length)),
        Wanted(Wanted == Total::Mean && X.widestType() < RCC_DOUBLE ? Total::Average : Wanted),
        IsExact(L.Options.Math == MathMode::Exact) {}

  Val run() {
    const bool TakesTwoPasses =
        Wanted == Total::Variance || (IsExact && Wanted == Total::Mean && isLong());
    if (TakesTwoPasses && !isCheap(X))
      X = completed(L, X);
    if (L.Options.IsPortable && X.Data->ByCell && Wanted != Total::Sum)
      X = completed(L, X);
    if (X.has(Elements::Registers) || L.Options.IsPortable ||
        (IsExact && L.Loop.Depth > 0 && Expected <= FewTerms))
      return serially();
    if (X.Data->ByCell)
      X = completed(L, X);
    if (Wanted == Total::Variance)
      return IsExact && isLong() ? serially() : variance();
    if (IsExact && isLong() && Wanted != Total::Mean && X.widestType() == RCC_DOUBLE)
      return L.Loop.Depth > 0 && std::isnan(expectedValue(L.Result, *Length.Def)) ? ofAnyLength()
             : isCheap(X) && hasSiblings() ? serially()
                                           : finish(byBinades());
    return Wanted == Total::Sum ? sum() : mean();
  }

private:
  /// Outside loops, a version is likely to meet vectors of any length.
  bool isLong() const { return L.Loop.Depth == 0 || Expected > ManyTerms; }

  /// A sum in long double only waits for each addition, so up to three that are fused cost as one.
  bool hasSiblings() const {
    constexpr int WorthFusing = 2;
    auto IsSum = [&](const Argument &Part) {
      return Part.Value->Row && Part.Value->Row == L.Walk.Current->Row;
    };
    return llvm::any_of(L.Walk.Current->Owner->Nodes, [&](const Node *Call) {
      return llvm::count_if(Call->Arguments, IsSum) >= WorthFusing &&
             llvm::any_of(Call->Arguments,
                          [&](const Argument &Part) { return Part.Value.get() == L.Walk.Current; });
    });
  }

  Val itemAt(Val Index) const { return asDouble(B, elementAt(B, X, linear(Index))); }

  // ---- In long double

  Val finish(Val Sum) const {
    if (Wanted == Total::Sum)
      return B.call(rt::Narrow, Sum);
    const Val Count = B.convert(Length, Type::Extended), Average = B.divide(Sum, Count);
    if (Wanted == Total::Average)
      return B.convert(Average, Type::Double);
    const Val Corrects =
        B.both(B.equal(X.Tag, RCC_DOUBLE), B.call(rt::IsFinite, B.convert(Average, Type::Double)));
    const Val Left = serialSum(L, X, [&](Val Item, Val) { return B.subtract(Item, Average); });
    return B.convert(B.select(Corrects, B.add(Average, B.divide(Left, Count)), Average),
                     Type::Double);
  }

  Val serially() const {
    if (Wanted == Total::Variance)
      return B.convert(extendedCovariance(L, X, X), Type::Double);
    return finish(serialSum(L, X, [](Val Item, Val) { return Item; }));
  }

  Val byBinades() const {
    const Val Zero = B.real(0, Type::Extended);
    if (X.has(Elements::Memory) && X.Data->Sample.type() == Type::Double)
      return B.effect(rt::AddTerms, {Zero, dataOf(B, X), Length});
    const bool UsesThreads = !isCheap(X) && (L.Loop.Depth == 0 || L.Loop.IsSerial);
    const Val Shared =
        UsesThreads ? allocate(L, RCC_DOUBLE, B.min(Length, B.index(ThreadedBlock)))->Data : Val();
    ir::Op *Sum = B.variable(Type::Extended, "total");
    B.write(Sum, Zero);
    forEachBlock(L, Length, UsesThreads ? ThreadedBlock : StackBlock, [&](Val Start, Val Count) {
      const Val Items = Shared ? Shared : onStack(StackBlock);
      if (ir::LoopFacts &Filling = fill(Items, Start, Count); !UsesThreads)
        Filling.WhySerial = why::CheapTerms;
      B.write(Sum, B.effect(rt::AddTerms, {B.read(Sum, {}), Items, Count}));
    }).WhySerial = why::AddsInOrder;
    markComputed(L, X);
    return B.read(Sum, {});
  }

  // ---- Blocks

  Val itemAt(Val Start, Val Index) const {
    return itemAt(B.narrow(B.add(Start, Index), {0, ir::IntMax - 1}));
  }

  Val onStack(std::int64_t Size) const { return B.array(Type::DoublePointer, Size, "block"); }

  ir::LoopFacts &fill(Val Items, Val Start, Val Count) const {
    return emitLoop(L, Count, [&](Val Index) { B.store(Items, Index, itemAt(Start, Index)); });
  }

  // ---- Compensated

  /// One chain, for which SpreadSums.cpp finds lanes. `Each` and `Extra` may be null.
  Val chain(Val Count, llvm::function_ref<Val(Val Index)> At, Term Each, Term Extra) const {
    ir::Op *Sum = B.variable(Type::Sum, "total");
    B.write(Sum, B.name(rt::EmptySum));
    emitLoop(L, Count, [&](Val Index) {
      const Val Item = At(Index), Main = Each ? Each(Item) : Item;
      B.write(Sum, B.call(rt::SumOne, {B.read(Sum, {}), Main}));
      if (const Val Second = Extra ? Extra(Item) : Val())
        B.write(Sum, B.call(rt::SumExtra, {B.read(Sum, {}), Second}));
    }).WhySerial = why::LightReduction;
    return B.read(Sum, {});
  }

  /// In one chain, since its test needs the partial sums.
  Val inOrder(Term Each = {}, Term Extra = {}) {
    if (!isCheap(X))
      X = completed(L, X);
    const Val Sum = chain(Length, [&](Val Index) { return itemAt(Index); }, Each, Extra);
    markComputed(L, X);
    return Sum;
  }

  /// The total alone, which threads may share.
  Val inAnyOrder(Term Each = {}) {
    if (isCheap(X) && isTooLight(L))
      return inOrder(Each);
    const Fold Merging{{B.name(rt::EmptySum)}, {}, [&](const Tuple &Earlier, const Tuple &Later) {
                         return Tuple{B.call(rt::SumMerge, {Earlier[0], Later[0]})};
                       }};
    const Accumulators Totals(B, Merging);
    const std::int64_t Size = L.Options.ForDevice ? DeviceBlock : StackBlock;
    forEachBlock(L, Length, Size, [&](Val Start, Val Count) {
      const Val Items = isCheap(X) ? Val() : onStack(Size);
      if (Items)
        fill(Items, Start, Count).WhySerial = why::FillsBlock;
      auto At = [&](Val Index) { return Items ? B.load(Items, Index) : itemAt(Start, Index); };
      Totals.include({chain(Count, At, Each, {})});
    }).Reduces = Totals.describe();
    markComputed(L, X);
    return Totals.read()[0];
  }

  Val over(Val Sum, Val Count) const { return B.call(rt::SumOver, {Sum, asDouble(B, Count)}); }

  Val unless(Val IsGood, Val Sum, llvm::function_ref<Val()> Redo) const {
    const Val Quick = B.call(rt::SumTotal, Sum);
    return B.choose(
        B.invert(IsGood), Redo, [&] { return Quick; },
        ir::mark::Rare | (IsExact ? ir::mark::Recurring : 0U));
  }

  Val ifGood(Val IsGood, Val Sum) const {
    return unless(IsGood, Sum, [&] { return serially(); });
  }

  Val sum() {
    const Val Sum = IsExact ? inOrder() : inAnyOrder();
    return ifGood(B.call(IsExact ? rt::SumIsSure : rt::SumIsClose, Sum), Sum);
  }

  Val ofAnyLength() {
    if (!isCheap(X))
      X = completed(L, X);
    const Val IsShort = B.lessEqual(Length, B.index(static_cast<std::int64_t>(ManyTerms)));
    Val Sum = chain(B.select(IsShort, Length, B.index(0)), [&](Val Index) { return itemAt(Index); },
                    {}, {});
    if (Wanted == Total::Average)
      Sum = over(Sum, Length);
    const Val IsSure = B.call(Wanted == Total::Average ? rt::AverageIsSure : rt::SumIsSure, Sum);
    return unless(B.both(IsShort, IsSure), Sum, [&] { return finish(byBinades()); });
  }

  Val mean() {
    if (!IsExact || X.widestType() < RCC_DOUBLE) { // R's sum of integers is exact.
      const Val Sum = inAnyOrder(), Mean = over(Sum, Length);
      return ifGood(IsExact ? B.call(rt::QuotientIsSure, {Mean, B.real(0)})
                            : B.call(rt::SumIsClose, Sum),
                    Mean);
    }
    if (Wanted == Total::Average) {
      const Val Average = over(inOrder(), Length);
      return ifGood(B.call(rt::AverageIsSure, Average), Average);
    }
    if (!isLong()) {
      const Val Mean = over(inOrder({}, [&](Val Item) { return B.multiply(Item, Item); }), Length);
      return ifGood(B.call(rt::MeanIsSure, {Mean, asDouble(B, Length)}), Mean);
    }
    const Val Mean = over(inOrder(), Length), Centre = B.call(rt::SumTotal, Mean);
    const Val Deviations =
        over(inOrder([&](Val Item) { return B.subtract(Item, Centre); }), Length);
    return unless(B.call(rt::LongMeanIsSure, {Mean, Deviations}), Mean,
                  [&] { return finish(byBinades()); });
  }

  Val variance() {
    const Val Mean = totalOf(L, X, Total::Mean), Divisor = B.add(Length, -1);
    auto Square = [&](Val Item) {
      const Val Deviation = B.subtract(Item, Mean);
      return B.multiply(Deviation, Deviation);
    };
    auto Redo = [&] { return B.convert(covarianceAbout(L, X, Mean, X, Mean), Type::Double); };
    if (!IsExact) {
      const Val Variance = over(inAnyOrder(Square), Divisor);
      return unless(B.less(B.real(1e-290), B.call(rt::SumTotal, Variance)), Variance, Redo);
    }
    const Val Sum =
        inOrder(Square, [&](Val Item) { return B.call(rt::LostInSquare, {Item, Mean}); });
    const Val Variance = over(B.call(rt::SumWithExtra, Sum), Divisor);
    return unless(B.call(rt::VarianceIsSure, Variance), Variance, Redo);
  }

  Lowering &L;
  Builder &B;
  Value X;
  const Val Length;
  const double Expected;
  const Total Wanted;
  const bool IsExact;
};

} // namespace

void requireExtended(Lowering &L) {
  static const std::string IsAlike =
      llvm::formatv("identical(.Machine$longdouble.digits, {0}L)", LDBL_MANT_DIG);
  if (L.Options.Math == MathMode::Exact && !L.Options.IsPortable &&
      !L.Whole.host().isTrueInR(IsAlike.c_str()))
    L.giveUp(why::NoLongDouble);
}

Val totalOf(Lowering &L, const Value &X, Total Wanted) {
  requireExtended(L);
  auto Compute = [&] { return Adder(L, X, Wanted).run(); };
  // mean(x) and sd(x) often come together.
  const std::set<const Storage *> &Reads = X.Data->Reads;
  if (Reads.size() != 1 || X.Data->IsGuarded || X.has(Elements::Registers))
    return Compute();
  L.Lazy.Remembered.push_back(X.Data);
  const std::string What = llvm::formatv("{0} {1}", static_cast<int>(Wanted), X.Data.get());
  return L.B.remember(What, (*Reads.begin())->Data, {X.Size.Length, X.Tag}, Compute);
}

Val extendedCovariance(Lowering &L, const Value &X, const Value &Y) {
  const Val MeanOfX = totalOf(L, X, Total::Mean);
  return covarianceAbout(L, X, MeanOfX, Y, X.Data == Y.Data ? MeanOfX : totalOf(L, Y, Total::Mean));
}

} // namespace rcc
