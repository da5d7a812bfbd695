#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector stress, double ultimate, double sn_coef, double sn_slope,
              double endurance) {
  const int n = stress.size();
  std::vector<double> stack(n);
  stack[0] = stress[0];
  int top = 0;
  double cycles = 0, damage = 0;
  for (int i = 1; i < n; i++) {
    if (i < n - 1 && (stress[i] - stress[i - 1]) * (stress[i + 1] - stress[i]) >= 0)
      continue;
    stack[++top] = stress[i];
    while (top >= 3) {
      const double inner = std::fabs(stack[top - 1] - stack[top - 2]);
      if (inner > std::fabs(stack[top] - stack[top - 1]) ||
          inner > std::fabs(stack[top - 2] - stack[top - 3]))
        break;
      const double mid = (stack[top - 1] + stack[top - 2]) / 2;
      const double amp = mid > 0 ? inner / 2 / (1 - mid / ultimate) : inner / 2;
      if (amp > endurance)
        damage += std::pow(amp, sn_slope) / sn_coef;
      cycles++;
      stack[top - 2] = stack[top];
      top -= 2;
    }
  }
  return List::create(_["damage"] = damage, _["cycles"] = cycles,
                      _["residue"] = NumericVector(stack.begin(), stack.begin() + top + 1));
}
