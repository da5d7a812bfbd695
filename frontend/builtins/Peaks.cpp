// Peaks.cpp: which.max() and which.min().
//
// The running extreme is a chain that LLVM does not vectorise. So inside a serial loop, where
// neither threads nor an outer loop's lanes can help, it is found in the four lanes of rcc_peak.h.
#include "frontend/builtins/Fold.h"
#include "frontend/builtins/Lower.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

// Both of these give the extreme and its position. A strict comparison passes over NaN.

Tuple findInOrder(Lowering &L, bool IsMax, const Value &X, Val Worst) {
  Builder &B = L.B;
  auto Merge = [&](const Tuple &Earlier, const Tuple &Later) {
    Val IsBetter = IsMax ? B.less(Earlier[0], Later[0]) : B.less(Later[0], Earlier[0]);
    return Tuple{B.select(IsBetter, Later[0], Earlier[0]),
                 B.select(IsBetter, Later[1], Earlier[1])};
  };
  Tuple Start = {Worst, {B.index(0).Def, Range::lengths()}};
  auto Lift = [&](Val Item, Val Index) {
    return Index.is(0) ? Merge(Start, {asDouble(B, Item), Index}) : Tuple{asDouble(B, Item), Index};
  };
  return fold(L, X, {Start, Lift, Merge});
}

Tuple findInLanes(Lowering &L, bool IsMax, const Value &X) {
  Builder &B = L.B;
  auto Oriented = [&](Val Number) { return IsMax ? Number : B.negate(Number); };
  ir::Op *Peak = B.variable(Type::Peak, "peak");
  B.write(Peak, B.name(rt::NoPeak));
  auto Take = [&](Val Groups, Val First, int Width) {
    emitLoop(L, Groups, [&](Val Group) {
      Val Start = B.add(First, B.multiply(Group, B.index(Width)));
      Tuple Arguments = {B.read(Peak, {}), B.real(Width)};
      for (int Lane = 0; Lane < Width; ++Lane) {
        Val Index = B.narrow(B.add(Start, Lane), {0, ir::IntMax - 1});
        Arguments.push_back(Oriented(asDouble(B, elementAt(B, X, linear(Index)))));
      }
      Arguments.resize(6, B.real(-RCC_INF));
      B.write(Peak, B.call(rt::PeakFour, Arguments));
    }).WhySerial = why::LightReduction;
  };
  const Val Four = B.index(4), Fours = wholeDivision(B, false, X.Size.Length, Four);
  Take(Fours, B.index(0), 4);
  Take(wholeDivision(B, true, X.Size.Length, Four), B.multiply(Fours, Four), 1);
  markComputed(L, X);
  L.Result.Sites[L.siteOf(*L.Walk.Expression)].UsesLanes = true;
  Val Found = B.read(Peak, {});
  return {Oriented(B.call(rt::PeakValue, Found)),
          B.call(rt::PeakPosition, Found, Range::lengths())};
}

bool suitsLanes(const Lowering &L, const Value &X) {
  constexpr int CheapToUnroll = 7;
  return L.Loop.IsSerial && !L.Options.IsPortable && !X.has(Elements::Registers) &&
         !X.Data->ByCell && !X.Data->IsGuarded && X.Data->Cost <= CheapToUnroll;
}

} // namespace

Value lowerWhichExtreme(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  bool IsMax = Call.Row.Name == "which.max";
  Value X = Call.numbers("x");
  L.guard(B.less(B.index(0), X.Size.Length), why::PeakOfNothing);
  Val Worst = B.real(IsMax ? -RCC_INF : RCC_INF);
  Tuple Best = suitsLanes(L, X) ? findInLanes(L, IsMax, X) : findInOrder(L, IsMax, X, Worst);
  Val FirstCounts = B.invert(isMissing(B, elementAt(B, X, linear(B.index(0)))));
  L.guard(B.either(B.invert(B.equal(Best[0], Worst)), FirstCounts), why::PeakNotFinite);
  return scalar(B, B.narrow(B.add(Best[1], 1), {1, ir::IntMax}), RCC_INTEGER);
}

} // namespace rcc
