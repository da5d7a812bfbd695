#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericMatrix U, NumericMatrix V, double Du, double Dv, double feed, double kill,
              int steps) {
  const int n = U.nrow();
  std::vector<double> u(U.begin(), U.end()), v(V.begin(), V.end()), u_new(n * n), v_new(n * n);
  NumericVector mass(steps);
  for (int t = 0; t < steps; t++) {
    double total = 0;
    for (int j = 0; j < n; j++) {
      const int here = j * n, left = (j + n - 1) % n * n, right = (j + 1) % n * n;
      for (int i = 0; i < n; i++) {
        const int up = here + (i == 0 ? n - 1 : i - 1), down = here + (i == n - 1 ? 0 : i + 1);
        const double a = u[here + i], b = v[here + i], reaction = a * b * b;
        const double lap_u = u[up] + u[down] + u[left + i] + u[right + i] - 4 * a;
        const double lap_v = v[up] + v[down] + v[left + i] + v[right + i] - 4 * b;
        u_new[here + i] = a + Du * lap_u - reaction + feed * (1 - a);
        total += v_new[here + i] = b + Dv * lap_v + reaction - (feed + kill) * b;
      }
    }
    u.swap(u_new);
    v.swap(v_new);
    mass[t] = total / (n * n);
  }
  return List::create(_["U"] = NumericMatrix(n, n, u.begin()),
                      _["V"] = NumericMatrix(n, n, v.begin()), _["mass"] = mass);
}
