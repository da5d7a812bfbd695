// Ownership.h: who may write to which memory, and when a vector is copied.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

enum class Sharing : std::uint8_t {
  CopySelf,  ///< If another variable reads the storage, copy it.
  CopyViews, ///< Unless that variable is only a view or is lazy: then copy that instead.
};

/// Whether `V` is all of a storage, with its elements held as `Type`.
bool isStoredAs(const Value &V, rcc_type Type);
/// Whether `V` is all of a storage that has a buffer, and that no variable but `Name` reads.
bool isExclusive(const Lowering &L, const Key &Name, const Value &V);
/// Whether `V` is an input whose vector `Name` may overwrite, should R have no other use for it.
bool isAdoptable(const Lowering &L, const Key &Name, const Value &V);

/// `V` in storage of type `Type` that no variable but `Name` refers to. No copy is made if it is
/// there already.
Value makeWritable(Lowering &L, const Key &Name, const Value &V, rcc_type Type, Sharing Policy);

/// `V`, which is all of a storage, as a storage of `Name`'s that has yet to be copied.
Value borrow(Lowering &L, const Key &Name, const Value &V);

/// For a `V` that is exclusive, and whose only lenders are `Earlier` and those of that. It becomes
/// writable, unless it is still the memory that `Earlier` had borrowed.
Value borrowAsBefore(Lowering &L, const Key &Name, const Value &V, rcc_type Type,
                     const Storage &Earlier);

} // namespace rcc
