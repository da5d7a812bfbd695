#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector step, NumericMatrix trans, NumericVector mu, NumericVector sigma) {
  const int n = step.size(), k = mu.size();
  NumericMatrix log_trans(k, k), score(n, k);
  IntegerMatrix from(n, k);
  for (int i = 0; i < k * k; i++)
    log_trans[i] = std::log(trans[i]);
  for (int j = 0; j < k; j++)
    score(0, j) = std::log(1.0 / k) + R::dnorm(std::log(step[0]), mu[j], sigma[j], 1);
  for (int t = 1; t < n; t++) {
    const double x = std::log(step[t]);
    for (int j = 0; j < k; j++) {
      int arg = 0;
      double top = score(t - 1, 0) + log_trans(0, j);
      for (int i = 1; i < k; i++) {
        const double cand = score(t - 1, i) + log_trans(i, j);
        if (cand > top) {
          top = cand;
          arg = i;
        }
      }
      from(t, j) = arg;
      score(t, j) = top + R::dnorm(x, mu[j], sigma[j], 1);
    }
  }
  int s = 0, switches = 0;
  for (int j = 1; j < k; j++)
    if (score(n - 1, j) > score(n - 1, s))
      s = j;
  const double logprob = score(n - 1, s);
  NumericVector state(n);
  state[n - 1] = s + 1;
  for (int t = n - 2; t >= 0; t--) {
    const int prev = from(t + 1, s);
    switches += prev != s;
    s = prev;
    state[t] = s + 1;
  }
  return List::create(_["state"] = state, _["logprob"] = logprob, _["switches"] = switches);
}
