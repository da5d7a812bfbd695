#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector time, NumericVector lat, NumericVector lon, NumericVector elev,
              NumericVector hdop) {
  const int all = time.size();
  std::vector<int> keep;
  keep.reserve(all);
  for (int i = 0; i < all; i++)
    if (hdop[i] < 4 && !std::isnan(elev[i]))
      keep.push_back(i);
  const int n = keep.size();
  std::vector<double> along(n);
  NumericVector km(n);
  double seconds = 0, climb = 0, best = R_NegInf, previous = 0;
  for (int i = 1; i < n; i++) {
    const int p = keep[i - 1], q = keep[i];
    const double phi0 = lat[p] * M_PI / 180, phi1 = lat[q] * M_PI / 180;
    const double s = std::sin((phi1 - phi0) / 2),
                 u = std::sin((lon[q] * M_PI / 180 - lon[p] * M_PI / 180) / 2);
    const double a = s * s + std::cos(phi0) * std::cos(phi1) * (u * u);
    const double d = 2 * 6371000.0 * std::asin(std::min(1.0, std::sqrt(a))), dt = time[q] - time[p];
    along[i] = along[i - 1];
    if (d / dt > 0.5) {
      along[i] += d;
      seconds += dt;
    }
    km[i] = along[i] / 1000;
    if (i >= 60)
      best = std::max(best, (along[i] - along[i - 60]) / (time[q] - time[keep[i - 60]]));
  }
  for (int i = 4; i < n - 4; i++) {
    double smooth = 0;
    for (int j = 4; j >= -4; j--)
      smooth += (1.0 / 9) * elev[keep[i + j]];
    if (i > 4 && smooth > previous)
      climb += smooth - previous;
    previous = smooth;
  }
  return List::create(_["km"] = km, _["moving_hours"] = seconds / 3600, _["climb"] = climb,
                      _["best_speed"] = best * 3.6);
}
