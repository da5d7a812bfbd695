// Reductions.cpp: sums, extremes, running totals and counts.
#include "frontend/builtins/Fold.h"
#include "frontend/builtins/Lower.h"
#include "frontend/builtins/Totals.h"
#include "frontend/lower/Filters.h"

#include <cmath>

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

constexpr Range AnyTotal{-(std::int64_t{1} << 60U), std::int64_t{1} << 60U};

/// `Reduce` of each argument in turn, with the results joined by the operator `Join`.
Value overArguments(Lowering &L, const Invocation &Call, std::string_view Join,
                    llvm::function_ref<Value(const Value &, Val Removes)> Reduce) {
  Val Removes = requireFlag(L, Call["na.rm"]);
  std::optional<Value> Total;
  for (const Value &Given : Call.unnamedDots()) {
    Value Part = Reduce(requireNumbers(L, Given), Removes);
    Total = Total ? callBuiltin(L, Join, {*Total, Part}) : Part;
  }
  if (!Total)
    L.giveUp({why::PassesNoVector, Call.Row.Name});
  return *Total;
}

/// `X` with `Neutral` for each NA, if `Removes`.
Value neutralized(Lowering &L, const Value &X, Val Removes, Val Neutral) {
  if (Removes.is(0))
    return X;
  return mapElements(
      L, {X}, X.Tag,
      [&B = L.B, Removes, Neutral, Widest = X.widestType()](llvm::ArrayRef<Val> Items) {
        return selectNumber(B, B.both(Removes, isMissing(B, Items[0])), promote(B, Neutral, Widest),
                            Items[0]);
      });
}

Fold adding(Builder &B, std::size_t Count, std::function<Tuple(Val)> Terms) {
  return {Tuple(Count, {B.index(0).Def, AnyTotal}),
          [Terms = std::move(Terms)](Val Item, Val) { return Terms(Item); },
          [&B](const Tuple &Earlier, const Tuple &Later) {
            Tuple Sums;
            for (auto [First, Second] : llvm::zip(Earlier, Later))
              Sums.push_back(B.add(First, Second));
            return Sums;
          }};
}

/// `X` less its NAs, if `Removes`.
Value withoutMissing(Lowering &L, const Value &X, Val Removes) {
  Builder &B = L.B;
  if (L.bet(B.invert(Removes), {L.Walk.Current, Assumption::KeepsNA}))
    return X;
  return compress(L, X,
                  [&](Val Item, Val) { return B.invert(B.both(Removes, isMissing(B, Item))); });
}

Val integerSum(Lowering &L, const Value &X) {
  Builder &B = L.B;
  bool CanBeMissing = !X.Data->Sample.isWhole();
  Tuple Totals = fold(L, X, adding(B, CanBeMissing ? 2 : 1, [&](Val Item) {
                        Tuple Terms = {B.convert(Item, Type::Index, {RCC_NA_INT, ir::IntMax})};
                        if (CanBeMissing)
                          Terms.push_back(B.convert(isMissing(B, Item), Type::Index));
                        return Terms;
                      }));
  Val Missing = CanBeMissing ? B.less(B.index(0), Totals[1]) : B.boolean(false);
  L.guard(B.either(Missing, isWithin(B, Totals[0], Range::integers())), why::Overflows);
  return selectNumber(B, Missing, missingInt(B), {Totals[0].Def, Range::integers()});
}

