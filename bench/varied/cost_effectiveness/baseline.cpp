#include <Rcpp.h>
using namespace Rcpp;

static double sorted_quantile(const std::vector<double> &x, double p) {
  const double at = (x.size() - 1) * p;
  const int lo = std::floor(at), hi = std::ceil(at);
  return (1 - (at - lo)) * x[lo] + (at - lo) * x[hi];
}

// [[Rcpp::export]]
List baseline(NumericVector cost, NumericVector qaly, IntegerVector arm, int B, NumericVector wtp) {
  std::vector<int> group[2];
  for (int i = 0; i < arm.size(); i++)
    group[arm[i]].push_back(i);
  std::vector<double> dc(B), dq(B);
  double sum_c = 0, sum_q = 0;
  for (int b = 0; b < B; b++) {
    double c[2] = {0, 0}, q[2] = {0, 0};
    for (int g = 1; g >= 0; g--) {
      const int n = group[g].size();
      for (int k = 0; k < n; k++) {
        const int i = group[g][static_cast<int>(R_unif_index(n))];
        c[g] += cost[i];
        q[g] += qaly[i];
      }
      c[g] /= n;
      q[g] /= n;
    }
    sum_c += dc[b] = c[1] - c[0];
    sum_q += dq[b] = q[1] - q[0];
  }
  NumericVector ceac(wtp.size());
  for (int k = 0; k < wtp.size(); k++) {
    int count = 0;
    for (int b = 0; b < B; b++)
      count += wtp[k] * dq[b] - dc[b] > 0;
    ceac[k] = static_cast<double>(count) / B;
  }
  std::sort(dc.begin(), dc.end());
  return List::create(
      _["icer"] = sum_c / sum_q,
      _["cost_ci"] = NumericVector::create(sorted_quantile(dc, 0.025), sorted_quantile(dc, 0.975)),
      _["ceac"] = ceac);
}
