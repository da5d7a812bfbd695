// VectorMaths.h: the `rcc_simd_` functions of rt_headers/rcc_maths.h.
#pragma once

#define RCC_SIMD_FUNCTIONS(Row)                                                                    \
  Row(exp) Row(log) Row(sin) Row(cos) Row(power) Row(raise) Row(pnorm) Row(dnorm)

namespace rcc::maths {

/// What R itself computes, to the bit.
namespace scalar {
double exp(double X);
double log(double X);
double sin(double X);
double cos(double X);
double power(double X, double Y);
double raise(double X, double Y);
double pnorm(double Z);
double dnorm(double X, double Mean, double Deviation);
} // namespace scalar

/// Whether the lanes of Exact.h are known to give those results. It is set before any code runs.
extern bool HasExactLanes;

/// R 4.6 multiplies out some small whole powers. Bit `MostOwnPower + y` is set for such a `y`.
constexpr int MostOwnPower = 16;
extern unsigned long long OwnPowers;

/// A function on one double, on a vector of them, and on two vectors of four. Only compiled code
/// may spell their types.
struct Routine {
  void (*InOneLane)();
  void (*InLanes)();
  void (*InPairs)();
};

struct Routines {
  Routine Each[8]; ///< In the order of RCC_SIMD_FUNCTIONS.
};

/// For four lanes and for eight. They give the same bits. Call them only if the CPU can run them.
Routines avx2Routines();
Routines avx512Routines();

/// Runs the checks of Agreement.h: those of R's own routines only `WithR`, which sets `OwnPowers`.
bool avx2Agrees(bool WithR);

} // namespace rcc::maths
