// Samplers.cpp: the draws of R's default kinds: Mersenne-Twister, Inversion and Rejection.
//
// R's routines take each uniform number through several calls, which costs more than the rest of a
// simple draw. What canSample() refuses is left to them.
#include "bridge/random/Samplers.h"

#include "bridge/random/Variates.h"
#include "rt_headers/rcc_array.h"
#include "support/Clones.h"

#include <R_ext/Random.h>

#include <Rmath.h>

#include <algorithm>
#include <bit>

namespace rcc {
namespace {

using variates::uniform;

constexpr std::size_t Batch = 256;

RCC_CLONED void uniformsOf(const std::uint32_t *Words, std::size_t Count, double Low, double Width,
                           double *Out) {
  for (std::size_t I = 0; I < Count; ++I)
    Out[I] = Low + Width * variates::uniformOf(Words[I]);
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
  switch (Family) {
  case RCC_RUNIF:
    return A + (B - A) * uniform(Source);
  case RCC_RNORM:
    return A + B * variates::normal(Source);
  case RCC_REXP:
    return A * variates::exponential(Source);
  case RCC_RGAMMA:
    return variates::gammaVariate(Source, A, B);
  case RCC_RBETA:
    return variates::betaVariate(Source, A, B);
  case RCC_RCHISQ:
    return variates::gammaVariate(Source, A / 2, 2);
  case RCC_RT: {
    const double Numerator = variates::normal(Source);
    return Numerator / std::sqrt(variates::gammaVariate(Source, A / 2, 2) / A);
  }
  case RCC_RLOGIS: {
    const double Level = uniform(Source);
    return A + B * std::log(Level / (1 - Level));
  }
  case RCC_RWEIBULL:
    return B * std::pow(-std::log(uniform(Source)), 1 / A);
  case RCC_RBINOM:
    return A == 0 || B == 0 || B == 1 ? (B == 1 ? A : 0) + 0
                                      : variates::binomial(Source, static_cast<int>(A), B);
  case RCC_RINDEX:
    return index(Source, static_cast<std::uint32_t>(A));
  case RCC_RPOINT:
    return point(Source, static_cast<std::uint32_t>(A));
  default:
    return RCC_NAN;
  }
}

void sampleAll(Twister &Source, rcc_distribution Family, double A, double B, std::span<int> Out) {
  const auto Limit = static_cast<std::uint32_t>(Family == RCC_RINDEX ? A : 0);
  if (Limit > 0 && Limit <= LargestFromOne)
    Source.fillBelow(Out, std::bit_ceil(Limit) - 1, Limit);
  else
    std::ranges::generate(Out, [&] { return static_cast<int>(sample(Source, Family, A, B)); });
}

void sampleAll(Twister &Source, rcc_distribution Family, double A, double B,
               std::span<double> Out) {
  for (std::span<double> Part; !Out.empty(); Out = Out.subspan(Part.size())) {
    Part = Out.first(std::min(Out.size(), Batch));
    if (Family == RCC_RUNIF) {
      std::array<std::uint32_t, Batch> Words;
      Source.fill(std::span(Words).first(Part.size()));
      uniformsOf(Words.data(), Part.size(), A, B - A, Part.data());
    } else if (Family == RCC_RNORM && A == 0 && B == 1) {
      std::array<double, 2 * Batch> Pairs;
      sampleAll(Source, RCC_RUNIF, 0, 1, std::span(Pairs).first(2 * Part.size()));
      rcc_normals_of(Part.data(), Pairs.data(), 2, std::ssize(Part));
    } else if (Family == RCC_RINDEX) {
      std::array<int, Batch> Indices;
      sampleAll(Source, Family, A, B, std::span(Indices).first(Part.size()));
      std::copy_n(Indices.begin(), Part.size(), Part.begin());
    } else {
      std::ranges::generate(Part, [&] { return sample(Source, Family, A, B); });
    }
  }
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
