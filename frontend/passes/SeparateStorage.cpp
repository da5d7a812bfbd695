// SeparateStorage.cpp: tells LLVM that a serial loop's vectors do not overlap.
//
//   for (j in 1:m) cur[j + 1] <- cur[j] + w[i]      # `w[i]` and `cur[j]` can stay in registers
//
// R values never alias, and neither do two pointers of the IR, if one is written through. A kernel
// says so with `restrict`; an innermost loop gets one assumption for each pair.
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/SetVector.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

constexpr std::size_t MostPairs = 24;

void separate(ir::Builder &B, Op &Loop) {
  ir::Block &Body = *Loop.Bodies[0];
  if (!isInnermost(Body) || ir::any(Body, [](const Op &Each) { return Each.is(Opcode::Effect); }))
    return;
  llvm::SetVector<Op *> Written, All;
  ir::walk(Body, [&](const Op &Each) {
    if ((!Each.is(Opcode::Load) && !Each.is(Opcode::Store)) || Body.contains(*Each.Operands[0]) ||
        !Each.Operands[0]->Parent)
      return;
    All.insert(Each.Operands[0]);
    if (Each.is(Opcode::Store))
      Written.insert(Each.Operands[0]);
  });
  if (Written.size() * All.size() > MostPairs)
    return;
  insertOps(B, *Loop.Parent, positionOf(Loop), [&] {
    for (Op *Target : Written) {
      All.remove(Target);
      for (Op *Other : All)
        B.effect(rt::Apart, {anyValue(Target), anyValue(Other)});
    }
  });
}

} // namespace

void separateStorage(RegionIR &IR) {
  forEachSerialLoop(*IR.Code.Body, [&](Op &Loop) { separate(IR.B, Loop); });
}

} // namespace rcc
