#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector triangles) {
  IntegerVector dim = triangles.attr("dim");
  const int n = dim[0], K = dim[2];
  NumericVector reserve(K), process_se(K);
  NumericMatrix cum(n, n);
  std::vector<double> link(n - 1), to_ultimate(n), ultimate(n);
  double total = 0;
  for (int k = 0; k < K; k++) {
    const double *paid = &triangles[k * n * n];
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n - j; i++)
        cum(i, j) = (j ? cum(i, j - 1) : 0) + paid[i + n * j];
    for (int j = 0; j < n - 1; j++) {
      double above = 0, below = 0;
      for (int i = 0; i < n - j - 1; i++) {
        above += cum(i, j + 1);
        below += cum(i, j);
      }
      link[j] = above / below;
    }
    double ibnr = 0, pearson = 0;
    for (int i = 0; i < n; i++) {
      to_ultimate[i] = i ? to_ultimate[i - 1] * link[n - 1 - i] : 1;
      ultimate[i] = cum(i, n - 1 - i) * to_ultimate[i];
      ibnr += ultimate[i] - cum(i, n - 1 - i);
    }
    for (int j = 0; j < n; j++) {
      const double share = 1 / to_ultimate[n - 1 - j] - (j ? 1 / to_ultimate[n - j] : 0);
      for (int i = 0; i < n - j; i++) {
        const double fitted = ultimate[i] * share, e = paid[i + n * j] - fitted;
        pearson += e * e / fitted;
      }
    }
    reserve[k] = ibnr;
    process_se[k] = std::sqrt(pearson / (n * (n + 1) / 2 - 2 * n + 1) * ibnr);
    total += ibnr;
  }
  return List::create(_["reserve"] = reserve, _["process_se"] = process_se, _["total"] = total);
}
