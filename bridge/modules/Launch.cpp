#include "bridge/modules/Launch.h"

#include "bridge/modules/ToR.h"
#include "reflection/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace rcc::modules {
namespace {

constexpr size_t Axes = 3;

/// The elements of a launch.
struct Domain : Shape {
  StringRef Source; ///< The argument that gave them.
  /// The input whose names the result takes.
  SEXP Model = R_NilValue;

  Sizes sizes() const { return Dimensions.empty() ? Sizes{Count} : Dimensions; }
};

Sizes readWholeNumbers(SEXP Value, const Place &Where) {
  const DataType Whole{Leaf::Signed, sizeof(std::int64_t), sizeof(std::int64_t)};
  Sizes Numbers(requireSizes(Whole, {std::nullopt}, Value, Where));
  storeItems(Whole, Value, Where, reinterpret_cast<char *>(Numbers.data()), Whole.Size);
  return Numbers;
}

Domain domainOfDim(const RExport &Export, SEXP Value) {
  Domain Found{{1, readWholeNumbers(Value, {DimFormal})}, DimFormal};
  const size_t Rank = Found.Dimensions.size();
  if (Rank == 0 || Rank > (Export.HasGrid ? Axes : 1))
    refuse({DimFormal}, Export.HasGrid ? "one, two or three lengths" : "a length", Value);
  for (auto [Axis, Length] : enumerate(Found.Dimensions)) {
    if (Length < 0 || (Rank > 1 && Length > INT_MAX))
      refuseElement({DimFormal}, "a length", Value, Axis);
    Found.Count = checkedMul(Found.Count, Length).value_or(INT64_MAX);
  }
  if (Found.Count > R_XLEN_T_MAX)
    refuse({DimFormal}, "gives more elements than a vector can have");
  return Found;
}

/// The items in `Value`, which must be as many as the elements, and have their `dim` or none.
Shape requireDomain(const Domain &Wanted, const DataType &Type, SEXP Value, const Place &Where) {
  std::optional<Shape> Found = shapeOf(Type, Value);
  if (Found && Found->Count == Wanted.Count &&
      (Found->Dimensions.size() < 2 || Wanted.Dimensions.size() < 2 ||
       Found->Dimensions == Wanted.Dimensions))
    return *Found;
  const Sizes Lengths = Type.isNumeric() ? Wanted.sizes() : Sizes{Wanted.Count};
  refuse(Where,
         describe(Type, map_to_vector(Lengths, itostr)) + " to match `" + Wanted.Source.str() + "`",
         Value);
}

Domain domainOf(const RExport &Export, const Arguments &Given) {
  if (!Export.uses(Role::Input))
    return domainOfDim(Export, Given[DimFormal]);
  std::optional<Domain> Found;
  for (const Parameter &Each : Export.Parameters) {
    if (Each.Use != Role::Input)
      continue;
    SEXP Value = Given[Each.Name];
    Shape Next =
        Found ? requireDomain(*Found, Each.Type, Value, {Each.Name}) : *shapeOf(Each.Type, Value);
    if (!Found || (Found->Dimensions.size() < 2 && Next.Dimensions.size() >= 2))
      Found = {Next, Each.Name, Each.Type.isScalar() ? Value : R_NilValue};
  }
  return *Found;
}

/// `Value` is NULL, a pair, or a sequence such as `2:9`.
void restrictAxis(rcc_grid &Grid, size_t Axis, SEXP Value, const Place &Where) {
  if (Value == R_NilValue)
    return;
  const Sizes Bounds = readWholeNumbers(Value, Where);
  if (Bounds.empty()) {
    Grid.end[Axis] = 0;
    return;
  }
  auto Jumps = [](std::int64_t Here, std::int64_t Next) {
    return Next <= Here || Next - 1 != Here;
  };
  if (Bounds.front() < 1 || Bounds.back() > Grid.size[Axis] || Bounds.front() > Bounds.back() ||
      (Bounds.size() > 2 && adjacent_find(Bounds, Jumps) != Bounds.end()))
    refuse(Where, "c(first, last) with 1 <= first <= last <= " + itostr(Grid.size[Axis]), Value);
  Grid.begin[Axis] = Bounds.front() - 1;
  Grid.end[Axis] = Bounds.back();
}

rcc_grid gridOf(const RExport &Export, const Domain &Elements, SEXP Range) {
  // The shape makes no difference to a kernel that cannot see it, and one long row runs fastest.
  if (!Export.HasGrid ||
      (Range == R_NilValue && !Export.uses(Role::Coordinate) && !Export.uses(Role::Context)))
    return rcc_grid1(Elements.Count);
  Sizes Lengths = Elements.sizes();
  const size_t Rank = Lengths.size();
  if (Rank > Axes)
    refuse({Elements.Source}, "has " + utostr(Rank) + " dimensions, and a launch has at most 3");
  Lengths.resize(Axes, 1);
  rcc_grid Grid = rcc_grid3(Lengths[0], Lengths[1], Lengths[2]);
  const Place Where{RangeFormal};
  if (Range == R_NilValue || (Rank == 1 && TYPEOF(Range) != VECSXP))
    restrictAxis(Grid, 0, Range, Where);
  else if (TYPEOF(Range) != VECSXP || std::cmp_not_equal(XLENGTH(Range), Rank))
    refuse(Where, "a list with a range or NULL for each of " + utostr(Rank) + " dimensions", Range);
  else
    for (size_t Axis = 0; Axis < Rank; ++Axis)
      restrictAxis(Grid, Axis, VECTOR_ELT(Range, Axis), Where.element(Axis));
  return Grid;
}

rcc_order orderOf(const RExport &Export) { return Export.IsSerial ? RCC_SERIAL : RCC_ANY_ORDER; }

void runLaunch(const RExport &Export, const Arguments &Given, function_ref<int()> Launch) {
  int Status = 0;
  Given.run([&] { Status = Launch(); });
  if (Status != 0)
    signalError("rcc_launch_error",
                "The launch of `" + Export.Name +
                    "` was abandoned: an rcc_require() failed, or memory ran out.");
}

/// Fills in what lies outside a range.
void prefill(const RExport &Export, const Domain &Elements, const Arguments &Given, char *Output) {
  if (SEXP Into = Given[IntoFormal]; Into != R_NilValue) {
    requireDomain(Elements, Export.Type, Into, {IntoFormal});
    storeItems(Export.Type, Into, {IntoFormal}, Output, Export.Type.Size);
  } else if (Given[RangeFormal] != R_NilValue) {
    std::fill_n(Output, Elements.Count * Export.Type.Size, 0);
  }
}

} // namespace

