// Weights.cpp: what sample() picks by weight, given the uniform numbers that it has drawn.
#include "rt_headers/rcc_routines.h"
#include "runtime/Searching.h"

#include <R_ext/Utils.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rcc {
namespace {

void pickWithReplacement(int *Picks, std::span<const double> Points, std::span<double> Shares,
                         int *Pool) {
  std::partial_sum(Shares.begin(), Shares.end(), Shares.begin());
  Shares.back() = RCC_INF; // The last one takes what rounding leaves over.
  for (double Point : Points)
    *Picks++ = Pool[countLeading(Shares, [&](double End) { return End < Point; })];
}

void pickWithoutReplacement(int *Picks, std::span<const double> Points, std::span<double> Shares,
                            int *Pool) {
  double Remaining = 1;
  for (double Point : Points) {
    std::size_t At = 0;
    for (double End = Shares[0]; End < Remaining * Point && At + 1 < Shares.size();)
      End += Shares[++At];
    *Picks++ = Pool[At];
    Remaining -= Shares[At];
    std::copy_backward(Shares.data(), &Shares[At], &Shares[At] + 1);
    std::copy_backward(Pool, Pool + At, Pool + At + 1);
    Shares = Shares.subspan(1);
    ++Pool;
  }
}

} // namespace
} // namespace rcc

// The weights are laid end to end, heaviest first, and each draw is a point along them. R's own
// routine sorts them, since it decides the order of equal ones.
rcc_bool rcc_pick_by_weight(int *Picks, const double *Uniform, rcc_index Count, double *Weights,
                            rcc_index Size, rcc_bool Replaces) try {
  std::span Shares(Weights, Size);
  const double Total = std::accumulate(Shares.begin(), Shares.end(), 0.0);
  const auto Usable = std::ranges::count_if(Shares, [](double Weight) { return Weight > 0; });
  if (Usable == 0 || !std::isfinite(Total) || std::ranges::min(Shares) < 0 ||
      (!Replaces && Usable < Count))
    return false;
  for (double &Share : Shares)
    Share /= Total;
  std::vector<int> Pool(Size);
  std::iota(Pool.begin(), Pool.end(), 1);
  Rf_revsort(Weights, Pool.data(), static_cast<int>(Size));
  (Replaces ? rcc::pickWithReplacement
            : rcc::pickWithoutReplacement)(Picks, {Uniform, Uniform + Count}, Shares, Pool.data());
  return true;
} catch (const std::bad_alloc &) {
  return false;
}
