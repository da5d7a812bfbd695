// DeviceArrays.h: what to_device() returns: an external pointer to a plain R vector, which never
// changes, and to a copy of it on a device. Compiled code is given the vector, and finds the copy
// by its address. For use inside callR().
#pragma once

#include "bridge/r/RApi.h"

#include <vector>

namespace rcc {

bool isDeviceArray(SEXP Value);
/// The vector of a device array, and any other value as it is. An R error after a fork or a reload.
SEXP withoutDevice(SEXP Value);
/// Gives a frame's arguments their vectors, where that runs no R code.
void unwrapDeviceArrays(SEXP Formals, SEXP Frame);

std::vector<R_CallMethodDef> deviceArrayCalls();

} // namespace rcc
