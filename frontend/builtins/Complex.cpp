// Complex.cpp: arithmetic and maths on complex numbers, with R's bits.
//
// A value that is only sometimes complex is not computed with as if it were, since `Inf * 2` and
// `(Inf + 0i) * 2` differ. The call is lowered once for each case, behind a test of its type.
#include "frontend/builtins/Fold.h"
#include "frontend/builtins/Kinds.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Subscripts.h"
#include "rt_headers/rcc_complex.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

using Operands = std::vector<Value>;

Operands operandsOf(const Invocation &Call) {
  Operands Given;
  for (const Argument &Formal :
       llvm::drop_end(Call.L.Whole.definitionOf(Call.Row).Literal->Arguments))
    if (Call.has(Formal.Name))
      Given.push_back(Call.atomic(Formal.Name));
  return Given;
}

/// Calls `Lower` once every operand is known to be complex or known to be real.
Value withKnownTypes(const Invocation &Call, Operands Given, llvm::function_ref<Value()> Lower) {
  Lowering &L = Call.L;
  for (Value &X : Given) {
    if (X.widestType() != RCC_COMPLEX)
      X = requireNumbers(L, X);
    if (X.widestType() != RCC_COMPLEX || X.Tag.constant())
      continue;
    const Value Either = X;
    auto Again = [&](const Value &Known) {
      X = Known;
      return callBuiltin(L, Call.Row.Name, Given);
    };
    return branch(
        L, L.B.less(Either.Tag, L.B.index(RCC_COMPLEX)), [&] { return Again(realsOf(L, Either)); },
        [&] {
          return Again({.Tag = L.B.index(RCC_COMPLEX), .Size = Either.Size, .Data = Either.Data});
        });
  }
  return Lower();
}

/// Merges the elements of one vector in long double, from the real number `Identity`. R then merges
/// that with its total of no vectors.
Value totalInParts(const Invocation &Call, double Identity, const decltype(Fold::Merge) &Merge) {
  Lowering &L = Call.L;
  Builder &B = L.B;
  Call.forbid({"na.rm"});
  Operands Given = Call.unnamedDots();
  if (Given.size() != 1)
    L.giveUp(why::SumsComplexVectors);
  Given[0] = requireAtomic(L, Given[0]);
  return withKnownTypes(Call, Given, [&] {
    const Tuple Start = {B.real(Identity, Type::Extended), B.real(0, Type::Extended)};
    auto Parts = [&](Val Z, Val) {
      return Tuple{B.convert(realPart(B, Z), Type::Extended),
                   B.convert(imaginaryPart(B, Z), Type::Extended)};
    };
    Tuple Total = fold(L, Given[0], {Start, Parts, Merge, false});
    for (Val &Part : Total)
      Part = B.convert(B.convert(Part, Type::Double), Type::Extended);
    Total = Merge(Total, Start);
    const Val Real = B.convert(Total[0], Type::Double);
    return scalar(B, makeComplex(B, Real, B.convert(Total[1], Type::Double)), RCC_COMPLEX);
  });
}

Value mapComplex(const Invocation &Call, rcc_type Result, const ElementFunction &Each) {
  Operands Given = operandsOf(Call);
  return withKnownTypes(Call, Given,
                        [&] { return mapElements(Call.L, Given, Call.L.B.index(Result), Each); });
}

Val requirePresent(Lowering &L, Val Z) {
  L.guard(L.B.invert(isMissing(L.B, Z)), why::ComplexPartIsNA);
  return Z;
}

Val power(Lowering &L, Val Base, Val Exponent) {
  Builder &B = L.B;
  if (Exponent.isWhole() && Exponent.Bounds.magnitude() <= RCC_LARGEST_WHOLE_POWER)
    return B.call(rt::WholePower, {Base, Exponent});
  return requirePresent(L, B.call(rt::ComplexPower, {Base, toComplex(L, Exponent)}));
}

