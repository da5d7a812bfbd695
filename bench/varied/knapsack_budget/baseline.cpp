#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector cost, NumericVector benefit, int budget) {
  const int n = cost.size();
  NumericMatrix best(n + 1, budget + 1);
  for (int i = 0; i < n; i++) {
    const int c = cost[i];
    for (int b = 0; b <= budget; b++)
      best(i + 1, b) = c > b ? best(i, b) : std::max(best(i, b), best(i, b - c) + benefit[i]);
  }
  std::vector<int> funded;
  int left = budget;
  for (int i = n - 1; i >= 0; i--)
    if (best(i + 1, left) != best(i, left)) {
      funded.push_back(i + 1);
      left -= static_cast<int>(cost[i]);
    }
  std::reverse(funded.begin(), funded.end());
  return List::create(_["benefit"] = best(n, budget), _["funded"] = funded,
                      _["unspent"] = static_cast<double>(left));
}
