// Times.h: what the fast paths for dates and times share.
#pragma once

#include "bridge/classes/Columns.h"

namespace rcc::classes {

constexpr double SecondsInDay = 86400;

/// Makes dates of these days. They are not protected.
SEXP asDates(SEXP Days);
/// Whether it is a POSIXct whose zone is UTC, whatever that of the session.
bool isUniversal(const Column &Time);

} // namespace rcc::classes
