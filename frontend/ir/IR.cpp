#include "frontend/ir/IR.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <set>

namespace rcc::ir {
namespace {

void forEachBlock(Block &Root, std::set<const Subroutine *> &Entered,
                  llvm::function_ref<void(Op &)> Visit, llvm::function_ref<void(Block &)> Enter) {
  Enter(Root);
  for (Op *Each : Root.Ops) {
    Visit(*Each);
    for (Block *Body : Each->Bodies)
      forEachBlock(*Body, Entered, Visit, Enter);
    // A subroutine's body hangs below the block that first invokes it.
    if (Each->Callee && Each->Callee->Body->Parent == &Root && Entered.insert(Each->Callee).second)
      forEachBlock(*Each->Callee->Body, Entered, Visit, Enter);
  }
}

} // namespace

std::string SlotField::str() const {
  return "[" + std::to_string(Number) + "]." + std::string(Names[Is]) +
         (Is == Values ? "[" + std::to_string(Position) + "]" : "");
}

std::string NameHint::str() const {
  return Holds == Elements ? Name : Name + "_" + std::string(PartNames[Holds]);
}

bool Block::contains(const Op &Other) const {
  const Block *Home = Other.Parent;
  while (Home && Home != this)
    Home = Home->Parent;
  return Home != nullptr;
}

void walk(Block &Root, llvm::function_ref<void(Op &)> Visit) {
  std::set<const Subroutine *> Entered;
  forEachBlock(Root, Entered, Visit, [](Block &) {});
}

bool any(Block &Root, llvm::function_ref<bool(const Op &)> Test) {
  bool Found = false;
  walk(Root, [&](Op &Each) { Found = Found || Test(Each); });
  return Found;
}

void eraseIf(Block &Root, llvm::function_ref<bool(const Op &)> Test) {
  std::set<const Subroutine *> Entered;
  forEachBlock(
      Root, Entered, [](Op &) {},
      [&](Block &Each) { llvm::erase_if(Each.Ops, [&](const Op *O) { return Test(*O); }); });
}

std::vector<Op *> capturedBy(Block &Root, llvm::ArrayRef<Op *> AlsoUsed) {
  llvm::SetVector<Op *, std::vector<Op *>> Captured;
  auto Use = [&](llvm::ArrayRef<Op *> Values) {
    for (Op *Value : Values)
      if (Value->Parent && !Root.contains(*Value))
        Captured.insert(Value);
  };
  walk(Root, [&](Op &Each) {
    Use(Each.Operands);
    if (Each.Callee)
      Use(Each.Callee->Results);
  });
  Use(AlsoUsed);
  return Captured.takeVector();
}

Affine linearForm(const Op &Value) {
  if (Value.is(Opcode::Constant))
    return {.Offset = Value.Integer};
  std::optional<Affine> Form;
  if (Value.is(Opcode::Add) || Value.is(Opcode::Subtract))
    Form = linearForm(*Value.Operands[0])
               .plus(linearForm(*Value.Operands[1]), Value.is(Opcode::Add) ? 1 : -1);
  else if (Value.is(Opcode::Multiply) && Value.Operands[0]->is(Opcode::Constant))
    Form = Affine().plus(linearForm(*Value.Operands[1]), Value.Operands[0]->Integer);
  constexpr std::size_t MostTerms = 6;
  bool IsTame =
      Form && Form->Terms.size() <= MostTerms && llvm::all_of(Form->Terms, [](const auto &Term) {
        return std::abs(Term.second) <= LargestFactor;
      });
  return IsTame ? *Form : Affine{.Terms = {{&Value, 1}}};
}

bool isNeverNegative(const Op &Value, int Depth) {
  constexpr int Deepest = 8;
  if (Value.is(Opcode::Constant))
    return Value.Real >= 0;
  if (Value.is(Opcode::Multiply) && Value.Operands[0] == Value.Operands[1])
    return true;
  if (Value.is(Opcode::Add) || Value.is(Opcode::Multiply))
    return Depth < Deepest &&
           llvm::all_of(
               Value.Operands, [&](const Op *Part) { return isNeverNegative(*Part, Depth + 1); });
  return Value.has(flag::NeverNegative);
}

} // namespace rcc::ir
