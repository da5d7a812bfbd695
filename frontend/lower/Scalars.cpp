#include "frontend/lower/Scalars.h"

#include <bit>
#include <cmath>

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::Type;

namespace {

bool isMadeLogical(Val Number) {
  return Number.Def->is(Opcode::Call) && Number.Def->Symbol == "rcc_logical";
}

} // namespace

Val missingInt(Builder &B) { return B.constant(Type::Int, RCC_NA_INT); }

Val missingOf(Builder &B, rcc_type Type) {
  return Type == RCC_DOUBLE ? B.real(RCC_NA_REAL) : missingInt(B);
}

Val numberOf(Builder &B, double Number, rcc_type Type) {
  if (Type != RCC_DOUBLE && std::isnan(Number))
    return missingInt(B);
  if (Type == RCC_LOGICAL)
    return B.boolean(Number != 0);
  bool IsWhole = std::floor(Number) == Number && std::fabs(Number) <= ir::WholeMax &&
                 (Number != 0 || !std::signbit(Number));
  return IsWhole ? B.index(static_cast<std::int64_t>(Number)) : B.real(Number);
}

Val represent(Builder &B, Val Number, Type To) {
  if (Number.type() == To || Number.isWhole())
    return B.convert(Number, To);
  if (Number.type() == Type::Double)
    return To == Type::Int ? B.call("rcc_as_integer", To, {Number}) : B.convert(Number, To);
  if (Number.Def == missingInt(B).Def)
    return B.real(RCC_NA_REAL, To);
  return B.convert(B.call("rcc_as_double", Type::Double, {Number}), To);
}

Type representationFor(Type Held, rcc_type Type) {
  if (Held == Type::Bool && Type > RCC_LOGICAL)
    return Type::Index;
  return Held == Type::Int && Type == RCC_DOUBLE ? Type::Double : Held;
}

Val selectNumber(Builder &B, Val Condition, Val A, Val C) {
  if (Condition.constant())
    return Condition.is(1) ? A : C;
  Type Common = std::max(A.type(), C.type());
  return B.select(Condition, represent(B, A, Common), represent(B, C, Common));
}

Val truncate(Builder &B, Val Number) {
  const Range Bounds{RCC_NA_INT, ir::IntMax};
  if (Number.type() != Type::Double)
    return B.convert(Number, Type::Index, Bounds);
  if (Number.Def->is(Opcode::Constant) && std::fabs(Number.Def->Real) <= ir::IntMax)
    return B.index(static_cast<std::int64_t>(Number.Def->Real));
  return B.call("rcc_as_index", Type::Index, {Number}, Bounds);
}

Val isMissing(Builder &B, Val Number) {
  if (Number.isWhole() ||
      (Number.Def->is(Opcode::Convert) && Number.Def->Operands[0]->Ty <= Type::Index))
    return B.boolean(false);
  if (isMadeLogical(Number))
    return {Number.Def->Operands[1], {}};
  if (Number.type() == Type::Int)
    return B.equal(Number, missingInt(B));
  return Number.Def->is(Opcode::Constant) ? B.boolean(std::isnan(Number.Def->Real))
                                          : B.call("rcc_is_nan", Type::Bool, {Number});
}

Val isTrue(Builder &B, Val Number) {
  if (Number.type() == Type::Bool)
    return Number;
  if (isMadeLogical(Number))
    return {Number.Def->Operands[0], {}};
  return B.invert(B.equal(Number, B.convert(B.index(0), Number.type())));
}

Val makeLogical(Builder &B, Val Truth, Val Missing) {
  if (Missing.constant())
    return Missing.is(0) ? Truth : missingInt(B);
  return B.call("rcc_logical", Type::Int, {Truth, Missing});
}

Val asLogical(Builder &B, Val Number) {
  return makeLogical(B, isTrue(B, Number), isMissing(B, Number));
}

Val logicalAnd(Builder &B, Val X, Val Y) {
  auto MayBeTrue = [&](Val Z) { return B.either(isTrue(B, Z), isMissing(B, Z)); };
  Val NeitherFalse = B.both(MayBeTrue(X), MayBeTrue(Y));
  return makeLogical(B, NeitherFalse,
                     B.both(NeitherFalse, B.either(isMissing(B, X), isMissing(B, Y))));
}

Val logicalOr(Builder &B, Val X, Val Y) {
  auto IsSurelyTrue = [&](Val Z) { return B.both(isTrue(B, Z), B.invert(isMissing(B, Z))); };
  Val OneTrue = B.either(IsSurelyTrue(X), IsSurelyTrue(Y));
  return makeLogical(B, OneTrue,
                     B.both(B.invert(OneTrue), B.either(isMissing(B, X), isMissing(B, Y))));
}

Val wholeDivision(Builder &B, bool WantsRemainder, Val X, Val Y) {
  auto Largest = X.Bounds.magnitude();
  Range Bounds = WantsRemainder ? Range{std::min<std::int64_t>(Y.Bounds.Low + 1, 0),
                                        std::max<std::int64_t>(Y.Bounds.High - 1, 0)}
                 : X.Bounds.Low >= 0 && Y.Bounds.Low >= 0
                     ? Range{0, Largest / std::max<std::int64_t>(Y.Bounds.Low, 1)}
                     : Range{-Largest, Largest};
  std::int64_t Divisor = Y.constant().value_or(0);
  if (Divisor == 1)
    return WantsRemainder ? B.index(0) : X;
  if (X.constant() && X.Bounds.Low >= 0 && Divisor > 0)
    return B.index(WantsRemainder ? X.Bounds.Low % Divisor : X.Bounds.Low / Divisor);
  if (auto Bits = static_cast<std::uint64_t>(Divisor); Divisor > 0 && std::has_single_bit(Bits))
    return B.call(WantsRemainder ? "rcc_low_bits" : "rcc_high_bits", Type::Index,
                  {X, B.index(std::countr_zero(Bits))}, Bounds);
  return B.call(WantsRemainder ? "rcc_whole_modulo" : "rcc_whole_quotient", Type::Index, {X, Y},
                Bounds);
}

Val isWithin(Builder &B, Val Whole, Range Bounds) {
  return B.both(B.lessEqual(B.index(Bounds.Low), Whole), B.lessEqual(Whole, B.index(Bounds.High)));
}

} // namespace rcc
