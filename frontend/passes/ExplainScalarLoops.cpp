// ExplainScalarLoops.cpp: notes what in each loop stands in the way of SIMD. It changes no code.
#include "frontend/passes/Passes.h"
#include "frontend/syntax/Blame.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

Reason whyCallIsScalar(const Op &Call, const Node *Code) {
  if (Call.has(ir::flag::Draws))
    return why::DrawsSingly;
  const Builtin *Row =
      llvm::find_if(builtins(), [&](const Builtin &Each) { return Each.Symbol == Call.Symbol; });
  if (Row == builtins().end())
    return why::ScalarRoutine;
  return Reason(why::ScalarCall, Row->Name).blaming(findCall(Code, *Row));
}

Reason whyScalar(const RegionIR &IR, const Op &Loop) {
  ir::Block &Body = *Loop.Bodies[0];
  if (ir::any(Body, [](const Op &Each) { return Each.Callee; }))
    return why::HasRecursion;
  if (!isInnermost(Body))
    return Loop.is(Opcode::Launch) ? why::KernelHasLoop : why::HasLoop;
  if (Loop.Operands.empty())
    return why::CountUnknown;
  const Node *Code = IR.Result.Sites[Loop.Facts->Site].Code;
  Reason Why;
  ir::walk(Body, [&](const Op &Each) {
    if (Why)
      return;
    if (isScalarCall(Each))
      Why = whyCallIsScalar(Each, Code);
    else if (Each.is(Opcode::Goto) && !Body.contains(*Each.Target))
      Why = Reason(why::StopsEarly).blaming(findEarlyExit(Code));
    else if (Each.isGuard() && !Each.isMarked(ir::mark::Deferred))
      Why = {why::EachIterationChecks, IR.Result.Guards[Each.GuardNumber].Why};
  });
  if (Why)
    return Why;
  return Loop.is(Opcode::Launch) ? why::OnlyCopies : why::IterationsDepend;
}

} // namespace

void explainScalarLoops(RegionIR &IR) {
  ir::walk(*IR.Code.Body, [&](const Op &Each) {
    if (Each.Facts)
      IR.Result.Sites[Each.Facts->Site].WhyScalar = whyScalar(IR, Each);
  });
}

} // namespace rcc
