// Survey.h: the types of R objects, and of what lists hold.
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

TypeProfile typeProfileOf(SEXP Value);

/// Looks at a sample of what a list, an object or a function leads to, which takes some
/// microseconds however much that is. `Root` is as for shapeOf().
std::shared_ptr<const HeapProfile> survey(SEXP Value, Session &Owner, SEXP Root);
/// As Observer::survey().
std::shared_ptr<const HeapProfile> surveyVariable(SEXP Environment, const std::string &Name,
                                                  bool Inherits, Session &Owner, SEXP Root);

} // namespace rcc
