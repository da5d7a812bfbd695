#pragma once

#include "frontend/syntax/Syntax.h"

namespace rcc {

/// Fills in the function's points, the variables live at each, and its free names. Its inner
/// functions must have been done.
void findPoints(Function &Code);
/// The same, with the points below callbacks and inside statements. `IsExposed` keeps every
/// variable live.
void findPointsOfRoot(Function &Code, bool IsExposed);

/// Makes every variable live at each point that has been found.
void keepAllLive(Function &Code);

/// The names that evaluating `Expression` may read, directly or through a default argument.
NameSet namesRead(const Node &Expression);

} // namespace rcc
