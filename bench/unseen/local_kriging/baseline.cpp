#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix xy, NumericVector z, NumericMatrix targets, int nmax, double sill,
              double range, double nugget) {
  const int n = xy.nrow(), m = targets.nrow();
  const double *x = xy.begin(), *y = x + n, mu = mean(z);
  NumericVector pred(m), sd(m);
  std::vector<std::pair<double, int>> d(n);
  std::vector<double> L(nmax * nmax), u(nmax), v(nmax);
  for (int i = 0; i < m; i++) {
    const double tx = targets(i, 0), ty = targets(i, 1);
    for (int j = 0; j < n; j++)
      d[j] = {(x[j] - tx) * (x[j] - tx) + (y[j] - ty) * (y[j] - ty), j};
    std::partial_sort(d.begin(), d.begin() + nmax, d.end());
    // With C = L L', u = L^-1 c0 and v = L^-1 (z - mu) give both results.
    double uv = 0, uu = 0;
    for (int a = 0; a < nmax; a++) {
      const int ja = d[a].second;
      double *row = &L[a * nmax];
      double pivot = sill + nugget;
      double ua = sill * std::exp(-std::sqrt(d[a].first) / range), va = z[ja] - mu;
      for (int b = 0; b < a; b++) {
        const double dx = x[ja] - x[d[b].second], dy = y[ja] - y[d[b].second];
        double s = sill * std::exp(-std::sqrt(dx * dx + dy * dy) / range);
        for (int k = 0; k < b; k++)
          s -= row[k] * L[b * nmax + k];
        row[b] = s / L[b * nmax + b];
        pivot -= row[b] * row[b];
        ua -= row[b] * u[b];
        va -= row[b] * v[b];
      }
      row[a] = std::sqrt(pivot);
      u[a] = ua / row[a];
      v[a] = va / row[a];
      uv += u[a] * v[a];
      uu += u[a] * u[a];
    }
    pred[i] = mu + uv;
    sd[i] = std::sqrt(sill + nugget - uu);
  }
  return List::create(_["pred"] = pred, _["sd"] = sd);
}
