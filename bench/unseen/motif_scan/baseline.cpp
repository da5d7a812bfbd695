#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(IntegerVector dna, NumericMatrix counts, double min_fraction) {
  const int n = dna.size(), w = counts.ncol();
  const int *x = dna.begin();
  int seen[4] = {0, 0, 0, 0};
  for (int i = 0; i < n; i++)
    seen[x[i] - 1]++;
  std::vector<double> pwm(4 * w);
  double top = 0;
  for (int j = 0; j < w; j++) {
    double total = 2;
    for (int b = 0; b < 4; b++)
      total += counts(b, j);
    for (int b = 0; b < 4; b++)
      pwm[4 * j + b] = std::log2((counts(b, j) + 0.5) / total / (double(seen[b]) / n));
    top += *std::max_element(&pwm[4 * j], &pwm[4 * j] + 4);
  }
  const std::vector<double> reverse(pwm.rbegin(), pwm.rend());
  const double cutoff = min_fraction * top;
  std::vector<int> start;
  std::vector<double> score;
  double total = 0;
  for (int i = 0; i + w <= n; i++) {
    double plus = 0, minus = 0;
    for (int j = 0; j < w; j++) {
      const int at = 4 * j + x[i + j] - 1;
      plus += pwm[at];
      minus += reverse[at];
    }
    const double s = std::max(plus, minus);
    total += s;
    if (s >= cutoff) {
      start.push_back(i + 1);
      score.push_back(s);
    }
  }
  return List::create(_["start"] = start, _["score"] = score,
                      _["mean_score"] = total / (n - w + 1));
}
