#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector ps, IntegerVector exposed, IntegerVector sex, NumericVector y,
              double width) {
  const int n = ps.size();
  NumericVector lp(n);
  std::vector<int> cases, controls, used(n, 0);
  for (int i = 0; i < n; i++) {
    lp[i] = std::log(ps[i] / (1 - ps[i]));
    if (exposed[i] == 1)
      cases.push_back(i);
    else if (exposed[i] == 0)
      controls.push_back(i);
  }
  const double caliper = width * sd(lp);
  const int m = cases.size();
  IntegerVector partner(m, NA_INTEGER);
  int pairs = 0;
  double total = 0;
  for (int a = 0; a < m; a++) {
    const int i = cases[a];
    int best = -1;
    double nearest = R_PosInf;
    for (int j : controls)
      if (!used[j] && sex[j] == sex[i]) {
        const double d = std::fabs(lp[i] - lp[j]);
        if (d < nearest && d <= caliper) {
          nearest = d;
          best = j;
        }
      }
    if (best >= 0) {
      used[best] = 1;
      partner[a] = best + 1;
      pairs++;
      total += y[i] - y[best];
    }
  }
  return List::create(_["partner"] = partner, _["pairs"] = pairs, _["effect"] = total / pairs);
}
