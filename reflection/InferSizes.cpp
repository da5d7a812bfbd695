#include "reflection/InferSizes.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace rcc {
namespace {

/// Whether `Size` grows with the parameter, so that its value tells the parameter's.
bool growsWith(const Extent &Size, unsigned Unknown) {
  auto Mentions = [&](const Extent &Part) { return is_contained(Part.parameters(), Unknown); };
  if (Size.Operands.empty() || !Mentions(Size))
    return true;
  const Extent &Left = Size.Operands[0], &Right = Size.Operands[1];
  if (Size.Kind == Extent::Quotient) // As in the n * (n + 1) / 2 of a packed triangle.
    return !Mentions(Right) && count(Left.parameters(), Unknown) > 1 && growsWith(Left, Unknown);
  if (Size.Kind == Extent::Remainder || (Size.Kind == Extent::Difference && Mentions(Right)))
    return false;
  return growsWith(Left, Unknown) && growsWith(Right, Unknown);
}

/// False unless `Size` is a product of different parameters.
bool findFactors(const Extent &Size, std::vector<Extent> &Factors) {
  if (Size.Kind == Extent::Product)
    return findFactors(Size.Operands[0], Factors) && findFactors(Size.Operands[1], Factors);
  bool IsNew = Size.Kind == Extent::Parameter && !is_contained(Factors, Size);
  Factors.push_back(Size);
  return IsNew;
}

/// The dimensions that `Type` would have as a matrix or an array; none if it cannot be one.
std::vector<Extent> factorsOf(const DataType &Type) {
  std::vector<Extent> Factors;
  if (!Type.isNumeric() || Type.Extents.size() != 1 || Type.Extents[0].Kind != Extent::Product ||
      !findFactors(Type.Extents[0], Factors))
    return {};
  return Factors;
}

class Planner {
public:
  explicit Planner(ArrayRef<Parameter> Parameters) : Parameters(Parameters) {
    while (step(/*MustBePlain=*/true) || step(/*MustBePlain=*/false)) {
    }
  }

  std::set<unsigned> unknownsOf(const Extent &Size) const {
    std::set<unsigned> Unknowns;
    for (unsigned Each : Size.parameters())
      if (none_of(Steps, [&](const Inference &Step) { return Step.Size == Each; }))
        Unknowns.insert(Each);
    return Unknowns;
  }

  std::vector<Inference> Steps;

private:
  bool step(bool MustBePlain) {
    for (auto [Array, Each] : enumerate(Parameters))
      for (auto [Axis, Size] : enumerate(Each.Type.Extents)) {
        std::set<unsigned> Unknowns = unknownsOf(Size);
        if (Unknowns.size() != 1 || (MustBePlain && Size.Kind != Extent::Parameter) ||
            !growsWith(Size, *Unknowns.begin()))
          continue;
        Steps.push_back(
            {*Unknowns.begin(), static_cast<unsigned>(Array), static_cast<unsigned>(Axis)});
        return true;
      }
    return false;
  }

  ArrayRef<Parameter> Parameters;
};

} // namespace

std::vector<Inference> inferSizes(std::vector<Parameter> &Parameters) {
  Planner ByLength(Parameters);
  bool NeedsDimensions = any_of(Parameters, [&](const Parameter &Each) {
    return !factorsOf(Each.Type).empty() && !ByLength.unknownsOf(Each.Type.Extents[0]).empty();
  });
  // If one product is read as a matrix then all are, so that a transposed argument is noticed.
  for (Parameter &Each : Parameters)
    if (std::vector<Extent> Factors = factorsOf(Each.Type); NeedsDimensions && !Factors.empty())
      Each.Type.Extents = std::move(Factors);

  std::vector<Inference> Steps = Planner(Parameters).Steps;
  for (const Inference &Step : Steps)
    Parameters[Step.Size].IsInferred = true;
  return Steps;
}

std::optional<std::int64_t> solve(const Extent &Size, unsigned Unknown, std::int64_t Actual,
                                  MutableArrayRef<std::int64_t> Arguments) {
  if (Size.Kind == Extent::Parameter)
    return Actual;
  auto At = [&](std::int64_t Guess) {
    Arguments[Unknown] = Guess;
    return Size.evaluate(Arguments).value_or(INT64_MAX);
  };
  std::int64_t Low = 0, High = std::int64_t{1} << 53U;
  while (Low < High) {
    std::int64_t Middle = Low + (High - Low) / 2;
    if (At(Middle) < Actual)
      Low = Middle + 1;
    else
      High = Middle;
  }
  return At(Low) == Actual && At(Low + 1) != Actual ? std::optional(Low) : std::nullopt;
}

} // namespace rcc
