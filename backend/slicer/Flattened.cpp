// Flattened.cpp: splits two subscripts into axes, for rcc_are_distinct() to test at run time.
//
//   y[i * n + j] against y[i * n + j - 1], with i sliced and j from 1 to n - 1
//
//   stride n: i        stride 1: j or j - 1, so anything from 0 to n - 1
//
// The run-time test alone makes this sound. The rest keeps remarks honest: a nest whose test
// could only pass by accident, such as that of y[i + j], is refused here.
#include "backend/slicer/Flattened.h"

#include "backend/slicer/Text.h"

namespace rcc::slicer {
namespace {

struct Axis {
  /// Its first term is positive.
  Polynomial Stride;
  /// What the stride is multiplied by, in each of the subscripts.
  std::array<Polynomial, 2> Values;
  bool IsSliced = false;

  std::int64_t factor() const { return Stride.Terms.begin()->second; }

  /// Whether the two strides are constant multiples of one thing.
  bool resembles(const Axis &Other) const {
    return Stride * Other.factor() == Other.Stride * factor();
  }
};

class Splitter {
public:
  explicit Splitter(const Nest &Loops) : Loops(Loops), Terms(Loops.Terms) {}

  bool addCounters(const std::array<Polynomial, 2> &Subscripts, const std::set<SymbolID> &Wanted) {
    for (const SlicedLoop &Loop : Loops.Loops) {
      Polynomial Stride = Subscripts[0].coefficientOf(Loop.Iteration), Value({Loop.Iteration}, 1);
      if (Stride != Subscripts[1].coefficientOf(Loop.Iteration))
        return false;
      if (Wanted.contains(Loop.Iteration))
        Axes.push_back({Stride * signOf(Stride), {Value, Value}, /*IsSliced=*/true});
    }
    for (auto [Side, Subscript] : llvm::enumerate(Subscripts))
      for (SymbolID Counter : Terms.countersOf(Subscript))
        if (!Loops.isIteration(Counter))
          add(Subscript.coefficientOf(Counter), Polynomial({Counter}, 1), Side);
    return true;
  }

  /// `Gap` is the invariant part of the second subscript, less that of the first.
  bool addGap(const Polynomial &Gap, const std::set<SymbolID> &Sizes) {
    Polynomial Rest;
    for (const auto &[Product, Coefficient] : Gap.Terms) {
      if (std::int64_t Factor = coarsestFactor(Product, Coefficient))
        add({Product, Factor}, Coefficient / Factor, 1);
      else if (Product.empty())
        add(1, Coefficient, 1);
      else if (isWholeRow(Product, Sizes))
        Rest = Rest + Polynomial(Product, Coefficient);
      else
        return false;
    }
    if (!Rest.isZero())
      add(Rest, 1, 1);
    return true;
  }

  bool isPlausible() const {
    return llvm::all_of(Axes, [&](const Axis &Each) {
      return Terms.canEvaluate(Each.Stride) && Terms.canEvaluate(Each.Values[0]) &&
             Terms.canEvaluate(Each.Values[1]) && !isOverrun(Each);
    });
  }

  std::string print() const {
    std::vector<std::string> Printed = {
        std::to_string(llvm::count_if(Axes, std::mem_fn(&Axis::IsSliced)))};
    for (const Axis &Each : Axes) {
      std::string Span = Terms.printSpan(Each.Values[0]), Other = Terms.printSpan(Each.Values[1]);
      Printed.push_back("{" + Terms.print(Each.Stride) + ", " +
                        (Span == Other ? Span : call("rcc_joined", {Span, Other})) + "}");
    }
    return call("rcc_are_distinct", Printed);
  }

private:
  static int signOf(const Polynomial &Stride) { return Stride.Terms.begin()->second < 0 ? -1 : 1; }

  void add(const Polynomial &Stride, const Polynomial &Value, std::size_t Side) {
    Polynomial Positive = Stride * signOf(Stride);
    auto Found = llvm::find_if(
        Axes, [&](const Axis &Each) { return !Each.IsSliced && Each.Stride == Positive; });
    Axis &Along = Found == Axes.end() ? Axes.emplace_back(Axis{Positive}) : *Found;
    Along.Values[Side] = Along.Values[Side] + Value * signOf(Stride);
  }

  /// The factor of the coarsest serial axis whose stride divides a term, or 0.
  std::int64_t coarsestFactor(const Monomial &Product, std::int64_t Coefficient) const {
    std::int64_t Factor = 0;
    for (const Axis &Each : Axes)
      if (!Each.IsSliced && Each.factor() > 0 &&
          Each.Stride == Polynomial(Product, Each.factor()) && Coefficient % Each.factor() == 0)
        Factor = std::max(Factor, Each.factor());
    return Factor;
  }

  /// Whether a term looks like the distance to another row, which the nest does not run into.
  bool isWholeRow(const Monomial &Product, const std::set<SymbolID> &Sizes) const {
    return (Product.size() > 1 || Sizes.contains(Product[0])) &&
           llvm::none_of(Axes, [&](const Axis &Each) {
             return Each.IsSliced && Each.Stride.Terms.contains(Product);
           });
  }

  /// How far apart two values on an axis can be, or 1 if that depends on the data.
  double width(const Axis &Along) const {
    std::optional<Range> A = Terms.constantSpan(Along.Values[0]);
    std::optional<Range> B = Terms.constantSpan(Along.Values[1]);
    return A && B ? static_cast<double>(std::max(A->High, B->High)) - std::min(A->Low, B->Low) : 1;
  }

  bool isOverrun(const Axis &Coarse) const {
    double Reach = 0;
    bool Matters = Coarse.IsSliced;
    for (const Axis &Fine : Axes)
      if (&Fine != &Coarse && Fine.resembles(Coarse) && Fine.factor() <= Coarse.factor()) {
        Reach += Fine.factor() * width(Fine);
        Matters |= Fine.IsSliced;
      }
    return Matters && width(Coarse) > 0 && Reach >= Coarse.factor();
  }

  const Nest &Loops;
  const Symbols &Terms;
  /// The sliced ones come first.
  std::vector<Axis> Axes;
};

} // namespace

std::optional<std::string> testDistinct(const Nest &Loops, const Polynomial &First,
                                        const Polynomial &Second, const std::set<SymbolID> &Wanted,
                                        const std::set<SymbolID> &Sizes) {
  Splitter Axes(Loops);
  if (Axes.addCounters({First, Second}, Wanted) &&
      Axes.addGap(Loops.Terms.offsetOf(Second - First), Sizes) && Axes.isPlausible())
    return Axes.print();
  return std::nullopt;
}

} // namespace rcc::slicer
