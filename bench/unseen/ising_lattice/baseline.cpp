#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix spins, double temp, int sweeps) {
  const int L = spins.nrow();
  std::vector<int> s(spins.begin(), spins.end()), nxt(L), prv(L);
  for (int i = 0; i < L; i++) {
    nxt[i] = (i + 1) % L;
    prv[i] = (i + L - 1) % L;
  }
  double accept[9];
  for (int d = 0; d <= 8; d++)
    accept[d] = std::exp(-d / temp);
  NumericVector energy(sweeps), magnet(sweeps);
  for (int t = 0; t < sweeps; t++) {
    for (int i = 0; i < L; i++) {
      for (int j = 0; j < L; j++) {
        const int field =
            s[prv[i] + L * j] + s[nxt[i] + L * j] + s[i + L * prv[j]] + s[i + L * nxt[j]];
        const int dE = 2 * s[i + L * j] * field;
        if (dE <= 0 || unif_rand() < accept[dE])
          s[i + L * j] = -s[i + L * j];
      }
    }
    int e = 0, m = 0;
    for (int j = 0; j < L; j++) {
      for (int i = 0; i < L; i++) {
        e -= s[i + L * j] * (s[nxt[i] + L * j] + s[i + L * nxt[j]]);
        m += s[i + L * j];
      }
    }
    energy[t] = double(e) / (L * L);
    magnet[t] = double(std::abs(m)) / (L * L);
  }
  const double variance = var(energy);
  return List::create(_["spins"] = NumericMatrix(L, L, s.begin()), _["energy"] = energy,
                      _["magnet"] = magnet, _["heat"] = L * L * variance / (temp * temp));
}
