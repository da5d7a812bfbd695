// Dimnames.h: the labels that matrix algebra gives its results.
#pragma once

#include "frontend/lower/Value.h"

namespace rcc {

/// For arguments of these shapes, given by position. Absent if the row has no rule here.
std::optional<Labels> labelsOfAlgebra(ir::Builder &B, const Builtin &Row,
                                      llvm::ArrayRef<Shape> Given, const Shape &Result);

} // namespace rcc