/// Some C libraries have another method, or fuse its arithmetic.
bool dividesAsSmith(Lowering &L) {
  return L.Whole.host().isTrueInR(R"((function(a, b, c, d) {
    ratio <- d / c
    scale <- d * ratio + c
    z <- complex(real = a, imaginary = b)
    flat <- complex(real = (b * ratio + a) / scale, imaginary = (b - a * ratio) / scale)
    steep <- complex(real = (a * ratio + b) / scale, imaginary = (b * ratio - a) / scale)
    identical(z / complex(real = c, imaginary = d), flat) &&
      identical(z / complex(real = d, imaginary = c), steep)
  })(sin(1:99), cos(1:99), 1 + 1:99 / 7, sin(2:100)))");
}

Val arithmetic(Lowering &L, std::string_view Operator, llvm::ArrayRef<Val> Items) {
  Builder &B = L.B;
  Val X = toComplex(L, Items[0]);
  if (Items.size() == 1)
    return Operator == "-" ? makeComplex(B, B.negate(realPart(B, X)), B.negate(imaginaryPart(B, X)))
                           : X;
  if (Operator == "^")
    return power(L, X, Items[1]);
  Val Y = toComplex(L, Items[1]);
  if (Operator == "*")
    return B.call(rt::ComplexProduct, {X, Y});
  if (Operator == "/")
    return B.call(dividesAsSmith(L) ? rt::SmithQuotient : rt::ComplexQuotient, {X, Y});
  auto Apply = [&](Val P, Val Q) { return Operator == "-" ? B.subtract(P, Q) : B.add(P, Q); };
  Val Real = Apply(realPart(B, X), realPart(B, Y));
  return makeComplex(B, Real, Apply(imaginaryPart(B, X), imaginaryPart(B, Y)));
}

Val partOf(Builder &B, std::string_view Name, Val Z) {
  Val Real = realPart(B, Z), Imaginary = imaginaryPart(B, Z);
  auto IsFinite = [&](Val Part) { return B.call(rt::IsFinite, Part); };
  return Name == "Re"          ? Real
         : Name == "Im"        ? Imaginary
         : Name == "Conj"      ? makeComplex(B, Real, B.negate(Imaginary))
         : Name == "Arg"       ? B.call(rt::Atan2, {Imaginary, Real})
         : Name == "is.na"     ? isMissing(B, Z)
         : Name == "is.finite" ? B.both(IsFinite(Real), IsFinite(Imaginary))
                               : B.call(rt::Modulus, Z);
}

Value partOfAll(const Invocation &Call, std::string_view Formal, double Default) {
  Builder &B = Call.L.B;
  if (!Call.has(Formal))
    return scalar(B, B.real(Default), RCC_DOUBLE);
  Value Part = asVector(Call.L, Call.numbers(Formal));
  Call.L.guard(B.less(B.index(0), Part.Size.Length), why::ComplexOfEmpty);
  return Part;
}

} // namespace

Value lowerComplexArithmetic(Lowering &L, const Invocation &Call) {
  return mapComplex(Call, RCC_COMPLEX, [&L, Operator = Call.Row.Name](llvm::ArrayRef<Val> Items) {
    return arithmetic(L, Operator, Items);
  });
}

Value lowerComplexCompare(Lowering &L, const Invocation &Call) {
  if (!Call.has("e2"))
    L.giveUp(why::OmitsAnArgument);
  return mapComplex(Call, RCC_LOGICAL, [&B = L.B, &Row = Call.Row](llvm::ArrayRef<Val> Items) {
    Val X = represent(B, Items[0], Type::Complex), Y = represent(B, Items[1], Type::Complex);
    Val IsSame = B.equal(realPart(B, X), realPart(B, Y));
    IsSame = B.both(IsSame, B.equal(imaginaryPart(B, X), imaginaryPart(B, Y)));
    return makeLogical(B, Row.Name == "==" ? IsSame : B.invert(IsSame),
                       B.either(isMissing(B, X), isMissing(B, Y)));
  });
}

