// Samplers.cpp: the draws of R's default kinds: Mersenne-Twister, Inversion and Rejection.
//
// R's routines take each uniform number through several calls, which costs more than the rest of a
// simple draw. These must use the same numbers and round in the same way. Every other distribution
// is left to R's own routine.
#include "bridge/random/Samplers.h"

#include <R_ext/Random.h>

#include <Rmath.h>

#include <bit>

namespace rcc {
namespace {

/// Strictly between 0 and 1.
double uniform(Twister &Source) {
  std::uint32_t Word = Source.next();
  return Word != 0 ? Word * 0x1p-32 : 1.1641532185403984e-10; // What runif() gives for 0.
}

/// By inversion, of two uniform numbers that are joined for the sake of the tails.
double normal(Twister &Source) {
  double High = Source.next() >> 5U;
  return Rf_qnorm5((High + uniform(Source)) * 0x1p-27, 0, 1, 1, 0);
}

/// An index is made of the high 16 bits of one uniform number up to this limit, and of two above.
constexpr std::uint32_t LargestFromOne = 1U << 15U;

/// By rejection, from as few bits as can hold it.
double index(Twister &Source, std::uint32_t Limit) {
  for (const std::uint32_t Mask = std::bit_ceil(Limit) - 1;;) {
    std::uint32_t Bits = Source.next() >> 16U;
    if (Limit > LargestFromOne)
      Bits = Bits << 16U | Source.next() >> 16U;
    if ((Bits & Mask) < Limit)
      return Bits & Mask;
  }
}

} // namespace

double sample(Twister &Source, rcc_distribution Family, double A, double B) {
  if (Family == RCC_RINDEX)
    return index(Source, static_cast<std::uint32_t>(A));
  return Family == RCC_RUNIF ? A + (B - A) * uniform(Source) : A + B * normal(Source);
}

bool sampleIndices(Twister &Source, rcc_distribution Family, double A, double B,
                   std::span<int> Out) {
  if (Family != RCC_RINDEX || !canSample(Family, A, B) || A > LargestFromOne)
    return false;
  const auto Limit = static_cast<std::uint32_t>(A);
  Source.fillBelow(Out, std::bit_ceil(Limit) - 1, Limit);
  return true;
}

double sampleInR(rcc_distribution Family, double A, double B) {
  switch (Family) {
  case RCC_RUNIF:
    return Rf_runif(A, B);
  case RCC_RNORM:
    return Rf_rnorm(A, B);
  case RCC_REXP:
    return Rf_rexp(A);
  case RCC_RGAMMA:
    return Rf_rgamma(A, B);
  case RCC_RBETA:
    return Rf_rbeta(A, B);
  case RCC_RCHISQ:
    return Rf_rchisq(A);
  case RCC_RT:
    return Rf_rt(A);
  case RCC_RLNORM:
    return Rf_rlnorm(A, B);
  case RCC_RLOGIS:
    return Rf_rlogis(A, B);
  case RCC_RCAUCHY:
    return Rf_rcauchy(A, B);
  case RCC_RWEIBULL:
    return Rf_rweibull(A, B);
  case RCC_RBINOM: // For larger sizes R inverts the distribution, which may warn.
    return A < INT_MAX ? Rf_rbinom(A, B) : RCC_NAN;
  case RCC_RPOIS:
    return Rf_rpois(A);
  case RCC_RGEOM:
    return Rf_rgeom(A);
  case RCC_RINDEX:
    return R_unif_index(A);
  case RCC_RF:
    return Rf_rf(A, B);
  case RCC_RNBINOM:
    return Rf_rnbinom(A, B);
  }
  return RCC_NAN;
}

} // namespace rcc
