// Subscripts.cpp: every kind of subscript becomes a vector of positions.
//
// A range stays a sequence, is checked at its two ends, and selects a view. NAs and subscripts past
// the end are left to R, except that a read which keeps going past the end is compiled to give NA.
//
// A zero selects nothing, so allowing for one makes the length of `x[i]` vary. The first version
// leaves zeros to the bounds check. If that keeps failing, the next tells whether they are the
// cause, and only the third takes them out.
#include "frontend/lower/Subscripts.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Dimensions.h"
#include "frontend/lower/Filters.h"
#include "frontend/lower/Scalars.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

constexpr Range AnyPosition{0, ir::IntMax - 1};

Value run(Lowering &L, Val From, Val By, Val Count) {
  return sequence(L, From, By, L.B.index(RCC_INTEGER), {Count}, AnyPosition);
}

Val lessOne(Builder &B, Val Number) {
  return B.add(Number.type() == Type::Index ? Number : truncate(B, Number), -1);
}

bool excludes(const Value &Subscript) {
  const Val &Sample = Subscript.Data->Sample;
  return Sample.type() == Type::Index && (Sample.Bounds.High < 0 || Sample.Bounds.Low > 0)
             ? Sample.Bounds.High < 0
             : Subscript.IsNegation;
}

Value selectByMask(Lowering &L, const Value &Mask, Val Extent) {
  L.guard(L.B.equal(Mask.Size.Length, Extent), why::MaskLength);
  return positionsInMask(L, Mask);
}

Value selectAllBut(Lowering &L, const Value &Negatives, Val Extent) {
  Builder &B = L.B;
  auto Excluded = [&](Val Index) {
    Val Number = truncate(B, elementAt(B, Negatives, linear(Index)));
    return L.check(B.add(B.negate(Number), -1), Extent, why::ExcludesNothing, Assumption::InBounds);
  };
  if (Negatives.Size.Length.is(1)) {
    Val Gap = Excluded(B.index(0)), Count = B.narrow(B.add(Extent, -1), Range::lengths());
    if (Gap.is(0) || Gap.Def == Count.Def)
      return run(L, B.index(Gap.is(0) ? 1 : 0), B.index(1), Count);
    return lazy(L, B.index(RCC_INTEGER), {Count}, {}, [&B, Gap](Position Where) {
      Val Skipped = B.convert(B.lessEqual(Gap, Where.Linear), Type::Index);
      return B.narrow(B.add(Where.Linear, Skipped), AnyPosition);
    });
  }
  Val HasSome = B.less(B.index(0), Negatives.Size.Length); // An empty subscript selects nothing.
  Value Mask = copyOf(L, filled(L, HasSome, B.index(RCC_LOGICAL), {Extent}), RCC_LOGICAL);
  forEachIndex(
      L, Negatives.Size.Length,
      [&](Val Index) { storeElement(B, *Mask.Data->Store, Excluded(Index), B.boolean(false)); },
      false);
  markComputed(L, Negatives);
  return selectByMask(L, Mask, Extent);
}

Value selectRun(Lowering &L, const Value &Subscript, Val Extent) {
  Builder &B = L.B;
  Val Count = Subscript.Size.Length, IsEmpty = B.equal(Count, 0);
  Val First = B.add(Subscript.Data->From, -1);
  L.check(First, Extent, why::SubscriptOutOfRange, Assumption::InBounds, IsEmpty);
  L.check(B.add(First, B.multiply(B.add(Count, -1), Subscript.Data->By)), Extent,
          why::SubscriptOutOfRange, Assumption::InBounds, IsEmpty);
  return run(L, First, Subscript.Data->By, Count);
}

/// One element of `X`, or NA if `Number` is NA or past the end.
Val readOrMissing(Lowering &L, const Value &X, Val Number) {
  Builder &B = L.B;
  Val Index = lessOne(B, Number), IsPositive = B.lessEqual(B.index(0), Index);
  L.guard(B.either(IsPositive, isMissing(B, Number)), why::SubscriptNotPositive);
  Type Held = storedAs(X.widestType());
  return B.choose(
      B.both(IsPositive, B.less(Index, X.Size.Length)),
      [&] { return represent(B, elementAt(B, X, linear(B.narrow(Index, AnyPosition))), Held); },
      [&] { return missingOf(B, X.widestType()); });
}

