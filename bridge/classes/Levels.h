// Levels.h: between factors and the vectors that they stand for. Each result may be null, and is
// not protected.
#pragma once

#include "bridge/classes/Columns.h"

namespace rcc::classes {

/// Whether each code of the factor is NA or has a level.
bool isSound(const Column &Factor);

/// `factor(From)`, without names.
SEXP factorOf(const Column &From);
/// `as.factor(From)`, which is protected; of `Other` kind unless it is sound, with distinct levels.
Column groupsOf(SEXP From);
/// `match(as.character(From), Levels)`, for levels that are distinct. Unless it `MayLack` some,
/// only NA may be without a match.
SEXP codesAmong(const Column &From, SEXP Levels, bool MayLack = false);
/// Makes a factor of the codes.
SEXP withLevels(SEXP Codes, SEXP Levels, bool IsOrdered);

} // namespace rcc::classes
