// Random.cpp: draws from R's random stream. They are never lazy, so they happen in R's order.
#include "frontend/builtins/Lower.h"

namespace rcc {

using ir::Builder;
using ir::Type;

// The row's first formal is the count, and the others are the parameters that Rmath takes.
Value lowerDraw(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Function &Definition = L.Whole.definitionOf(Call.Row);
  Val Count = requireCount(L, Call["n"]);
  std::vector<Value> Parameters;
  for (std::size_t Position = 1; Position < Definition.arity(); ++Position) {
    Value Parameter = completed(L, Call.numbers(Definition.formal(Position).Name));
    Val Given = Parameter.Size.Length;
    if (!Given.is(1) && !L.speculate(B.equal(Given, Count), why::Recycles, Assumption::SameLength))
      Parameter =
          completed(L, callBuiltin(L, "rep_len", {Parameter, scalar(B, Count, RCC_INTEGER)}));
    L.guard(B.both(B.either(B.boolean(Given.is(1)), B.less(B.index(0), Count)),
                   B.less(B.index(RCC_LOGICAL), Parameter.Tag)),
            why::ParameterUnusable);
    Parameters.push_back(Parameter);
  }
  bool GivesIntegers = Call.Row.Domain != rt::None;
  auto ArgumentsAt = [&](Val Index) {
    std::vector<Val> Arguments = {L.task(), B.name(Call.Row.Symbol)};
    for (const Value &Parameter : Parameters)
      Arguments.push_back(asDouble(
          B, elementAt(B, Parameter, linear(Parameter.Size.Length.is(1) ? B.index(0) : Index))));
    Arguments.resize(4, B.real(0));
    return Arguments;
  };
  auto Draw = [&](Val Index) {
    Val Drawn = B.effect(rt::Draw, ArgumentsAt(Index));
    L.guard(B.invert(isMissing(B, Drawn)), why::InvalidDraw);
    if (!GivesIntegers)
      return Drawn;
    L.guard(B.call(Call.Row.Domain, Drawn), why::DrawTooLarge);
    return B.convert(Drawn, Type::Index, Range::lengths());
  };

  L.Now.HasActed = true;
  rcc_type Result = GivesIntegers ? RCC_INTEGER : RCC_DOUBLE;
  if (Count.constant().value_or(ir::IntMax) <= RCC_SHORT_LENGTH) {
    std::vector<Val> Items;
    forEachIndex(L, Count, [&](Val Index) { Items.push_back(Draw(Index)); });
    return registers(B, std::move(Items), B.index(Result), {Count});
  }
  if (llvm::all_of(Parameters, [](const Value &Each) { return Each.Size.Length.is(1); })) {
    std::vector<Val> Arguments = ArgumentsAt(B.index(0));
    Arguments.push_back(Count);
    return resultOfRoutine(L, GivesIntegers ? rt::DrawIntegers : rt::DrawDoubles, Result, {Count},
                           Arguments, why::InvalidDraw);
  }
  Storage *Draws = allocate(L, Result, Count);
  emitLoop(L, Count, [&](Val Index) { storeElement(B, *Draws, Index, Draw(Index)); });
  return inMemory(B, Draws, B.index(Result), {Count});
}

Value lowerWeighted(Lowering &L, const Invocation &Call) {
  Val Count = requireCount(L, Call["size"]), Replaces = requireFlag(L, Call["replace"]);
  Value Weights = copyOf(L, Call.numbers("prob"), RCC_DOUBLE);
  Val Points = allocate(L, RCC_DOUBLE, Count)->Data;
  L.Now.HasActed = true;
  return resultOfRoutine(
      L, rt::DrawByWeight, RCC_INTEGER, {Count},
      {L.task(), Points, Count, dataOf(L.B, Weights), Weights.Size.Length, Replaces},
      why::InvalidWeights);
}

} // namespace rcc
