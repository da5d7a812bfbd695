// FailAtRandom.cpp: the test mode in which guards fail for no reason, so that every exit is taken.
//
//   guard %fits, 3        %fails = effect rcc_fails_at_random(task, 3, period)
//                         guard (not %fails), 3
//                         guard %fits, 3
//
// No result may change: R can go on from any checkpoint. Kernels are left as they are, and a launch
// is taken for abandoned once all its elements have run.
#include "frontend/passes/Rewrite.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

/// Whether `Condition` tells if an effect has taken place, so that failing would misreport it.
bool reportsEffect(const Op &Condition) {
  if (Condition.is(Opcode::Effect))
    return Condition.has(ir::flag::Swaps) ||
           (Condition.Ty == ir::Type::Bool && Condition.has(ir::flag::ReplacesItem) &&
            !Condition.has(ir::flag::Journaled));
  return Condition.isPure() && llvm::any_of(Condition.Operands, [](const Op *Part) {
           return !Part->is(Opcode::Call) &&
                  (Part->is(Opcode::Effect) || Part->Ty == ir::Type::Bool) && reportsEffect(*Part);
         });
}

bool mayFail(const RegionIR &IR, const Op &Each) {
  if (!Each.canFail() || Each.is(Opcode::Invoke))
    return false;
  const Guard::Action Then = IR.Result.Guards[Each.GuardNumber].Then;
  return (Then == Guard::Deoptimise || Then == Guard::Retry) &&
         !(Each.is(Opcode::Guard) &&
           (Each.Operands[0]->isFalse() || reportsEffect(*Each.Operands[0])));
}

} // namespace

void failAtRandom(RegionIR &IR) {
  if (IR.Options.FailurePeriod == 0)
    return;
  std::set<const Op *> InKernels;
  std::vector<Op *> Chosen;
  ir::walk(*IR.Code.Body, [&](Op &Each) {
    if (Each.is(Opcode::Launch))
      ir::walk(*Each.Bodies[0], [&](const Op &Inner) { InKernels.insert(&Inner); });
    if (!InKernels.contains(&Each) && mayFail(IR, Each))
      Chosen.push_back(&Each);
  });
  ir::Builder &B = IR.B;
  for (Op *Each : Chosen)
    insertOps(B, *Each->Parent, positionOf(*Each) + Each->is(Opcode::Launch), [&] {
      const ir::Val Fails =
          B.effect(rt::FailsAtRandom, {B.name(rt::Task), B.index(Each->GuardNumber),
                                       B.index(IR.Options.FailurePeriod)});
      B.guard(B.invert(Fails), Each->GuardNumber);
    });
}

} // namespace rcc
