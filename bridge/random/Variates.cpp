#include "bridge/random/Variates.h"

#include "bridge/random/Polynomial.h"

#include <Rmath.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace rcc::variates {
namespace {

using std::numbers::ln2;

/// Each with the roundings of adding one after another.
constexpr auto MultiplesOfLog = [] {
  std::array<double, 34> Sums{};
  for (std::size_t I = 1; I < Sums.size(); ++I)
    Sums[I] = Sums[I - 1] + ln2;
  return Sums;
}();

/// The partial sums of the series for exp(log(2)) - 1.
constexpr auto Series = [] {
  std::array<double, 16> Sums{};
  long double Term = 1, Sum = 0;
  for (std::size_t I = 0; I < Sums.size(); ++I)
    Sums[I] = static_cast<double>(Sum += Term *= std::numbers::ln2_v<long double> / (I + 1));
  Sums.back() = 1;
  return Sums;
}();

/// Algorithm GS of Ahrens and Dieter (1974).
double gammaBelowOne(Twister &Source, double Shape) {
  for (const double Bound = 1 + 0.36787944117144233 * Shape;;) {
    const double Point = Bound * uniform(Source);
    const double X =
        Point >= 1 ? -std::log((Bound - Point) / Shape) : std::exp(std::log(Point) / Shape);
    if (exponential(Source) >= (Point >= 1 ? (1 - Shape) * std::log(X) : X))
      return X;
  }
}

/// The later steps of algorithm GD of Ahrens and Dieter (1982), for a normal deviate `T` that has
/// failed the quick tests.
class GammaRejection {
public:
  explicit GammaRejection(double Shape)
      : Shape(Shape), Square(Shape - 0.5), Root(std::sqrt(Square)),
        Start(polynomial(1 / Shape, 2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191,
                         0.02083148, 0.04166669) *
              (1 / Shape)) {}

  /// The logarithm of the density over the normal one.
  double quotient(double T) const {
    const double V = T / (Root + Root);
    if (std::fabs(V) > 0.25)
      return Start - Root * T + 0.25 * T * T + (Square + Square) * std::log(1 + V);
    return Start + 0.5 * T * T *
                       polynomial(V, 0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062,
                                  -0.250003, 0.3333333) *
                       V;
  }

  /// Under a double exponential hat.
  double deviate(Twister &Source) const {
    const auto [Centre, Width, Height] = hat();
    for (;;) {
      const double Distance = exponential(Source), Side = 2 * uniform(Source) - 1;
      const double T = Side < 0 ? Centre - Width * Distance : Centre + Width * Distance;
      const double Quotient = T >= -0.71874483771719 ? quotient(T) : 0;
      if (Quotient > 0 && Height * std::fabs(Side) <=
                              (Quotient <= 0.5 ? std::expm1(Quotient) : std::exp(Quotient) - 1) *
                                  std::exp(Distance - 0.5 * T * T))
        return T;
    }
  }

private:
  std::array<double, 3> hat() const {
    if (Shape <= 3.686)
      return {0.463 + Root + 0.178 * Square, 1.235, 0.195 / Root - 0.079 + 0.16 * Root};
    if (Shape <= 13.022)
      return {1.654 + 0.0076 * Square, 1.68 / Root + 0.275, 0.062 / Root + 0.024};
    return {1.77, 0.75, 0.1515 / Root};
  }

  const double Shape, Square, Root, Start;
};

} // namespace

// Algorithm SA of Ahrens and Dieter (1972). It doubles a uniform number until that exceeds 1.
double exponential(Twister &Source) {
  constexpr unsigned FractionBits = 52, ExponentOfHalf = 1022;
  const auto Bits = std::bit_cast<std::uint64_t>(uniform(Source));
  const std::uint64_t Zeros = ExponentOfHalf - ((Bits - 1) >> FractionBits);
  const double Rest = std::bit_cast<double>(Bits + ((Zeros + 1) << FractionBits)) - 1;
  if (Rest <= ln2)
    return MultiplesOfLog[Zeros] + Rest;
  double Least = uniform(Source);
  for (const double *Bound = Series.data(); Rest > *Bound; ++Bound)
    Least = std::min(Least, uniform(Source));
  return MultiplesOfLog[Zeros] + Least * ln2;
}

double gammaVariate(Twister &Source, double Shape, double Scale) {
  if (Shape < 1)
    return Scale * gammaBelowOne(Source, Shape);
  const double Root = std::sqrt(Shape - 0.5), T = normal(Source), X = Root + 0.5 * T;
  if (T >= 0)
    return Scale * (X * X);
  const double Level = uniform(Source);
  if ((5.656854 - Root * 12) * Level <= T * T * T)
    return Scale * (X * X);
  const GammaRejection Later(Shape);
  if (X > 0 && std::log(1 - Level) <= Later.quotient(T))
    return Scale * (X * X);
  const double Other = Root + 0.5 * Later.deviate(Source);
  return Scale * Other * Other;
}

// Algorithm BB of Cheng (1978).
double betaVariate(Twister &Source, double First, double Second) {
  const auto [Low, High] = std::minmax(First, Second);
  const double Sum = Low + High, Spread = std::sqrt((Sum - 2) / (2 * Low * High - Sum));
  for (const double Slope = Low + 1 / Spread;;) {
    const double U = uniform(Source), Level = U * U * uniform(Source);
    const double Logistic = Spread * std::log(U / (1 - U)), Odds = Low * std::exp(Logistic);
    const double Linear = Slope * Logistic - 1.3862944, Squeeze = Low + Linear - Odds;
    if (Squeeze + 2.609438 >= 5 * Level || Squeeze > std::log(Level) ||
        Linear + Sum * std::log(Sum / (High + Odds)) >= std::log(Level))
      return (First == Low ? Odds : High) / (High + Odds);
  }
}

// By inversion, of the rarer outcome. Where rounding leaves the search short, it starts again.
double binomial(Twister &Source, int Size, double Chance) {
  constexpr int Farthest = 111;
  const double Rare = std::min(Chance, 1 - Chance), Usual = 1 - Rare;
  for (const double None = Size == 1 ? Usual : R_pow_di(Usual, Size);;) {
    double Left = uniform(Source), Mass = None;
    if (Size == 1 && Left < 1 - 0x1p-40) // No branch on the outcome.
      return (Left >= Mass) != (Chance > 0.5);
    const double Odds = Rare / Usual, Growth = Odds * (Size + 1);
    for (int Count = 0; Count <= Farthest; Mass *= Growth / ++Count - Odds) {
      if (Left < Mass)
        return Chance > 0.5 ? Size - Count : Count;
      Left -= Mass;
    }
  }
}

} // namespace rcc::variates
