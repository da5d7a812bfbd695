#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector k, NumericVector z, NumericMatrix P, double alpha, double beta,
              double delta, double tol) {
  const int nk = k.size(), nz = z.size();
  std::vector<double> U(size_t(nk) * nk * nz), EV(nk * nz);
  for (int s = 0; s < nz; s++) {
    for (int i = 0; i < nk; i++) {
      const double wealth = std::pow(k[i], alpha) * z[s] + (1 - delta) * k[i];
      double *u = &U[size_t(s * nk + i) * nk];
      for (int j = 0; j < nk; j++)
        u[j] = wealth > k[j] ? std::log(std::max(wealth - k[j], 1e-10)) : R_NegInf;
    }
  }
  NumericMatrix V(nk, nz), policy(nk, nz);
  double iter = 0, gap;
  do {
    for (int s = 0; s < nz; s++) {
      for (int j = 0; j < nk; j++) {
        double e = 0;
        for (int t = 0; t < nz; t++)
          e += V(j, t) * P(s, t);
        EV[s * nk + j] = beta * e;
      }
    }
    gap = 0;
    for (int s = 0; s < nz; s++) {
      for (int i = 0; i < nk; i++) {
        const double *u = &U[size_t(s * nk + i) * nk], *ev = &EV[s * nk];
        double best = R_NegInf;
        int where = 0;
        for (int j = 0; j < nk; j++) {
          const double v = u[j] + ev[j];
          if (v > best) {
            best = v;
            where = j;
          }
        }
        gap = std::max(gap, std::fabs(best - V(i, s)));
        V(i, s) = best;
        policy(i, s) = k[where];
      }
    }
    iter++;
  } while (gap >= tol);
  return List::create(_["value"] = V, _["policy"] = policy, _["iterations"] = iter);
}