Val extremeOfVector(Lowering &L, bool IsMax, const Value &X) {
  Builder &B = L.B;
  Val Identity = X.widestType() == RCC_DOUBLE
                     ? B.real(IsMax ? -RCC_INF : RCC_INF)
                     : B.constant(Type::Int, IsMax ? -ir::IntMax : ir::IntMax);
  bool IsShort = X.has(Elements::Registers) && X.Size.Length.constant();
  Fold Careful{
      {Identity},
      [&](Val Item, Val) { return Tuple{IsShort ? Item : represent(B, Item, Identity.type())}; },
      [&](const Tuple &Earlier, const Tuple &Later) {
        return Tuple{extremeOf(B, IsMax, Earlier[0], Later[0])};
      }};
  if (IsShort || Identity.type() != Type::Double)
    return fold(L, X, Careful)[0];

  // The plain comparison is one instruction. Only if there was a NaN is it worth finding which.
  Tuple Quick = fold(
      L, X,
      {{Identity, {B.boolean(false).Def, {0, 1}}},
       [&](Val Item, Val) { return Tuple{asDouble(B, Item), isMissing(B, Item)}; },
       [&](const Tuple &Earlier, const Tuple &Later) {
         Val IsBetter = IsMax ? B.less(Earlier[0], Later[0]) : B.less(Later[0], Earlier[0]);
         return Tuple{B.select(IsBetter, Later[0], Earlier[0]), B.either(Earlier[1], Later[1])};
       }});
  Careful.IsAssociative = false;
  return B.choose(
      Quick[1], [&] { return fold(L, X, Careful)[0]; }, [&] { return Quick[0]; }, ir::mark::Rare);
}

Value extremeOfAll(Lowering &L, bool IsMax, llvm::ArrayRef<Value> Operands) {
  Builder &B = L.B;
  Val Tag = B.index(RCC_INTEGER), HasAny = B.boolean(false), Best;
  for (const Value &X : Operands) {
    Tag = B.max(Tag, X.Tag);
    HasAny = B.either(HasAny, B.less(B.index(0), X.Size.Length));
  }
  L.guard(HasAny, why::ExtremeOfNothing);
  const auto Widest = static_cast<rcc_type>(Tag.Bounds.High);
  for (const Value &X : Operands) {
    Val Own = promote(B, extremeOfVector(L, IsMax, X), Widest);
    if (X.widestType() < RCC_DOUBLE && Widest == RCC_DOUBLE && X.Size.Length.Bounds.Low == 0)
      Own =
          B.select(B.equal(X.Size.Length, 0), B.real(IsMax ? -RCC_INF : RCC_INF), asDouble(B, Own));
    Best = Best ? extremeOf(B, IsMax, Best, Own) : Own;
  }
  return registers(B, {Best}, Tag, {B.index(1)});
}

/// The arguments of min() and its kind, less the NAs that `na.rm` removes.
std::vector<Value> candidatesOf(Lowering &L, const Invocation &Call) {
  Val Removes = requireFlag(L, Call["na.rm"]);
  std::vector<Value> Operands = Call.unnamedDots();
  for (Value &X : Operands)
    X = withoutMissing(L, requireNumbers(L, X), Removes);
  return Operands;
}

Value sumOf(Lowering &L, const Value &X) {
  Builder &B = L.B;
  if (X.widestType() < RCC_DOUBLE)
    return scalar(B, integerSum(L, X), RCC_INTEGER);
  Val Sum = totalOf(L, X, Total::Sum);
  L.guard(B.either(B.equal(X.Tag, RCC_DOUBLE), B.call(rt::FitsInteger, {Sum})), why::Overflows);
  return registers(B, {Sum}, arithmeticTag(B, X.Tag, X.Tag), {B.index(1)});
}

Value productOf(Lowering &L, const Value &X) {
  Builder &B = L.B;
  requireExtended(L);
  Tuple Product = fold(L, X,
                       {{B.real(1, Type::Extended)},
                        [&](Val Item, Val) { return Tuple{represent(B, Item, Type::Extended)}; },
                        [&](const Tuple &Earlier, const Tuple &Later) {
                          return Tuple{B.multiply(Earlier[0], Later[0])};
                        },
                        false});
  Val Result = B.call(rt::Narrow, Product);
  L.guard(B.either(B.equal(X.Tag, RCC_DOUBLE), B.invert(B.call(rt::IsPlainNaN, Result))),
          why::ProductOverflows);
  return scalar(B, Result, RCC_DOUBLE);
}