Value requireNumeric(Lowering &L, const Value &Subscript) {
  Value Numbers = requireNumbers(L, Subscript);
  L.guard(L.B.less(L.B.index(RCC_LOGICAL), Numbers.Tag), why::SometimesMask);
  return Numbers;
}

/// The `Size.Length` elements of `X` from `Offset` on, where `X` is in memory.
Value view(Builder &B, const Value &X, Val Offset, Shape Size) {
  const Elements &Data = *X.Data;
  return inMemory(B, Data.Store, X.Tag, Size, Data.Offset ? B.add(Data.Offset, Offset) : Offset);
}

Val isZero(Builder &B, Val Number) { return B.equal(truncate(B, Number), 0); }

/// Whether the code itself has a zero there. A variable that is known to be 0 does not count: it
/// may be the first guess at one that a loop changes.
bool spellsZero(const Node &Call, const Value &Subscript) {
  bool IsInCode = false;
  for (const Argument &Part : llvm::drop_begin(Call.Arguments, Call.size() > 0))
    forEachNode(*Part.Value,
                [&](const Node &N) { IsInCode |= N.Is == Form::Constant && N.Number == 0; });
  return IsInCode &&
         (Subscript.has(Elements::Sequence)
              ? Subscript.Data->From.is(0)
              : llvm::any_of(Subscript.Data->Items, [](Val Item) { return Item.is(0); }));
}

/// A zero inside a range would lie between numbers of both signs, which is an error.
Value withoutZeroEnds(Lowering &L, const Value &Numbers) {
  Builder &B = L.B;
  const Elements &Data = *Numbers.Data;
  const Val Count = Numbers.Size.Length,
            Last = B.add(Data.From, B.multiply(B.add(Count, -1), Data.By));
  auto IsDropped = [&](Val End, std::int64_t Others) {
    return B.convert(B.both(B.less(B.index(Others), Count), B.equal(End, 0)), Type::Index);
  };
  const Val Skipped = IsDropped(Data.From, 0),
            Left = B.subtract(Count, B.add(Skipped, IsDropped(Last, 1)));
  return sequence(L, B.add(Data.From, B.multiply(Skipped, Data.By)), Data.By, Numbers.Tag,
                  {B.narrow(Left, Range::lengths())}, Data.Sample.Bounds);
}

Value withoutZeros(Lowering &L, const Value &Numbers, bool IsSpelt) {
  Builder &B = L.B;
  if (Numbers.has(Elements::Sequence) && Numbers.Data->From.type() == Type::Index)
    return withoutZeroEnds(L, Numbers);
  if (IsSpelt && Numbers.has(Elements::Registers)) {
    std::vector<Val> Items = Numbers.Data->Items;
    std::erase_if(Items, [](Val Item) { return Item.is(0); });
    const Value Rest = registers(B, Items, Numbers.Tag, {B.index(std::ssize(Items))});
    return L.mayAssume(Assumption::InBounds) ? Rest : withoutZeros(L, Rest, false);
  }
  if (L.mayAssume(Assumption::NonZero))
    return mapElements(L, {Numbers}, Numbers.Tag, [&L, &B](llvm::ArrayRef<Val> Items) {
      L.guard(B.invert(isZero(B, Items[0])), why::ZeroSubscript, Assumption::NonZero);
      return Items[0];
    });
  if (!Numbers.isScalar())
    return compress(L, Numbers, [&](Val Item, Val) { return B.invert(isZero(B, Item)); });
  const Val Item = requireScalar(L, Numbers);
  return filled(L, Item, Numbers.Tag, {B.convert(B.invert(isZero(B, Item)), Type::Index)});
}

} // namespace

