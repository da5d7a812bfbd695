#include <Rcpp.h>
#include <numeric>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector y, NumericMatrix factors, int window, double decay) {
  const int n = y.size(), p = factors.ncol() + 1, n_fits = n - window + 1;
  std::vector<double> X((size_t)n * p, 1.0), w(window), wx(window), residual(window), A(p * p),
      rhs(p);
  std::copy(factors.begin(), factors.end(), X.begin() + n);
  for (int i = 0; i < window; i++)
    w[i] = std::pow(decay, window - 1 - i);
  NumericMatrix beta(n_fits, p), se(n_fits, p);
  for (int t = 0; t < n_fits; t++) {
    const double *yt = y.begin() + t;
    auto column = [&](int j) { return &X[(size_t)j * n + t]; };
    for (int j = 0; j < p; j++) {
      const double *x = column(j);
      for (int i = 0; i < window; i++)
        wx[i] = w[i] * x[i];
      for (int k = 0; k <= j; k++)
        A[j * p + k] = A[k * p + j] = std::inner_product(wx.begin(), wx.end(), column(k), 0.0);
      rhs[j] = std::inner_product(wx.begin(), wx.end(), yt, 0.0);
    }
    // Gauss-Jordan inversion in place; A is positive definite, so it needs no pivoting.
    for (int k = 0; k < p; k++) {
      const double pivot = 1 / A[k * p + k];
      A[k * p + k] = 1;
      for (int j = 0; j < p; j++)
        A[k * p + j] *= pivot;
      for (int i = 0; i < p; i++) {
        if (i == k)
          continue;
        const double multiple = A[i * p + k];
        A[i * p + k] = 0;
        for (int j = 0; j < p; j++)
          A[i * p + j] -= multiple * A[k * p + j];
      }
    }
    std::copy(yt, yt + window, residual.begin());
    for (int j = 0; j < p; j++) {
      const double bj = std::inner_product(rhs.begin(), rhs.end(), &A[j * p], 0.0), *x = column(j);
      for (int i = 0; i < window; i++)
        residual[i] -= bj * x[i];
      beta(t, j) = bj;
    }
    double rss = 0;
    for (int i = 0; i < window; i++)
      rss += w[i] * residual[i] * residual[i];
    for (int j = 0; j < p; j++)
      se(t, j) = std::sqrt(rss / (window - p) * A[j * p + j]);
  }
  return List::create(_["beta"] = beta, _["se"] = se);
}
