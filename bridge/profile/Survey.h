// Survey.h: the types of R objects, and of what lists hold.
#pragma once

#include "bridge/r/RApi.h"
#include "frontend/interface/Types.h"

namespace rcc {

TypeProfile typeProfileOf(SEXP Value);

/// Looks at a sample of what `List` leads to, which takes some microseconds however much that is.
std::shared_ptr<const HeapProfile> surveyList(SEXP List);

} // namespace rcc
