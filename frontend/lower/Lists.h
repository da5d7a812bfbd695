// Lists.h: boxed lists, which a region reads or fills item by item.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

/// The reference of a boxed value.
Val objectOf(Lowering &L, const Value &Boxed);

/// Unboxes the arguments that have been of one type here, unless the row takes them boxed.
void specialiseOperands(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals);
/// `$`, `[[`, `length` and the like, if one of the evaluated arguments is boxed. Gives up on what
/// would need the whole of it.
std::optional<Value> callOnBoxed(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Actuals);

/// `List$Name`.
Value fieldOf(Lowering &L, const Value &List, const std::string &Name);
TypeProfile guessAtItems(Lowering &L, const Value &List);

/// Of the item that `[[` selects, from 0; -1 if none has the name.
Val indexOf(Lowering &L, const Value &List, const Value &Subscript,
            Assumption Assumed = Assumption::Native);
/// A copy of `List` with `New` in place of an item that it has.
Value withItem(Lowering &L, const Value &List, const Value &Subscript, const Value &New);

/// Whether the region may change the list in place, so that no other variable may share it.
bool isFilled(const Lowering &L, const Value &List);
/// Whether that is what `Assignment` does.
bool fillsInPlace(const Lowering &L, const Node &Assignment, const Value &List);
/// The statement `list[[Subscript]] <- New`. With no subscript, it adds an item at the end.
void storeItem(Lowering &L, const Node &Assignment, const Value &List,
               const std::optional<Value> &Subscript, const Value &New);
/// A statement that stores one number at `Position` in the item that `Path` leads to; or with no
/// position, in place of that item.
Value storeNumber(Lowering &L, const Node &Assignment, const Value &List, std::vector<Val> Path,
                  Val Position, const Value &New);

// ---- What a loop or an apply function can go over: a vector, or a list of any kind.

Value requireSequence(Lowering &L, const Value &V);
Val lengthOfSequence(Lowering &L, const Value &Sequence);
Value itemOfSequence(Lowering &L, const Value &Sequence, Val Index);
Labels namesOfList(Lowering &L, const Value &List);

} // namespace rcc
