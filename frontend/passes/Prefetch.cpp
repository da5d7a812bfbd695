// Prefetch.cpp: asks early for the elements that later iterations will reach through a subscript.
//
//   for (e in seq_along(from)) { v <- from[e]; while (parent[v] != v) v <- parent[v]; ... }
//
// The processor runs ahead of a cache miss by itself, but not past a branch that it mispredicts. So
// a loop with a `while` inside waits for each miss in turn. Here `parent[from[e + 8]]` is on its
// way in the meantime. A prefetch has no effect, whatever the address.
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/SetVector.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;

namespace {

constexpr std::int64_t Distance = 8;
constexpr std::size_t MostTargets = 3;

/// The vectors from outside `Body` that it reads at the subscript `Source`, or near it.
llvm::SetVector<Op *> targetsOf(const Op &Source, ir::Block &Body) {
  std::set<const Op *> Copies = {&Source};
  llvm::SetVector<Op *> Targets;
  ir::walk(Body, [&](const Op &Each) {
    if (Each.Operands.empty())
      return;
    bool Shifts = Each.is(Opcode::Subtract) && Each.Operands[1]->is(Opcode::Constant);
    bool Converts = Each.is(Opcode::Convert) || Each.Symbol == rt::AsIndex;
    if ((Shifts || Converts || Each.is(Opcode::Read)) && Copies.contains(Each.Operands[0]))
      Copies.insert(&Each);
    else if (Each.is(Opcode::Write) && Copies.contains(Each.Operands[1]))
      Copies.insert(Each.Operands[0]);
    else if (Each.is(Opcode::Load) && Copies.contains(Each.Operands[1]) &&
             !Body.contains(*Each.Operands[0]) && Targets.size() < MostTargets)
      Targets.insert(Each.Operands[0]);
  });
  return Targets;
}

void prefetchIn(ir::Builder &B, Op &Loop) {
  ir::Block &Body = *Loop.Bodies[0];
  if (!Loop.Facts->Counter ||
      !ir::any(Body, [](const Op &Each) { return Each.Facts && Each.Operands.empty(); }))
    return;
  if (ir::any(Body, [](const Op &Each) { return Each.Callee || Each.is(Opcode::Launch); }))
    return; // Those cannot see the inputs' slots.
  std::vector<Op *> Sources;
  ir::walk(Body, [&](Op &Each) {
    if (!Each.is(Opcode::Load) || (Each.Ty != Type::Int && Each.Ty != Type::Double) ||
        !Each.Operands[0]->is(Opcode::Input))
      return;
    Affine Index = ir::linearForm(*Each.Operands[1]);
    if (Index.Terms.contains(Loop.Facts->Counter) && Index.Terms[Loop.Facts->Counter] == 1)
      Sources.push_back(&Each);
  });
  for (Op *Source : Sources)
    if (llvm::SetVector<Op *> Targets = targetsOf(*Source, Body); !Targets.empty())
      insertOps(B, *Source->Parent, positionOf(*Source) + 1, [&] {
        Val Last = B.add(B.lengthOfInput(Source->Operands[0]->Slot.Number), -1);
        Val Later = B.load(anyValue(Source->Operands[0]),
                           B.min(B.add(anyValue(Source->Operands[1]), Distance), Last));
        if (Later.type() == Type::Double)
          Later = B.call(rt::AsInteger, Later);
        for (Op *Target : Targets)
          B.effect(rt::Prefetch, {anyValue(Target), Later});
      });
}

} // namespace

void prefetch(RegionIR &IR) {
  forEachSerialLoop(*IR.Code.Body, [&](Op &Loop) { prefetchIn(IR.B, Loop); });
}

} // namespace rcc
