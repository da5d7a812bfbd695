// CountIterations.cpp: has a region tell the host how much work it has done.
//
// The host compares the time for one iteration, or one recursive call, with that of byte code. It
// knows the position of a `for` loop at an exit, but not while that loop runs, and never that of
// `while`. Code that calls nothing of the host's is sure to win, and a count would slow it down.
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/SetVector.h"

namespace rcc {
namespace {

bool callsHost(ir::Block &Body) {
  return ir::any(Body, [](const ir::Op &Each) {
    return Each.is(ir::Opcode::Effect) && !Each.has(ir::flag::Commit) && !marksIndependence(&Each);
  });
}

} // namespace

void countIterations(RegionIR &IR) {
  llvm::SetVector<ir::Block *> Counted;
  ir::walk(*IR.Code.Body, [&](ir::Op &Each) {
    if (IR.Start.Is != Point::LoopHead) {
      if (Each.Callee && !IR.Result.Boxes.empty())
        Counted.insert(Each.Callee->Body);
    } else if (Counted.empty() && Each.is(ir::Opcode::Loop) && !Each.Facts->IsElementwise &&
               Each.Facts->Site >= 0 && IR.Result.Sites[Each.Facts->Site].Code == IR.Start.At &&
               (IR.Start.At->Is != Form::For || callsHost(*Each.Bodies[0]))) {
      Counted.insert(Each.Bodies[0]);
    }
  });
  for (ir::Block *Body : Counted)
    insertOps(IR.B, *Body, 0, [&] { IR.B.effect(rt::CountIteration, {IR.B.name(rt::Task)}); });
}

} // namespace rcc
