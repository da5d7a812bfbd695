// Maths.cpp: element-wise functions of doubles, from `^` and sqrt() to the distributions.
#include "frontend/builtins/Lower.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

/// From this length on, maths on a vector may differ from R's in the last place.
constexpr std::int64_t ShortestApproximated = 64;

Val mustBeExact(Lowering &L, llvm::ArrayRef<Value> Operands) {
  Builder &B = L.B;
  Val AreShort = B.boolean(true);
  if (L.Options.Math != MathMode::Exact)
    for (const Value &Each : Operands)
      AreShort = B.both(AreShort, B.less(Each.Size.Length, B.index(ShortestApproximated)));
  return AreShort;
}

/// Through the form with lanes, if there is one. LLVM would not fold that for a constant.
Val callMaths(Lowering &L, rt::Symbol Function, Val X, Val IsExact) {
  Builder &B = L.B;
  const rt::Symbol InLanes = ir::infoOf(Function).InLanes;
  return InLanes == rt::None || L.Options.IsPortable ||
                 (IsExact.is(1) && X.Def->is(ir::Opcode::Constant))
             ? B.call(Function, {X})
             : B.call(InLanes, {X, asDouble(B, IsExact)});
}

Value applyToOne(Lowering &L, const Builtin &Row, const Value &X) {
  Builder &B = L.B;
  const ir::SymbolInfo &Forms = Row.routine();
  Val IsExact = Forms.InLanes != rt::None ? mustBeExact(L, X) : B.boolean(true);
  // R's byte code calls the C library for one number in every version.
  const bool UsesSeries = Forms.NearZero != rt::None && !X.isScalar() && !L.Options.ForDevice &&
                          (L.Options.IsPortable || L.Whole.host().isTrueInR("1 / sin(-0) > 0"));
  auto Apply = [&L, &B, &Row, &Forms, IsExact, UsesSeries](llvm::ArrayRef<Val> Items) {
    const Val Item = asDouble(B, Items[0]);
    if (Row.Domain != rt::None &&
        (Row.Domain != rt::NotNegative || !ir::isNeverNegative(*Item.Def)))
      L.guard(B.call(Row.Domain, {Item}), why::OutsideDomain);
    const Val Result = callMaths(L, Row.Symbol, Item, IsExact);
    const Val Corrects = L.Options.IsPortable ? B.name(rt::UsesSeries) : IsExact;
    return UsesSeries ? B.select(Corrects, B.call(Forms.NearZero, {Item, Result}), Result) : Result;
  };
  return mapElements(L, {X}, B.index(RCC_DOUBLE), Apply);
}

/// Rmath answers bad parameters with NaN, and R then warns. A warning of its own is made a NaN too.
Value applyToSeveral(Lowering &L, const Builtin &Row, std::vector<Value> Operands,
                     const std::vector<Val> &Flags) {
  Builder &B = L.B;
  if (llvm::any_of(llvm::drop_begin(Operands), [](const Value &V) { return V.Size.rank() > 0; }))
    L.giveUp(why::MatrixParameter);
  if (Operands[0].Size.rank() > 0) // Whether the result has dimensions depends on R's version.
    L.guard(B.less(B.index(0), Operands[0].Size.Length), why::EmptyMatrixArgument);
  L.Result.MayWarn |= Row.mayWarn();
  return mapElements(L, std::move(Operands), B.index(RCC_DOUBLE),
                     [&L, &B, &Row, Flags](llvm::ArrayRef<Val> Items) {
                       std::vector<Val> Arguments;
                       for (Val Item : Items)
                         Arguments.push_back(asDouble(B, Item));
                       for (Val Parameter : llvm::drop_begin(Arguments))
                         L.guard(B.invert(isMissing(B, Parameter)), why::ParameterIsNA);
                       llvm::append_range(Arguments, Flags);
                       if (Row.Domain != rt::None)
                         L.guard(B.call(Row.Domain, Arguments[0]), why::OutsideDomain);
                       Val Result = B.call(Row.Symbol, Arguments);
                       if (Row.mayWarn())
                         Result = B.call(rt::UnlessWarned, {L.task(), Result});
                       Val IsMissing = isMissing(B, Arguments[0]);
                       L.guard(B.either(IsMissing, B.invert(isMissing(B, Result))),
                               why::OutsideDomain);
                       return B.select(IsMissing, Arguments[0], Result);
                     });
}

} // namespace

