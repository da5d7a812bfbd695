// Memory.h: loads and stores, and what happens to a pointer that the analysis cannot follow.
#pragma once

#include "analysis/interpret/State.h"

namespace rcc::analysis {

/// Somewhere that a pointer may lead.
struct Place {
  const Term *Base;   ///< Not an offset, nor data, nor a choice; null for somewhere untracked.
  bool IsData;        ///< It is among the elements of the R object `Base`.
  const Term *Offset; ///< In bytes.
};

llvm::SmallVector<Place, 2> placesOf(Terms &Make, const Term *Pointer);

/// From now on, untracked pointers may lead to where `Value` does. It may be null.
void lose(State &Now, const Term *Value);
void lose(State &Now, const Slots &Held);
/// Forgets the elements of a tracked object.
void forgetItems(State &Now, const Term *Tracked);

/// Notes that unknown code reads what `Pointer` leads to, and so may see the pointers there.
void noteRead(State &Now, const Term *Pointer);
/// Notes that the routine changes an object, or memory, that is not tracked.
void noteWrite(State &Now, const Term *Untracked);
/// Forgets what `Pointer` leads to.
void overwrite(State &Now, const Term *Pointer);

const Term *load(State &Now, const Term *Pointer, llvm::Type *As);
void store(State &Now, const Term *Pointer, const Term *Value, llvm::Type *As);
void copyBytes(State &Now, const Term *To, const Term *From, const Term *Count);

/// The number at `Index` of the R object `Vector`, as the type `As`.
const Term *numberIn(State &Now, const Term *Vector, const Term *Index, TypeSet As);
/// The C string that `Pointer` leads to, if that is known.
std::optional<llvm::StringRef> textAt(const State &Now, const Term *Pointer);

} // namespace rcc::analysis
