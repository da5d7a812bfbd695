#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(IntegerMatrix counts, NumericVector x, NumericVector y) {
  const int n = counts.nrow();
  std::vector<int> keep;
  for (int s = 0; s < counts.ncol(); s++) {
    int present = 0;
    for (int i = 0; i < n; i++)
      present += counts(i, s) > 0;
    if (present >= 3)
      keep.push_back(s);
  }
  const int m = keep.size();
  NumericMatrix tp(m, n), bray(n, n);
  NumericVector shannon(n), uniqueness(n);
  for (int i = 0; i < n; i++) {
    double total = 0;
    for (int s : keep)
      total += counts(i, s);
    for (int s = 0; s < m; s++) {
      const double p = tp(s, i) = counts(i, keep[s]) / total;
      if (p > 0)
        shannon[i] -= p * std::log(p);
    }
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double total = 0;
      for (int s = 0; s < m; s++)
        total += std::fabs(tp(s, j) - tp(s, i));
      bray(j, i) = total / 2;
      uniqueness[j] += total / 2;
    }
  for (int i = 0; i < n; i++)
    uniqueness[i] /= n - 1;
  const int pairs = n * (n - 1) / 2;
  NumericVector d(pairs), similarity(pairs);
  for (int j = 0, k = 0; j < n; j++)
    for (int i = j + 1; i < n; i++, k++) {
      const double dx = x[i] - x[j], dy = y[i] - y[j];
      d[k] = std::sqrt(dx * dx + dy * dy);
      similarity[k] = 1 - bray(i, j);
    }
  const double md = mean(d), ms = mean(similarity);
  double sdd = 0, sss = 0, sds = 0;
  for (int k = 0; k < pairs; k++) {
    const double a = d[k] - md, b = similarity[k] - ms;
    sdd += a * a;
    sss += b * b;
    sds += a * b;
  }
  return List::create(_["shannon"] = shannon, _["uniqueness"] = uniqueness,
                      _["mantel"] = sds / std::sqrt(sdd * sss), _["slope"] = sds / sdd);
}
