#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
NumericVector baseline(NumericVector spin, double beta, int sweeps) {
  spin = clone(spin);
  NumericVector magnetisation(sweeps);
  const int n = spin.size();
  for (int s = 0; s < sweeps; s++) {
    for (int i = 0; i < n; i++) {
      const double change = 2 * spin[i] * (spin[(i + n - 1) % n] + spin[(i + 1) % n]);
      if (change <= 0 || R::runif(0, 1) < std::exp(-beta * change))
        spin[i] = -spin[i];
    }
    magnetisation[s] = std::accumulate(spin.begin(), spin.end(), 0.0) / n;
  }
  return magnetisation;
}
