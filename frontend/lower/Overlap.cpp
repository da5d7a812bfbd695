#include "frontend/lower/Overlap.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

/// Whether the element at `Read` is the one at `Written`, or is outside the selection.
bool isInStep(const Op &Read, const Op &Written, const Shape &Selected) {
  if (&Read == &Written)
    return true;
  if (!Read.is(Opcode::Cell) || !Written.is(Opcode::Cell) ||
      Read.Operands[2] != Written.Operands[2])
    return false;
  return (Selected.Columns.is(1) && Read.Operands[0] == Written.Operands[0]) ||
         (Selected.Rows.is(1) && Read.Operands[1] == Written.Operands[1]);
}

} // namespace

bool readsInStep(ir::Builder &B, const Storage &Target, const Value &New, const Shape &Selected,
                 llvm::function_ref<StoreStep(Val, Val)> Step) {
  ir::Block *Trial =
      B.newBlock(/*Repeats=*/true); // So no earlier load stands in for one of its own.
  ir::Builder::Inside Scratch(B, Trial);
  auto AnyBelow = [&](Val Count) {
    return Count.is(1) ? B.index(0)
                       : Val{B.emit(Opcode::Parameter, ir::Type::Index), {0, ir::IntMax - 1}};
  };
  const Val Row = AnyBelow(Selected.Rows), Column = AnyBelow(Selected.Columns);
  const Op &Written = *Step(Row, Column).Index.Def;

  auto IsOtherMemory = [&](const Op *Pointer) {
    return llvm::any_of(New.Data->Reads,
                        [&](const Storage *Each) { return Each->Data.Def == Pointer; });
  };
  return !ir::any(*Trial, [&](const Op &Each) {
    if (!Each.is(Opcode::Load))
      return (!Each.isPure() && !Each.is(Opcode::Parameter)) || Each.has(ir::flag::Pinned) ||
             llvm::any_of(Each.Operands, std::mem_fn(&Op::isPointer));
    return Each.Operands[0] == Target.Data.Def ? !isInStep(*Each.Operands[1], Written, Selected)
                                               : !IsOtherMemory(Each.Operands[0]);
  });
}

} // namespace rcc
