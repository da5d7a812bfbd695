// Objects.h: what R's API does to R objects.
#pragma once

#include "analysis/interpret/State.h"

namespace rcc::analysis {

/// The elements of a list that are told apart.
constexpr std::int64_t MostItems = 256;

/// A vector as allocVector() gives it.
const Term *newVector(State &Now, const Term *Type, const Term *Length);
const Term *newArray(State &Now, const Term *Type, llvm::ArrayRef<const Term *> Extents);
const Term *coerce(State &Now, const Term *Value, const Term *Type);
const Term *duplicate(State &Now, const Term *Value, bool IsDeep);
/// lengthgets().
const Term *resized(State &Now, const Term *Value, const Term *Length);

/// Something inside `Value`. Where `Key` is given, the same one for the same key.
const Term *partOf(State &Now, const Term *Value, const Term *Key, TypeSet Types = type::Any);
const Term *itemOf(State &Now, const Term *Vector, const Term *Index, TypeSet Types);
void setItem(State &Now, const Term *Vector, const Term *Index, const Term *Value);

/// Null unless it is known which symbol `Value` is.
const Term *symbolOf(const Term *Value);
// `Name` is a symbol, or null if it is not known.
const Term *attributeOf(State &Now, const Term *Value, const Term *Name);
void setSlot(State &Now, const Term *Value, const Term *Name, const Term *New);
/// As setSlot(), with R's rules for the attributes that it knows.
void setAttribute(State &Now, const Term *Value, const Term *Name, const Term *New);
void copyAttributes(State &Now, const Term *To, const Term *From, bool KeepsShape);
/// nrows() or ncols().
const Term *extentOf(State &Now, const Term *Value, unsigned Axis);

} // namespace rcc::analysis
