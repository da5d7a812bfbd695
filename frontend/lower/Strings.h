// Strings.h: single strings, on top of rt_headers/rcc_string.h.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// R's object for a string whose text is known.
Val referenceTo(Lowering &L, const Value &Known);

/// Whether two strings are equal, where NA equals NA.
Val isSameString(Lowering &L, Val A, Val C);

/// Calls a function that yields -1 where R must take over.
Val askOfStrings(Lowering &L, rt::Symbol Routine, llvm::ArrayRef<Val> Arguments,
                 std::int64_t Largest);
/// Calls a function that yields a new string, or none where R must take over.
Val makeString(Lowering &L, rt::Symbol Routine, llvm::ArrayRef<Val> Arguments);

/// The string made of what `Append` appends.
Val buildString(Lowering &L, llvm::function_ref<void()> Append);
/// Appends a string, or a real number whose R type is `Tag`.
void appendItem(Lowering &L, Val Item, Val Tag);

/// Real numbers as as.character() spells them, in the same shape.
Value asStrings(Lowering &L, const Value &V);

/// For work that calls into R for each of `Count` elements, unless `Excused`. Where those are many,
/// one call of R's own function costs less.
void leaveManyToR(Lowering &L, Val Count, Val Excused);

} // namespace rcc
