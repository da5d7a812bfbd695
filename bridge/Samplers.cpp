// Samplers.cpp: the common distributions, by the published algorithms that R's help pages name.
//
// R's routines take each uniform number through several calls, which costs more than the rest of
// most draws. These must use the same numbers and round in the same way. Where an algorithm leaves
// room for an approximation, the exact quantity is used, and a close call is left to R.
#include "bridge/Samplers.h"

#include <R_ext/Random.h>

#include <Rmath.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <numbers>

namespace rcc {
namespace {

/// Beyond this shape, the logarithms of gamma densities cancel too far.
constexpr double LargestShape = 1e7;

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

/// Algorithm SA of Ahrens and Dieter (1972).
double exponential(Twister &Source) {
  constexpr double Log2 = std::numbers::ln2;
  double Whole = 0, U = 2 * uniform(Source);
  for (; U <= 1; U *= 2)
    Whole += Log2;
  U -= 1;
  if (U <= Log2)
    return Whole + U;
  if (U == 1) // The series below only tends to that.
    return RCC_NAN;
  double Least = uniform(Source);
  for (double Terms = 1, Term = Log2, Series = Log2; U > Series; Series += Term) {
    Least = std::min(Least, uniform(Source));
    Term *= Log2 / ++Terms;
  }
  return Whole + Least * Log2;
}

/// Algorithm GD of Ahrens and Dieter (1982). A gamma variate is (S + T / 2)^2, for a T that is
/// nearly normal.
class Gamma {
public:
  Gamma(double Shape, double Scale) : Shape(Shape), Scale(Scale) {}

  double sample(Twister &Source) const {
    // U is drawn only for a negative T. A branch on that would be mispredicted half the time.
    const bool IsNegative = Source.peek() < 1U << 31U;
    double T = normal(Source), X = S + T / 2;
    const std::size_t Before = Source.Place;
    double U = uniform(Source);
    Source.Place = __builtin_unpredictable(IsNegative) ? Source.Place : Before;
    if ((4 * std::numbers::sqrt2 - 12 * S) * U <= T * T * T - Doubt || T >= 0)
      return Scale * (X * X);
    double Margin = X > 0 ? logRatio(T) - std::log(1 - U) : -RCC_INF;
    return Margin > Doubt ? Scale * (X * X) : Margin < -Doubt ? sampleExcess(Source) : RCC_NAN;
  }

private:
  /// How far the paper's polynomials may be from logRatio().
  static constexpr double Doubt = 1e-3;

  /// The logarithm of T's density over the normal one.
  double logRatio(double T) const {
    double X = S + T / 2;
    return 2 * Squared * std::log(X) - X * X + T * T / 2 - std::lgamma(Shape) + M_LN_SQRT_2PI;
  }

  /// Draws from where T's density exceeds the normal one, under a double exponential hat.
  [[gnu::noinline]] double sampleExcess(Twister &Source) const {
    using Hat = std::array<double, 3>;
    const auto [Centre, Width, Height] =
        Shape <= 3.686    ? Hat{0.463 + S + 0.178 * Squared, 1.235, 0.195 / S - 0.079 + 0.16 * S}
        : Shape <= 13.022 ? Hat{1.654 + 0.0076 * Squared, 1.68 / S + 0.275, 0.062 / S + 0.024}
                          : Hat{1.77, 0.75, 0.1515 / S};
    for (;;) {
      double E = exponential(Source), U = 2 * uniform(Source) - 1;
      double T = U < 0 ? Centre - Width * E : Centre + Width * E, X = S + T / 2;
      if (T < -0.71874483771719)
        continue;
      double Margin = logRatio(T) - std::log1p(Height * std::fabs(U) * std::exp(T * T / 2 - E));
      if (!(Margin < -Doubt))
        return Margin > Doubt ? Scale * X * X : RCC_NAN;
    }
  }

  const double Shape, Scale, Squared = Shape - 0.5, S = std::sqrt(Squared);
};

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

[[gnu::always_inline]] inline double sampleOrdinary(Twister &Source, const Distribution &From) {
  const auto [Family, A, B] = From;
  switch (Family) {
  case RCC_RUNIF:
    return A + (B - A) * uniform(Source);
  case RCC_RNORM:
    return A + B * normal(Source);
  case RCC_RLNORM:
    return std::exp(A + B * normal(Source));
  case RCC_REXP:
    return A * exponential(Source);
  case RCC_RGAMMA:
    return Gamma(A, B).sample(Source);
  case RCC_RCHISQ:
    return Gamma(A / 2, 2).sample(Source);
  case RCC_RINDEX:
    return index(Source, static_cast<std::uint32_t>(A));
  default:
    return RCC_NAN;
  }
}

} // namespace

bool canSample(const Distribution &From) {
  const auto [Family, A, B] = From;
  if (!std::isfinite(B - A))
    return false;
  switch (Family) {
  case RCC_RUNIF:
    return A < B;
  case RCC_RNORM:
  case RCC_RLNORM:
    return B > 0;
  case RCC_REXP:
    return A > 0;
  case RCC_RGAMMA:
    return A >= 1 && A <= LargestShape && B > 0;
  case RCC_RCHISQ:
    return A >= 2 && A <= LargestShape;
  case RCC_RINDEX:
    return A >= 1 && A <= INT_MAX && A == static_cast<int>(A);
  default:
    return false;
  }
}

double sample(Twister &Source, rcc_distribution Family, double A, double B) {
  const Distribution From{Family, A, B};
  const std::size_t Before = Source.Place;
  double Drawn = canSample(From) ? sampleOrdinary(Source, From) : RCC_NAN;
  if (std::isnan(Drawn))
    Source.Place = Before;
  return Drawn;
}

bool sampleIndices(Twister &Source, const Distribution &From, std::span<int> Out) {
  if (From.Family != RCC_RINDEX || !canSample(From) || From.A > LargestFromOne)
    return false;
  const auto Limit = static_cast<std::uint32_t>(From.A);
  Source.fillBelow(Out, std::bit_ceil(Limit) - 1, Limit);
  return true;
}

double sampleInR(const Distribution &From) {
  const auto [Family, A, B] = From;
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
  case RCC_RBINOM:
    return Rf_rbinom(A, B);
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
