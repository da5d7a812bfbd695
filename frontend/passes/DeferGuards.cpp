// DeferGuards.cpp: lets a loop run on past a failed guard, and fail at its end.
//
//   sqrt(x)      ok &= !(x[i] < 0); y[i] = sqrt(x[i]);     ...and one guard on `ok` afterwards
//
// A loop with a data-dependent exit stays scalar; one that only gathers a flag is vectorised. This
// is safe where all the guards test data and no address depends on data, so that a wrong value can
// do no harm before the results are thrown away.
#include "frontend/passes/Passes.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

bool dependsOnVariable(const Op &Index, const ir::Block &Body) {
  return Body.contains(Index) && !Index.is(Opcode::Counter) &&
         (!Index.isPure() || llvm::any_of(Index.Operands, [&](const Op *Part) {
           return dependsOnVariable(*Part, Body);
         }));
}

/// The guards of `Body`, if it can run on past every one of them.
std::vector<Op *> deferrableGuards(ir::Block &Body) {
  std::vector<Op *> Guards;
  bool IsSafe = isInnermost(Body);
  ir::walk(Body, [&](Op &Each) {
    if (Each.is(Opcode::Guard)) {
      IsSafe &= dependsOnLoad(*Each.Operands[0], Body) || Each.Operands[0]->is(Opcode::Call);
      Guards.push_back(&Each);
    }
    if (Each.is(Opcode::Load) || Each.is(Opcode::Store))
      IsSafe &= !dependsOnVariable(*Each.Operands[1], Body);
    // A rerun overwrites a wrong element, but does not take back one that should not be there.
    IsSafe &= !Each.is(Opcode::Store) || Each.Parent == &Body;
    IsSafe &= !Each.is(Opcode::Check) && !Each.is(Opcode::Effect) && !isScalarCall(Each);
  });
  return IsSafe ? Guards : std::vector<Op *>();
}

/// Returns the number of ops added around the loop.
std::size_t gatherIntoFlag(ir::Builder &B, ir::Block &Home, std::size_t Index,
                           llvm::ArrayRef<Op *> Guards) {
  Op *Flag = nullptr;
  std::size_t Added = insertOps(B, Home, Index, [&] {
    Flag = B.variable(ir::Type::Bool, "ok");
    B.write(Flag, B.boolean(true));
  });
  for (Op *Test : Guards) {
    std::vector<Op *> &Ops = Test->Parent->Ops;
    auto Position = Ops.erase(llvm::find(Ops, Test)) - Ops.begin();
    insertOps(B, *Test->Parent, Position,
              [&] { B.write(Flag, B.both(B.read(Flag, {}), {Test->Operands[0], {}})); });
  }
  return Added + insertOps(B, Home, Index + Added + 1,
                           [&] { B.guard(B.read(Flag, {}), Guards[0]->GuardNumber); });
}

void deferIn(RegionIR &IR, ir::Block &Part) {
  for (std::size_t Index = 0; Index < Part.Ops.size(); ++Index) {
    Op &Each = *Part.Ops[Index];
    for (ir::Block *Inner : Each.Bodies)
      deferIn(IR, *Inner);
    if (!Each.Facts)
      continue;
    std::vector<Op *> Guards = deferrableGuards(*Each.Bodies[0]);
    auto AssumedBy = [&](const Op *Test) { return IR.Result.Guards[Test->GuardNumber].Assumed; };
    if (Each.is(Opcode::Launch))
      for (Op *Test : Guards)
        Test->Marks |= ir::mark::Deferred;
    else if (Each.Facts->IsElementwise && !Guards.empty() &&
             llvm::all_equal(llvm::map_range(Guards, AssumedBy)))
      Index += gatherIntoFlag(IR.B, Part, Index, Guards);
  }
}

} // namespace

void deferGuards(RegionIR &IR) { deferIn(IR, *IR.Code.Body); }

} // namespace rcc
