// OwnClasses.h: which of R's own classes a value has. For use inside callR().
#pragma once

#include "bridge/r/RApi.h"

#include "llvm/ADT/ArrayRef.h"

namespace rcc::classes {

/// A bit for each of ownClasses(), and then `Foreign`.
using ClassSet = std::uint32_t;

namespace own {
enum : ClassSet {
  Implicit = 1U << 0U, ///< "default", and the classes of plain vectors.
  DataFrame = 1U << 1U,
  Factor = 1U << 2U,
  Ordered = 1U << 3U,
  Table = 1U << 4U,
  Date = 1U << 5U,
  Compact = 1U << 6U, ///< POSIXct
  Fields = 1U << 7U,  ///< POSIXlt
  Time = 1U << 8U,    ///< POSIXt
  Span = 1U << 9U,    ///< difftime
  AsIs = 1U << 10U,
  Result = 1U << 11U, ///< What rle(), qr() and their kind give.
  /// Any other class, an S4 object, or what is no vector and so may be changed by reference.
  Foreign = 1U << 31U,

  // The methods for each class of a family make objects of the others.
  Tabular = DataFrame | Factor | Ordered | Table | AsIs,
  Temporal = Date | Compact | Fields | Time | Span,
};
} // namespace own

struct OwnClass {
  std::string_view Name;
  ClassSet Bit;
};
llvm::ArrayRef<OwnClass> ownClasses();

/// The classes that this attribute names.
ClassSet classesNamed(SEXP Class);
ClassSet classesOf(SEXP Value);

struct Contents {
  ClassSet Classes = 0;
  R_xlen_t Elements = 0; ///< Of all the vectors that were looked at.

  /// Adds `Value`, and its items to `Depth` levels. An object with a class is always seen whole.
  void add(SEXP Value, int Depth);
};

} // namespace rcc::classes
