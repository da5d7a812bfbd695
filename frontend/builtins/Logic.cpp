// Logic.cpp: comparisons, element-wise logic, bits, and the tests for missing values.
#include "frontend/builtins/Fold.h"
#include "frontend/builtins/Kinds.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

Val compare(Builder &B, std::string_view Operator, Val X, Val Y) {
  auto FitsInt = [](Val Z) {
    return Z.type() == Type::Int || (Z.isWhole() && Z.Bounds.within(Range::integers()));
  };
  Type Common = X.isWhole() && Y.isWhole() ? Type::Index
                : FitsInt(X) && FitsInt(Y) ? Type::Int
                                           : Type::Double;
  Val Missing = B.either(isMissing(B, X), isMissing(B, Y));
  X = represent(B, X, Common), Y = represent(B, Y, Common);
  if (Operator.starts_with('>'))
    std::swap(X, Y);
  Val Truth = Operator == "=="          ? B.equal(X, Y)
              : Operator == "!="        ? B.invert(B.equal(X, Y))
              : Operator.ends_with('=') ? B.lessEqual(X, Y)
                                        : B.less(X, Y);
  return makeLogical(B, Truth, Missing);
}

} // namespace

Value lowerCompare(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  std::string_view Operator = Call.Row.Name;
  return mapElements(L, {Call.numbers("e1"), Call.numbers("e2")}, B.index(RCC_LOGICAL),
                     [&B, Operator](llvm::ArrayRef<Val> Items) {
                       return compare(B, Operator, againstBound(B, Items[0], Items[1]), Items[1]);
                     });
}

Value lowerAndOr(Lowering &L, const Invocation &Call) {
  auto *Combine = Call.Row.Name == "&" ? logicalAnd : logicalOr;
  return mapElements(
      L, {Call.numbers("e1"), Call.numbers("e2")}, L.B.index(RCC_LOGICAL),
      [&B = L.B, Combine](llvm::ArrayRef<Val> Items) { return Combine(B, Items[0], Items[1]); });
}

Value lowerNot(Lowering &L, const Invocation &Call) {
  return mapElements(L, {Call.numbers("x")}, L.B.index(RCC_LOGICAL),
                     [&B = L.B](llvm::ArrayRef<Val> Items) {
                       return makeLogical(B, B.invert(isTrue(B, Items[0])), isMissing(B, Items[0]));
                     });
}

// The result's type is the widest among the test and the branches that some element takes.
Value lowerIfElse(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value Test = Call.numbers("test"), Yes = Call.numbers("yes"), No = Call.numbers("no");
  constexpr int CheapToRepeat = 8;
  if (Test.Data->Cost > CheapToRepeat)
    Test = completed(L, Test);
  for (Value *Branch : {&Yes, &No}) {
    *Branch = reshape(L, *Branch, {Branch->Size.Length});
    if (!Branch->isScalar())
      L.guard(B.equal(Branch->Size.Length, Test.Size.Length), why::BranchLength);
  }
  // One element that is not NA is enough to settle the type, if both branches have the same.
  auto IsSettled = [&, IsAlike = B.equal(Yes.Tag, No.Tag)](const Tuple &SoFar) {
    return IsAlike.is(1) ? B.either(SoFar[0], SoFar[1]) : B.both(SoFar[0], SoFar[1]);
  };
  std::vector<Val> Taken =
      foldUntil(L, Test,
                anyOf(B, 2,
                      [&B](Val Item) {
                        Val Present = B.invert(isMissing(B, Item));
                        return std::vector{B.both(Present, isTrue(B, Item)),
                                           B.both(Present, B.invert(isTrue(B, Item)))};
                      }),
                IsSettled);
  Val Logical = B.index(RCC_LOGICAL);
  Val Tag = B.max(B.select(Taken[0], Yes.Tag, Logical), B.select(Taken[1], No.Tag, Logical));
  auto Widest = static_cast<rcc_type>(Tag.Bounds.High);
  return lazy(L, Tag, Test.Size, {Test, Yes, No},
              [&B, Test, Yes, No, Widest](Position Where) {
                auto Read = [&](const Value &Branch) {
                  Val Item =
                      elementAt(B, Branch, linear(Branch.isScalar() ? B.index(0) : Where.Linear));
                  return promote(B, Item, Widest);
                };
                Val Flag = elementAt(B, Test, Where);
                Val Chosen = selectNumber(B, isTrue(B, Flag), Read(Yes), Read(No));
                return selectNumber(B, isMissing(B, Flag), missingOf(B, Widest), Chosen);
              },
              {.ByCell = Test.Data->ByCell, .ReadInFull = 3});
}

// The row's symbol tests a double. An integer is finite, or else NA.
Value lowerClassify(Lowering &L, const Invocation &Call) {
  Value X = Call.Row.Name == "is.na" ? Call.atomic("x") : Call.numbers("x");
  return mapElements(
      L, {X}, L.B.index(RCC_LOGICAL), [&B = L.B, &Row = Call.Row](llvm::ArrayRef<Val> Items) {
        if (Row.Name == "is.na")
          return isMissing(B, Items[0]);
        if (Items[0].type() == Type::Double)
          return B.call(Row.Symbol, Items);
        return Row.Name == "is.finite" ? B.invert(isMissing(B, Items[0])) : B.boolean(false);
      });
}

// The row's symbol works on integers. The result has no dimensions.
Value lowerBits(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  std::vector<Value> Operands;
  for (const Argument &Formal : llvm::drop_end(L.Whole.definitionOf(Call.Row).Literal->Arguments)) {
    Value Operand = Call.numbers(Formal.Name);
    L.guard(B.less(B.index(RCC_LOGICAL), Operand.Tag), why::BitsOfLogical);
    Operands.push_back(asVector(L, Operand));
  }
  return mapElements(L, Operands, B.index(RCC_INTEGER),
                     [&L, &B, &Row = Call.Row](llvm::ArrayRef<Val> Items) {
                       llvm::SmallVector<Val> Integers;
                       for (Val Item : Items)
                         Integers.push_back(asInt(B, toInteger(L, Item)));
                       return B.call(Row.Symbol, Integers);
                     });
}

} // namespace rcc
