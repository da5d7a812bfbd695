// Searching.cpp: the calls that sort and search, most of them by a routine of rcc_routines.h.
#include "frontend/builtins/Fold.h"
#include "frontend/builtins/Strings.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

/// Whether match() takes two numbers for the same.
Val matches(Builder &B, Val X, Val Y) {
  if (X.isWhole() && Y.isWhole())
    return B.equal(B.convert(X, Type::Index), B.convert(Y, Type::Index));
  auto FitsInt = [](Val Z) {
    return Z.type() == Type::Int || (Z.isWhole() && Z.Bounds.within(Range::integers()));
  };
  if (FitsInt(X) && FitsInt(Y))
    return B.equal(asInt(B, X), asInt(B, Y));
  if (isMissing(B, X).is(0) || isMissing(B, Y).is(0))
    return B.equal(asDouble(B, X), asDouble(B, Y));
  return B.call(rt::Matches, {asDouble(B, X), asDouble(B, Y)});
}

/// Where `Wanted` first occurs in `Table`, or 0, by looking at every element.
Val scan(Lowering &L, const Value &Table, Val Wanted) {
  Builder &B = L.B;
  Val Nowhere{B.index(ir::IntMax).Def, Range::lengths()};
  Val First = fold(L, Table,
                   {{Nowhere},
                    [&](Val Item, Val Index) {
                      return Tuple{B.select(matches(B, Item, Wanted), Index, Nowhere)};
                    },
                    [&](const Tuple &Earlier, const Tuple &Later) {
                      return Tuple{B.min(Earlier[0], Later[0])};
                    }})[0];
  return B.narrow(B.select(B.equal(First, ir::IntMax), B.index(0), B.add(First, 1)),
                  Range::lengths());
}

Value orderOfNumbers(Lowering &L, const Value &Key, Val Decreasing) {
  const bool IsWhole = Key.widestType() < RCC_DOUBLE && !L.Options.ForDevice;
  const Val Data = IsWhole ? dataOf(L.B, materialized(L, Key, RCC_INTEGER)) : doublesOf(L, Key);
  return resultOfRoutine(L, IsWhole ? rt::OrderOfIntegers : rt::OrderOf, RCC_INTEGER,
                         {Key.Size.Length}, {Data, Key.Size.Length, Decreasing}, why::OutOfMemory);
}

} // namespace

// The sort is stable, so several keys are sorted by one after the other, from the last.
Value lowerOrder(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  L.guard(requireFlag(L, Call["na.last"]), why::OrdersNAFirst);
  Val Decreasing = requireFlag(L, Call["decreasing"]);
  std::optional<Value> Order;
  std::vector<Value> Keys = Call.unnamedDots();
  for (const Value &Given : llvm::reverse(Keys)) {
    Value Key = requireAtomic(L, Given);
    Val Length = Key.Size.Length;
    if (Order) {
      L.guard(B.equal(Length, Order->Size.Length), why::OrderLengthsDiffer);
      Key = subsetVector(L, Key, *Order);
    }
    const Value Step = Key.widestType() == RCC_STRING ? orderOfStrings(L, Key, Decreasing, false)
                                                      : orderOfNumbers(L, Key, Decreasing);
    Order = Order ? completed(L, subsetVector(L, *Order, Step)) : Step;
  }
  if (!Order)
    L.giveUp(why::OrdersNothing);
  return *Order;
}

// The middle element keeps its type, but the mean of two is a double.
Value lowerMedian(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.numbers("x");
  Val Length = X.Size.Length;
  Val Median = B.effect(rt::Median, {dataOf(B, copyOf(L, X, RCC_DOUBLE)), Length});
  L.guard(B.invert(B.call(rt::IsPlainNaN, Median)), why::MedianAmbiguous);
  Val IsElement =
      B.either(B.equal(wholeDivision(B, true, Length, B.index(2)), 1), isMissing(B, Median));
  Val Tag = B.select(IsElement, X.Tag, B.index(RCC_DOUBLE));
  return registers(B, {Tag.Bounds.High == RCC_DOUBLE ? Median : asInt(B, Median)}, Tag,
                   {B.index(1)});
}

// Positions, with 0 for no match. A hash table pays only if both vectors may be long.
Value lowerMatch(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = asVector(L, Call.numbers("x")), Table = asVector(L, Call.numbers("table"));
  if (Table.has(Elements::Registers) || X.isScalar())
    return mapElements(L, {X}, B.index(RCC_INTEGER),
                       [&L, Table](llvm::ArrayRef<Val> Items) { return scan(L, Table, Items[0]); });
  auto [Wanted, Known] = doublesOfBoth(L, X, Table);
  return resultOfRoutine(L, rt::Match, RCC_INTEGER, X.Size,
                         {Wanted, X.Size.Length, Known, Table.Size.Length}, why::OutOfMemory);
}

Value lowerFirstDuplicate(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value X = asVector(L, Call.numbers("x"));
  const bool IsWhole = X.widestType() < RCC_DOUBLE;
  Val Data = IsWhole ? dataOf(B, materialized(L, X, RCC_INTEGER)) : doublesOf(L, X);
  Val Position =
      B.effect(IsWhole ? rt::FirstDuplicateInteger : rt::FirstDuplicate, {Data, X.Size.Length});
  Position.Bounds = {-1, ir::IntMax};
  L.guard(B.lessEqual(B.index(0), Position), why::OutOfMemory);
  return scalar(B, B.narrow(Position, Range::lengths()), RCC_INTEGER);
}

Value lowerIntervals(Lowering &L, const Invocation &Call) {
  Value X = Call.numbers("x"), Breaks = Call.numbers("vec");
  return resultOfRoutine(L, rt::CountBreaks, RCC_INTEGER, {X.Size.Length},
                         {doublesOf(L, X), X.Size.Length, doublesOf(L, Breaks), Breaks.Size.Length,
                          requireFlag(L, Call["left.open"])},
                         why::InvalidBreaks);
}

} // namespace rcc