Value lowerMaths(Lowering &L, const Invocation &Call) {
  std::vector<Value> Operands;
  std::vector<Val> Flags;
  for (const Argument &Formal : llvm::drop_end(L.Whole.definitionOf(Call.Row).Literal->Arguments)) {
    if (Formal.Name == "ncp")
      Call.forbid({"ncp"});
    else if (Formal.Value->Is == Form::Constant && Formal.Value->Type == RCC_LOGICAL)
      Flags.push_back(asInt(L.B, requireFlag(L, Call[Formal.Name])));
    else
      Operands.push_back(Call.numbers(Formal.Name));
  }
  return Operands.size() == 1 ? applyToOne(L, Call.Row, Operands[0])
                              : applyToSeveral(L, Call.Row, Operands, Flags);
}

Value lowerPower(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.numbers("e1"), Y = Call.numbers("e2");
  Val IsExact = mustBeExact(L, {X, Y});
  const rt::Symbol InLanes = Y.isScalar() ? rt::SimdRaise : rt::SimdPower;
  return mapElements(L, {X, Y}, B.index(RCC_DOUBLE), [=, &L, &B](llvm::ArrayRef<Val> Items) {
    Val Base = asDouble(B, Items[0]);
    if (Items[1].is(2))
      return B.multiply(Base, Base);
    if (!Items[0].isWhole())
      L.guard(B.invert(B.equal(Base, B.real(-RCC_INF))), why::PowerOfMinusInf);
    Val Exponent = asDouble(B, Items[1]);
    return L.Options.IsPortable ? B.call(rt::Power, {Base, Exponent})
                                : B.call(InLanes, {Base, Exponent, asDouble(B, IsExact)});
  });
}

// Its logarithm is plain arithmetic on log(sd), with R's bits unless R was built to fuse that.
Value lowerDnorm(Lowering &L, const Invocation &Call) {
  static constexpr Builtin Density{.Symbol = rt::SimdDnorm};
  static constexpr Builtin LogDensity{.Symbol = rt::SimdLogDnorm};
  static constexpr char HasTextbookLog[] =
      "identical(stats::dnorm(1:99 / 7, 0.3, 1.7, log = TRUE),"
      "          -(0x1.d67f1c864beb5p-1 + 0.5 * ((1:99 / 7 - 0.3) / 1.7)^2 + log(1.7)))";
  if (L.Options.IsPortable)
    return lowerMaths(L, Call);
  Builder &B = L.B;
  std::vector Operands = {Call.numbers("x"), Call.numbers("mean"), Call.numbers("sd")};
  Val IsLog = requireFlag(L, Call["log"]);
  if (IsLog.is(0))
    return applyToSeveral(L, Density, Operands, {asDouble(B, mustBeExact(L, Operands))});
  if (!IsLog.is(1) || !L.Whole.host().isTrueInR(HasTextbookLog))
    return lowerMaths(L, Call);
  Operands.push_back(
      mapElements(L, {Operands[2]}, B.index(RCC_DOUBLE), [&L, &B](llvm::ArrayRef<Val> Items) {
        Val Scale = asDouble(B, Items[0]);
        L.guard(B.less(B.real(0), Scale), why::DegenerateNormal);
        return callMaths(L, rt::Log, Scale, B.boolean(true));
      }));
  return applyToSeveral(L, LogDensity, Operands, {});
}

// With one mean and one standard deviation, and no logarithm, it has a SIMD form.
Value lowerPnorm(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value Q = Call.numbers("q"), Mean = Call.numbers("mean"), Deviation = Call.numbers("sd");
  Val IsExact = mustBeExact(L, Q);
  if (IsExact.is(1) || !Mean.isScalar() || !Deviation.isScalar() ||
      !requireFlag(L, Call["log.p"]).is(0))
    return lowerMaths(L, Call);
  Val Centre = asDouble(B, requireScalar(L, Mean)),
      Scale = asDouble(B, requireScalar(L, Deviation));
  Val IsLower = requireFlag(L, Call["lower.tail"]);
  auto IsFinite = [&](Val Number) { return B.call(rt::IsFinite, Number); };
  L.guard(B.both(B.both(IsFinite(Centre), IsFinite(Scale)), B.less(B.real(0), Scale)),
          why::DegenerateNormal);
  return mapElements(L, {Q}, B.index(RCC_DOUBLE), [=, &B](llvm::ArrayRef<Val> Items) {
    Val Z = B.divide(B.subtract(asDouble(B, Items[0]), Centre), Scale);
    return B.call(rt::SimdPnorm, {B.select(IsLower, Z, B.negate(Z)), asDouble(B, IsExact)});
  });
}