Value lowerComplexPart(Lowering &L, const Invocation &Call) {
  std::string_view Name = Call.Row.Name;
  rcc_type Result = Name == "Conj"            ? RCC_COMPLEX
                    : Name.starts_with("is.") ? RCC_LOGICAL
                                              : RCC_DOUBLE;
  auto Each = [&B = L.B, Name](llvm::ArrayRef<Val> Items) {
    return partOf(B, Name, represent(B, Items[0], Type::Complex));
  };
  // A double has the modulus of its complex form. With no branch, a comparison may skip the root.
  if (const Operands Given = operandsOf(Call); (Name == "Mod" || Name == "abs") &&
                                               Given.size() == 1 &&
                                               Given[0].Tag.Bounds.Low >= RCC_DOUBLE)
    return mapElements(L, Given, L.B.index(Result), Each);
  return mapComplex(Call, Result, Each);
}

Value lowerComplexMaths(Lowering &L, const Invocation &Call) {
  Call.forbid({"base"});
  const rt::Symbol Routine = Call.Row.routine().OfComplex;
  return mapComplex(Call, RCC_COMPLEX, [&L, Routine](llvm::ArrayRef<Val> Items) {
    return requirePresent(L, L.B.call(Routine, requirePresent(L, Items[0])));
  });
}

// R adds each part in order, in long double.
Value lowerComplexSum(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  return totalInParts(Call, 0, [&](const Tuple &Earlier, const Tuple &Later) {
    return Tuple{B.add(Earlier[0], Later[0]), B.add(Earlier[1], Later[1])};
  });
}

// What becomes of a part that is not finite depends on the version of R.
Value lowerComplexProd(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value Product = totalInParts(Call, 1, [&](const Tuple &X, const Tuple &Y) {
    return Tuple{B.subtract(B.multiply(X[0], Y[0]), B.multiply(X[1], Y[1])),
                 B.add(B.multiply(X[0], Y[1]), B.multiply(X[1], Y[0]))};
  });
  L.guard(requireFlag(L, callBuiltin(L, "is.finite", Product)), {why::ArgumentsForR, "prod"});
  return Product;
}

Value lowerAsComplex(Lowering &L, const Invocation &Call) {
  Value X = asVector(L, Call.atomic("x"));
  if (X.widestType() != RCC_COMPLEX)
    return mapElements(L, {requireNumbers(L, X)}, L.B.index(RCC_COMPLEX),
                       [&L](llvm::ArrayRef<Val> Items) { return toComplex(L, Items[0]); });
  unifyKinds(L, X);
  X.Tag = L.B.index(RCC_COMPLEX);
  return X;
}

Value lowerComplex(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Val Zero = B.real(0), Tag = B.index(RCC_COMPLEX);
  if (Call.Supplied.size() == (Call.has("length.out") ? 1 : 0))
    return filled(L, Zero, Tag, {requireCount(L, Call["length.out"])});
  Call.forbid({"length.out"});
  if (Call.has("modulus") || Call.has("argument")) {
    Call.forbid({"real", "imaginary"});
    Value Unit = scalar(B, makeComplex(B, Zero, B.real(1)), RCC_COMPLEX);
    Value Turn = callBuiltin(L, "exp", callBuiltin(L, "*", {Unit, partOfAll(Call, "argument", 0)}));
    return callBuiltin(L, "*", {partOfAll(Call, "modulus", 1), Turn});
  }
  return mapElements(L, {partOfAll(Call, "real", 0), partOfAll(Call, "imaginary", 0)}, Tag,
                     [&B](llvm::ArrayRef<Val> Items) {
                       Val Real = asDouble(B, Items[0]);
                       return makeComplex(B, Real, asDouble(B, Items[1]));
                     });
}

Val againstBound(Builder &B, Val Number, Val Bound) {
  if (Number.Def->Symbol != rt::Modulus)
    return Number;
  return B.call(rt::ModulusAgainst, {{Number.Def->Operands[0], {}}, asDouble(B, Bound)});
}

} // namespace rcc
