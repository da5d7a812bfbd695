// Raw.cpp: raw bytes, which are held as integers from 0 to 255 and stored in one byte each.
#include "frontend/builtins/Kinds.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

constexpr Range AnyByte{0, 255};

Value integersOf(Lowering &L, const Value &Bytes) {
  return mapElements(L, {Bytes}, L.B.index(RCC_INTEGER), [&B = L.B](llvm::ArrayRef<Val> Items) {
    return B.convert(Items[0], Type::Index, AnyByte);
  });
}

} // namespace

Value lowerAsRaw(Lowering &L, const Invocation &Call) {
  Value X = asVector(L, Call.atomic("x"));
  if (X.widestType() == RCC_RAW)
    return X;
  return mapElements(L, {requireNumbers(L, X)}, L.B.index(RCC_RAW),
                     [&L](llvm::ArrayRef<Val> Items) {
                       Val Whole = truncate(L.B, Items[0]);
                       L.guard(isWithin(L.B, Whole, AnyByte), why::RawOutOfRange);
                       return Whole;
                     });
}

// R compares a byte with a logical value as a logical value, and otherwise as a number.
Value lowerRawAsIntegers(Lowering &L, const Invocation &Call) {
  std::vector<Value> Operands;
  for (const Argument &Formal : llvm::drop_end(L.Whole.definitionOf(Call.Row).Literal->Arguments)) {
    Value X = Call.atomic(Formal.Name);
    L.guard(L.B.less(L.B.index(RCC_LOGICAL), X.Tag), why::ComparesRawWithLogical);
    Operands.push_back(X.widestType() == RCC_RAW ? integersOf(L, X) : requireNumbers(L, X));
  }
  return callBuiltin(L, Call.Row.Name, Operands);
}

Value lowerRawLogic(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  auto Bytes = [&](std::string_view Formal) { return requireKind(L, Call[Formal], RCC_RAW); };
  bool IsNot = Call.Row.Name == "!";
  Value X = Bytes(IsNot ? "x" : "e1");
  Value Y = IsNot ? scalar(B, B.index(AnyByte.High), RCC_RAW) : Bytes("e2");
  const rt::Symbol Routine = IsNot ? rt::BitXor : Call.Row.Name == "&" ? rt::BitAnd : rt::BitOr;
  return mapElements(L, {X, Y}, B.index(RCC_RAW),
                     [&B, Routine](llvm::ArrayRef<Val> Items) { return B.call(Routine, Items); });
}

} // namespace rcc
