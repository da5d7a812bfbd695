// Arithmetic.cpp: + - * / %% %/% and abs().
//
// There are three ways to do each. Whole numbers use 64-bit integers, whatever their R type, behind
// a range check that is usually proved or hoisted. Integers that may be NA use the helpers of
// rcc_scalar.h. Everything else is done in doubles.
#include "frontend/builtins/Lower.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

using Operation = Val (*)(Lowering &, Val, Val, Val Tag);

Val asIndex(Builder &B, Val Whole) { return B.convert(Whole, Type::Index); }
Val isDouble(Builder &B, Val Tag) { return B.equal(Tag, RCC_DOUBLE); }
__int128 magnitude(Val Whole) { return Whole.Bounds.magnitude(); }

Val checkRange(Lowering &L, Val Whole, Range Bounds, const Reason &Why, Assumption Assumed,
               Val Excused = {}) {
  const std::int64_t Low = Whole.Bounds.Low >= 0 ? 0 : Bounds.Low;
  if (!Whole.Bounds.within(Bounds))
    L.check(L.B.add(Whole, -Low), L.B.index(Bounds.High - Low + 1), Why, Assumed, Excused);
  return Excused && !Excused.is(0) ? Whole : L.B.narrow(Whole, Bounds);
}

/// The exact result of an operation on whole numbers, if it can stay whole.
Val keepWhole(Lowering &L, Val Exact, Val Tag) {
  if (Tag.Bounds.High == RCC_DOUBLE && !Exact.Bounds.within(Range::wholes())) {
    if (!L.mayAssume(Assumption::Whole) || Exact.constant())
      return {};
    // With room to spare, the next small step needs no check.
    constexpr std::int64_t Limit = ir::WholeMax - ir::IntMax;
    Exact = checkRange(L, Exact, {-Limit, Limit}, why::CountsTooFar, Assumption::Whole);
  }
  return Tag.is(RCC_DOUBLE) ? Exact
                            : checkRange(L, Exact, Range::integers(), why::Overflows,
                                         Assumption::None, isDouble(L.B, Tag));
}

/// A result computed in doubles, whose type may turn out to be integer.
Val keepDouble(Lowering &L, Val Result, Val Tag) {
  Builder &B = L.B;
  if (Tag.is(RCC_DOUBLE))
    return Result;
  L.guard(B.either(isDouble(B, Tag), B.call(rt::FitsInteger, {Result})), why::Overflows);
  return B.select(isDouble(B, Tag), Result, B.add(Result, B.real(0))); // Integers have no -0.
}

Val checkedInts(Lowering &L, rt::Symbol Routine, rt::Symbol Fits, Val X, Val Y) {
  Builder &B = L.B;
  if (X.isWhole())
    std::swap(X, Y);
  bool Increases = Routine == rt::Add && Y.isWhole() && Y.Bounds.Low >= 0;
  Val Most = asInt(B, B.index(Increases ? Y.Bounds.High : 0));
  X = asInt(B, X), Y = asInt(B, Y);
  L.guard(Increases ? B.call(rt::IncreaseFits, {X, Y, Most}) : B.call(Fits, {X, Y}),
          why::Overflows);
  return B.call(Routine, {X, Y});
}

Val negate(Builder &B, Val X, Val Tag) {
  if (X.isWhole() && (Tag.is(RCC_INTEGER) || !X.Bounds.contains(0)))
    return B.negate(asIndex(B, X));
  if (Tag.is(RCC_INTEGER))
    return B.call(rt::Negate, {X});
  Val Number = asDouble(B, X);
  return Tag.is(RCC_DOUBLE)
             ? B.negate(Number)
             : B.select(isDouble(B, Tag), B.negate(Number), B.subtract(B.real(0), Number));
}

template <bool Subtracts> Val sum(Lowering &L, Val X, Val Y, Val Tag) {
  Builder &B = L.B;
  auto Apply = [&](Val P, Val Q) { return Subtracts ? B.subtract(P, Q) : B.add(P, Q); };
  if (X.isWhole() && Y.isWhole())
    if (Val Whole = keepWhole(L, Apply(asIndex(B, X), asIndex(B, Y)), Tag))
      return Whole;
  if (Tag.is(RCC_INTEGER))
    return checkedInts(L, rt::Add, rt::AddFits, X, Subtracts ? negate(B, Y, Tag) : Y);
  return keepDouble(L, Apply(asDouble(B, X), asDouble(B, Y)), Tag);
}

