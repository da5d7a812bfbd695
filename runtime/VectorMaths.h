// VectorMaths.h: the `rcc_simd_` functions of rt_headers/rcc_maths.h, for CPUs with AVX2 and FMA.
#pragma once

namespace rcc {

/// pnorm(Z), to the bit.
double standardNormal(double Z);

} // namespace rcc

namespace rcc::avx2 {

struct Routine {
  double (*InOneLane)(double X, double Exact);
  void (*InLanes)(); ///< The same on four lanes, a type that only compiled code may spell.
};

extern const Routine Exp, Log, Sin, Cos, Pnorm;

} // namespace rcc::avx2
