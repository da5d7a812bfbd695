// Agreement.h: tries the exact lanes against the scalar routines of this process.
//
// It cannot prove a bound. It finds an R that has other formulas, or a library whose results are
// often further off than glibc's.
#pragma once

#include "runtime/maths/Exact.h"
#include "runtime/maths/VectorMaths.h"

namespace rcc::maths {

struct Interval {
  double From, To;
};

/// Whether `InLanes` gives what `Scalar` does wherever it is sure, on arguments from the intervals.
template <auto InLanes, typename... Intervals>
static bool agrees(auto Scalar, Intervals... Arguments) {
  constexpr int Vectors = 128;
  unsigned long long State = 1;
  auto Draw = [&](Interval Within) {
    Four Drawn = {};
    for (int Lane = 0; Lane < LaneCount<Four>; ++Lane) {
      State = State * 0x9e3779b97f4a7c15 + 1;
      Drawn[Lane] = static_cast<double>(State >> 11U) * 0x1p-53;
    }
    return Within.From + Drawn * (Within.To - Within.From);
  };
  auto AgreesOn = [&](auto... Given) {
    auto [Value, IsSure] = InLanes(Given...);
    for (int Lane = 0; Lane < LaneCount<Four>; ++Lane)
      if (IsSure[Lane] != 0 && Value[Lane] != Scalar(Given[Lane]...))
        return false;
    return true;
  };
  for (int Round = 0; Round < Vectors; ++Round)
    if (!AgreesOn(Draw(Arguments)...))
      return false;
  return true;
}

static inline bool agreesWithLibrary() {
  return agrees<exact::exp<Four>>(scalar::exp, Interval{-40, 40}) &&
         agrees<exact::log<Four>>(scalar::log, Interval{0.5, 2}) &&
         agrees<exact::sin<Four>>(scalar::sin, Interval{-10, 10}) &&
         agrees<exact::cos<Four>>(scalar::cos, Interval{-10, 10});
}

static inline bool agreesWithR() {
  for (int Whole = -MostOwnPower; Whole <= MostOwnPower; ++Whole)
    if (const double Y = Whole;
        !agrees<exact::raise<Four>>(scalar::raise, Interval{-9, 9}, Interval{Y, Y}))
      OwnPowers |= 1ULL << (MostOwnPower + Whole);
  return agrees<exact::power<Four>>(scalar::power, Interval{0, 20}, Interval{-10, 10}) &&
         agrees<exact::raise<Four>>(scalar::raise, Interval{0, 9}, Interval{1.5, 1.5}) &&
         agrees<exact::dnorm<Four>>(scalar::dnorm, Interval{-6, 6}, Interval{-1, 1},
                                    Interval{0.9, 1.3}) &&
         agrees<exact::dnorm<Four>>(scalar::dnorm, Interval{4, 40}, Interval{0, 0},
                                    Interval{0.9, 1.1}) &&
         agrees<exact::dnorm<Four>>(scalar::dnorm, Interval{39e-200, 40e-200}, Interval{0, 0},
                                    Interval{1e-200, 1e-200});
}

} // namespace rcc::maths