Val product(Lowering &L, Val X, Val Y, Val Tag) {
  Builder &B = L.B;
  if (X.isWhole() && Y.isWhole() && magnitude(X) * magnitude(Y) < (__int128{1} << 62U)) {
    bool MayBeMinusZero =
        (X.Bounds.contains(0) && Y.Bounds.Low < 0) || (Y.Bounds.contains(0) && X.Bounds.Low < 0);
    if (Tag.is(RCC_INTEGER) || !MayBeMinusZero)
      if (Val Whole = keepWhole(L, B.multiply(asIndex(B, X), asIndex(B, Y)), Tag))
        return Whole;
  }
  if (Tag.is(RCC_INTEGER))
    return checkedInts(L, rt::Multiply, rt::MultiplyFits, X, Y);
  return keepDouble(L, B.multiply(asDouble(B, X), asDouble(B, Y)), Tag);
}

template <bool WantsRemainder> Val division(Lowering &L, Val X, Val Y, Val Tag) {
  Builder &B = L.B;
  if (X.isWhole() && Y.isWhole() && !Y.is(0) &&
      L.speculate(B.invert(B.equal(asIndex(B, Y), 0)), why::DividesByZero, Assumption::Whole))
    return wholeDivision(B, WantsRemainder, asIndex(B, X), asIndex(B, Y));
  if (Tag.is(RCC_INTEGER))
    return B.call(WantsRemainder ? rt::IntegerModulo : rt::IntegerQuotient,
                  {asInt(B, X), asInt(B, Y)});
  X = asDouble(B, X), Y = asDouble(B, Y);
  L.guard(B.call(rt::ModuloIsPlain, {X, Y}), why::RemainderUnusual);
  if (L.Options.IsPortable)
    L.guard(B.either(B.name(rt::RoundsEachStep), B.call(rt::BothWhole, {X, Y})), why::FusesInR);
  return B.call(WantsRemainder ? rt::Modulo : rt::Quotient, {X, Y});
}

Val quotient(Lowering &L, Val X, Val Y, Val /*Tag*/) {
  Builder &B = L.B;
  // Under `if (x %% 2 == 0)`, `x / 2` is whole.
  if (X.type() == Type::Index && Y.type() == Type::Index && Y.Bounds.Low > 0 &&
      B.isKnown(B.equal(wholeDivision(B, true, X, Y), 0)))
    return wholeDivision(B, false, X, Y);
  return B.divide(asDouble(B, X), asDouble(B, Y));
}

/// Bets that the integer `X` is not NA. LLVM then drops the selects that would pass NA on.
bool betOnPresence(Lowering &L, const Value &X) {
  return L.bet(L.B.invert(isMissing(L.B, requireScalar(L, X))),
               {&L.Whole.root().body(), Assumption::Present});
}

/// Where an integer from memory meets a whole double, as in `x[k[i] + 1]`, the result stays whole.
void makeWhole(Lowering &L, Value &X, const Value &Other) {
  if (X.Data->Sample.type() != Type::Int || !Other.Data->Sample.isWhole() || !betOnPresence(L, X))
    return;
  const Val Item = requireScalar(L, X);
  const Val Whole = Item.Def->Symbol == rt::Logical ? Val{Item.Def->Operands[0], {}} : Item;
  X = registers(L.B, {L.B.convert(Whole, Type::Index, Range::integers())}, X.Tag, X.Size);
}

Value apply(Lowering &L, Operation Each, Value X, Value Y, Val Tag) {
  if (X.isScalar() && Y.isScalar() && L.Loop.IsSerial && Tag.is(RCC_INTEGER)) {
    for (Value *Side : {&X, &Y})
      if (const Val Item = requireScalar(L, *Side);
          betOnPresence(L, *Side) && Item.Def->Symbol == rt::Logical)
        *Side = scalar(L.B, {Item.Def->Operands[0], {}}, RCC_LOGICAL);
  } else if (X.isScalar() && Y.isScalar() && L.Loop.IsSerial && Each != quotient) {
    makeWhole(L, X, Y);
    makeWhole(L, Y, X);
  }
  return mapElements(L, {X, Y}, Tag, [&L, Each, Tag](llvm::ArrayRef<Val> Items) {
    return Each(L, Items[0], Items[1], Tag);
  });
}

