// Objects.h: the lowering functions for classes, data frames and environments.
#pragma once

#include "frontend/builtins/Lower.h"

namespace rcc {

// Attributes.cpp
LowerFunction lowerAttribute, lowerSetAttribute, lowerStructure, lowerSetClass, lowerUnclass,
    lowerBare;
// Classes.cpp
LowerFunction lowerClass, lowerInherits, lowerIsObject, lowerUndispatched, lowerUseMethod,
    lowerNextMethod;
// DataFrames.cpp
LowerFunction lowerFrameSubset, lowerFrameElement, lowerFrameDim;
// Environments.cpp
LowerFunction lowerGet, lowerExists, lowerAssign, lowerRemove, lowerListNames, lowerNewEnvironment,
    lowerFixedEnvironment, lowerOwnFrame, lowerWith;

/// The shape of an argument of a row that sees classes. Gives up where a class could be hidden.
const ObjectShape &shapeOf(const Invocation &Call, const Value &V);

} // namespace rcc
