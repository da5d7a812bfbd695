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
double scalarExp(double) __asm__("exp");
double scalarLog(double) __asm__("log");
double scalarSin(double) __asm__("sin");
double scalarCos(double) __asm__("cos");

namespace {

template <double (*Scalar)(double), Lanes (*Vector)(Lanes)> Lanes inLanes(Lanes X, Lanes Exact) {
  if (Exact[0] != 0)
    return Lanes{Scalar(X[0]), Scalar(X[1]), Scalar(X[2]), Scalar(X[3])};
  return X != X ? X : Vector(X); // NOLINT(misc-redundant-expression): NA must stay NA.
}

template <double (*Scalar)(double), Lanes (*Vector)(Lanes)> double inOneLane(double X, double Exact) {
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

} // namespace rcc::avx2
#endif