Value anyOrAll(Lowering &L, bool IsAny, const Value &X, Val Removes) {
  Builder &B = L.B;
  L.guard(B.less(X.Tag, B.index(RCC_DOUBLE)), why::AnyOfDoubles);
  if (X.has(Elements::Lazy) && X.Data->Sample.is(!IsAny) &&
      !X.Data->IsGuarded) // As in anyNA() of a range.
    return flag(B, !IsAny);
  auto Tests = [&](Val Item) {
    Val Missing = isMissing(B, Item);
    return Tuple{B.both(B.invert(Missing), IsAny ? isTrue(B, Item) : B.invert(isTrue(B, Item))),
                 Missing};
  };
  Tuple Found = foldUntil(L, X, anyOf(B, 2, Tests), [](const Tuple &SoFar) { return SoFar[0]; });
  Val Undecided = B.both(B.invert(Found[0]), B.both(Found[1], B.invert(Removes)));
  return scalar(B, makeLogical(B, IsAny ? Found[0] : B.invert(Found[0]), Undecided), RCC_LOGICAL);
}

Val cumulativeStep(Lowering &L, std::string_view Name, Val Total, Val Item) {
  Builder &B = L.B;
  if (Total.type() == Type::Extended)
    return Name == "cumsum" ? B.add(Total, Item) : B.multiply(Total, Item);
  if (Name != "cumsum" && Total.type() == Type::Double)
    return B.select(
        isMissing(B, Total), Total,
        B.select(Name == "cummax" ? B.less(Item, Total) : B.less(Total, Item), Total, Item));
  if (Name != "cumsum")
    return extremeOf(B, Name == "cummax", Total, Item);
  L.guard(B.call(rt::AddFits, {Total, Item}), why::Overflows);
  return B.call(rt::Add, {Total, Item});
}

} // namespace

Val extremeOf(Builder &B, bool IsMax, Val A, Val C) {
  Type Common = widerOf(widerOf(A.type(), C.type()), Type::Index);
  A = represent(B, A, Common), C = represent(B, C, Common);
  if (Common == Type::Index)
    return IsMax ? B.max(A, C) : B.min(A, C);
  if (Common == Type::Int)
    return B.call(IsMax ? rt::IntegerMax : rt::IntegerMin, {A, C});
  return B.call(IsMax ? rt::Max : rt::Min, {A, C});
}

Value lowerSum(Lowering &L, const Invocation &Call) {
  return overArguments(L, Call, "+", [&](const Value &X, Val Removes) {
    return sumOf(L, neutralized(L, X, Removes, L.B.boolean(false)));
  });
}

Value lowerProd(Lowering &L, const Invocation &Call) {
  return overArguments(L, Call, "*", [&](const Value &X, Val Removes) {
    return productOf(L, neutralized(L, X, Removes, L.B.boolean(true)));
  });
}

Value lowerAnyAll(Lowering &L, const Invocation &Call) {
  bool IsAny = Call.Row.Name == "any";
  return overArguments(L, Call, IsAny ? "|" : "&",
                       [&](const Value &X, Val Removes) { return anyOrAll(L, IsAny, X, Removes); });
}

Value lowerMean(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Call.forbid({"trim"});
  Value Flag = Call.numbers("na.rm");
  L.guard(B.equal(Flag.Tag, RCC_LOGICAL), why::MeanOptionNotLogical);
  Value X = withoutMissing(L, Call.numbers("x"), requireFlag(L, Flag));
  return scalar(B, totalOf(L, X, Call.Row.Name == "mean" ? Total::Mean : Total::Average),
                RCC_DOUBLE);
}

// Of vectors of doubles, which the prelude has checked. Without `y`, it is the variance.
Value lowerCovariance(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  if (!Call.has("y"))
    return scalar(B, totalOf(L, Call.numbers("x"), Total::Variance), RCC_DOUBLE);
  const Value X = completed(L, Call.numbers("x")), Y = completed(L, Call.numbers("y"));
  return scalar(B, B.convert(extendedCovariance(L, X, Y), Type::Double), RCC_DOUBLE);
}

