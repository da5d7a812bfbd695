#include <Rcpp.h>
using namespace Rcpp;

struct Board {
  int n;
  const double *weight;
  std::vector<char> file, rising, falling;

  double place(int row, double sum) {
    if (row == n)
      return sum;
    double total = 0;
    for (int col = 0; col < n; col++) {
      if (file[col] || rising[row + col] || falling[row - col + n])
        continue;
      file[col] = rising[row + col] = falling[row - col + n] = 1;
      total += place(row + 1, sum + weight[row + col * n]);
      file[col] = rising[row + col] = falling[row - col + n] = 0;
    }
    return total;
  }
};

// [[Rcpp::export]]
double baseline(int n, NumericMatrix weight) {
  const std::vector<char> none(2 * n);
  return Board{n, weight.begin(), none, none, none}.place(0, 0);
}
