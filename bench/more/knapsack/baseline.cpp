#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
double baseline(IntegerVector weight, NumericVector value, int capacity) {
  std::vector<double> best(capacity + 1);
  for (int i = 0; i < weight.size(); i++) {
    const int w = weight[i];
    const double v = value[i];
    for (int room = capacity; room >= w; room--)
      best[room] = std::max(best[room], best[room - w] + v);
  }
  return best[capacity];
}
