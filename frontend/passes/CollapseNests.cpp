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

bool isIndependentLoop(const Op *Each) {
  return Each->is(Opcode::Loop) && llvm::any_of(Each->Bodies[0]->Ops, marksIndependence);
}

/// Moves the work of `Loop` to the end of `Home`, and takes the loop out of its block.
void dissolve(Op &Loop, ir::Block &Home) {
  llvm::erase(Loop.Parent->Ops, &Loop);
  for (Op *Each : Loop.Bodies[0]->Ops)
    if (!marksIndependence(Each) && !Each->is(Opcode::Poll)) {
      Home.Ops.push_back(Each);
      Each->Parent = &Home;
      for (ir::Block *Below : Each->Bodies)
        Below->Parent = &Home;
    }
}

/// The one store of `Fill`, if it is of each element of a buffer that the kernel allocates.
Op *fillingStore(const Op &Fill) {
  std::vector<Op *> Stores;
  ir::walk(*Fill.Bodies[0], [&](Op &Each) {
    if (Each.is(Opcode::Store) || (Each.is(Opcode::Effect) && !marksIndependence(&Each)))
      Stores.push_back(&Each);
  });
  Op *Store = Stores.size() == 1 && Stores[0]->is(Opcode::Store) ? Stores[0] : nullptr;
  return Store && Store->Parent == Fill.Bodies[0] && Store->Operands[1] == Fill.Facts->Counter &&
                 Store->Operands[0]->Symbol == rt::Reserve &&
                 Store->Operands[0]->Parent == Fill.Parent
             ? Store
             : nullptr;
}

/// A vapply() inside a sapply() fills a buffer, which a second loop copies to the result. That
/// becomes one loop, without the buffer.
void skipBuffer(ir::Block &Body) {
  Op &Copy = *Body.Ops.back();
  Op *Fill = Body.Ops.size() > 1 ? Body.Ops.end()[-2] : nullptr;
  if (!Fill || !isIndependentLoop(Fill) || Fill->Operands != Copy.Operands)
    return;
  Op *Store = fillingStore(*Fill);
  if (!Store)
    return;
  const Op *Buffer = Store->Operands[0];
  Substitution Forwarded = {{Copy.Facts->Counter, Fill->Facts->Counter}};
  std::set<const Op *> Dropped = {Store, Buffer, Copy.Facts->Counter};
  bool IsPlain = true;
  ir::walk(Body, [&](const Op &Each) {
    if (Dropped.contains(&Each) || Each.Operands.empty())
      return;
    const Op *First = Each.Operands[0];
    if (Each.is(Opcode::Load) && First == Buffer && Each.Operands[1] == Copy.Facts->Counter)
      Forwarded[*Dropped.insert(&Each).first] = Store->Operands[2];
    else if ((Each.is(Opcode::Convert) && First == Buffer) || // The test that it was allocated.
             (Each.is(Opcode::Guard) && First->is(Opcode::Convert) && Dropped.contains(First)))
      Dropped.insert(&Each);
    else
      IsPlain &= !llvm::is_contained(Each.Operands, Buffer) &&
                 (!Each.is(Opcode::Load) || canRepeat(Each, Body));
  });
  if (!IsPlain)
    return;
  dissolve(Copy, *Fill->Bodies[0]);
  ir::walk(Body, [&](Op &Each) { substitute(Each, Forwarded); });
  ir::eraseIf(Body, [&](const Op &Each) { return Dropped.contains(&Each); });
}

void collapse(Region &Result, Op &Launch) {
  ir::Block &Body = *Launch.Bodies[0];
  if (Launch.Facts->Reduces || Body.Ops.empty() || !isIndependentLoop(Body.Ops.back()))
    return;
  skipBuffer(Body);
  Op &Inner = *Body.Ops.back();
  if (Body.contains(*Inner.Operands[0]) ||
      !llvm::all_of(llvm::drop_end(Body.Ops),
                    [&](const Op *Each) { return canRepeat(*Each, Body); }))
    return;
  dissolve(Inner, Body);
  Launch.Operands.insert(Launch.Operands.begin(), Inner.Operands[0]);
  Launch.Facts->Counter = Inner.Facts->Counter;
  ReportedLoop &Reported = Result.Sites[Inner.Facts->Site];
  Reported.Outermost = Reported.Kernel = Launch.Facts->Site;
}

} // namespace

void collapseNests(RegionIR &IR) {
  ir::walk(*IR.Code.Body, [&](Op &Each) {
    if (Each.is(Opcode::Launch))
      collapse(IR.Result, Each);
  });
}

} // namespace rcc
