// Kinds.h: vectors whose elements are not real numbers, and how they meet those that are.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// "strings", "complex numbers" and so on, for a reason.
std::string describe(rcc_type Type);

/// Whether one variable can hold either type, as the wider of them.
inline bool canShareForm(rcc_type A, rcc_type B) {
  return A == B || std::min(A, B) <= RCC_NULL || std::max(A, B) <= RCC_COMPLEX;
}

/// Whether it is a list that is held as a vector of references.
inline bool isOfItems(const Value &V) { return V.Is == Value::Array && V.widestType() == RCC_LIST; }

/// The types for which a row such as `is.numeric` gives TRUE, if it asks nothing else.
std::optional<Range> typesTestedBy(const Builtin &Row);

Value requireNotNull(Lowering &L, Value V);
/// `V`, with an empty list or a string whose text is known turned into a vector like any other.
Value asElements(Lowering &L, const Value &V);
/// An array with elements of any kind.
Value requireAtomic(Lowering &L, const Value &V);
/// The same, of the kind that `Type` is alone in: strings or raw bytes.
Value requireKind(Lowering &L, const Value &V, rcc_type Type);
/// The same, of a type that is known now.
Value withKnownType(Lowering &L, const Value &V);
/// The one element of such an array.
Val requireElement(Lowering &L, const Value &V);
/// The real numbers of a value that is only sometimes complex.
Value realsOf(Lowering &L, const Value &V);

/// A real number, or a complex one, as a complex number.
Val toComplex(Lowering &L, Val Item);

/// Prepares values, which may be NULL, for going into one vector.
void unifyKinds(Lowering &L, llvm::MutableArrayRef<Value> Parts);

} // namespace rcc
