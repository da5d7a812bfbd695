// Samplers.cpp: the draws of R's default kinds: Mersenne-Twister, Inversion and Rejection.
//
// R's routines take each uniform number through several calls, which costs more than the rest of a
// simple draw. These must use the same numbers and round in the same way. Every other distribution
// is left to R's own routine.
#include "bridge/random/Samplers.h"

#include "support/Clones.h"

#include <R_ext/Random.h>

#include <Rmath.h>

#include <algorithm>
#include <bit>

namespace rcc {
namespace {

/// Strictly between 0 and 1.
double uniformOf(std::uint32_t Word) {
  return Word != 0 ? Word * 0x1p-32 : 1.1641532185403984e-10; // What runif() gives for 0.
}

double uniform(Twister &Source) { return uniformOf(Source.next()); }

/// A normal number is the quantile of two uniform ones, which are joined for the sake of the tails.
double probabilityOf(std::uint32_t First, std::uint32_t Second) {
  return (static_cast<int>(First >> 5U) + uniformOf(Second)) * 0x1p-27;
}

double quantileInR(double Probability) { return Rf_qnorm5(Probability, 0, 1, 1, 0); }

double normal(Twister &Source) {
  const std::uint32_t First = Source.next();
  return quantileInR(probabilityOf(First, Source.next()));
}

/// Within this of the median, the quantile is a ratio of polynomials: Wichura's AS 241 (1988).
constexpr double CentralReach = 0.425;

[[gnu::always_inline]] inline double centralQuantile(double Probability) {
  constexpr double Above[] = {2.5090809287301226727e3, 3.3430575583588128105e4,
                              6.7265770927008700853e4, 4.5921953931549871457e4,
                              1.3731693765509461125e4, 1.9715909503065514427e3,
                              1.3314166789178437745e2, 3.3871328727963666080};
  constexpr double Below[] = {5.2264952788528545610e3, 2.8729085735721942674e4,
                              3.9307895800092710610e4, 2.1213794301586595867e4,
                              5.3941960214247511077e3, 6.8718700749205790830e2,
                              4.2313330701600911252e1, 1};
  const double Offset = Probability - 0.5, X = 0.180625 - Offset * Offset;
  double Numerator = Above[0], Denominator = Below[0];
#pragma unroll
  for (std::size_t Term = 1; Term < std::size(Above); ++Term) {
    Numerator = Numerator * X + Above[Term];
    Denominator = Denominator * X + Below[Term];
  }
  return Offset * Numerator / Denominator;
}

/// This R may have another formula, or be built to fuse its arithmetic.
bool hasCentralQuantile() {
  static const bool Agrees = [] {
    constexpr int Trials = 509;
    for (int Trial = 0; Trial < Trials; ++Trial)
      if (const double Probability = 0.5 + CentralReach * (2 * Trial + 1 - Trials) / Trials;
          centralQuantile(Probability) != quantileInR(Probability))
        return false;
    return true;
  }();
  return Agrees;
}

constexpr std::size_t Batch = 256;

RCC_CLONED void uniformsOf(const std::uint32_t *Words, std::size_t Count, double Low, double Width,
                           double *Out) {
  for (std::size_t I = 0; I < Count; ++I)
    Out[I] = Low + Width * uniformOf(Words[I]);
}

/// All are taken for central, in SIMD lanes. R's routine then does the tails.
RCC_CLONED void normalsOf(const std::uint32_t *Words, std::size_t Count, double Mean,
                          double Deviation, double *Out) {
  double Probabilities[Batch];
  for (std::size_t I = 0; I < Count; ++I) {
    Probabilities[I] = probabilityOf(Words[2 * I], Words[2 * I + 1]);
    Out[I] = Mean + Deviation * centralQuantile(Probabilities[I]);
  }
  std::size_t Tails[Batch], TailCount = 0;
  for (std::size_t I = 0; I < Count; ++I) {
    Tails[TailCount] = I; // A branch here could not be predicted.
    TailCount += std::fabs(Probabilities[I] - 0.5) > CentralReach;
  }
  for (std::size_t Tail = 0; Tail < TailCount; ++Tail)
    Out[Tails[Tail]] = Mean + Deviation * quantileInR(Probabilities[Tails[Tail]]);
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

double point(Twister &Source, std::uint32_t Limit) {
  const double Cell = index(Source, Limit);
  return Cell + uniform(Source);
}

double pointInR(double Limit) {
  if (R_sample_kind() == ROUNDING)
    return Limit * unif_rand();
  const double Cell = R_unif_index(Limit);
  return Cell + unif_rand();
}

} // namespace

double sample(Twister &Source, rcc_distribution Family, double A, double B) {
  if (Family == RCC_RINDEX)
    return index(Source, static_cast<std::uint32_t>(A));
  if (Family == RCC_RPOINT)
    return point(Source, static_cast<std::uint32_t>(A));
  return Family == RCC_RUNIF ? A + (B - A) * uniform(Source) : A + B * normal(Source);
}

bool sampleAll(Twister &Source, rcc_distribution Family, double A, double B, std::span<int> Out) {
  if (Family != RCC_RINDEX || !canSample(Family, A, B) || A > LargestFromOne)
    return false;
  const auto Limit = static_cast<std::uint32_t>(A);
  Source.fillBelow(Out, std::bit_ceil(Limit) - 1, Limit);
  return true;
}

bool sampleAll(Twister &Source, rcc_distribution Family, double A, double B,
               std::span<double> Out) {
  if (Family == RCC_RINDEX || !canSample(Family, A, B) ||
      (Family == RCC_RNORM && !hasCentralQuantile()))
    return false;
  if (Family == RCC_RPOINT) {
    std::ranges::generate(Out, [&] { return point(Source, static_cast<std::uint32_t>(A)); });
    return true;
  }
  std::array<std::uint32_t, 2 * Batch> Words;
  for (std::size_t Count = 0; !Out.empty(); Out = Out.subspan(Count)) {
    Count = std::min(Out.size(), Batch);
    Source.fill(std::span(Words).first(Family == RCC_RNORM ? 2 * Count : Count));
    if (Family == RCC_RNORM)
      normalsOf(Words.data(), Count, A, B, Out.data());
    else
      uniformsOf(Words.data(), Count, A, B - A, Out.data());
  }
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
  case RCC_RNBINOM_MU:
    return Rf_rnbinom_mu(A, B);
  case RCC_RPOINT:
    return pointInR(A);
  }
  return RCC_NAN;
}

} // namespace rcc
