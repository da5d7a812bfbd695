#include "frontend/lower/Scalars.h"

#include <bit>
#include <cmath>

namespace rcc {

using ir::Builder;
using ir::Opcode;
using ir::Type;

namespace {

bool isCallOf(Val Number, rt::Symbol Routine) { return Number.Def->Symbol == Routine; }

bool isMadeLogical(Val Number) { return isCallOf(Number, rt::Logical); }

Val partOf(Builder &B, Val Z, int Which, rt::Symbol Routine) {
  return isCallOf(Z, rt::ComplexOf) ? Val{Z.Def->Operands[Which], {}} : B.call(Routine, Z);
}

/// By rcc_type, from RCC_INTEGER.
constexpr std::array Pointers = {Type::IntPointer,  Type::DoublePointer,    Type::ComplexPointer,
                                 Type::BytePointer, Type::ReferencePointer, Type::ReferencePointer};

} // namespace

Val missingInt(Builder &B) { return B.constant(Type::Int, RCC_NA_INT); }

Val missingOf(Builder &B, rcc_type Type) {
  return Type == RCC_DOUBLE    ? B.real(RCC_NA_REAL)
         : Type == RCC_COMPLEX ? B.name(rt::NAComplex)
         : Type == RCC_RAW     ? B.constant(Type::Int, 0)
         : Type == RCC_LIST    ? B.name(rt::NullObject)
         : Type == RCC_STRING  ? B.name(rt::NAString)
                               : missingInt(B);
}

Val emptyString(Builder &B) { return B.name(rt::EmptyString); }

Type pointerTo(rcc_type Type) { return Pointers[std::max(Type, RCC_INTEGER) - RCC_INTEGER]; }

rcc_type typeBehind(Type Pointer) {
  return static_cast<rcc_type>(RCC_INTEGER + (llvm::find(Pointers, Pointer) - Pointers.begin()));
}

Val makeComplex(Builder &B, Val Real, Val Imaginary) {
  return B.call(rt::ComplexOf, {Real, Imaginary});
}

Val realPart(Builder &B, Val Z) { return partOf(B, Z, 0, rt::RealPart); }
Val imaginaryPart(Builder &B, Val Z) { return partOf(B, Z, 1, rt::ImaginaryPart); }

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
  if (Number.type() != To && To == Type::Complex)
    return makeComplex(B, asDouble(B, Number), B.real(0));
  if (Number.type() != To && To == Type::Reference)
    return missingOf(B, RCC_STRING);
  if (Number.type() == To || Number.isWhole())
    return B.convert(Number, To);
  if (Number.type() == Type::Double)
    return To == Type::Int ? B.call(rt::AsInteger, {Number}) : B.convert(Number, To);
  if (Number.Def == missingInt(B).Def)
    return B.real(RCC_NA_REAL, To);
  return B.convert(B.call(rt::AsDouble, {Number}), To);
}

Type representationFor(Type Held, rcc_type Type) {
  if (Type > RCC_DOUBLE || Held == Type::Complex || Held == Type::Reference)
    return storedAs(Type);
  if (Held == Type::Bool && Type > RCC_LOGICAL)
    return Type::Index;
  return Held == Type::Int && Type == RCC_DOUBLE ? Type::Double : Held;
}

Val selectNumber(Builder &B, Val Condition, Val A, Val C) {
  if (Condition.constant())
    return Condition.is(1) ? A : C;
  Type Common = widerOf(A.type(), C.type());
  return B.select(Condition, represent(B, A, Common), represent(B, C, Common));
}

Val truncate(Builder &B, Val Number) {
  const Range Bounds{RCC_NA_INT, ir::IntMax};
  if (Number.type() != Type::Double)
    return B.convert(Number, Type::Index, Bounds);
  if (Number.Def->is(Opcode::Constant) && std::fabs(Number.Def->Real) <= ir::IntMax)
    return B.index(static_cast<std::int64_t>(Number.Def->Real));
  return B.call(rt::AsIndex, {Number}, Bounds);
}

Val isMissing(Builder &B, Val Number) {
  if (Number.isWhole() || (Number.Def->is(Opcode::Convert) && isWhole(Number.Def->Operands[0]->Ty)))
    return B.boolean(false);
  if (isMadeLogical(Number))
    return {Number.Def->Operands[1], {}};
  if (Number.type() == Type::Int)
    return B.equal(Number, missingInt(B));
  if (Number.type() == Type::Reference)
    return isCallOf(Number, rt::Ascii) ? B.boolean(false)
                                       : B.equal(Number, missingOf(B, RCC_STRING));
  if (Number.type() == Type::Complex) {
    Val Real = isMissing(B, realPart(B, Number));
    return B.either(Real, isMissing(B, imaginaryPart(B, Number)));
  }
  if (const ir::Op &Made = *Number.Def; Made.is(Opcode::Add) || Made.is(Opcode::Subtract))
    if (Made.Operands[1]->is(Opcode::Constant) && std::isfinite(Made.Operands[1]->Real))
      return isMissing(B, {Made.Operands[0], {}}); // Which may have been tested already.
  return Number.Def->is(Opcode::Constant) ? B.boolean(std::isnan(Number.Def->Real))
                                          : B.call(rt::IsNaN, {Number});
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
  return B.call(rt::Logical, {Truth, Missing});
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
  const bool IsNatural = X.Bounds.Low >= 0 && Y.Bounds.Low >= 0;
  if (auto Bits = static_cast<std::uint64_t>(Divisor); Divisor > 0 && std::has_single_bit(Bits))
    return B.call(WantsRemainder ? rt::LowBits
                  : IsNatural    ? rt::NaturalHighBits
                                 : rt::HighBits,
                  {X, B.index(std::countr_zero(Bits))}, Bounds);
  if (IsNatural)
    return B.call(WantsRemainder ? rt::NaturalModulo : rt::NaturalQuotient, {X, Y}, Bounds);
  return B.call(WantsRemainder ? rt::WholeModulo : rt::WholeQuotient, {X, Y}, Bounds);
}

Val isWithin(Builder &B, Val Whole, Range Bounds) {
  return B.both(B.lessEqual(B.index(Bounds.Low), Whole), B.lessEqual(Whole, B.index(Bounds.High)));
}

} // namespace rcc
