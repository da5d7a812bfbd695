// Strings.h: the lowering functions for strings.
#pragma once

#include "frontend/builtins/Lower.h"

namespace rcc {

// Strings.cpp
LowerFunction lowerStringCompare, lowerStringMatch, lowerStringIfElse, lowerAsCharacter,
    lowerCountCharacters, lowerHasCharacters, lowerSubstring, lowerPaste, lowerUnitsOfText,
    lowerFromCodePoints;

} // namespace rcc
