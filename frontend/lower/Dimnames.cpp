#include "frontend/lower/Dimnames.h"

#include "frontend/lower/Labels.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

/// A dimension of an argument.
struct Side {
  std::size_t Argument, Dimension;
};

/// Where the labels of the result's rows come from, and those of its columns if it has any.
struct Rule {
  std::string_view Name;
  std::size_t Arguments;
  Side Down, Across;
};

constexpr Rule Rules[] = {{"t", 1, {0, 1}, {0, 0}},          {"%*%", 2, {0, 0}, {1, 1}},
                          {"crossprod", 1, {0, 1}, {0, 1}},  {"crossprod", 2, {0, 1}, {1, 1}},
                          {"tcrossprod", 1, {0, 0}, {0, 0}}, {"tcrossprod", 2, {0, 0}, {1, 0}},
                          {"solve", 1, {0, 1}, {0, 0}},      {"solve", 2, {0, 1}, {1, 1}},
                          {"rowSums", 1, {0, 0}, {}},        {"rowMeans", 1, {0, 0}, {}},
                          {"colSums", 1, {0, 1}, {}},        {"colMeans", 1, {0, 1}, {}}};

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
  const Rule *Found = llvm::find_if(Rules, [&](const Rule &Each) {
    return Each.Name == Row.Name && Each.Arguments == Given.size();
  });
  if (Found == std::end(Rules))
    return std::nullopt;
  // The names of a vector count for nothing in a product. Elsewhere, R makes a matrix of it first.
  auto IsUnderstood = [&](const Shape &Each) {
    return Each.isMatrix() ? fitsMatrix(Each.Names)
                           : Each.Length && (!Each.Names || Row.Name == "%*%");
  };
  if (!llvm::all_of(Given, IsUnderstood))
    return std::nullopt;
  auto Along = [&](Side From) {
    const Shape &Source = Given[From.Argument];
    return Source.isMatrix() ? firstLabel(B, Source.Names, From.Dimension) : B.index(0);
  };
  return Result.isMatrix() ? matrixLabels(Along(Found->Down), Along(Found->Across))
                           : vectorLabels(Along(Found->Down));
}

} // namespace rcc
