// VectorMaths.cpp: the one file that is compiled for AVX2, which decides how vectors are passed.
// It must use no inline function of a library, or other files might end up with its copy.
#include "runtime/VectorMaths.h"

#ifdef __x86_64__
namespace rcc::avx2 {

using Lanes = double __attribute__((vector_size(4 * sizeof(double))));

// For each function, the faster of SLEEF and glibc's libmvec among those that stay within 1 ulp.
Lanes vectorExp(Lanes) __asm__("Sleef_expd4_u10avx2");
Lanes vectorLog(Lanes) __asm__("_ZGVdN4v_log");
Lanes vectorSin(Lanes) __asm__("Sleef_sind4_u10avx2");
Lanes vectorCos(Lanes) __asm__("Sleef_cosd4_u10avx2");
Lanes vectorErfc(Lanes) __asm__("_ZGVdN4v_erfc");
double scalarExp(double) __asm__("exp");
double scalarLog(double) __asm__("log");
double scalarSin(double) __asm__("sin");
double scalarCos(double) __asm__("cos");

namespace {

double scalarPnorm(double Z) { return standardNormal(Z); }

/// erfc(-z / sqrt(2)) / 2. In the lower tail, rounding the argument would be magnified by z^2, so
/// that rounding error is found exactly, and taken out by the first term of the Taylor series.
Lanes vectorPnorm(Lanes Z) {
  constexpr double High = -0x1.6a09e667f3bcdp-1, Low = 0x1.bdd3413b26456p-55; // Sum: -1 / sqrt(2).
  constexpr double Underflow = -37.5193;                                      // As in R.
  Lanes T = Z * High, Zero = {};
  Lanes Lost = __builtin_elementwise_fma(Z, Zero + High, -T) + Z * Low;
  Lanes Half = vectorErfc(T) * 0.5;
  return Z <= Underflow ? Zero : T > 1 ? Half - Half * (2 * T * Lost) : Half;
}

template <double (*Scalar)(double), Lanes (*Vector)(Lanes)> Lanes inLanes(Lanes X, Lanes Exact) {
  if (Exact[0] != 0)
    return Lanes{Scalar(X[0]), Scalar(X[1]), Scalar(X[2]), Scalar(X[3])};
  return X != X ? X : Vector(X); // NOLINT(misc-redundant-expression): NA must stay NA.
}

template <double (*Scalar)(double), Lanes (*Vector)(Lanes)>
double inOneLane(double X, double Exact) {
  return Exact != 0 || __builtin_isnan(X) ? Scalar(X) : Vector(Lanes{X, X, X, X})[0];
}

} // namespace

// These must need no code to initialise them: it would run on every CPU.
#define RCC_ROUTINE(Name)                                                                          \
  const Routine Name = {inOneLane<scalar##Name, vector##Name>,                                     \
                        reinterpret_cast<void (*)()>(inLanes<scalar##Name, vector##Name>)}
RCC_ROUTINE(Exp);
RCC_ROUTINE(Log);
RCC_ROUTINE(Sin);
RCC_ROUTINE(Cos);
RCC_ROUTINE(Pnorm);

} // namespace rcc::avx2
#endif
