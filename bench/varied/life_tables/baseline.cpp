#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
NumericMatrix baseline(IntegerMatrix deaths, NumericMatrix exposure) {
  const int n = deaths.nrow(), k = deaths.ncol();
  NumericMatrix out(k, 3);
  std::vector<double> lx(n), dx(n), Lx(n), ex(n);
  for (int j = 0; j < k; j++) {
    double alive = 1;
    for (int i = 0; i < n; i++) {
      const double m = deaths(i, j) / exposure(i, j), ax = i == 0 ? 0.07 + 1.7 * m : 0.5;
      const double qx = i == n - 1 ? 1 : m / (1 + (1 - ax) * m);
      lx[i] = 1e5 * alive;
      dx[i] = lx[i] * qx;
      Lx[i] = i == n - 1 ? lx[i] / m : lx[i] - (1 - ax) * dx[i];
      alive *= 1 - qx;
    }
    double Tx = 0, lost = 0;
    for (int i = n - 1; i >= 0; i--) {
      Tx += Lx[i];
      ex[i] = Tx / lx[i];
      lost += dx[i] * ex[i];
    }
    out(j, 0) = ex[0];
    out(j, 1) = ex[65];
    out(j, 2) = lost / lx[0];
  }
  return out;
}
