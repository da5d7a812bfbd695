#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
NumericVector baseline(IntegerVector from, IntegerVector to, int n) {
  const int m = from.size();
  std::vector<int> start(n + 1), neighbours(2 * m), depth(n), queue(n);
  for (int e = 0; e < m; e++)
    start[from[e]]++, start[to[e]]++;
  for (int v = 0; v < n; v++)
    start[v + 1] += start[v];
  std::vector<int> slot(start);
  for (int e = 0; e < m; e++)
    neighbours[slot[from[e] - 1]++] = to[e] - 1;
  for (int e = 0; e < m; e++)
    neighbours[slot[to[e] - 1]++] = from[e] - 1;
  std::vector<double> paths(n), delta(n);
  NumericVector centrality(n);
  for (int s = 0; s < n; s++) {
    std::fill(depth.begin(), depth.end(), -1);
    std::fill(paths.begin(), paths.end(), 0.0);
    std::fill(delta.begin(), delta.end(), 0.0);
    depth[s] = 0;
    paths[s] = 1;
    queue[0] = s;
    int size = 1;
    for (int first = 0; first < size; first++) {
      const int v = queue[first], below = depth[v] + 1;
      for (int e = start[v]; e < start[v + 1]; e++) {
        const int w = neighbours[e];
        if (depth[w] < 0)
          depth[w] = below, queue[size++] = w;
        if (depth[w] == below)
          paths[w] += paths[v];
      }
    }
    for (int q = size - 1; q > 0; q--) {
      const int w = queue[q], above = depth[w] - 1;
      const double share = (1 + delta[w]) / paths[w];
      for (int e = start[w]; e < start[w + 1]; e++) {
        const int v = neighbours[e];
        if (depth[v] == above)
          delta[v] += paths[v] * share;
      }
      centrality[w] += delta[w] / 2;
    }
  }
  return centrality;
}
