// Work.h: roughly how many simple operations some code does.
#pragma once

#include "backend/slicer/Symbols.h"

namespace rcc::slicer {

/// Some tens of microseconds' worth. A nest that does less is not launched.
constexpr double LeastWork = 131072;

struct Work {
  double Operations = 0;
  /// How far the counter of the loop around this code has to go; absent if that is not known.
  std::optional<Polynomial> Distance;
  double Stride = 1;
  std::vector<Work> Loops;
};

/// An estimate for one run of the code: a constant, plus a C expression unless that is empty.
struct Estimate {
  double Constant = 0;
  std::string Variable;

  /// An expression of type double that can be a factor.
  std::string print() const;
};

Estimate estimate(const Work &Code, const Symbols &Terms);

} // namespace rcc::slicer
