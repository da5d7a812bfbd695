#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector x, NumericVector y) {
  const int n = x.size(), m = y.size(), ld = n + 1;
  std::vector<double> D((size_t)ld * (m + 1), R_PosInf);
  D[0] = 0;
  for (int j = 0; j < m; j++) {
    const double *previous = &D[(size_t)j * ld], yj = y[j];
    double *current = &D[(size_t)(j + 1) * ld], last = R_PosInf;
    for (int i = 0; i < n; i++)
      current[i + 1] = last =
          std::fabs(x[i] - yj) + std::min(std::min(previous[i], previous[i + 1]), last);
  }
  std::vector<std::pair<int, int>> steps;
  for (int i = n, j = m; i > 0 && j > 0;) {
    steps.emplace_back(i, j);
    const double *here = &D[(size_t)j * ld + i];
    const double diagonal = here[-ld - 1], up = here[-1], left = here[-ld];
    if (diagonal <= up && diagonal <= left)
      i--, j--;
    else if (up <= left)
      i--;
    else
      j--;
  }
  const int k = steps.size();
  NumericMatrix path(k, 2);
  for (int s = 0; s < k; s++) {
    path(s, 0) = steps[k - 1 - s].first;
    path(s, 1) = steps[k - 1 - s].second;
  }
  return List::create(_["distance"] = D.back() / (n + m), _["path"] = path);
}
