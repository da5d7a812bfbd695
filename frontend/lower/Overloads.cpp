#include "frontend/lower/Overloads.h"

#include "frontend/lower/Arrays.h"

namespace rcc {
namespace {

Value emptyIfNull(Lowering &L, Value V) {
  ir::Builder &B = L.B;
  if (V.Is != Value::Array || V.Tag.Bounds.Low > RCC_NULL || V.widestType() > RCC_DOUBLE)
    return V;
  const Val Tag = B.max(V.Tag, B.index(RCC_LOGICAL));
  const Shape Size{lengthOf(B, V)};
  if (!V.has(Elements::Memory))
    return lazy(L, Tag, Size, V, [&B, V](Position Where) { return elementAt(B, V, Where); },
                {.ReadInFull = 1});
  V.Tag = Tag;
  V.Size = Size;
  return V;
}

} // namespace

LowerFunction *overloadOf(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals) {
  LowerFunction *Chosen = nullptr;
  for (Actual &Given : Actuals) {
    Value &V = Given.Known;
    if (Row.has(trait::NullIsEmpty) && Given.Name.empty())
      V = emptyIfNull(L, V);
    if (!V.Size.Extents.empty() && !Row.has(trait::AnyRank))
      L.giveUp({why::PassesArray, Row.Name});
    rcc_type Kind = V.Is == Value::String  ? RCC_STRING
                    : V.Is == Value::Array ? V.widestType()
                                           : RCC_NULL;
    if (Row.takes(Kind))
      Chosen = Chosen ? Chosen : Row.overloadFor(Kind);
    else if (Kind == RCC_COMPLEX && !V.Tag.constant())
      V = requireNumbers(L, V);
    else if (V.Is == Value::Array) // A string whose text is known may be an option.
      L.giveUp({why::PassesKind, Row.Name, describe(Kind)});
  }
  return Chosen ? Chosen : Row.Lower;
}

} // namespace rcc
