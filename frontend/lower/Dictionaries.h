// Dictionaries.h: a named vector in which a name may be missing, and to which one may be added.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Where `Name` is among `Count` labels from `First` on, counting from 1; or 0.
Val findLabel(Lowering &L, Val First, Val Count, Val Name, bool IsSubscript);

/// Whether `Keys` are names, and a vector of this shape is to be ready for those that it lacks.
bool isDictionary(const Lowering &L, const Shape &Size, const Value &Keys);

/// The numbers that such names stand for. One that is missing stands for the next past the end.
Value positionsOfKeys(Lowering &L, const Shape &Size, const Value &Keys);
/// The label that `[` gives the element at such a position, which counts from 0.
Val labelOrMissing(Lowering &L, const Shape &Size, Val Index);
/// The labels once `Key` has been stored at such a position.
Labels labelsWithKey(Lowering &L, const Shape &Size, Val Index, Val Key);

/// The first of the labels that are the very strings of `Table`; nothing if there are none.
Val asLabels(Lowering &L, const Value &Table);

} // namespace rcc
