#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
int baseline(IntegerVector a, IntegerVector b, int hit, int miss, int gap) {
  const int n = a.size(), m = b.size();
  IntegerMatrix score(n + 1, m + 1);
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      const int along = score(i, j) + (a[i] == b[j] ? hit : miss);
      score(i + 1, j + 1) = std::max({0, along, score(i, j + 1) - gap, score(i + 1, j) - gap});
    }
  return *std::max_element(score.begin(), score.end());
}