void dropZeros(Lowering &L, const Node &Call, llvm::MutableArrayRef<Value> Subscripts) {
  for (Value &Subscript : Subscripts) {
    if (Subscript.Is != Value::Array || Subscript.Size.rank() > 0 ||
        Subscript.widestType() <= RCC_LOGICAL || Subscript.widestType() > RCC_DOUBLE)
      continue;
    const Val Sample = Subscript.Data->Sample;
    const bool IsSpelt = spellsZero(Call, Subscript), Excludes = excludes(Subscript);
    if (!IsSpelt && (L.mayAssume(Assumption::InBounds) ||
                     (Sample.type() == Type::Index && !Sample.Bounds.contains(0))))
      continue;
    Subscript = withoutZeros(L, requireNumeric(L, Subscript), IsSpelt);
    Subscript.IsNegation = Excludes;
  }
}

Val isZeroPosition(Lowering &L, Val Index) {
  const Val IsZero = L.B.equal(Index, -1);
  return L.speculate(L.B.invert(IsZero), why::ZeroSubscript, Assumption::NonZero)
             ? L.B.boolean(false)
             : IsZero;
}

bool isRun(const Value &Positions) {
  return Positions.has(Elements::Sequence) && Positions.Data->By.is(1);
}

Val positionAt(Builder &B, const Value &Positions, Val Index) {
  return B.convert(elementAt(B, Positions, linear(Index)), Type::Index, AnyPosition);
}

bool selectsOne(const Value &Subscript) {
  return Subscript.Is == Value::Array && Subscript.Size.Length.is(1) &&
         Subscript.widestType() > RCC_LOGICAL && Subscript.widestType() <= RCC_DOUBLE &&
         !excludes(Subscript);
}

Val positionOf(Lowering &L, const Value &Subscript) {
  return lessOne(L.B, requireScalar(L, requireNumeric(L, Subscript)));
}

Value asLinear(Lowering &L, const Value &X, const Value &Subscript) {
  Builder &B = L.B;
  if (Subscript.Is != Value::Array || X.Size.rank() == 0 || !Subscript.Size.isMatrix() ||
      Subscript.widestType() == RCC_LOGICAL)
    return Subscript;
  const std::vector<Val> Extents = X.Size.extents();
  Val HasCoordinates = B.equal(Subscript.Size.Columns, std::ssize(Extents));
  if (!L.speculate(HasCoordinates, why::CoordinatesMismatch, Assumption::KeepsRank)) {
    L.guard(B.invert(HasCoordinates), why::SometimesCoordinates);
    return Subscript;
  }
  Value Points = completed(L, requireNumeric(L, Subscript));
  return lazy(L, B.index(RCC_INTEGER), {Points.Size.Rows}, Points,
              [&L, &B, Points, Extents](Position Where) {
                Val Index;
                for (std::int64_t Column = std::ssize(Extents); Column-- > 0;) {
                  Val Number =
                      elementAt(B, Points, cellAt(B, Points.Size, Where.Linear, B.index(Column)));
                  Val Own = L.check(lessOne(B, Number), Extents[Column], why::SubscriptOutOfRange);
                  Index = Index ? B.cell(Own, Index, Extents[Column]) : Own;
                }
                return B.narrow(B.add(Index, 1), {1, ir::IntMax});
              });
}

Value selectPositions(Lowering &L, const Value &Subscript, Val Extent) {
  Builder &B = L.B;
  if (Subscript.Is == Value::Missing)
    return run(L, B.index(0), B.index(1), Extent);
  if (requireNumbers(L, Subscript).widestType() == RCC_LOGICAL)
    return selectByMask(L, asVector(L, requireNumbers(L, Subscript)), Extent);
  Value Numbers = asVector(L, requireNumeric(L, Subscript));
  if (excludes(Subscript))
    return selectAllBut(L, Numbers, Extent);
  if (Numbers.has(Elements::Sequence) && Numbers.Data->From.type() == Type::Index)
    return selectRun(L, Numbers, Extent);
  return mapElements(L, {Numbers}, B.index(RCC_INTEGER), [&L, Extent](llvm::ArrayRef<Val> Items) {
    return L.check(lessOne(L.B, Items[0]), Extent, why::SubscriptOutOfRange, Assumption::InBounds);
  });
}

