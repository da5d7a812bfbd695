// Keywords.h: the calls that are R's syntax.
#pragma once

#include "frontend/syntax/Syntax.h"

namespace rcc {

/// Gives a call its form, if it is spelt as a keyword. That name may still have been redefined.
void recogniseKeyword(Node &N);

} // namespace rcc
