#include "frontend/passes/Accumulation.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

constexpr std::size_t LargestBody = 24;

/// The one op of `Body` that is of this kind, if all the others only compute, load or poll.
Op *soleWorker(const ir::Block &Body, Opcode Kind) {
  Op *Found = nullptr;
  for (Op *Each : Body.Ops) {
    bool IsPlain = (Each->isPure() && !Each->has(ir::flag::Pinned)) || Each->is(Opcode::Load) ||
                   Each->is(Opcode::Counter) || Each->is(Opcode::Poll);
    if (!IsPlain && (!Each->is(Kind) || std::exchange(Found, Each)))
      return nullptr;
  }
  return Body.Ops.size() <= LargestBody ? Found : nullptr;
}

bool isCounted(const Op &Loop) {
  return !Loop.Operands.empty() && Loop.Facts->Repeats && !Loop.Facts->WhySerial;
}

/// The store must move on by one element in the inner loop, and by one or none in the outer.
bool findSkew(Accumulation &Nest) {
  const Op &Index = *Nest.Store->Operands[1];
  Nest.Skew = strideOf(Index, *Nest.Outer).value_or(-1);
  return strideOf(Index, *Nest.Inner) == 1 && (Nest.Skew == 0 || Nest.Skew == 1);
}

/// The vector must be read once, at the element that is stored.
bool findOldValue(Accumulation &Nest) {
  const Op &Store = *Nest.Store;
  int Reads = 0;
  ir::walk(*Nest.Outer->Bodies[0], [&](Op &Each) {
    if (&Each != &Store && llvm::is_contained(Each.Operands, Store.Operands[0]) && ++Reads == 1)
      Nest.Old = &Each;
  });
  return Reads == 1 && Nest.Old->is(Opcode::Load) && Nest.Old->Operands[1] == Store.Operands[1] &&
         Nest.Old->Parent == Store.Parent && positionOf(*Nest.Old) < positionOf(Store);
}

} // namespace

std::optional<Accumulation> Accumulation::find(Op &Outer) {
  const ir::Block &Body = *Outer.Bodies[0];
  Accumulation Nest{&Outer, isCounted(Outer) ? soleWorker(Body, Opcode::Loop) : nullptr};
  if (!Nest.Inner || !isCounted(*Nest.Inner) || Body.contains(*Nest.Inner->Operands[0]))
    return std::nullopt;
  Nest.Store = soleWorker(*Nest.Inner->Bodies[0], Opcode::Store);
  const bool Matches = Nest.Store && !Body.contains(*Nest.Store->Operands[0]) && findSkew(Nest) &&
                       findOldValue(Nest);
  return Matches ? std::optional(Nest) : std::nullopt;
}

} // namespace rcc
