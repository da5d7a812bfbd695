// Accesses.cpp: subscripts are compared dimension by dimension, since each is within bounds.
//
//   d[i + 1, j + 1] <- d[i, j + 1] + d[i + 1, j]      # the vectors (1, 0) and (0, 1)
#include "frontend/passes/Accesses.h"

#include "frontend/passes/Passes.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

/// Narrows `Vector` by one dimension's subscripts. False if they are never equal.
bool constrain(DependenceVector &Vector, const Op &First, const Op &Second,
               llvm::ArrayRef<const Op *> Nest) {
  const Affine Form = ir::linearForm(First), Other = ir::linearForm(Second);
  if (Form.Terms != Other.Terms)
    return true;
  std::optional<std::size_t> Level;
  for (const void *Key : llvm::make_first_range(Form.Terms)) {
    const auto *Term = static_cast<const Op *>(Key);
    if (!Nest[0]->Bodies[0]->contains(*Term))
      continue;
    const auto *Loop =
        llvm::find_if(Nest, [&](const Op *Each) { return Each->Facts->Counter == Term; });
    if (Loop == Nest.end() || Level)
      return true;
    Level = Loop - Nest.begin();
  }
  const std::int64_t Gap = Form.Offset - Other.Offset;
  if (!Level)
    return Gap == 0;
  const std::int64_t Stride = Form.Terms.at(Nest[*Level]->Facts->Counter);
  std::optional<std::int64_t> &Distance = Vector[*Level];
  if (Gap % Stride != 0 || Distance.value_or(Gap / Stride) != Gap / Stride)
    return false;
  Distance = Gap / Stride;
  return true;
}

} // namespace

std::vector<Access> accessesOf(ir::Block &Body) {
  std::vector<Access> Accesses;
  ir::walk(Body, [&](Op &Each) {
    const bool IsElement = Each.is(Opcode::Load) || Each.is(Opcode::Store);
    if (IsElement || Each.is(Opcode::Effect) || Each.is(Opcode::Write) || Each.is(Opcode::Invoke))
      for (const Op *Operand : Each.Operands)
        if (Operand->isPointer() && !Body.contains(*baseOf(Operand)))
          Accesses.push_back({&Each, baseOf(Operand), IsElement ? Each.Operands[1] : nullptr});
  });
  return Accesses;
}

// A routine that fills a vector takes it first.
std::vector<const Op *> writtenBy(const Op &Each) {
  if (Each.is(Opcode::Write))
    return {Each.Operands[0]};
  std::vector<const Op *> Bases;
  if (Each.is(Opcode::Store) || Each.is(Opcode::Effect))
    for (const Op *Part : llvm::ArrayRef(Each.Operands)
                              .take_front(Each.has(ir::flag::Pinned) && !Each.has(ir::flag::Draws)
                                              ? 1
                                              : Each.Operands.size()))
      if (Part->isPointer())
        Bases.push_back(baseOf(Part));
  return Bases;
}

std::set<const Op *> changedBy(ir::Block &Body) {
  std::set<const Op *> Changed;
  ir::walk(Body, [&](const Op &Each) {
    for (const Op *Base : writtenBy(Each))
      Changed.insert(Base);
  });
  return Changed;
}

bool mayChangeObjects(const Op &Each) {
  return Each.Callee ||
         (Each.is(Opcode::Effect) && Each.has(ir::flag::MainThread) &&
          !Each.has(ir::flag::Pinned) &&
          (!remembers(Each) || Each.Operands.size() <= 1 || !Each.Operands[1]->isPointer()));
}

std::optional<DependenceVector> dependenceOf(const Access &From, const Access &To,
                                             llvm::ArrayRef<const Op *> Nest) {
  DependenceVector Vector(Nest.size());
  const Op *P = From.Index, *Q = To.Index;
  if (!P || !Q)
    return Vector;
  const Op *Pointer = From.User->Operands[0], *Other = To.User->Operands[0];
  if (Pointer != Other && (Pointer->is(Opcode::Add) || Other->is(Opcode::Add)))
    return Vector;
  // The column of an array's element is a cell in turn.
  for (; P->is(Opcode::Cell) && Q->is(Opcode::Cell); P = P->Operands[1], Q = Q->Operands[1]) {
    if (P->Operands[2] != Q->Operands[2] || Nest[0]->Bodies[0]->contains(*P->Operands[2]))
      return Vector;
    if (!constrain(Vector, *P->Operands[0], *Q->Operands[0], Nest))
      return std::nullopt;
  }
  return constrain(Vector, *P, *Q, Nest) ? std::optional(Vector) : std::nullopt;
}

bool allDependences(llvm::ArrayRef<const Op *> Nest,
                    llvm::function_ref<bool(const Access &, const DependenceVector &)> Test) {
  const std::vector<Access> Accesses = accessesOf(*Nest[0]->Bodies[0]);
  for (const Access &Store : Accesses)
    for (const Access &Other : Accesses)
      if (Store.writes() && Store.Base == Other.Base)
        if (const std::optional<DependenceVector> Vector = dependenceOf(Store, Other, Nest);
            Vector && !Test(Store, *Vector))
          return false;
  return true;
}

} // namespace rcc
