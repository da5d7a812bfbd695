#include "bridge/profile/Variation.h"

#include "bridge/r/Binding.h"
#include "bridge/r/Reader.h"

#include <bit>
#include <cmath>

namespace rcc {

void Variation::visit(const Node &Site, SEXP Frame) {
  constexpr unsigned FirstVisits = 3, LastVisit = 256;
  IsUnsettled = false;
  if (Visits > LastVisit)
    return;
  ++Visits;
  if (Visits > FirstVisits && !std::has_single_bit(Visits))
    return;
  forEachNode(Site, [&](const Node &N) {
    SEXP Value =
        N.Is == Form::Symbol && !N.isDots() ? Binding::in(Frame, sourceOf(N)).Value : nullptr;
    if (!Value || atomicTypeOf(Value) == RCC_UNBOUND || ALTREP(Value))
      return;
    const R_xlen_t Length = Rf_xlength(Value);
    const void *Text = Length == 1 && TYPEOF(Value) == STRSXP ? STRING_ELT(Value, 0) : nullptr;
    Details &Known = Seen.try_emplace(sourceOf(N), Details{Length, Text}).first->second;
    IsUnsettled |= Visits <= FirstVisits && Length == 1 && Known.Length == 0;
    Known.LengthVaries |= std::exchange(Known.Length, Length) != Length;
    Known.TextVaries |= std::exchange(Known.Text, Text) != Text;
    if (Length == 1 && TYPEOF(Value) == REALSXP)
      Known.MayBeFraction |= std::floor(REAL(Value)[0]) != std::fabs(REAL(Value)[0]);
  });
}

} // namespace rcc
