#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector h, double dx, int steps, double cfl, double g) {
  const int n = h.size();
  std::vector<double> H(n + 2), Q(n + 2), speed(n + 2), momentum(n + 2), flux_h(n + 1),
      flux_q(n + 1);
  std::copy(h.begin(), h.end(), H.begin() + 1);
  NumericVector peak = clone(h);
  double *top = peak.begin(), time = 0;
  for (int step = 0; step < steps; step++) {
    H[0] = H[1], H[n + 1] = H[n];
    Q[0] = -Q[1], Q[n + 1] = -Q[n];
    double fastest = 0;
    for (int i = 0; i < n + 2; i++) {
      const double u = Q[i] / H[i];
      speed[i] = std::fabs(u) + std::sqrt(g * H[i]);
      momentum[i] = Q[i] * u + 0.5 * g * H[i] * H[i];
      fastest = std::max(fastest, speed[i]);
    }
    const double dt = cfl * dx / fastest, ratio = dt / dx;
    for (int i = 0; i <= n; i++) {
      const double a = std::max(speed[i], speed[i + 1]);
      flux_h[i] = 0.5 * (Q[i + 1] + Q[i] - a * (H[i + 1] - H[i]));
      flux_q[i] = 0.5 * (momentum[i + 1] + momentum[i] - a * (Q[i + 1] - Q[i]));
    }
    for (int i = 0; i < n; i++) {
      H[i + 1] -= ratio * (flux_h[i + 1] - flux_h[i]);
      Q[i + 1] -= ratio * (flux_q[i + 1] - flux_q[i]);
      top[i] = std::max(top[i], H[i + 1]);
    }
    time += dt;
  }
  double energy = 0;
  for (int i = 1; i <= n; i++)
    energy += 0.5 * Q[i] * Q[i] / H[i] + 0.5 * g * H[i] * H[i];
  return List::create(_["depth"] = NumericVector(H.begin() + 1, H.end() - 1), _["peak"] = peak,
                      _["energy"] = energy * dx, _["time"] = time);
}
