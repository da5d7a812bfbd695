// ToC.h: checks R values against C types, and writes them into C's memory.
//
//   struct point p[2]   <-   data.frame(x = 1:2, y = 0), or list(list(x = 1, y = 0), list(...))
//
// Memory that is stored into starts as zeros, and owns the handles that it is given, even if a
// later part is refused.
#pragma once

#include "bridge/r/Objects.h"
#include "metadata/Types.h"

#include "llvm/ADT/SmallVector.h"

namespace rcc::modules {

using Sizes = llvm::SmallVector<std::int64_t, 3>;
/// What each extent has to be. An absent one may be anything.
using WantedSizes = llvm::SmallVector<std::optional<std::int64_t>, 3>;

/// A value, seen as an array of items.
struct Shape {
  std::int64_t Count = 0;
  Sizes Dimensions; ///< From its `dim`, less the lanes of an item. Empty if it has no `dim`.
};

/// Fails if `Value` is not the kind of object that holds items of `Type`.
std::optional<Shape> shapeOf(const DataType &Type, SEXP Value);

/// The number of items in `Value`, which is refused unless it has the sizes. `Because` ends the
/// description of what was wanted.
std::int64_t requireSizes(const DataType &Type, const WantedSizes &Wanted, SEXP Value,
                          const Place &Where, llvm::function_ref<std::string()> Because = nullptr);

/// The extents of `Type`, given the integer arguments of the call.
WantedSizes sizesOf(const DataType &Type, const Place &Where,
                    llvm::ArrayRef<std::int64_t> Arguments = {});

/// Stores the items of a value that has a shape.
void storeItems(const DataType &Type, SEXP Value, const Place &Where, char *To,
                std::int64_t Stride);

/// Checks and stores one item, or an array of a fixed size.
void store(const DataType &Type, SEXP Value, const Place &Where, char *To);

/// As UTF-8.
std::string requireString(SEXP Value, const Place &Where);

/// A struct that is given by itself, and not as a list of one.
bool isOneStruct(const DataType &Type, SEXP Value);

} // namespace rcc::modules
