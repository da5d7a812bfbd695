// Lists.h: boxed lists, which a region reads item by item.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

/// The reference of a boxed value.
Val objectOf(Lowering &L, const Value &Boxed);

/// The same for one that is required to have no class, unless that is to be ignored.
Val plainObjectOf(Lowering &L, const Value &Boxed, Assumption Assumed = Assumption::Native);
Place placeOf(const Lowering &L, const Value &BoxedInput);

/// Unboxes the arguments that have been of one type here, unless the row takes them boxed.
void specialiseOperands(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals);
/// `$`, `[[`, `length` and the like, if one of the evaluated arguments is boxed. Gives up on what
/// would need the whole of it.
std::optional<Value> callOnBoxed(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Actuals);
/// The rows' own ways with one.
using BoxedOverload = std::optional<Value>(Lowering &L, const Value &List, const Value *Subscript);
BoxedOverload lengthOfBoxed, positionsOfBoxed, namesOfBoxed, subsetOfBoxed, itemOfBoxed;

/// `List$Name`.
Value fieldOf(Lowering &L, const Value &List, const std::string &Name);

/// Of the item that `[[` selects, from 0; -1 if none has the name.
Val indexOf(Lowering &L, const Value &List, const Value &Subscript,
            Assumption Assumed = Assumption::Native);
/// What `List[[Subscript]] <- New` makes of a copy.
Value withItem(Lowering &L, const Value &List, const Value &Subscript, const Value &New);

// ---- What a loop or an apply function can go over: a vector, or a list of any kind.

Value requireSequence(Lowering &L, const Value &V);
Val lengthOfSequence(Lowering &L, const Value &Sequence);
Value itemOfSequence(Lowering &L, const Value &Sequence, Val Index);
Labels namesOfList(Lowering &L, const Value &List);

} // namespace rcc
