#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector n0, NumericVector survival, NumericVector growth,
              NumericVector fecundity, double K, int years, int reps, double threshold) {
  const int k = n0.size();
  std::vector<double> logit(k), n(k), last(reps);
  for (int i = 0; i < k; i++)
    logit[i] = std::log(survival[i] / (1 - survival[i]));
  const double start = sum(n0);
  NumericVector risk(years), mean_log(years);
  for (int r = 0; r < reps; r++) {
    std::copy(n0.begin(), n0.end(), n.begin());
    double total = start;
    bool crashed = false;
    for (int t = 0; t < years; t++) {
      const double shock = 0.35 * norm_rand();
      const double spared = unif_rand() < 0.04 ? 0.5 : 1;
      const double breeding = std::exp(0.4 * norm_rand()) / (1 + total / K);
      double arriving = 0;
      for (int i = 0; i < k; i++)
        arriving += fecundity[i] * n[i];
      arriving *= breeding;
      total = 0;
      for (int i = 0; i < k; i++) {
        const double alive = n[i] * spared / (1 + std::exp(-(logit[i] + shock)));
        n[i] = alive * (1 - growth[i]) + arriving;
        arriving = alive * growth[i];
        total += n[i];
      }
      crashed = crashed || total < threshold;
      risk[t] += crashed;
      mean_log[t] += std::log(total);
    }
    last[r] = total;
  }
  for (int t = 0; t < years; t++) {
    risk[t] /= reps;
    mean_log[t] /= reps;
  }
  std::sort(last.begin(), last.end());
  NumericVector ends = NumericVector::create(0.05, 0.5, 0.95);
  for (double &q : ends) {
    const double at = (reps - 1) * q;
    const int lo = at, hi = std::min(lo + 1, reps - 1);
    q = last[lo] + (at - lo) * (last[hi] - last[lo]);
  }
  return List::create(_["risk"] = risk, _["mean_log"] = mean_log, _["final"] = ends);
}
