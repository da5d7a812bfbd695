#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(int capacity, NumericVector prob, NumericVector price, NumericVector unit_cost,
              double fixed_cost, double holding, double discount) {
  const int periods = price.size(), n_demand = prob.size();
  NumericVector V(capacity + 1);
  IntegerMatrix policy(capacity + 1, periods);
  std::vector<double> expected(capacity + 1);
  for (int t = periods - 1; t >= 0; t--) {
    const double p = price[t], cost = unit_cost[t];
    for (int level = 0; level <= capacity; level++) {
      double total = 0;
      for (int d = 0; d < n_demand; d++) {
        const int sold = std::min(d, level), left = level - sold;
        total += prob[d] * (p * sold - holding * left + discount * V[left]);
      }
      expected[level] = total;
    }
    for (int stock = 0; stock <= capacity; stock++) {
      double best = expected[stock];
      int order = 0;
      for (int q = 1; q <= capacity - stock; q++) {
        const double value = expected[stock + q] - cost * q - fixed_cost;
        if (value > best)
          best = value, order = q;
      }
      V[stock] = best;
      policy(stock, t) = order;
    }
  }
  return List::create(_["value"] = V, _["policy"] = policy);
}
