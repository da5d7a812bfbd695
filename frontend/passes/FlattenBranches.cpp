// FlattenBranches.cpp: turns a small `if` on whole numbers into a select.
//
//   x <- if (x %% 2 == 0) x / 2 else 3 * x + 1
//
// Such a branch is often unpredictable. LLVM would remove it, were it not for the overflow check in
// one arm. Here both arms are computed, and each check is excused when its arm is not the one
// taken.
#include "frontend/passes/Passes.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Val;

namespace {

constexpr std::size_t LargestArm = 12;

llvm::SmallVector<Op *> writesOf(const ir::Block &Arm) {
  return llvm::filter_to_vector<6>(Arm.Ops, [](const Op *Each) { return Each->is(Opcode::Write); });
}

bool isCheap(const Op *Each) {
  return Each->is(Opcode::Check) || Each->is(Opcode::Write) ||
         (Each->isPure() && isWhole(Each->Ty) && !Each->has(ir::flag::Divides) &&
          !Each->is(Opcode::Convert));
}

bool canFlatten(const Op &If) {
  bool HasCheck = false;
  for (const ir::Block *Arm : If.Bodies) {
    if (Arm->Ops.size() > LargestArm || !llvm::all_of(Arm->Ops, isCheap))
      return false;
    HasCheck |= llvm::any_of(Arm->Ops, [](const Op *Each) { return Each->is(Opcode::Check); });
  }
  auto Then = writesOf(*If.Bodies[0]), Else = writesOf(*If.Bodies[1]);
  return HasCheck && !Then.empty() && llvm::equal(Then, Else, [](const Op *A, const Op *C) {
           return A->Operands[0] == C->Operands[0];
         });
}

void flatten(ir::Builder &B, const Op &If) {
  Val Condition{If.Operands[0], {}};
  for (auto [Arm, Excuse] : llvm::zip(If.Bodies, std::array{B.invert(Condition), Condition}))
    for (Op *Each : Arm->Ops) {
      if (Each->is(Opcode::Check))
        Each->Operands[2] = B.either({Each->Operands[2], {}}, Excuse).Def;
      if (!Each->is(Opcode::Write))
        B.append(Each);
    }
  for (auto [Then, Else] : llvm::zip(writesOf(*If.Bodies[0]), writesOf(*If.Bodies[1])))
    B.write(Then->Operands[0],
            B.select(Condition, {Then->Operands[1], {}}, {Else->Operands[1], {}}));
}

void flattenIn(ir::Builder &B, ir::Block &Part) {
  for (std::size_t Index = Part.Ops.size(); Index-- > 0;) {
    Op &Each = *Part.Ops[Index];
    for (ir::Block *Inner : Each.Bodies)
      flattenIn(B, *Inner);
    if (Each.is(Opcode::If) && canFlatten(Each)) {
      llvm::erase(Part.Ops, &Each);
      insertOps(B, Part, Index, [&] { flatten(B, Each); });
    }
  }
}

} // namespace

void flattenBranches(RegionIR &IR) { flattenIn(IR.B, *IR.Code.Body); }

} // namespace rcc
