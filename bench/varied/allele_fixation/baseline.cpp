#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
NumericVector baseline(double N, double p0, double s, double h, int n_rep) {
  double n_fixed = 0, t_fix = 0, t_loss = 0;
  for (int r = 0; r < n_rep; r++) {
    double p = p0;
    int gen = 0;
    while (p > 0 && p < 1) {
      const double q = 1 - p, w_bar = p * p * (1 + s) + 2 * p * q * (1 + h * s) + q * q;
      const double p_sel = (p * p * (1 + s) + p * q * (1 + h * s)) / w_bar;
      p = R::rbinom(2 * N, p_sel) / (2 * N);
      gen++;
    }
    if (p == 1) {
      n_fixed++;
      t_fix += gen;
    } else
      t_loss += gen;
  }
  return NumericVector::create(_["p_fix"] = n_fixed / n_rep, _["t_fix"] = t_fix / n_fixed,
                               _["t_loss"] = t_loss / (n_rep - n_fixed));
}
