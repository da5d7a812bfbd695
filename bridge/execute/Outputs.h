// Outputs.h: makes R values of what a fast version leaves in its output slots.
#pragma once

#include "bridge/execute/Strings.h"
#include "runtime/Task.h"

namespace rcc {

/// For use inside callR().
struct OutputReader {
  CallFrame &Frame;
  const Scopes &Around;
  llvm::ArrayRef<Snapshot> Inputs;
  const Strings &Texts;
  const rcc_slot *Slots;
  /// Values that are in one of its buffers become one vector, which the caller must keep alive for
  /// as long as it builds more. If this is null, each is a copy.
  Task *Memory;
  bool MayHandOver = true; ///< Compiled code is done with the buffers, so R may have their vectors.
  bool MakesViews = false; ///< In the place of long copies.

  /// Assigns the exit's variables. Returns its result, or null if the function goes on.
  SEXP take(const Exit &Way) const;

  SEXP build(const Output &Layout) const;
  /// How many it takes to build the value, if that has to be a copy.
  std::int64_t countElements(const Output &Layout) const;
  /// Gives `Vector`, which has the value's elements, the value's attributes.
  void dress(SEXP Vector, const Output &Layout) const;
  void assign(const Place &Where, const Output &Layout, SEXP Value) const;

private:
  SEXP buildNamed(llvm::ArrayRef<Output> Parts) const;
  SEXP buildAttributed(const Output &Layout) const;
  SEXP buildList(const Output &Layout) const;
  SEXP labelsFrom(rcc_index First, R_xlen_t Count) const;
  SEXP labelsFor(const Output &Layout) const;
  SEXP dimensionsOf(const Output &Layout) const;
  bool isDressedAs(const Snapshot &Input, const Output &Layout) const;
  bool hasAttributesOf(SEXP Vector, const Output &Layout) const;
  SEXP inputHolding(const Output &Layout) const;
  SEXP handOver(Buffer &Source, const Output &Layout) const;
  SEXP earlierVector(const Buffer &Source, const Output &Layout) const;
  SEXP copyOf(const Output &Layout, bool MayGrow = false) const;
  SEXP buildFromMemory(const Output &Layout) const;
  bool isUnbound(const Output &Layout) const;
  bool isUnchangedArgument(const Place &Where, SEXP Value) const;
};

} // namespace rcc
