#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector time, NumericVector speed, NumericVector altitude, double mass) {
  const int n = time.size();
  std::vector<int> start;
  std::vector<double> km, duration;
  double odometer = 0, energy = 0;
  int hard_brakes = 0, idle = 0, began = -1;
  auto finish = [&](int end) {
    if (began >= 0 && time[end] - time[began] >= 60) {
      start.push_back(began + 1);
      km.push_back(odometer / 1000);
      duration.push_back(time[end] - time[began]);
    }
    began = -1;
  };
  for (int i = 0; i < n - 1; i++) {
    const double dt = time[i + 1] - time[i], v = (speed[i + 1] + speed[i]) / 2;
    if (!(v > 0.5 && dt < 10)) {
      idle++;
      finish(i);
      continue;
    }
    if (began < 0)
      began = i, odometer = 0;
    const double accel = (speed[i + 1] - speed[i]) / dt, distance = v * dt;
    const double work = (mass * accel + 0.011 * mass * 9.81 + 0.4 * v * v) * distance +
                        mass * 9.81 * (altitude[i + 1] - altitude[i]);
    energy += work > 0 ? work / 0.88 : std::max(0.6 * work, -40000 * dt);
    odometer += distance;
    hard_brakes += accel < -1.5;
  }
  finish(n - 1);
  return List::create(_["start"] = start, _["km"] = km, _["duration"] = duration,
                      _["kwh"] = energy / 3.6e6, _["hard_brakes"] = hard_brakes,
                      _["idle"] = idle / (n - 1.0));
}
