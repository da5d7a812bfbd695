// Sequences.cpp: `:`, seq() and rep(). None of them allocates.
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Estimate.h"

#include <cfloat>

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

Value oneTo(Lowering &L, Val Count) {
  Builder &B = L.B;
  return sequence(L, B.index(1), B.index(1), B.index(RCC_INTEGER), {Count},
                  {1, std::max<std::int64_t>(Count.Bounds.High, 2)});
}

Val requireInteger(Lowering &L, Val Number, bool MustBeWhole) {
  Builder &B = L.B;
  Val Whole = truncate(B, Number);
  if (!Whole.Bounds.within(Range::integers()))
    L.check(B.add(Whole, ir::IntMax), B.index(2 * ir::IntMax + 1), why::SequenceEndUnusable);
  if (MustBeWhole && Number.type() == Type::Double)
    L.guard(B.equal(asDouble(B, Whole), Number), why::SequenceFromFraction);
  return B.narrow(Whole, Range::integers());
}

Value colon(Lowering &L, Val Start, Val End) {
  Builder &B = L.B;
  Val From = requireInteger(L, Start, true), To = requireInteger(L, End, false);
  Val Span = B.subtract(To, From);
  if (End.type() == Type::Double) { // R counts an end that falls just short as reached.
    Val Gap = B.subtract(End, asDouble(B, From));
    Val Steps = B.add(B.add(B.call(rt::Fabs, {Gap}), B.real(1)), B.real(FLT_EPSILON));
    Val Distance = B.add(requireLength(L, truncate(B, Steps)), -1);
    Span = B.select(B.less(Gap, B.real(0)), B.negate(Distance), Distance);
    To = requireInteger(L, B.add(From, Span), false);
  }
  Val Rises = B.lessEqual(B.index(0), Span), Falls = B.lessEqual(Span, B.index(0));
  const bool FallsNow = expectedValue(L.Result, *From.Def) > expectedValue(L.Result, *To.Def) + 1;
  bool ExpectsRise = Rises.constant()
                         ? Rises.is(1)
                         : From.constant() || (!FallsNow && (!To.constant() || To.Bounds.Low > 2));
  Range Bounds = From.Bounds.hull(To.Bounds);
  Val By = B.select(Rises, B.index(1), B.index(-1)), Distance = B.max(Span, B.negate(Span));
  const bool Turns = !L.mayAssume(Assumption::Ascending) && !From.constant() && !To.constant();
  ExpectsRise ^= Turns;
  if (L.speculate(ExpectsRise ? Rises : Falls, why::RangeReversed,
                  Turns ? Assumption::Turned : Assumption::Ascending)) {
    By = B.index(ExpectsRise ? 1 : -1);
    Distance = B.multiply(Span, By);
    Bounds = ExpectsRise ? Range{From.Bounds.Low, To.Bounds.High}
                         : Range{To.Bounds.Low, From.Bounds.High};
  }
  Val Count = requireLength(L, B.add(B.narrow(Distance, {0, ir::WholeMax}), 1));
  return sequence(L, From, By, B.index(RCC_INTEGER), {Count}, Bounds);
}

/// One number that is not logical, as seq() takes them.
struct Bound {
  Bound(const Invocation &Call, std::string_view Formal) {
    Value Given = Call.numbers(Formal);
    if (Given.Size.isMatrix() || Given.Tag.Bounds.Low == RCC_LOGICAL)
      Call.L.giveUp(why::SequenceOfMatrix);
    Number = requireScalar(Call.L, Given);
    Tag = Given.Tag;
  }

  Val Number, Tag;
};

void requireFinite(Lowering &L, Val Number) {
  L.guard(L.B.call(rt::IsFinite, {Number}), why::SequenceNotFinite);
}

Value wholeSteps(Lowering &L, const Bound &Start, const Bound &End, const Bound &Step) {
  Builder &B = L.B;
  Val From = requireInteger(L, Start.Number, true), To = requireInteger(L, End.Number, true);
  Val By = requireInteger(L, Step.Number, true), Span = B.subtract(To, From);
  L.guard(B.invert(B.equal(By, 0)), why::StepIsZero);
  Val Steps = wholeDivision(B, false, Span, By);
  Val Count = B.add(L.check(Steps, B.index(ir::IntMax), why::StepHasWrongSign), 1);
  // A sequence of one element is that end as it was given.
  Val Tag = B.select(B.equal(Span, 0), B.select(B.equal(To, 0), End.Tag, Start.Tag),
                     B.max(B.max(Start.Tag, End.Tag), Step.Tag));
  return sequence(L, From, By, Tag, {Count}, From.Bounds.hull(To.Bounds));
}

