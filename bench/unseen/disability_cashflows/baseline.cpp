#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector age, NumericVector term, NumericVector benefit, NumericVector premium,
              LogicalVector smoker, NumericVector qx, NumericVector lapse, NumericVector spot) {
  const int n = age.size(), years = *std::max_element(term.begin(), term.end());
  const int nq = qx.size(), nl = lapse.size();
  std::vector<double> discount(12 * years), q_month(nq), growth(years), w(years);
  for (int m = 0; m < 12 * years; m++)
    discount[m] = std::pow(1 + spot[m / 12], -(m + 1) / 12.0);
  for (int x = 0; x < nq; x++)
    q_month[x] = 1 - std::pow(1 - qx[x], 1.0 / 12);
  for (int y = 0; y < years; y++) {
    growth[y] = std::pow(1.02, y);
    w[y] = lapse[std::min(y, nl - 1)] / 12;
  }
  NumericVector reserve(n), annual(years);
  double total = 0;
  for (int p = 0; p < n; p++) {
    const double loading = smoker[p] ? 1.7 : 1, income = 0.92 * premium[p], entry = age[p];
    double healthy = 1, sick = 0, value = 0;
    for (int y = 0; y < term[p]; y++) {
      const double paid = benefit[p] * growth[y];
      double flow = 0;
      for (int m = 12 * y; m < 12 * y + 12; m++) {
        const double x = entry + m / 12.0, q = std::min(1.0, loading * q_month[int(x)]);
        const double fall_ill = loading * (4e-4 + 3.5e-6 * std::exp(0.138 * x)) / 12;
        const double recover = std::max(0.05, 0.9 - 0.012 * x) / 12;
        const double new_claims = healthy * fall_ill, recoveries = sick * recover;
        healthy = healthy * (1 - q - w[y]) - new_claims + recoveries;
        sick = sick * (1 - 3 * q) + new_claims - recoveries;
        const double net = sick * paid + 250 * new_claims - healthy * income;
        flow += net;
        value += net * discount[m];
      }
      annual[y] += flow;
    }
    reserve[p] = value;
    total += std::max(value, 0.0);
  }
  return List::create(_["reserve"] = reserve, _["annual"] = annual, _["total"] = total);
}
