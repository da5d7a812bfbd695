#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix tmin, NumericMatrix tmax, double base, double cap, double needed) {
  const int n = tmin.nrow(), days = tmin.ncol();
  NumericVector total(n), late_frosts(n), heat(n);
  IntegerVector flowering(n, NA_INTEGER);
  for (int d = 0; d < days; d++)
    for (int i = 0; i < n; i++) {
      const double lo = tmin(i, d), hi = tmax(i, d);
      if (hi > base)
        total[i] += (std::max(lo, base) + std::min(hi, cap)) / 2 - base;
      if (total[i] >= needed && flowering[i] == NA_INTEGER)
        flowering[i] = d + 1;
      if (lo < 0 && total[i] > 50 && total[i] < needed)
        late_frosts[i] += 1;
      heat[i] += std::max(hi - cap, 0.0);
    }
  double sum = 0, count = 0;
  for (int i = 0; i < n; i++)
    if (flowering[i] != NA_INTEGER) {
      sum += flowering[i];
      count++;
    }
  return List::create(_["total"] = total, _["flowering"] = flowering,
                      _["late_frosts"] = late_frosts, _["heat"] = heat,
                      _["mean_flowering"] = sum / count);
}