bool isWholeSequence(const Value &V) {
  return V.has(Elements::Sequence) && V.Data->From.type() == Type::Index;
}

/// `a:b + 1` and `2 * (a:b)` are sequences too. Checking their ends checks all of them.
Value applyAffine(Lowering &L, Operation Each, const Value &X, const Value &Y) {
  Builder &B = L.B;
  Val Tag = arithmeticTag(B, X.Tag, Y.Tag);
  bool LeftVaries = isWholeSequence(X);
  const Value &Run = LeftVaries ? X : Y, &Other = LeftVaries ? Y : X;
  if (!isWholeSequence(Run) || !Other.isScalar() || !Other.Data->Sample.isWhole())
    return apply(L, Each, X, Y, Tag);
  Val Fixed = asIndex(B, requireScalar(L, Other));
  auto At = [&](Val Index) {
    Val Item = B.add(Run.Data->From, B.multiply(Index, Run.Data->By));
    Item.Bounds = Run.Data->Sample.Bounds;
    return LeftVaries ? Each(L, Item, Fixed, Tag) : Each(L, Fixed, Item, Tag);
  };
  Val First = At(B.index(0)), Last = At(B.max(B.add(Run.Size.Length, -1), B.index(0)));
  bool StepFits = magnitude(Run.Data->By) * magnitude(Fixed) <= ir::WholeMax;
  if (!First.isWhole() || !Last.isWhole() || (Each == product && !StepFits))
    return apply(L, Each, X, Y, Tag);
  Val By = Each == product                    ? B.multiply(Run.Data->By, Fixed)
           : Each == sum<true> && !LeftVaries ? B.negate(Run.Data->By)
                                              : Run.Data->By;
  return sequence(L, First, By, Tag, Run.Size, First.Bounds.hull(Last.Bounds));
}

} // namespace

Value lowerPlusOrMinus(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  bool IsMinus = Call.Row.Name == "-";
  Value X = Call.numbers("e1");
  if (Call.has("e2"))
    return applyAffine(L, IsMinus ? sum<true> : sum<false>, X, Call.numbers("e2"));
  Val Tag = arithmeticTag(B, X.Tag, X.Tag);
  Value Result = mapElements(L, {X}, Tag, [&B, IsMinus, Tag](llvm::ArrayRef<Val> Items) {
    return IsMinus ? negate(B, Items[0], Tag) : Items[0];
  });
  Result.IsNegation = IsMinus;
  return Result;
}

Value lowerTimes(Lowering &L, const Invocation &Call) {
  Value X = Call.numbers("e1");
  return applyAffine(L, product, X, Call.numbers("e2"));
}

Value lowerDivide(Lowering &L, const Invocation &Call) {
  Value X = Call.numbers("e1");
  return apply(L, quotient, X, Call.numbers("e2"), L.B.index(RCC_DOUBLE));
}

Value lowerModulo(Lowering &L, const Invocation &Call) {
  Value X = Call.numbers("e1"), Y = Call.numbers("e2");
  return apply(L, Call.Row.Name == "%%" ? division<true> : division<false>, X, Y,
               arithmeticTag(L.B, X.Tag, Y.Tag));
}

Value lowerAbs(Lowering &L, const Invocation &Call) {
  Value X = Call.numbers("x");
  return mapElements(L, {X}, arithmeticTag(L.B, X.Tag, X.Tag),
                     [&B = L.B](llvm::ArrayRef<Val> Items) {
                       Val Item = Items[0];
                       if (!Item.isWhole())
                         return B.call(Item.type() == Type::Int ? rt::Abs : rt::Fabs, {Item});
                       Item = asIndex(B, Item);
                       return B.narrow(B.max(Item, B.negate(Item)), {0, ir::WholeMax});
                     });
}

} // namespace rcc