// The standard logistic function and its inverse are plain arithmetic on exp() and log().
Value lowerLogistic(Lowering &L, const Invocation &Call) {
  static constexpr char IsTextbook[] =
      "(function(p) identical(stats::plogis(p * 9 - 4), 1 / (1 + exp(4 - p * 9))) &&"
      " identical(stats::qlogis(p), log(p / (1 - p))))(1:99 / 101)";
  Builder &B = L.B;
  if (Call.Supplied.size() != 1 || L.Options.IsPortable || !L.Whole.host().isTrueInR(IsTextbook))
    return lowerMaths(L, Call);
  const bool IsInverse = Call.Row.Symbol == rt::Qlogis;
  const Value X = Call.numbers(IsInverse ? "p" : "q");
  if (X.Size.rank() > 0)
    L.guard(B.less(B.index(0), X.Size.Length), why::EmptyMatrixArgument);
  return mapElements(L, {X}, B.index(RCC_DOUBLE), [&L, &B, IsInverse](llvm::ArrayRef<Val> Items) {
    const Val Item = asDouble(B, Items[0]), One = B.real(1), IsExact = B.boolean(true);
    if (IsInverse)
      L.guard(B.invert(B.either(B.less(Item, B.real(0)), B.less(One, Item))), why::OutsideDomain);
    const Val Result =
        IsInverse ? callMaths(L, rt::Log, B.divide(Item, B.subtract(One, Item)), IsExact)
                  : B.divide(One, B.add(One, callMaths(L, rt::Exp, B.negate(Item), IsExact)));
    return B.select(isMissing(B, Item), Item, Result);
  });
}

Value lowerRounding(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.numbers("x");
  bool IsRound = Call.Row.Name == "round";
  if (IsRound || Call.Row.Name == "signif")
    L.guard(B.either(B.equal(X.Tag, RCC_DOUBLE), B.name(rt::RoundsToDouble)), why::RoundsIntegers);
  if (Call.has("digits") || Call.Row.Name == "signif") {
    static constexpr Builtin RoundToDigits{.Symbol = rt::RoundDigits};
    return applyToSeveral(L, IsRound ? RoundToDigits : Call.Row, {X, Call.numbers("digits")}, {});
  }
  return mapElements(L, {X}, B.index(RCC_DOUBLE), [&B, &Row = Call.Row](llvm::ArrayRef<Val> Items) {
    return Items[0].type() == Type::Double ? B.call(Row.Symbol, Items) : Items[0];
  });
}

Value lowerLog(Lowering &L, const Invocation &Call) {
  if (!Call.has("base"))
    return applyToOne(L, Call.Row, Call.numbers("x"));
  Value Base = Call.numbers("base");
  Val Number = Base.isScalar() ? requireScalar(L, Base) : Val();
  if (Number && (Number.is(2) || Number.is(10)))
    return callBuiltin(L, Number.is(2) ? "log2" : "log10", Call["x"]);
  static constexpr Builtin ToBase{.Symbol = rt::LogToBase};
  return applyToSeveral(L, ToBase, {Call.numbers("x"), Base}, {});
}

Value lowerParallelExtreme(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Val Removes = requireFlag(L, Call["na.rm"]);
  std::vector<Value> Operands = Call.unnamedDots();
  if (Operands.size() < 2)
    L.giveUp(why::TooFewExtremes);
  Val Tag = B.index(RCC_INTEGER);
  for (Value &Operand : Operands) {
    Operand = requireNumbers(L, Operand);
    Tag = B.max(Tag, Operand.Tag);
    if (Operand.Size.isMatrix() && !Operands[0].Size.isMatrix())
      L.giveUp(why::ExtremesOfMatrix);
  }
  return mapElements(L, Operands, Tag, [=, &B, &Row = Call.Row](llvm::ArrayRef<Val> Items) {
    auto Widest = static_cast<rcc_type>(Tag.Bounds.High);
    Val Best = promote(B, Items[0], Widest);
    for (Val Item : Items.drop_front()) {
      Item = promote(B, Item, Widest);
      Best = selectNumber(B, B.both(Removes, isMissing(B, Best)), Item, Best);
      Item = selectNumber(B, B.both(Removes, isMissing(B, Item)), Best, Item);
      Best = widerOf(Best.type(), Item.type()) == Type::Double
                 ? B.call(Row.Symbol, {asDouble(B, Best), asDouble(B, Item)})
                 : extremeOf(B, Row.Name == "pmax", Best, Item);
    }
    return Best;
  });
}

} // namespace rcc
