// ExplainScalarLoops.cpp: notes what in each loop stands in the way of SIMD. It changes no code.
#include "frontend/passes/Passes.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

std::string whyCallIsScalar(const Op &Call) {
  if (Call.has(ir::flag::Draws))
    return "it draws one number at a time";
  const Builtin *Row =
      llvm::find_if(builtins(), [&](const Builtin &Each) { return Each.Symbol == Call.Symbol; });
  return "it calls " +
         (Row == builtins().end() ? "a function" : "`" + std::string(Row->Name) + "`") +
         ", which works on one number at a time";
}

std::string whyScalar(const RegionIR &IR, const Op &Loop) {
  ir::Block &Body = *Loop.Bodies[0];
  if (ir::any(Body, [](const Op &Each) { return Each.Callee; }))
    return "it has a recursion inside";
  if (!isInnermost(Body))
    return Loop.is(Opcode::Launch) ? "it has a loop inside, and lanes around that would not pay or "
                                     "need memory of their own"
                                   : "it has a loop inside";
  if (Loop.Operands.empty())
    return "the number of iterations is not known in advance";
  std::string Reason;
  ir::walk(Body, [&](const Op &Each) {
    if (!Reason.empty())
      return;
    if (isScalarCall(Each))
      Reason = whyCallIsScalar(Each);
    else if (Each.is(Opcode::Goto) && !Body.contains(*Each.Target))
      Reason = "it can stop early";
    else if (Each.isGuard() && !Each.isMarked(ir::mark::Deferred))
      Reason = "each iteration checks whether it " + IR.Result.Guards[Each.GuardNumber].Reason;
  });
  if (!Reason.empty())
    return Reason;
  return Loop.is(Opcode::Launch) ? "it only fills or copies memory, or lanes would not pay"
                                 : "its iterations depend on one another, or lanes would not pay";
}

} // namespace

void explainScalarLoops(RegionIR &IR) {
  ir::walk(*IR.Code.Body, [&](const Op &Each) {
    if (Each.Facts)
      IR.Result.Sites[Each.Facts->Site].WhyScalar = whyScalar(IR, Each);
  });
}

} // namespace rcc
