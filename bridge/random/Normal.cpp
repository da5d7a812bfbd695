// Normal.cpp: the quantile is Wichura's AS 241 (1988), a ratio of polynomials in each of three
// ranges. R's own routine does the farthest, and all of them if it is found to round otherwise.
#include "bridge/random/Normal.h"

#include "bridge/random/Polynomial.h"
#include "rt_headers/rcc_array.h"
#include "rt_headers/rcc_random.h"
#include "support/Clones.h"

#include <Rmath.h>

#include <algorithm>
#include <cmath>

namespace rcc {
namespace {

constexpr double CentralReach = 0.425, TailReach = 5;
constexpr rcc_index Batch = 256;

/// The two are joined for the sake of the tails.
double probabilityOf(double First, double Second) {
  return (static_cast<int>(First * 0x1p27) + Second) * 0x1p-27;
}

double quantileInR(double Probability) { return Rf_qnorm5(Probability, 0, 1, 1, 0); }

[[gnu::always_inline]] inline double centralQuantile(double Probability) {
  const double Offset = Probability - 0.5, X = 0.180625 - Offset * Offset;
  return Offset *
         polynomial(X, 2.5090809287301226727e3, 3.3430575583588128105e4, 6.7265770927008700853e4,
                    4.5921953931549871457e4, 1.3731693765509461125e4, 1.9715909503065514427e3,
                    1.3314166789178437745e2, 3.3871328727963666080) /
         polynomial(X, 5.2264952788528545610e3, 2.8729085735721942674e4, 3.9307895800092710610e4,
                    2.1213794301586595867e4, 5.3941960214247511077e3, 6.8718700749205790830e2,
                    4.2313330701600911252e1, 1.0);
}

bool isCentral(double Probability) { return std::fabs(Probability - 0.5) <= CentralReach; }

double depthOf(double Probability) {
  return std::sqrt(-std::log(std::min(Probability, 0.5 - Probability + 0.5)));
}

[[gnu::always_inline]] inline double tailQuantile(double Probability, double Depth) {
  const double X = Depth - 1.6;
  return std::copysign(polynomial(X, 7.74545014278341407640e-4, 2.27238449892691845833e-2,
                                  2.41780725177450611770e-1, 1.27045825245236838258,
                                  3.64784832476320460504, 5.76949722146069140550,
                                  4.63033784615654529590, 1.42343711074968357734) /
                           polynomial(X, 1.05075007164441684324e-9, 5.47593808499534494600e-4,
                                      1.51986665636164571966e-2, 1.48103976427480074590e-1,
                                      6.89767334985100004550e-1, 1.67638483018380384940,
                                      2.05319162663775882187, 1.0),
                       Probability - 0.5);
}

double quantile(double Probability) {
  if (isCentral(Probability))
    return centralQuantile(Probability);
  const double Depth = depthOf(Probability);
  return Depth <= TailReach ? tailQuantile(Probability, Depth) : quantileInR(Probability);
}

/// This R may have another formula, or be built to fuse its arithmetic.
bool hasSameQuantile() {
  static const bool Agrees = [] {
    constexpr int Trials = 509;
    for (int Trial = 1; Trial < Trials; ++Trial) {
      const double Even = static_cast<double>(Trial) / Trials, Small = Even * Even * Even;
      for (const double Probability : {Even, Small, 1 - Small})
        if (quantile(Probability) != quantileInR(Probability))
          return false;
    }
    return true;
  }();
  return Agrees;
}

/// All are taken for central, in SIMD lanes. The tails are then done again, also in lanes.
RCC_CLONED void quantilesOf(double *__restrict Out, const double *Probabilities, rcc_index Count) {
  for (rcc_index I = 0; I < Count; ++I)
    Out[I] = centralQuantile(Probabilities[I]);
  int Places[Batch], TailCount = 0;
  for (int I = 0; I < Count; ++I) {
    Places[TailCount] = I; // A branch here could not be predicted.
    TailCount += !isCentral(Probabilities[I]);
  }
  double Tails[Batch], Depths[Batch];
  for (int I = 0; I < TailCount; ++I)
    Depths[I] = depthOf(Tails[I] = Probabilities[Places[I]]);
  for (int I = 0; I < TailCount; ++I)
    Tails[I] = tailQuantile(Tails[I], Depths[I]);
  for (int I = 0; I < TailCount; ++I)
    Out[Places[I]] = Depths[I] <= TailReach ? Tails[I] : quantileInR(Probabilities[Places[I]]);
}

RCC_CLONED void probabilitiesOf(double *__restrict Out, const double *Uniforms, rcc_index Stride,
                                rcc_index Count) {
  if (Stride == 2)
    for (rcc_index I = 0; I < Count; ++I)
      Out[I] = probabilityOf(Uniforms[2 * I], Uniforms[2 * I + 1]);
  else
    for (rcc_index I = 0; I < Count; ++I)
      Out[I] = probabilityOf(Uniforms[Stride * I], Uniforms[Stride * I + 1]);
}

} // namespace

double normalOf(double First, double Second) {
  const double Probability = probabilityOf(First, Second);
  return hasSameQuantile() ? quantile(Probability) : quantileInR(Probability);
}

} // namespace rcc

void rcc_normals_of(double *Out, const double *Uniforms, rcc_index Stride, rcc_index Count) {
  double Probabilities[rcc::Batch];
  for (rcc_index Done = 0; Done < Count; Done += rcc::Batch) {
    const rcc_index Part = std::min(Count - Done, rcc::Batch);
    rcc::probabilitiesOf(Probabilities, Uniforms + Done * Stride, Stride, Part);
    if (rcc::hasSameQuantile())
      rcc::quantilesOf(Out + Done, Probabilities, Part);
    else
      std::transform(Probabilities, Probabilities + Part, Out + Done, rcc::quantileInR);
  }
}
