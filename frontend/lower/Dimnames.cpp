#include "frontend/lower/Dimnames.h"

#include "frontend/lower/Labels.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

/// What is left of one cell has a name only if just one dimension has labels.
Labels afterDropping(ir::Builder &B, const Shape &Matrix) {
  const Val Down = firstLabel(B, Matrix.Names, 0), Across = firstLabel(B, Matrix.Names, 1);
  const Val OfCell =
      B.select(B.equal(Down, 0), Across, B.select(B.equal(Across, 0), Down, B.index(0)));
  return vectorLabels(B.select(B.equal(Matrix.Rows, 1),
                               B.select(B.equal(Matrix.Columns, 1), OfCell, Across), Down));
}

} // namespace

std::optional<Labels> labelsOfAlgebra(ir::Builder &B, const Builtin &Row,
                                      llvm::ArrayRef<Shape> Given, const Shape &Result) {
  if (Row.Name == "drop" && Given[0].isMatrix() && fitsMatrix(Given[0].Names))
    return Result.isMatrix() ? Given[0].Names : afterDropping(B, Given[0]);
  const std::optional<Sides> From =
      Given.size() - 1 < Row.Dimnames.size() ? Row.Dimnames[Given.size() - 1] : std::nullopt;
  if (!From)
    return std::nullopt;
  // The names of a vector count for nothing in a product. Elsewhere, R makes a matrix of it first.
  auto IsUnderstood = [&](const Shape &Each) {
    return Each.isMatrix() ? fitsMatrix(Each.Names)
                           : Each.Length && (!Each.Names || Row.Name == "%*%");
  };
  if (!llvm::all_of(Given, IsUnderstood))
    return std::nullopt;
  auto Along = [&](const Shape &Source, std::size_t Dimension) {
    return Source.isMatrix() ? firstLabel(B, Source.Names, Dimension) : B.index(0);
  };
  const Val Down = Along(Given.front(), From->Down);
  return Result.isMatrix() ? matrixLabels(Down, Along(Given.back(), From->Across))
                           : vectorLabels(Down);
}

} // namespace rcc