// What cor() divides by. Unlike sd(), it takes the root before it rounds to a double.
Value lowerDeviation(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value X = completed(L, Call.numbers("x"));
  const Val Variance = extendedCovariance(L, X, X);
  return scalar(B,
                L.Options.ForDevice ? B.call(rt::Sqrt, B.convert(Variance, Type::Double))
                                    : B.call(rt::ExtendedSqrt, Variance),
                RCC_DOUBLE);
}

Value lowerExtreme(Lowering &L, const Invocation &Call) {
  return extremeOfAll(L, Call.Row.Name == "max", candidatesOf(L, Call));
}

Value lowerRange(Lowering &L, const Invocation &Call) {
  std::vector<Value> Operands = candidatesOf(L, Call);
  for (Value &X : Operands)
    X = completed(L, X);
  return callBuiltin(L, "c", {extremeOfAll(L, false, Operands), extremeOfAll(L, true, Operands)});
}

Value lowerCumulative(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  std::string_view Name = Call.Row.Name;
  Value X = requireType(L, Call["x"]);
  rcc_type Result = Name == "cumprod" ? RCC_DOUBLE : std::max(X.widestType(), RCC_INTEGER);
  double Start = Name == "cumsum"    ? 0
                 : Name == "cumprod" ? 1
                 : Name == "cummax"  ? -RCC_INF
                                     : RCC_INF;
  Val Identity = Result == RCC_INTEGER
                     ? B.constant(Type::Int, static_cast<std::int64_t>(std::clamp<double>(
                                                 Start, -ir::IntMax, ir::IntMax)))
                     : B.real(Start, std::isfinite(Start) ? Type::Extended : Type::Double);
  if (Identity.type() == Type::Extended)
    requireExtended(L);
  Storage *Totals = allocate(L, Result, X.Size.Length);
  ir::Op *Total = B.variable(Identity.type(), "running");
  B.write(Total, Identity);
  forEachIndex(
      L, X.Size.Length,
      [&](Val Index) {
        Val Item = represent(B, elementAt(B, X, linear(Index)), Identity.type());
        Val Next = cumulativeStep(L, Name, B.read(Total, {}), Item);
        B.write(Total, Next);
        B.store(Totals->Data, Index, B.convert(Next, storedAs(Result)));
      },
      false);
  markComputed(L, X);
  return inMemory(B, Totals, B.index(Result), {X.Size.Length});
}

Value lowerWhich(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.numbers("x");
  L.guard(B.equal(X.Tag, RCC_LOGICAL), why::WhichNotLogical);
  Value Positions = positionsWhere(L, X.Size.Length, 1, [&](Val Index) {
    Val Item = elementAt(B, X, linear(Index));
    return B.both(isTrue(B, Item), B.invert(isMissing(B, Item)));
  });
  markComputed(L, X);
  return Positions;
}

Value lowerTabulate(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value Bins = Call.numbers("bin");
  L.guard(B.less(B.index(RCC_LOGICAL), Bins.Tag), why::TabulatesLogical);
  Bins = callBuiltin(L, "as.integer", Bins);
  Val Count = requireCount(L, Call["nbins"]);
  Value Counts = copyOf(L, filled(L, B.index(0), B.index(RCC_INTEGER), {Count}), RCC_INTEGER);
  Val Data = Counts.Data->Store->Data;
  forEachIndex(
      L, Bins.Size.Length,
      [&](Val Index) {
        Val Bin = B.add(truncate(B, elementAt(B, Bins, linear(Index))), -1);
        B.when(B.call(rt::Within, {Bin, Count}),
               [&] { B.store(Data, Bin, B.add(B.load(Data, Bin), B.constant(Type::Int, 1))); });
      },
      false);
  markComputed(L, Bins);
  return Counts;
}

} // namespace rcc
