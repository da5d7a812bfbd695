// Slots.h: how values leave a region.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Emits the stores that put values into consecutive output slots.
class SlotWriter {
public:
  explicit SlotWriter(Lowering &L) : L(L), B(L.B) {}

  Output write(const Value &V);
  /// Those of `Held` that are R's variables.
  Assignments write(const Bindings &Held);

  int Slots = 0;
  std::multimap<int, int> Buffers; ///< For each slot, those that it may show whole.

private:
  Output writeArray(const Value &V);
  void writeShape(Output &Written, const Shape &Size);
  int writeValues(int Slot, llvm::ArrayRef<Val> Values);
  void set(ir::SlotField Field, Val To);
  int newSlot();

  Lowering &L;
  ir::Builder &B;
};

} // namespace rcc
