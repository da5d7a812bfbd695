// Fold.cpp: the loops behind reductions.
#include "frontend/builtins/Fold.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Scalars.h"

namespace rcc {

using ir::Builder;
using ir::Opcode;

namespace {

void describeReduction(Lowering &L, ir::LoopFacts &Loop, const Accumulators &Totals) {
  if (isTooLight(L))
    Loop.WhySerial = why::LightReduction;
  else
    Loop.Reduces = Totals.describe();
}

/// Emits `do ... while (!Step())`, for a few steps that each poll for themselves.
void repeatUntil(Lowering &L, llvm::function_ref<Val()> Step) {
  Builder &B = L.B;
  ir::Op *Scope = B.create(Opcode::Scope, ir::Type::Void);
  {
    Builder::Inside Within(B, Scope->Bodies.emplace_back(B.newBlock()));
    ir::Op *Loop = B.create(Opcode::Loop, ir::Type::Void);
    Loop->Facts = &B.Code.Loops.emplace_back(
        ir::LoopFacts{.Site = L.siteOf(*L.Walk.Expression),
                      .EntryGuard = L.addInterruptGuard(why::ElementNeedsR),
                      .WhySerial = why::StopsEarly});
    {
      Builder::Inside Iteration(B, Loop->Bodies.emplace_back(B.newBlock(true)));
      B.when(Step(), [&] { B.emit(Opcode::Goto, ir::Type::Void)->Target = Scope; });
    }
    B.append(Loop);
  }
  B.append(Scope);
}

} // namespace

bool isTooLight(const Lowering &L) { return L.Loop.Depth > 0 && !L.Options.ForDevice; }

Accumulators::Accumulators(Builder &B, const Fold &How) : B(B), How(How) {
  for (Val Start : How.Identity)
    B.write(Variables.emplace_back(B.variable(Start.type(), "total")), Start);
}

Tuple Accumulators::read() const {
  Tuple Now;
  for (auto [Variable, Start] : llvm::zip(Variables, How.Identity))
    Now.push_back(B.read(Variable, Start.Bounds));
  return Now;
}

void Accumulators::include(const Tuple &Part) const {
  for (auto [Variable, New] : llvm::zip(Variables, How.Merge(read(), Part)))
    B.write(Variable, New);
}

ir::Reduction Accumulators::describe() const {
  ir::Reduction Parts{.Variables = Variables, .Combiner = &B.Code.Blocks.emplace_back()};
  Builder::Inside Combiner(B, Parts.Combiner, true);
  Tuple Left, Right;
  for (Val Start : How.Identity) {
    Parts.Identity.push_back(Start.Def);
    Left.push_back(
        {Parts.Left.emplace_back(B.emit(Opcode::Parameter, Start.type())), Start.Bounds});
    Right.push_back(
        {Parts.Right.emplace_back(B.emit(Opcode::Parameter, Start.type())), Start.Bounds});
  }
  for (Val Merged : How.Merge(Left, Right))
    Parts.Merged.push_back(Merged.Def);
  return Parts;
}

Tuple fold(Lowering &L, const Value &X, const Fold &How) {
  Builder &B = L.B;
  auto Lift = [&](Position Where) { return How.Lift(elementAt(B, X, Where), Where.Linear); };
  if (X.has(Elements::Registers) && X.Size.Length.constant()) {
    std::optional<Tuple> Total;
    forEachIndex(L, X.Size.Length, [&](Val Index) {
      Total = Total ? How.Merge(*Total, Lift(linear(Index))) : Lift(linear(Index));
    });
    return Total.value_or(How.Identity);
  }
  if (X.Data->ByCell && How.IsAssociative && L.Options.ForDevice) // A nest is no reduce kernel.
    return fold(L, completed(L, X), How);
  Accumulators Totals(B, How);
  if (X.Data->ByCell) {
    forEachPosition(L, X.Size, true, [&](Position Where) { Totals.include(Lift(Where)); });
  } else {
    ir::LoopFacts &Loop =
        emitLoop(L, X.Size.Length, [&](Val Index) { Totals.include(Lift(linear(Index))); });
    if (How.IsAssociative)
      describeReduction(L, Loop, Totals);
    else
      Loop.WhySerial = why::CombinesInOrder;
  }
  markComputed(L, X);
  return Totals.read();
}

// It goes over blocks, each a plain fold that can have lanes and threads. They grow, so that they
// are few, and yet the elements that are read are a bounded multiple of those that were needed. The
// last has most of them, or else none might be worth starting threads for.
Tuple foldUntil(Lowering &L, const Value &X, const Fold &How,
                llvm::function_ref<Val(const Tuple &)> IsSettled) {
  constexpr std::int64_t FirstBlock = 256, Growth = 4, LastGrowth = 16;
  Builder &B = L.B;
  const Val Length = X.Size.Length;
  // R computes every element first, and any of them may warn.
  if (X.Data->IsGuarded || X.Data->ByCell || Length.Bounds.High <= FirstBlock ||
      L.Options.ForDevice)
    return fold(L, X, How);
  Accumulators Totals(B, How);
  ir::Op *Done = B.variable(ir::Type::Index, "done");
  B.write(Done, B.index(0));
  repeatUntil(L, [&] {
    const Val Start = B.read(Done, Range::lengths());
    const Val IsLast =
        B.lessEqual(Length, B.add(B.multiply(B.index(LastGrowth), Start), FirstBlock));
    const Val End = B.select(IsLast, Length, B.add(B.multiply(B.index(Growth), Start), FirstBlock));
    Accumulators Block(B, How);
    ir::LoopFacts &Loop =
        emitLoop(L, B.narrow(B.subtract(End, Start), Range::lengths()), [&](Val Offset) {
          const Val Index = B.narrow(B.add(Start, Offset), {0, ir::IntMax - 1});
          Block.include(How.Lift(elementAt(B, X, linear(Index)), Index));
        });
    describeReduction(L, Loop, Block);
    Totals.include(Block.read());
    B.write(Done, End);
    return B.either(B.equal(End, Length), IsSettled(Totals.read()));
  });
  markComputed(L, X);
  return Totals.read();
}

Fold anyOf(Builder &B, std::size_t Count, std::function<Tuple(Val)> Tests) {
  return {Tuple(Count, {B.boolean(false).Def, {0, 1}}),
          [Tests = std::move(Tests)](Val Item, Val) { return Tests(Item); },
          [&B](const Tuple &Earlier, const Tuple &Later) {
            Tuple Merged;
            for (auto [First, Second] : llvm::zip(Earlier, Later))
              Merged.push_back(B.either(First, Second));
            return Merged;
          }};
}

} // namespace rcc
