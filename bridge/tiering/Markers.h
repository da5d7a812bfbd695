// Markers.h: which statements of the byte code tell the profiler that they have begun.
//
//   { a; b }      { if (<marker>) NULL; a; if (<marker>) NULL; b }
//
// A marker is a gate that sets a tag. It costs little beside a call of a closure, and much beside
// arithmetic on numbers. So a site has markers only where it is slow by its looks or by its times.
#pragma once

#include "bridge/tiering/Body.h"

namespace rcc {

/// Whether the statements directly in these braces are to have markers. For use inside callR().
bool hasMarkers(Body &Owner, const Node &Braces);

/// A loop has a tag of its own, and a constant takes no time.
bool needsMarker(const Node &Statement);

/// Whether a site that has no markers has run so long, and so slowly, that new byte code with them
/// costs next to nothing.
bool hasEarnedMarkers(const Site &Timed);

} // namespace rcc
