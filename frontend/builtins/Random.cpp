// Random.cpp: draws from R's random stream. They are never lazy, so they happen in R's order.
#include "frontend/builtins/Lower.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

/// Each parameter has one element, or `Count`.
Value draw(Lowering &L, rt::Symbol Family, rt::Symbol Domain, Val Count,
           llvm::ArrayRef<Value> Parameters) {
  Builder &B = L.B;
  const bool GivesIntegers = Domain != rt::None;
  auto ArgumentsAt = [&](Val Index) {
    std::vector<Val> Arguments = {L.task(), B.name(Family)};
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
    L.guard(B.call(Domain, Drawn), why::DrawTooLarge);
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

/// A family that R draws as one standard number, whatever ordinary parameters it has. Its draws are
/// then made all at once, and need not wait for the parameters.
struct StandardForm {
  rt::Symbol Family, Drawn;
  std::array<double, 2> Standard;
};

constexpr StandardForm StandardForms[] = {{rt::Runif, rt::Runif, {0, 1}},
                                          {rt::Rnorm, rt::Rnorm, {0, 1}},
                                          {rt::Rlnorm, rt::Rnorm, {0, 1}},
                                          {rt::Rexp, rt::Rexp, {1, 0}}};

/// Requires the parameters to be ordinary. Gives the low end or the centre, and the last parameter.
std::pair<Val, Val> requireOrdinary(Lowering &L, rt::Symbol Family,
                                    llvm::ArrayRef<Val> Parameters) {
  Builder &B = L.B;
  const Val Start = Family == rt::Rexp ? B.real(0) : asDouble(B, Parameters[0]);
  const Val Last = asDouble(B, Parameters.back()), Infinity = B.real(RCC_INF);
  for (const Val Holds :
       {B.less(B.real(-RCC_INF), Start), B.less(Start, Infinity), B.less(Last, Infinity),
        B.less(Family == rt::Runif ? Start : B.real(0), Last)})
    if (!B.isKnown(Holds)) { // Even if it is known to fail, the next version need not give up.
      B.guard(Holds, L.addGuard(Guard::Retry, why::DegenerateDistribution, Assumption::Ordinary));
      B.assume(Holds);
    }
  return {Start, Last};
}

Val rescale(Lowering &L, rt::Symbol Family, Val Drawn, llvm::ArrayRef<Val> Parameters) {
  Builder &B = L.B;
  const auto [Start, Last] = requireOrdinary(L, Family, Parameters);
  auto Is = [&](Val Number, double Wanted) { return Number.Def == B.real(Wanted).Def; };
  const Val Scale = Family == rt::Runif && !Is(Start, 0) ? B.subtract(Last, Start) : Last;
  const Val Offset = Is(Scale, 1) ? Drawn : B.multiply(Scale, Drawn);
  // Only a product that underflows is -0, which adding 0 would change.
  const bool Shifts = Family != rt::Rexp && !(Is(Start, 0) && Is(Scale, 1));
  const Val Number = Shifts ? B.add(Start, Offset) : Offset;
  return Family == rt::Rlnorm ? B.call(rt::SimdExp, {Number, B.real(1)}) : Number;
}

std::optional<Value> drawStandard(Lowering &L, rt::Symbol Family, Val Count,
                                  std::vector<Value> Parameters) {
  Builder &B = L.B;
  const auto *Form = std::ranges::find(StandardForms, Family, &StandardForm::Family);
  if (Form == std::end(StandardForms) || !L.mayAssume(Assumption::Ordinary) ||
      L.Options.ForDevice || L.Options.IsPortable)
    return std::nullopt;
  std::vector<Value> Standard;
  bool IsStandard = Family == Form->Drawn;
  for (auto [Given, Number] : llvm::zip(Parameters, Form->Standard)) {
    Standard.push_back(scalar(B, B.real(Number), RCC_DOUBLE));
    Given = reshape(L, Given, {Given.Size.Length});
    IsStandard &=
        Given.isScalar() && asDouble(B, requireScalar(L, Given)).Def == B.real(Number).Def;
  }
  if (llvm::all_of(Parameters, std::mem_fn(&Value::isScalar))) // Then no element needs a guard.
    requireOrdinary(L, Family,
                    {requireScalar(L, Parameters[0]), requireScalar(L, Parameters.back())});
  Value Drawn = draw(L, Form->Drawn, rt::None, Count, Standard);
  if (IsStandard)
    return Drawn;
  Parameters.insert(Parameters.begin(), Drawn);
  return mapElements(L, std::move(Parameters), B.index(RCC_DOUBLE),
                     [&L, Family](llvm::ArrayRef<Val> Items) {
                       return rescale(L, Family, Items[0], Items.drop_front());
                     });
}

} // namespace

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
  if (std::optional<Value> Scaled = drawStandard(L, Call.Row.Symbol, Count, Parameters))
    return *Scaled;
  return draw(L, Call.Row.Symbol, Call.Row.Domain, Count, Parameters);
}

// The first few of a permutation of 1:n. Each pick moves the last number of the pool to its place,
// and those few moves are all that need be kept.
Value lowerDistinct(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Val Count = requireCount(L, Call["size"]), Pool = requireCount(L, Call["n"]);
  std::vector<std::pair<Val, Val>> Moves;
  auto NumberAt = [&](Val Place) {
    Val Number = B.narrow(B.add(Place, 1), {1, ir::IntMax});
    for (auto [To, Moved] : Moves)
      Number = B.select(B.equal(Place, To), Moved, Number);
    return Number;
  };
  std::vector<Val> Picks;
  forEachIndex(L, Count, [&](Val Done) {
    const Val Left = B.narrow(B.subtract(Pool, Done), {1, ir::IntMax});
    const Val Place = requireScalar(
        L, draw(L, rt::Rindex, rt::FitsInteger, B.index(1), scalar(B, Left, RCC_INTEGER)));
    Picks.push_back(NumberAt(Place));
    const Val Last = NumberAt(B.add(Left, -1));
    Moves.emplace_back(Place, Last);
  });
  return registers(B, std::move(Picks), B.index(RCC_INTEGER), {Count});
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
