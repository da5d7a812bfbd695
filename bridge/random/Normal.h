// Normal.h: standard normal numbers from pairs of uniform ones, as R's "Inversion" makes them.
#pragma once

namespace rcc {

/// Any thread may call it, as it may rcc_normals_of().
double normalOf(double First, double Second);

} // namespace rcc
