// Strictness.h: when a function is sure to force an argument.
#pragma once

#include "frontend/syntax/Syntax.h"

namespace rcc {

/// Whether every way through `N` reads the variable `Name`.
bool surelyReads(const Node &N, const std::string &Name);

/// Whether it does so before anything whose order could be noticed.
bool readsFirst(const Node &N, const std::string &Name);

/// Whether nothing outside the function is assigned before it is read, if it ever is.
bool readsBeforeWriting(const Node &N, const std::string &Name);

} // namespace rcc