Value subsetVector(Lowering &L, const Value &X, const Value &Given) {
  Builder &B = L.B;
  if (Given.Is == Value::Missing)
    return X;
  if (X.Size.rank() == 1)
    return asOneDimensional(
        L, subsetVector(L, asVector(L, X), asLinear(L, X, requireNumbers(L, Given))));
  Value Subscript = asLinear(L, X, requireNumbers(L, Given));
  bool IsRun = Subscript.has(Elements::Sequence) || Subscript.Size.Length.is(1);
  Value Source = IsRun ? X : completed(L, X);
  if ((Given.MayBePastEnd || !L.mayAssume(Assumption::InBounds)) &&
      Subscript.widestType() > RCC_LOGICAL && !excludes(Subscript)) {
    Value Numbers = asVector(L, requireNumeric(L, Subscript));
    return lazy(L, X.Tag, Numbers.Size, {Numbers, Source},
                [&L, Numbers, Source](Position Where) {
                  return readOrMissing(L, Source, elementAt(L.B, Numbers, Where));
                },
                {.ReadInFull = 1});
  }
  Value Positions = selectPositions(L, Subscript, X.Size.Length);
  if (isRun(Positions) && Source.has(Elements::Memory))
    return view(B, Source, Positions.Data->From, Positions.Size);
  return lazy(L, X.Tag, Positions.Size, {Positions, Source},
              [&B, Source, Positions](Position Where) {
                return elementAt(B, Source, linear(positionAt(B, Positions, Where.Linear)));
              },
              {.ReadInFull = 1});
}

Value subsetMatrix(Lowering &L, const Value &X, const Value &Rows, const Value &Columns,
                   bool Drop) {
  if (!X.Size.isMatrix())
    L.giveUp(why::TwoSubscripts);
  Value Down = completed(L, selectPositions(L, Rows, X.Size.Rows));
  Value Across = completed(L, selectPositions(L, Columns, X.Size.Columns));
  Value Block = readBlock(L, X, Down, Across, Drop);
  return Drop ? dropDimensions(L, Block) : Block;
}

Value readBlock(Lowering &L, const Value &X, const Value &Down, const Value &Across, bool Thin) {
  Builder &B = L.B;
  Val Height = Down.Size.Length, Width = Across.Size.Length;
  auto At = [&B, X, Down, Across](Val Row, Val Column) {
    return elementAt(B, X,
                     cellAt(B, X.Size, positionAt(B, Down, Row), positionAt(B, Across, Column)));
  };
  Val Zero = B.index(0);
  if (Thin && Width.is(1) && isRun(Down) && X.has(Elements::Memory))
    return view(B, X, B.cell(Down.Data->From, positionAt(B, Across, Zero), X.Size.Rows), {Height});
  if (Thin && Width.is(1))
    return lazy(L, X.Tag, {Height}, {X, Down, Across},
                [=](Position Where) { return At(Where.Linear, Zero); });
  if (Thin && Height.is(1))
    return lazy(L, X.Tag, {Width}, {X, Down, Across},
                [=](Position Where) { return At(Zero, Where.Linear); });
  return lazy(L, X.Tag, matrixShape(L, Height, Width), {X, Down, Across},
              [=](Position Where) { return At(Where.Row, Where.Column); }, {.ByCell = true});
}

Value asVector(Lowering &L, const Value &V) {
  Value Known = requireAtomic(L, V);
  return reshape(L, Known, {Known.Size.Length});
}

Value dropDimensions(Lowering &L, const Value &X) {
  Builder &B = L.B;
  if (!X.Size.isMatrix()) {
    for (Val Extent : X.Size.Extents)
      L.guard(B.invert(B.equal(Extent, 1)), why::DropsArrayDimension);
    return X;
  }
  Val IsThin = B.either(B.equal(X.Size.Rows, 1), B.equal(X.Size.Columns, 1));
  if (L.speculate(B.invert(IsThin), why::DropsDimension, Assumption::KeepsRank))
    return X;
  if (L.speculate(IsThin, why::SometimesDrops, Assumption::DropsRank))
    return asVector(L, X);
  L.guard(B.invert(IsThin), why::SometimesDrops); // As at the end of a loop over `m[, i:n]`.
  return X;
}

} // namespace rcc
