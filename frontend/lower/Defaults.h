// Defaults.h: what an internal generic does with an object that has no method for it.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

Value callDefault(Lowering &L, const Node &Call, const Builtin &Row, llvm::ArrayRef<Actual> Actuals,
                  llvm::ArrayRef<const ObjectShape *> Shapes);

} // namespace rcc
