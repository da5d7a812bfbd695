// CountIterations.cpp: has the loop that a region starts in tell the host how far it has got.
//
// The host compares the time of an iteration with that of byte code. It knows the position of a
// `for` loop at an exit, but not while that loop runs, and never that of `while`. A `for` loop that
// calls nothing of the host's is sure to win, and a count might keep it out of SIMD lanes.
#include "frontend/passes/Rewrite.h"

namespace rcc {

bool callsHost(ir::Block &Body) {
  return ir::any(Body, [](const ir::Op &Each) {
    return Each.is(ir::Opcode::Effect) && !Each.has(ir::flag::Commit) && !marksIndependence(&Each);
  });
}

void countIterations(RegionIR &IR) {
  ir::Op *Own = nullptr;
  ir::walk(*IR.Code.Body, [&](ir::Op &Each) {
    if (!Own && Each.is(ir::Opcode::Loop) && !Each.Facts->IsElementwise && Each.Facts->Site >= 0 &&
        IR.Result.Sites[Each.Facts->Site].Code == IR.Start.At)
      Own = &Each;
  });
  if (Own && (Own->Operands.empty() || callsHost(*Own->Bodies[0])))
    insertOps(IR.B, *Own->Bodies[0], 0,
              [&] { IR.B.effect(rt::CountIterations, {IR.B.name(rt::Task), IR.B.index(1)}); });
}

} // namespace rcc
