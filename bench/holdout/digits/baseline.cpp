#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
IntegerVector baseline(int from, int to) {
  IntegerVector rounds(to - from + 1);
  for (int start = from; start <= to; start++)
    for (long long n = start; n >= 10; rounds[start - from]++) {
      long long product = 1;
      for (; n > 0; n /= 10)
        product *= n % 10;
      n = product;
    }
  return rounds;
}
