#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix correct, LogicalMatrix seen, int iterations) {
  const int n = correct.nrow(), m = correct.ncol();
  NumericVector ability(n), difficulty(m), se(m);
  std::vector<double> score(n), weight(n);
  auto chance = [&](int i, int j) { return 1 / (1 + std::exp(difficulty[j] - ability[i])); };
  for (int it = 0; it < iterations; it++) {
    std::fill(score.begin(), score.end(), 0.0);
    std::fill(weight.begin(), weight.end(), 0.0);
    for (int j = 0; j < m; j++) {
      for (int i = 0; i < n; i++) {
        if (!seen(i, j))
          continue;
        const double p = chance(i, j);
        score[i] += correct(i, j) - p;
        weight[i] += p * (1 - p);
      }
    }
    for (int i = 0; i < n; i++)
      ability[i] += (score[i] - ability[i] / 4) / (weight[i] + 0.25);
    double total = 0;
    for (int j = 0; j < m; j++) {
      double residual = 0, information = 0;
      for (int i = 0; i < n; i++) {
        if (!seen(i, j))
          continue;
        const double p = chance(i, j);
        residual += correct(i, j) - p;
        information += p * (1 - p);
      }
      total += difficulty[j] -= residual / information;
      se[j] = 1 / std::sqrt(information);
    }
    for (int j = 0; j < m; j++)
      difficulty[j] -= total / m;
  }
  double loglik = 0;
  for (int j = 0; j < m; j++) {
    for (int i = 0; i < n; i++) {
      if (!seen(i, j))
        continue;
      const double p = chance(i, j);
      loglik += std::log(correct(i, j) == 1 ? p : 1 - p);
    }
  }
  return List::create(_["ability"] = ability, _["difficulty"] = difficulty, _["se"] = se,
                      _["loglik"] = loglik);
}
