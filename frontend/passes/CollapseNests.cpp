// CollapseNests.cpp: gives a device the iterations of a kernel's inner loop too.
//
//   for (j in 1:m) for (i in 1:n) d[i, j] <- f(a[i], b[j])      # n * m elements, not m
//
// A CPU has few threads, and runs the inner loop in SIMD lanes. A GPU wants as many elements as
// there are, with neighbours next to each other in memory. So a kernel that ends in an independent
// loop of fixed length becomes a kernel over a grid. What comes before that loop is repeated by
// each element, so it may only compute, and load what the kernel does not store.
#include "frontend/passes/Rewrite.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

bool canRepeat(const Op &Each, ir::Block &Kernel) {
  if (Each.is(Opcode::Load))
    return !ir::any(Kernel, [&](const Op &Other) {
      return Other.is(Opcode::Store) && baseOf(Other.Operands[0]) == baseOf(Each.Operands[0]);
    });
  // The grid has no element if the inner loop is empty, and then a guard would go untested.
  return Each.isPure() || Each.is(Opcode::Counter) || Each.is(Opcode::Variable);
}

void collapse(Region &Result, Op &Launch) {
  ir::Block &Body = *Launch.Bodies[0];
  if (Launch.Facts->Reduces || Body.Ops.empty() || !Body.Ops.back()->is(Opcode::Loop))
    return;
  Op &Inner = *Body.Ops.back();
  ir::Block &Steps = *Inner.Bodies[0];
  if (llvm::none_of(Steps.Ops, marksIndependence) || Body.contains(*Inner.Operands[0]) ||
      !llvm::all_of(llvm::drop_end(Body.Ops),
                    [&](const Op *Each) { return canRepeat(*Each, Body); }))
    return;
  Body.Ops.pop_back();
  for (Op *Each : Steps.Ops)
    if (!marksIndependence(Each) && !Each->is(Opcode::Poll)) {
      Body.Ops.push_back(Each);
      Each->Parent = &Body;
      for (ir::Block *Below : Each->Bodies)
        Below->Parent = &Body;
    }
  Launch.Operands.insert(Launch.Operands.begin(), Inner.Operands[0]);
  Launch.Facts->Counter = Inner.Facts->Counter;
  Site &Reported = Result.Sites[Inner.Facts->Site];
  Reported.Outermost = Reported.Kernel = Launch.Facts->Site;
}

} // namespace

void collapseNests(PassContext &Context) {
  if (Context.Options.ForDevice)
    ir::walk(*Context.Code.Body, [&](Op &Each) {
      if (Each.is(Opcode::Launch))
        collapse(Context.Result, Each);
    });
}

} // namespace rcc
