#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix W, IntegerVector depots) {
  const int n = W.nrow(), m = depots.size();
  const NumericMatrix out = transpose(W);
  IntegerVector nearest(n, 1);
  NumericVector mean_time(m);
  std::vector<double> dist(n), shortest(n, R_PosInf);
  std::vector<char> done(n);
  for (int s = 0; s < m; s++) {
    std::fill(dist.begin(), dist.end(), R_PosInf);
    std::fill(done.begin(), done.end(), 0);
    dist[depots[s] - 1] = 0;
    for (;;) {
      int u = -1;
      double du = R_PosInf;
      for (int v = 0; v < n; v++)
        if (!done[v] && dist[v] < du)
          du = dist[v], u = v;
      if (u < 0)
        break;
      done[u] = 1;
      const double *w = out.begin() + (size_t)u * n;
      for (int v = 0; v < n; v++)
        dist[v] = std::min(dist[v], du + w[v]);
    }
    double total = 0;
    for (int v = 0; v < n; v++) {
      total += dist[v];
      if (dist[v] < shortest[v])
        shortest[v] = dist[v], nearest[v] = s + 1;
    }
    mean_time[s] = total / n;
  }
  return List::create(_["nearest"] = nearest, _["mean_time"] = mean_time);
}
