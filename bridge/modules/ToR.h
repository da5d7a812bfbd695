// ToR.h: makes R values from C's memory. What these return is not protected.
#pragma once

#include "bridge/r/Objects.h"
#include "metadata/Types.h"

namespace rcc::modules {

/// A vector without attributes, a data frame of structs, or a list of what handles hold.
SEXP loadItems(const DataType &Type, const char *From, std::int64_t Count, std::int64_t Stride);

/// Gives numbers the `dim` that their lanes and these sizes make.
void shapeItems(const DataType &Type, SEXP Items, llvm::ArrayRef<std::int64_t> Sizes);

SEXP loadStruct(const DataType &Type, const char *From);

/// One item, or an array of a fixed size.
SEXP load(const DataType &Type, const char *From);

} // namespace rcc::modules
