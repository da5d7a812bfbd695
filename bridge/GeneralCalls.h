#pragma once

#include "bridge/Frame.h"

namespace rcc {

inline const Node &nodeOf(const rcc_frame &Frame, int Id) {
  return *Frame.Code->function().Nodes[Id];
}

/// Has R do an assignment such as `x[i] <- Value`. For use inside callR().
void replace(rcc_frame &Frame, const Node &Assignment, SEXP Value);

} // namespace rcc