SEXP launchKernel(const RExport &Export, void *Entry, const Arguments &Given) {
  const Domain Elements = domainOf(Export, Given);
  rcc_grid Grid = rcc_ordered(gridOf(Export, Elements, Given[RangeFormal]), orderOf(Export));
  SmallVector<void *, 2> Leading(Export.HasGrid ? 1 : 0, &Grid);
  std::optional<ResultArray> Output;
  if (Export.hasValue()) {
    Leading.push_back(Output.emplace(Export.Type, Elements.Count).begin());
    prefill(Export, Elements, Given, Output->begin());
    Given.Away.lend(Output->begin(), Elements.Count * Export.Type.Size,
                    Given[RangeFormal] == R_NilValue ? device::Array::Undefined
                                                     : device::Array::Variable);
  }
  const auto Cells = Given.cells(Leading);
  auto *Kernel = reinterpret_cast<rcc_expanded *>(Entry);
  runLaunch(Export, Given, [&] {
    if (Given.Away && Export.HasGrid)
      return offloadForeach(Kernel, Cells.data(), &Grid, Export.NameInC.c_str());
    return Export.HasGrid ? rcc_run_foreach_grid(Kernel, Cells.data(), &Grid)
                          : rcc_run_foreach(Kernel, Cells.data(), Elements.Count, nullptr);
  });
  if (!Output)
    return Given.results(R_NilValue);
  Protected Value(Output->toR());
  if (Export.Type.isScalar() && Elements.Model != R_NilValue)
    copyShape(Elements.Model, Value);
  else
    shapeItems(Export.Type, Value, Elements.sizes());
  return Given.results(Value);
}

SEXP launchReduction(const RExport &Export, void *Entry, Converter *Convert,
                     const Arguments &Given) {
  const Domain Elements = domainOf(Export, Given);
  rcc_grid Grid = rcc_ordered(gridOf(Export, Elements, Given[RangeFormal]), orderOf(Export));
  const auto Cells = Given.cells(SmallVector<void *, 1>(Export.HasGrid ? 1 : 0, &Grid));
  const auto *Reducer = static_cast<const rcc_reducer *>(Entry);
  // A type's alignment divides its size.
  const DataType State{.Size = Reducer->accumulator_size,
                       .Alignment =
                           static_cast<std::int64_t>(MinAlign(Reducer->accumulator_size, 4096))};
  const Block Accumulator(State, 1), Result(Export.Type, *Export.Type.fixedCount());
  char *Total = Convert ? Accumulator.begin() : Result.begin();
  runLaunch(Export, Given, [&] {
    Reducer->initialize(Total);
    int Status = !Export.HasGrid ? rcc_run_reduce(Reducer, Cells.data(), Elements.Count, Total)
                 : Given.Away
                     ? offloadReduce(Reducer, Cells.data(), &Grid, Total, Export.NameInC.c_str())
                     : rcc_run_reduce_grid(Reducer, Cells.data(), &Grid, Total);
    if (Status == 0 && Convert)
      Convert(Result.begin(), Total);
    return Status;
  });
  return Given.results(load(Export.Type, Result.begin()));
}

} // namespace rcc::modules
