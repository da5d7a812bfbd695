#pragma once

#include "bridge/Frame.h"

namespace rcc {

inline const Node &nodeOf(const rcc_frame &Frame, int Id) {
  return *Frame.Code->function().Nodes[Id];
}

/// The first argument of one of our `.External2` calls, which follows the routine.
Compiled &compiledOf(SEXP Arguments);

/// Has R do an assignment such as `x[i] <- Value`. For use inside callR().
void replace(rcc_frame &Frame, const Node &Assignment, SEXP Value);

} // namespace rcc
