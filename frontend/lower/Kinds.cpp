// Kinds.cpp: complex numbers, strings and raw bytes share all that only moves elements about.
//
//   z <- 0; for (k in 1:n) z <- z * z + c     # `z` is held as complex, with its type beside it
//
// A real number can be held as a complex one, as an integer can as a double. Strings and bytes
// share a variable with nothing but NULL, so once that is ruled out their type is a constant.
#include "frontend/lower/Kinds.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Strings.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {

using ir::Builder;

namespace {

/// Which parts of a complex NA are NA depends on how it was made, and on the version of R.
void requireNotNA(Lowering &L, Val Real) {
  L.guard(L.B.invert(isMissing(L.B, Real)), why::ComplexOfNA);
}

void requireComplexible(Lowering &L, const Value &V) {
  Builder &B = L.B;
  if (V.isVoid() || V.Data->Sample.isWhole())
    return;
  B.when(B.less(V.Tag, B.index(RCC_COMPLEX)), [&] {
    forEachIndex(L, lengthOf(B, V),
                 [&](Val Index) { requireNotNA(L, elementAt(B, V, linear(Index))); });
  });
}

} // namespace

std::string describe(rcc_type Type) {
  return Type == RCC_COMPLEX  ? "complex numbers"
         : Type == RCC_STRING ? "strings"
         : Type == RCC_RAW    ? "raw bytes"
         : Type == RCC_LIST   ? "a list"
                              : "numbers";
}

Value asElements(Lowering &L, const Value &V) {
  if (V.Is == Value::List && V.Items.empty())
    return asItems(L, V);
  return V.Is == Value::String ? scalar(L.B, referenceTo(L, V), RCC_STRING) : V;
}

std::optional<Range> typesTestedBy(const Builtin &Row) {
  constexpr std::pair<std::string_view, Range> Tests[] = {
      {"is.null", {RCC_NULL, RCC_NULL}},
      {"is.logical", {RCC_LOGICAL, RCC_LOGICAL}},
      {"is.integer", {RCC_INTEGER, RCC_INTEGER}},
      {"is.double", {RCC_DOUBLE, RCC_DOUBLE}},
      {"is.numeric", {RCC_INTEGER, RCC_DOUBLE}},
      {"is.complex", {RCC_COMPLEX, RCC_COMPLEX}},
      {"is.raw", {RCC_RAW, RCC_RAW}},
      {"is.list", {RCC_LIST, RCC_LIST}},
      {"is.character", {RCC_STRING, RCC_STRING}}};
  for (auto [Name, Types] : Tests)
    if (Row.Name == Name)
      return Types;
  return std::nullopt;
}

Value requireNotNull(Lowering &L, Value V) {
  if (V.Is == Value::Boxed && !V.isBoxedInput())
    L.guard(L.B.invert(L.B.equal(objectOf(L, V), nullObject(L.B))), why::ComputesWithNull,
            Assumption::Native);
  if (V.Is != Value::Array)
    return V;
  L.guard(L.B.less(L.B.index(RCC_NULL), V.Tag), why::ComputesWithNull);
  rcc_type Widest = V.widestType();
  V.Tag = L.B.narrow(V.Tag, {Widest > RCC_COMPLEX ? Widest : RCC_LOGICAL, Widest});
  return V;
}

Value requireAtomic(Lowering &L, const Value &Given) {
  Value V = asElements(L, Given);
  if (V.Is != Value::Array || V.widestType() == RCC_LIST)
    L.giveUp(V.Is == Value::List || V.Is == Value::Array ? why::ComputesWithList
                                                         : why::ComputesWithNonVector);
  return requireNotNull(L, V);
}

Value requireKind(Lowering &L, const Value &V, rcc_type Type) {
  Value Known = requireAtomic(L, V);
  if (Known.widestType() != Type)
    L.giveUp({why::WrongKind, describe(Known.widestType()), describe(Type)});
  return Known;
}

Value withKnownType(Lowering &L, const Value &V) {
  Value Known = requireAtomic(L, V);
  L.guard(L.B.equal(Known.Tag, Known.widestType()), why::TypeVaries);
  Known.Tag = L.B.index(Known.widestType());
  return Known;
}

Val requireElement(Lowering &L, const Value &V) {
  Value Known = isOfItems(V) ? requireNotNull(L, V) : requireAtomic(L, V);
  L.guard(L.B.equal(Known.Size.Length, 1), why::NeedsOneValue);
  Val Item = elementAt(L.B, Known, linear(L.B.index(0)));
  markComputed(L, Known);
  return Item;
}

Value realsOf(Lowering &L, const Value &V) {
  Builder &B = L.B;
  L.guard(B.less(V.Tag, B.index(RCC_COMPLEX)), why::NeedsReal);
  return lazy(L, B.narrow(V.Tag, {RCC_LOGICAL, RCC_DOUBLE}), V.Size, V,
              [&B, V](Position Where) { return realPart(B, elementAt(B, V, Where)); },
              {.ByCell = V.Data->ByCell, .ReadInFull = 1});
}

Val toComplex(Lowering &L, Val Item) {
  if (Item.type() != ir::Type::Complex)
    requireNotNA(L, Item);
  return represent(L.B, Item, ir::Type::Complex);
}

void unifyKinds(Lowering &L, llvm::MutableArrayRef<Value> Parts) {
  rcc_type Widest = RCC_NULL;
  for (Value &Part : Parts) {
    Part = asElements(L, Part);
    if (Part.Is != Value::Array && Part.Is != Value::List)
      L.giveUp(why::CombinesNonVectors);
    Widest = Part.Is == Value::List ? RCC_LIST : std::max(Widest, Part.widestType());
  }
  for (Value &Part : Parts)
    if (Widest == RCC_LIST)
      Part = asItems(L, Part);
    else if (Widest == RCC_COMPLEX)
      requireComplexible(L, Part);
    else if (Widest == RCC_STRING && !Part.isVoid() && Part.widestType() != Widest)
      Part = asStrings(L, Part);
    else if (!canShareForm(Widest, Part.widestType()))
      L.giveUp({why::CombinesKinds, describe(Widest), describe(Part.widestType())});
}

} // namespace rcc
