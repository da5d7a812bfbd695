#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector time, IntegerVector status, NumericVector risk) {
  const int n = time.size();
  const double *t = time.begin(), *r = risk.begin();
  const int *s = status.begin();
  long long usable = 0, agree = 0, tied = 0;
  for (int i = 0; i < n; i++) {
    if (s[i] == 0)
      continue;
    const double ti = t[i], ri = r[i];
    for (int j = 0; j < n; j++) {
      const bool later = (t[j] > ti) | ((t[j] == ti) & (s[j] == 0));
      usable += later;
      agree += later & (ri > r[j]);
      tied += later & (ri == r[j]);
    }
  }
  return List::create(_["c_index"] = (agree + tied / 2.0) / usable, _["usable"] = (double)usable,
                      _["tied"] = (double)tied);
}
