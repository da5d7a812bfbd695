// Handles.h: a vector handle is a vector or NULL in R. Its elements are copied each way.
#pragma once

#include "bridge/r/Objects.h"
#include "metadata/Types.h"

namespace rcc::modules {

/// `To` must hold null. It gets the only reference to a new vector.
void storeHandle(const DataType &Type, SEXP Value, const Place &Where, char *To);

SEXP loadHandle(const DataType &Type, const char *From);

/// Releases every handle in `Count` items, those in their fields too.
void releaseHandles(const DataType &Type, const char *Items, std::int64_t Count);

} // namespace rcc::modules
