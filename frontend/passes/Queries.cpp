#include "frontend/passes/Passes.h"

namespace rcc {

using ir::Opcode;

bool isInnermost(ir::Block &Body) {
  return !ir::any(Body, [](const ir::Op &Each) { return Each.Facts || Each.Callee; });
}

const ir::Op *baseOf(const ir::Op *Pointer) {
  while (Pointer->is(Opcode::Add) || Pointer->is(Opcode::Read))
    Pointer = Pointer->Operands[0];
  return Pointer;
}

bool dependsOnLoad(const ir::Op &Value, const ir::Block &Body) {
  std::set<const ir::Op *> Seen;
  for (std::vector Pending = {&Value}; !Pending.empty();) {
    const ir::Op *Next = Pending.back();
    Pending.pop_back();
    if (!Body.contains(*Next) || !Seen.insert(Next).second)
      continue;
    if (Next->is(Opcode::Load))
      return true;
    Pending.insert(Pending.end(), Next->Operands.begin(), Next->Operands.end());
  }
  return false;
}

std::optional<std::int64_t> strideOf(const ir::Op &Index, const ir::Op &Loop) {
  const ir::Block &Body = *Loop.Bodies[0];
  if (!Body.contains(Index) || Index.is(Opcode::Counter))
    return &Index == Loop.Facts->Counter;
  auto StaysPut = [&](const ir::Op *Part) { return strideOf(*Part, Loop) == 0; };
  if (Index.is(Opcode::Cell) && llvm::all_of(llvm::drop_begin(Index.Operands), StaysPut))
    return strideOf(*Index.Operands[0], Loop);
  const Affine Form = ir::linearForm(Index);
  if (Form.Terms.contains(&Index))
    return Index.isPure() && llvm::all_of(Index.Operands, StaysPut) ? std::optional(0)
                                                                    : std::nullopt;
  std::int64_t Stride = 0;
  for (auto [Term, Factor] : Form.Terms) {
    std::optional<std::int64_t> Own = strideOf(*static_cast<const ir::Op *>(Term), Loop);
    if (!Own)
      return std::nullopt;
    Stride += Factor * *Own;
  }
  return Stride;
}

bool comparesIndices(const ir::Op &Condition, bool OrEquates) {
  if (Condition.Ty != ir::Type::Bool || (Condition.is(Opcode::Equal) && !OrEquates))
    return false;
  return llvm::any_of(Condition.Operands, [&](const ir::Op *Part) {
    return Part->Ty == ir::Type::Index || comparesIndices(*Part, OrEquates);
  });
}

bool isScalarCall(const ir::Op &Each) {
  return Each.has(ir::flag::Pinned) && !Each.has(ir::flag::HasLanes);
}

std::size_t insertOps(ir::Builder &B, ir::Block &Home, std::size_t Index,
                      llvm::function_ref<void()> Work) {
  ir::Block &Scratch = B.Code.Blocks.emplace_back();
  {
    ir::Builder::Inside Building(B, &Scratch, true);
    Work();
  }
  for (ir::Op *New : Scratch.Ops) {
    New->Parent = &Home;
    for (ir::Block *Body : New->Bodies)
      Body->Parent = &Home;
  }
  Home.Ops.insert(Home.Ops.begin() + static_cast<std::ptrdiff_t>(Index), Scratch.Ops.begin(),
                  Scratch.Ops.end());
  return Scratch.Ops.size();
}

} // namespace rcc
