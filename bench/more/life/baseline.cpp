#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
IntegerMatrix baseline(IntegerMatrix board, int generations) {
  const int nr = board.nrow(), nc = board.ncol();
  IntegerMatrix a = clone(board), b = clone(board);
  for (int g = 0; g < generations; g++) {
    for (int j = 1; j < nc - 1; j++)
      for (int i = 1; i < nr - 1; i++) {
        const int near = a(i - 1, j - 1) + a(i - 1, j) + a(i - 1, j + 1) + a(i, j - 1) +
                         a(i, j + 1) + a(i + 1, j - 1) + a(i + 1, j) + a(i + 1, j + 1);
        b(i, j) = (near == 3) | ((near == 2) & (a(i, j) == 1));
      }
    std::swap(a, b);
  }
  return a;
}
