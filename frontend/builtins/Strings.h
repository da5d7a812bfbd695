// Strings.h: the lowering functions for strings.
#pragma once

#include "frontend/builtins/Lower.h"

namespace rcc {

// Strings.cpp
LowerFunction lowerStringCompare, lowerStringMatch, lowerStringIfElse, lowerAsCharacter,
    lowerCountCharacters, lowerHasCharacters, lowerSubstring, lowerPaste, lowerUnitsOfText,
    lowerFromUnits, lowerStringExtreme, lowerCollate, lowerHasAffix, lowerChangeCase,
    lowerTranslate, lowerRepeatText, lowerOverwrite;
// Formats.cpp
LowerFunction lowerFormat, lowerParseNumber, lowerParseInteger;
// Patterns.cpp
LowerFunction lowerHasMatch, lowerLocateMatches, lowerMatchedText, lowerSubstitute, lowerSplit;

/// An argument that is required to be of strings.
Value stringsOf(const Invocation &Call, std::string_view Formal);
/// One string that is not NA.
Val requireText(Lowering &L, const Value &V);
/// Guards that it has elements.
void requireSome(Lowering &L, const Value &V);
/// What `V`, which is not empty, gives the element at `Index` of a result that has `Count`.
Val recycled(ir::Builder &B, const Value &V, Val Index, Val Count);
/// For work on each of `Count` strings. Outside a loop, one call of R's own function is as quick.
void leaveLongToR(Lowering &L, Val Count);
Val addressOfStrings(Lowering &L, const Value &V);

/// What `Routine` makes of each string and of `Others`, in the same shape.
Value changeEach(Lowering &L, const Value &X, rt::Symbol Routine, llvm::ArrayRef<Val> Others);
/// The permutation that sorts them. If `IsStrict`, ties must be between equal strings.
Value orderOfStrings(Lowering &L, const Value &X, Val Decreasing, bool IsStrict);

} // namespace rcc
