#include <Rcpp.h>
using namespace Rcpp;

// [[Rcpp::export]]
List baseline(int nsim, int N, int I0, double beta, double sigma, double gamma) {
  NumericVector size(nsim), peak(nsim), duration(nsim);
  int major = 0;
  for (int run = 0; run < nsim; run++) {
    int state[4] = {N - I0, 0, I0, 0}, top = I0;
    double time = 0;
    while (state[1] + state[2] > 0) {
      double rate[3] = {beta * state[0] * state[2] / N, sigma * state[1], gamma * state[2]};
      const double total = rate[0] + rate[1] + rate[2];
      time += exp_rand() / total;
      // sample() walks the probabilities from the largest down.
      int id[3] = {0, 1, 2};
      auto arrange = [&](int a, int b) {
        if (rate[a] < rate[b]) {
          std::swap(rate[a], rate[b]);
          std::swap(id[a], id[b]);
        }
      };
      arrange(0, 1);
      arrange(1, 2);
      arrange(0, 1);
      const double u = unif_rand() * total;
      const int event = u <= rate[0] ? id[0] : u <= rate[0] + rate[1] ? id[1] : id[2];
      state[event]--;
      state[event + 1]++;
      top = std::max(top, state[2]);
    }
    size[run] = state[3];
    peak[run] = top;
    duration[run] = time;
    major += state[3] > N / 10.0;
  }
  return List::create(_["size"] = size, _["peak"] = peak, _["duration"] = duration,
                      _["p_major"] = double(major) / nsim);
}