Value fractionalSteps(Lowering &L, const Bound &Start, const Bound &End, const Bound &Step) {
  Builder &B = L.B;
  L.guard(B.equal(B.max(B.max(Start.Tag, End.Tag), Step.Tag), RCC_DOUBLE), why::SequenceMayBeNA);
  Val From = asDouble(B, Start.Number), To = asDouble(B, End.Number), By = asDouble(B, Step.Number);
  auto Size = [&](Val Number) { return B.call(rt::Fabs, {Number}); };
  Val Span = B.subtract(To, From), Steps = B.divide(Span, By);
  if (!Step.Number.isWhole() || !Start.Number.isWhole())
    requireUnfused(L);
  requireFinite(L, Span);
  requireFinite(L, By);
  Val Relative = B.divide(Size(Span), extremeOf(B, true, Size(From), Size(To)));
  L.guard(B.both(B.lessEqual(B.real(0), Steps), B.less(B.real(1000 * DBL_EPSILON), Relative)),
          why::StepUnusable);
  Val Count = B.add(
      L.check(truncate(B, B.add(Steps, B.real(1e-10))), B.index(ir::IntMax), why::SequenceTooLong),
      1);
  return lazy(L, B.index(RCC_DOUBLE), {Count}, {}, [=, &B](Position Where) {
    Val Item = B.add(From, B.multiply(asDouble(B, Where.Linear), By));
    return B.select(B.select(B.less(B.real(0), By), B.less(To, Item), B.less(Item, To)), To, Item);
  });
}

Value byStep(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Bound From(Call, "from"), To(Call, "to"), By(Call, "by");
  auto IsWhole = [](const Bound &Each) { return Each.Number.type() != Type::Double; };
  if (Call.Row.Name == "seq.int") { // It agrees with seq() only where the type is not in doubt.
    L.guard(B.either(B.equal(By.Tag, RCC_DOUBLE), B.equal(B.max(From.Tag, To.Tag), RCC_INTEGER)),
            why::SequenceMixesTypes);
    L.guard(B.either(B.equal(From.Tag, By.Tag),
                     B.invert(B.equal(asDouble(B, From.Number), asDouble(B, To.Number)))),
            why::EndsCoincide);
    if (L.Options.IsPortable || L.Whole.host().isTrueInR("is.integer(seq.int(1, 2, 1))")) {
      const Val Step = asDouble(B, By.Number);
      L.guard(B.either(B.equal(By.Tag, RCC_INTEGER),
                       B.invert(B.equal(B.multiply(Step, Step), B.real(1)))),
              why::StepIsDoubleOne);
    }
  }
  return IsWhole(From) && IsWhole(To) && IsWhole(By) ? wholeSteps(L, From, To, By)
                                                     : fractionalSteps(L, From, To, By);
}

Value byLength(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  bool HasEnd = Call.has("to");
  Bound Start(Call, "from"), Other(Call, HasEnd ? "to" : "by");
  Val Count = requireCount(L, Call["length.out"]), Last = B.add(Count, -1);
  L.guard(B.both(B.less(B.index(2), Count), B.equal(B.max(Start.Tag, Other.Tag), RCC_DOUBLE)),
          why::SequenceShort);
  Val From = asDouble(B, Start.Number), To = asDouble(B, Other.Number);
  Val By = HasEnd ? B.divide(B.subtract(To, From), asDouble(B, Last)) : To;
  requireUnfused(L);
  requireFinite(L, From);
  requireFinite(L, By);
  L.guard(B.invert(B.equal(By, B.real(0))), why::EndsCoincide);
  return lazy(L, B.index(RCC_DOUBLE), {Count}, {}, [=, &B](Position Where) {
    Val Item = B.add(From, B.multiply(asDouble(B, Where.Linear), By));
    return HasEnd ? B.select(B.equal(Where.Linear, Last), To,
                             B.select(B.equal(Where.Linear, 0), From, Item))
                  : Item;
  });
}

Value repeated(Lowering &L, const Value &X, Val Each, Val Times, Val Length) {
  Builder &B = L.B;
  const Val Own = X.Size.Length;
  Storage *Whole = allocate(L, X.widestType(), Length);
  auto Repeat = [&](Val Count, llvm::function_ref<void(Val)> Body) { // Unrolled, it has many loops.
    Count.is(1) ? Body(B.index(0)) : static_cast<void>(emitLoop(L, Count, Body));
  };
  Repeat(Times, [&](Val Round) {
    Repeat(Own, [&](Val Index) {
      const Val Item = elementAt(B, X, linear(Index)), Run = B.cell(Index, Round, Own);
      forEachIndex(L, Each, [&](Val Copy) {
        storeElement(B, *Whole, Each.is(1) ? Run : B.cell(Copy, Run, Each), Item);
      });
    });
  });
  return inMemory(B, Whole, X.Tag, {Length});
}

} // namespace

