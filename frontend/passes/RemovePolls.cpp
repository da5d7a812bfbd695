// RemovePolls.cpp: takes the interrupt poll out of loops that could be vectorised without it.
//
// The runtime polls between a kernel's chunks. An innermost loop that walks through memory with no
// slow call ends soon enough anyway. A `while` loop polls only once it knows that it goes on.
#include "frontend/passes/Passes.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

bool endsSoon(const Op &Loop) {
  ir::Block &Body = *Loop.Bodies[0];
  if (Loop.Operands.empty() || !isInnermost(Body) || ir::any(Body, isScalarCall))
    return false;
  auto Advances = [&](const Op *Index) {
    return ir::linearForm(*Index).Terms.contains(Loop.Facts->Counter);
  };
  auto IsUnconditional = [&](const Op &Each) { // A body with `next` is inside a scope.
    return Each.Parent == &Body || llvm::any_of(Body.Ops, [&](const Op *Top) {
             return Top->is(Opcode::Scope) && Top->Bodies[0] == Each.Parent;
           });
  };
  return ir::any(Body, [&](const Op &Each) {
    if (Loop.Facts->IsElementwise) // A sequence can be far longer than any vector in memory.
      return Each.is(Opcode::Load) || Each.is(Opcode::Store);
    if ((!Each.is(Opcode::Store) && !Each.is(Opcode::Load)) || !IsUnconditional(Each))
      return false;
    const Op *Index = Each.Operands[1];
    return Index->is(Opcode::Cell) ? llvm::any_of(Index->Operands, Advances) : Advances(Index);
  });
}

void pollAfterTest(const Op &Loop) {
  std::vector<Op *> &Ops = Loop.Bodies[0]->Ops;
  auto Poll = llvm::find_if(Ops, [](const Op *Each) { return Each->is(Opcode::Poll); });
  if (Poll == Ops.end())
    return;
  auto Test = std::find_if(Poll + 1, Ops.end(), [](const Op *Each) {
    return !Each->isPure() && !Each->isGuard() && !Each->is(Opcode::Load);
  });
  auto OnlyLeaves = [](const ir::Block *Arm) {
    return Arm->Ops.empty() || (Arm->Ops.size() == 1 && Arm->Ops[0]->is(Opcode::Goto));
  };
  if (Test != Ops.end() && (*Test)->is(Opcode::If) && llvm::all_of((*Test)->Bodies, OnlyLeaves))
    std::rotate(Poll, Poll + 1, Test + 1);
}

} // namespace

void removePolls(RegionIR &IR) {
  ir::walk(*IR.Code.Body, [](Op &Each) {
    if (Each.is(Opcode::Launch) || (Each.is(Opcode::Loop) && endsSoon(Each)))
      llvm::erase_if(Each.Bodies[0]->Ops, [](const Op *Inner) { return Inner->is(Opcode::Poll); });
    else if (Each.is(Opcode::Loop) && Each.Operands.empty())
      pollAfterTest(Each);
  });
}

} // namespace rcc
