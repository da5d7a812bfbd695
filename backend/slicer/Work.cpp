// Work.cpp: turns the operations that the walk counted into an expression.
//
//   for (j = 0; j < m; j++) s += a[j];      3 + 7.0 * m
//
// The estimate depends on the program and its data alone, never on a clock, so that whether a
// floating-point sum is regrouped is the same on every run.
#include "backend/slicer/Work.h"

#include <algorithm>
#include <cmath>

namespace rcc::slicer {
namespace {

/// For a loop that runs until its data says so.
constexpr double UsualTrips = 1024;

std::string printDouble(double Value) {
  return std::to_string(std::llround(std::clamp(Value, 1.0, 1e15))) + ".0";
}

} // namespace

std::string Estimate::print() const {
  return Variable.empty() ? printDouble(Constant) : "(" + printDouble(Constant) + Variable + ")";
}

Estimate estimate(const Work &Code, const Symbols &Terms) {
  Estimate Total{Code.Operations};
  for (const Work &Loop : Code.Loops) {
    Estimate Once = estimate(Loop, Terms);
    std::optional<double> Trips = UsualTrips;
    if (Loop.Distance && Terms.canEvaluate(*Loop.Distance)) {
      std::optional<Range> Span = Terms.constantSpan(*Loop.Distance);
      Trips = Span ? std::optional(std::max(Span->High / Loop.Stride, 0.0)) : std::nullopt;
    }
    if (Trips && Once.Variable.empty()) {
      Total.Constant += *Trips * Once.Constant;
      continue;
    }
    Total.Variable += " + " + Once.print() + " * ";
    if (Trips)
      Total.Variable += printDouble(*Trips);
    else if (Terms.countersOf(*Loop.Distance).empty())
      Total.Variable += Terms.print(*Loop.Distance);
    else
      Total.Variable += Terms.printSpan(*Loop.Distance) + ".high";
    if (!Trips && Loop.Stride > 1)
      Total.Variable += " / " + printDouble(Loop.Stride);
  }
  return Total;
}

} // namespace rcc::slicer
