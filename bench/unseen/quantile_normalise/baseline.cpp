#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix intensity, LogicalVector treated) {
  const int n = intensity.nrow(), m = intensity.ncol();
  std::vector<std::pair<double, int>> column(n);
  std::vector<double> reference(n);
  std::vector<int> rank(size_t(n) * m);
  for (int j = 0; j < m; j++) {
    for (int i = 0; i < n; i++)
      column[i] = {std::log2(intensity(i, j) + 1), i};
    std::sort(column.begin(), column.end(),
              [](const auto &a, const auto &b) { return a.first < b.first; });
    for (int i = 0, first = 0; i < n; i++) {
      if (column[i].first != column[first].first)
        first = i;
      reference[i] += column[i].first;
      rank[size_t(j) * n + column[i].second] = first;
    }
  }
  for (double &r : reference)
    r /= m;
  NumericMatrix x(n, m);
  for (size_t i = 0; i < rank.size(); i++)
    x[i] = reference[rank[i]];
  double count[2] = {0, 0};
  for (int j = 0; j < m; j++)
    count[treated[j]]++;
  NumericVector log_fc(n), t(n);
  for (int i = 0; i < n; i++) {
    double mean[2] = {0, 0}, ss[2] = {0, 0};
    for (int j = 0; j < m; j++)
      mean[treated[j]] += x(i, j);
    mean[0] /= count[0];
    mean[1] /= count[1];
    for (int j = 0; j < m; j++) {
      const double d = x(i, j) - mean[treated[j]];
      ss[treated[j]] += d * d;
    }
    log_fc[i] = mean[1] - mean[0];
    t[i] = log_fc[i] /
           std::sqrt(ss[1] / (count[1] - 1) / count[1] + ss[0] / (count[0] - 1) / count[0]);
  }
  return List::create(_["normalised"] = x, _["log_fc"] = log_fc, _["t"] = t);
}
