#include "frontend/passes/Rewrite.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Val;

void walkAll(ir::Unit &Code, llvm::function_ref<void(Op &)> Visit) {
  ir::walk(*Code.Prologue, Visit);
  ir::walk(*Code.Body, Visit);
  for (ir::Block *Exit : Code.Exits)
    ir::walk(*Exit, Visit);
}

void walkFrom(Op &Root, llvm::function_ref<void(Op &)> Visit) {
  Visit(Root);
  for (ir::Block *Body : Root.Bodies)
    ir::walk(*Body, Visit);
}

void forEachSerialLoop(ir::Block &Root, llvm::function_ref<void(Op &)> Visit) {
  for (Op *Each : std::vector(Root.Ops)) {
    if (Each->is(Opcode::Launch))
      continue;
    for (ir::Block *Inner : Each->Bodies)
      forEachSerialLoop(*Inner, Visit);
    if (Each->is(Opcode::Loop))
      Visit(*Each);
  }
}

std::size_t positionOf(const Op &Each) {
  return llvm::find(Each.Parent->Ops, &Each) - Each.Parent->Ops.begin();
}

void substitute(Op &User, const Substitution &New) {
  for (Op *&Operand : User.Operands)
    if (auto Found = New.find(Operand); Found != New.end())
      Operand = Found->second;
}

void moveHere(ir::Builder &B, Op &Each) {
  llvm::erase(Each.Parent->Ops, &Each);
  B.append(&Each);
  for (ir::Block *Body : Each.Bodies)
    Body->Parent = Each.Parent;
}

Op *emitLoopLike(ir::Builder &B, const Op &Model, Val Count, llvm::function_ref<void(Val)> Body) {
  Op *Loop = B.create(Opcode::Loop, ir::Type::Void, {Count});
  Loop->Facts = &B.Code.Loops.emplace_back(ir::LoopFacts{
      .Site = Model.Facts->Site, .EntryGuard = Model.Facts->EntryGuard, .IsElementwise = true});
  {
    ir::Builder::Inside Iteration(B, Loop->Bodies.emplace_back(B.newBlock(true)));
    Loop->Facts->Counter = B.emit(Opcode::Counter, ir::Type::Index);
    Loop->Facts->Counter->Target = Count.Def;
    Body({Loop->Facts->Counter, ir::Range::lengths()});
  }
  return B.append(Loop);
}

Val restartCounter(ir::Builder &B, Op &Loop, Val First, Val Count) {
  ir::Block &Body = *Loop.Bodies[0];
  Op *Counter = B.create(Opcode::Counter, ir::Type::Index);
  std::tie(Counter->Target, Counter->Parent) = std::pair(Count.Def, &Body);
  Body.Ops.insert(Body.Ops.begin(), Counter);
  Op &Position = *std::exchange(Loop.Facts->Counter, Counter);
  Position.Code = Opcode::Add;
  Position.Operands = {First.Def, Counter};
  Position.Target = nullptr;
  Loop.Operands = {Count.Def};
  return {Counter, ir::Range::lengths()};
}

Val reserveDoubles(RegionIR &IR, Val Length, std::string Hint, int GuardNumber) {
  ir::Builder &B = IR.B;
  const Val Data = B.effect(rt::Reserve,
                            {B.name(rt::Task), B.index(IR.Result.Buffers++), B.name(rt::DoubleType),
                             B.name(rt::ForScratch), Length},
                            ir::Type::DoublePointer);
  Data.Def->Hint = {std::move(Hint)};
  B.guard(B.convert(Data, ir::Type::Bool, {}), GuardNumber)->Marks |= ir::mark::Immovable;
  return Data;
}

Val Copier::operator()(Op *Value) {
  if (auto Known = Copies.find(Value); Known != Copies.end())
    return anyValue(Known->second);
  if (!From.contains(*Value))
    return anyValue(Value);
  llvm::SmallVector<Val> Parts;
  for (Op *Operand : Value->Operands)
    Parts.push_back((*this)(Operand));
  Val Copy;
  if (Value->Ty == ir::Type::Index && Value->is(Opcode::Add)) { // Keeps sums in canonical form.
    Copy = B.add(Parts[0], Parts[1]);
  } else {
    Copy = anyValue(B.emit(Value->Code, Value->Ty, Parts));
    Copy.Def->Symbol = Value->Symbol;
  }
  Copies[Value] = Copy.Def;
  return Copy;
}

} // namespace rcc
