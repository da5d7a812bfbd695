#include "bridge/tiering/Extent.h"

#include "bridge/r/Lookup.h"
#include "bridge/tiering/Body.h"
#include "bridge/tiering/Reach.h"

#include <cmath>

namespace rcc {
namespace {

/// What one call of an applied function costs, in operations on one element of a vector.
constexpr double ApplyWeight = 500;

double extentOf(SEXP Value) {
  if (!Rf_isVector(Value))
    return 0;
  const bool IsNumber = typeOf(Value) > RCC_LOGICAL && XLENGTH(Value) == 1;
  const double Number = IsNumber ? firstNumber(Value) : 0;
  return std::isfinite(Number) && IsNumber ? Number : static_cast<double>(XLENGTH(Value));
}

} // namespace

bool hasNewLargeInput(Site &Caller, SEXP Frame) {
  double Extent = 0, Weight = 0;
  bool IsUnknown = false;
  forEachNode(Caller.At, [&](const Node &N) {
    Weight += N.Is != Form::Call ? 0 : appliesFunction(N.Name) ? ApplyWeight : 1;
    if (N.Is == Form::Constant && std::isfinite(N.Number))
      Extent = std::fmax(Extent, N.Number);
    if (N.Is != Form::Symbol || N.isDots())
      return;
    const Binding Bound = Caller.Owner.Code.locals().contains(N.Name)
                              ? Binding::in(Frame, sourceOf(N))
                              : Binding::from(Frame, sourceOf(N));
    SEXP Value = isLazyLoaded(Bound) ? nullptr : quietValue(Bound);
    Extent = std::fmax(Extent, Value ? extentOf(Value) : 0);
    IsUnknown |=
        !Value && Bound.Is == Binding::Lazy && Bound.Home == Frame && Bound.scope() != Frame;
  });
  const double Size = std::fmax(Extent * Weight, IsUnknown && Weight > 1 ? tuning::LongExtent : 0);
  if (Size < std::fmax(tuning::LongExtent, tuning::BackOff * Caller.LargestExtent))
    return false;
  Caller.LargestExtent = Size;
  return true;
}

} // namespace rcc
