#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(NumericVector ages, int n_pumps, double shape, double life, double horizon,
              int n_sim) {
  const int A = ages.size();
  NumericVector means(A), sds(A), cost(n_sim);
  std::vector<double> lifetime(n_pumps), due(n_pumps);
  for (int a = 0; a < A; a++) {
    const double age = ages[a];
    for (int s = 0; s < n_sim; s++) {
      for (int k = 0; k < n_pumps; k++) {
        lifetime[k] = R::rweibull(shape, life);
        due[k] = std::min(lifetime[k], age);
      }
      double total = 0;
      while (true) {
        const int k = std::min_element(due.begin(), due.end()) - due.begin();
        const double now = due[k];
        if (now >= horizon)
          break;
        double downtime = 0.003, bill = 3000;
        if (lifetime[k] < age) {
          downtime = R::rlnorm(std::log(0.02), 0.6);
          bill = 9000 + 250000 * downtime;
        }
        total += bill * std::exp(-0.04 * now);
        lifetime[k] = R::rweibull(shape, life);
        due[k] = now + downtime + std::min(lifetime[k], age);
      }
      cost[s] = total / horizon;
    }
    means[a] = mean(cost);
    sds[a] = sd(cost);
  }
  const double best_age = ages[which_min(means)];
  return List::create(_["mean"] = means, _["sd"] = sds, _["best_age"] = best_age);
}
