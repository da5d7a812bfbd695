// Outputs.h: makes R values of what a fast version leaves in its output slots.
#pragma once

#include "bridge/profile/Inputs.h"
#include "runtime/Task.h"

namespace rcc {

/// For use inside callR().
struct OutputReader {
  CallFrame &Frame;
  const Scopes &Around;
  llvm::ArrayRef<Snapshot> Inputs;
  const rcc_slot *Slots;
  /// A buffer whose R vector is handed over is emptied. If this is null, they are all copied.
  Task *Memory;

  /// Assigns the exit's variables. Returns its result, or null if the function goes on.
  SEXP take(const Exit &Way) const;

  SEXP build(const Output &Layout) const;
  /// Gives `Vector`, which has the value's elements, the value's attributes.
  void dress(SEXP Vector, const Output &Layout) const;
  void assign(const Place &Where, const Output &Layout, SEXP Value) const;

private:
  SEXP buildList(const Output &Layout) const;
  SEXP labelsFor(const Output &Layout) const;
  SEXP dimensionsOf(const Output &Layout) const;
  bool isDressedAs(const Snapshot &Input, const Output &Layout) const;
  SEXP reuse(const Output &Layout) const;
  bool isUnchangedArgument(const Place &Where, SEXP Value) const;
};

} // namespace rcc
