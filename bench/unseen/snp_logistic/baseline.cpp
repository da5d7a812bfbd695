#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix geno, NumericMatrix covars, NumericVector y) {
  const int n = geno.nrow(), m = geno.ncol(), p = covars.ncol() + 2;
  std::vector<double> X(n * p, 1.0), b(p), step(p), H(p * p);
  for (int i = 0; i < n; i++)
    for (int j = 1; j < p - 1; j++)
      X[i * p + j] = covars(i, j - 1);
  NumericVector effect(m), se(m), p_value(m);
  for (int snp = 0; snp < m; snp++) {
    for (int i = 0; i < n; i++)
      X[i * p + p - 1] = geno(i, snp);
    std::fill(b.begin(), b.end(), 0.0);
    for (int iter = 0; iter < 25; iter++) {
      std::fill(H.begin(), H.end(), 0.0);
      std::fill(step.begin(), step.end(), 0.0);
      for (int i = 0; i < n; i++) {
        const double *x = &X[i * p];
        double eta = 0;
        for (int j = 0; j < p; j++)
          eta += x[j] * b[j];
        const double mu = 1 / (1 + std::exp(-eta)), w = mu * (1 - mu), r = y[i] - mu;
        for (int j = 0; j < p; j++) {
          step[j] += x[j] * r;
          const double wx = w * x[j];
          for (int k = 0; k <= j; k++)
            H[j * p + k] += wx * x[k];
        }
      }
      // Cholesky factor in place, then the two triangular solves.
      for (int j = 0; j < p; j++) {
        for (int k = 0; k <= j; k++) {
          double s = H[j * p + k];
          for (int l = 0; l < k; l++)
            s -= H[j * p + l] * H[k * p + l];
          H[j * p + k] = k == j ? std::sqrt(s) : s / H[k * p + k];
        }
        for (int k = 0; k < j; k++)
          step[j] -= H[j * p + k] * step[k];
        step[j] /= H[j * p + j];
      }
      double largest = 0;
      for (int j = p - 1; j >= 0; j--) {
        for (int k = j + 1; k < p; k++)
          step[j] -= H[k * p + j] * step[k];
        step[j] /= H[j * p + j];
        b[j] += step[j];
        largest = std::max(largest, std::fabs(step[j]));
      }
      if (largest < 1e-7)
        break;
    }
    effect[snp] = b[p - 1];
    se[snp] = 1 / H[p * p - 1];
    p_value[snp] = 2 * R::pnorm(-std::fabs(effect[snp] / se[snp]), 0, 1, 1, 0);
  }
  return List::create(_["effect"] = effect, _["se"] = se, _["p_value"] = p_value);
}