Value lowerColon(Lowering &L, const Invocation &Call) {
  Val From = requireScalar(L, Call["e1"]);
  return colon(L, From, requireScalar(L, Call["e2"]));
}

Value lowerSeqLen(Lowering &L, const Invocation &Call) {
  return oneTo(L, requireCount(L, Call["length.out"]));
}

Value lowerSeqAlong(Lowering &L, const Invocation &Call) {
  return oneTo(L, requireScalar(L, callBuiltin(L, "length", Call["along.with"])));
}

Value lowerSeq(Lowering &L, const Invocation &Call) {
  auto HasOnly = [&](std::initializer_list<std::string_view> Formals) {
    return Call.Supplied.size() == Formals.size() &&
           llvm::all_of(Formals, [&](std::string_view Formal) { return Call.has(Formal); });
  };
  if (HasOnly({"from", "to"}))
    return colon(L, Bound(Call, "from").Number, Bound(Call, "to").Number);
  if (HasOnly({"from"}) && !Call["from"].Size.Length.is(1)) {
    Val Length = Call.atomic("from").Size.Length;
    if (L.speculate(L.B.invert(L.B.equal(Length, 1)), why::SequenceOfOne, Assumption::SameLength))
      return oneTo(L, Length);
  }
  if (HasOnly({"from"}))
    return colon(L, L.B.index(1), Bound(Call, "from").Number);
  if (HasOnly({"along.with"}))
    return lowerSeqAlong(L, Call);
  if (HasOnly({"length.out"}))
    return lowerSeqLen(L, Call);
  if (HasOnly({"from", "to", "by"}))
    return byStep(L, Call);
  if (Call.Row.Name == "seq" &&
      (HasOnly({"from", "to", "length.out"}) || HasOnly({"from", "by", "length.out"})))
    return byLength(L, Call);
  L.giveUp({why::ArgumentCombination, Call.Row.Name});
}

Value lowerRep(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.atomic("x");
  auto CountOf = [&](std::string_view Formal) {
    return Call.has(Formal) ? requireCount(L, Call[Formal]) : B.index(1);
  };
  if (Call.Row.Name != "rep" && Call.Supplied.size() != 2)
    L.giveUp(why::OmitsAnArgument);
  if (Call.Supplied.size() == 2 && Call.has("times") && !Call["times"].Size.Length.is(1))
    return callBuiltin(L, ".rep.each", {X, Call["times"]});
  Val Own = X.Size.Length, Each = CountOf("each"), Times = CountOf("times");
  Val Once = requireLength(L, B.multiply(Own, Each));
  L.guard(B.less(B.index(0), Once), why::RepeatsNothing);
  Val Length =
      Call.has("length.out") ? CountOf("length.out") : requireLength(L, B.multiply(Once, Times));
  if (Own.is(1))
    return filled(L, requireElement(L, X), X.Tag, {Length});
  X = completed(L, X);
  // To divide by a variable for each element costs more than to write them all out.
  const bool Divides = !Each.constant() || (!Own.constant() && Length.Def != Once.Def);
  if (Divides && !Call.has("length.out") && !L.Options.ForDevice)
    return repeated(L, X, Each, Times, Length);
  return lazy(L, X.Tag, {Length}, X, [=, &B](Position Where) {
    Val Index = wholeDivision(B, false, Where.Linear, Each);
    return elementAt(B, X,
                     linear(Length.Def == Once.Def ? Index : wholeDivision(B, true, Index, Own)));
  });
}

Value lowerRev(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.atomic("x");
  Val Length = X.Size.Length, Last = B.add(Length, -1);
  if (X.Size.isMatrix()) // R returns an empty argument as it is.
    L.guard(B.less(B.index(0), Length), why::ReversesEmptyMatrix);
  if (X.has(Elements::Sequence) && X.Data->From.type() == Type::Index)
    return sequence(L, B.add(X.Data->From, B.multiply(Last, X.Data->By)), B.negate(X.Data->By),
                    X.Tag, {Length}, X.Data->Sample.Bounds);
  return lazy(L, X.Tag, {Length}, X,
              [=, &B](Position Where) {
                return elementAt(
                    B, X, linear(B.narrow(B.subtract(Last, Where.Linear), {0, ir::IntMax - 1})));
              },
              {.ReadInFull = 1});
}

} // namespace rcc
