#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix X, IntegerVector y, int n_iter, double prior_sd) {
  const int n = X.nrow(), p = X.ncol(), burn = n_iter / 4;
  std::vector<double> eta(n), beta(p), proposal(p), z(p), deviation(p), L(p * p);
  auto log_posterior = [&](const std::vector<double> &b) {
    std::fill(eta.begin(), eta.end(), 0.0);
    double squares = 0, total = 0;
    for (int j = 0; j < p; j++) {
      const double *x = X.begin() + j * n, bj = b[j];
      for (int i = 0; i < n; i++)
        eta[i] += x[i] * bj;
      squares += bj * bj;
    }
    for (int i = 0; i < n; i++)
      total += y[i] * eta[i] - std::exp(eta[i]);
    return total - squares / (2 * prior_sd * prior_sd);
  };
  double count = 0, accepted = 0;
  for (int i = 0; i < n; i++)
    count += y[i];
  beta[0] = std::log(count / n);
  double current = log_posterior(beta);
  std::vector<double> centre(beta);
  NumericMatrix S(p, p);
  NumericVector average(p);
  for (int j = 0; j < p; j++)
    S(j, j) = 0.01;
  const double spread = 2.38 * 2.38 / p;
  for (int it = 1; it <= n_iter; it++) {
    for (int i = 0; i < p; i++) {
      for (int j = 0; j <= i; j++) {
        double s = spread * S(i, j) + (i == j ? 1e-6 : 0);
        for (int k = 0; k < j; k++)
          s -= L[i * p + k] * L[j * p + k];
        L[i * p + j] = i == j ? std::sqrt(s) : s / L[j * p + j];
      }
      z[i] = norm_rand();
      double step = 0;
      for (int j = 0; j <= i; j++)
        step += L[i * p + j] * z[j];
      proposal[i] = beta[i] + step;
    }
    const double candidate = log_posterior(proposal);
    if (std::log(unif_rand()) < candidate - current) {
      beta.swap(proposal);
      current = candidate;
      accepted++;
    }
    const double gain = 1.0 / (it + 50);
    for (int j = 0; j < p; j++) {
      deviation[j] = beta[j] - centre[j];
      centre[j] += gain * deviation[j];
      if (it > burn)
        average[j] += beta[j];
    }
    for (int j = 0; j < p; j++)
      for (int i = 0; i < p; i++)
        S(i, j) = (1 - gain) * S(i, j) + gain * (deviation[i] * deviation[j]);
  }
  for (int j = 0; j < p; j++)
    average[j] /= n_iter - burn;
  return List::create(_["mean"] = average, _["covariance"] = S,
                      _["acceptance"] = accepted / n_iter);
}
