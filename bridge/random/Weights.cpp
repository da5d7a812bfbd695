// Weights.cpp: what sample() picks by weight.
//
// The weights are laid out along a line, and each draw is a point on it. The points come from the
// generator like any other draws, so they can be taken back. Where a method leaves an order open,
// the one here is that which gives R's picks: test-random.R compares them.
#include "rt_headers/rcc_random.h"
#include "runtime/Searching.h"

#include "llvm/ADT/SmallVector.h"

#include <R_ext/Utils.h>

#include <algorithm>
#include <array>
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
    if (Points.size() == 1)
      return;
    Remaining -= Shares[At];
    std::copy_backward(Shares.data(), &Shares[At], &Shares[At] + 1);
    std::copy_backward(Pool, Pool + At, Pool + At + 1);
    Shares = Shares.subspan(1);
    ++Pool;
  }
}

constexpr std::size_t FewShares = 8;

/// By counting, which takes no branch. False, with nothing changed, if they are many or have a tie.
bool sortFew(std::span<double> Shares, std::span<int> Pool) {
  if (Shares.size() > FewShares)
    return false;
  std::array<double, FewShares> Sorted{};
  std::array<int, FewShares> Owners{};
  unsigned Taken = 0;
  for (std::size_t At = 0; At < Shares.size(); ++At) {
    unsigned Place = 0;
#pragma clang loop vectorize(disable) unroll(disable)
    for (const double Other : Shares)
      Place += Other > Shares[At];
    Taken |= 1U << Place;
    std::tie(Sorted[Place], Owners[Place]) = std::pair(Shares[At], Pool[At]);
  }
  if (Taken + 1 != 1U << Shares.size())
    return false;
#pragma clang loop vectorize(disable) unroll(disable)
  for (std::size_t At = 0; At < Shares.size(); ++At)
    std::tie(Shares[At], Pool[At]) = std::pair(Sorted[At], Owners[At]);
  return true;
}

/// The shares lie end to end, heaviest first. R's own routine sorts them, since it decides the
/// order of equal ones.
void pickInOrder(int *Picks, std::span<const double> Points, std::span<double> Shares,
                 bool Replaces) {
  llvm::SmallVector<int, FewShares> Pool(Shares.size());
  std::iota(Pool.begin(), Pool.end(), 1);
  if (!sortFew(Shares, Pool))
    Rf_revsort(Shares.data(), Pool.data(), static_cast<int>(Shares.size()));
  (Replaces ? pickWithReplacement : pickWithoutReplacement)(Picks, Points, Shares, Pool.data());
}

/// Walker's alias method (1977), with the two work lists of Kronmal and Peterson (1979). Each
/// outcome has a cell of width 1. One that cannot fill its cell leaves the rest to its alias, which
/// is one that has too much. Turns each share into the part of its cell that the outcome keeps.
std::vector<int> assignAliases(std::span<double> Shares) {
  const auto Cells = static_cast<int>(Shares.size());
  std::vector<int> Aliases(Cells), Poor(Cells), Rich(Cells);
  std::size_t PoorCount = 0, RichCount = 0;
  for (int Cell = 0; Cell < Cells; ++Cell) {
    Shares[Cell] *= Cells;
    Aliases[Cell] = Poor[PoorCount] = Rich[RichCount] = Cell; // A branch could not be predicted.
    const bool IsPoor = Shares[Cell] < 1;
    PoorCount += IsPoor;
    RichCount += !IsPoor;
  }
  for (std::size_t Served = 0; Served < PoorCount && RichCount > 0; ++Served) {
    const int Cell = Poor[Served], Donor = Aliases[Cell] = Rich[RichCount - 1];
    Shares[Donor] += Shares[Cell] - 1;
    Poor[PoorCount] = Donor;
    const bool IsSpent = Shares[Donor] < 1;
    PoorCount += IsSpent;
    RichCount -= IsSpent;
  }
  return Aliases;
}

/// False for a point that has been rounded onto the border of two cells, which R must settle.
bool pickByAlias(int *Picks, std::span<const double> Points, std::span<double> Shares) {
  const std::vector<int> Aliases = assignAliases(Shares);
  for (double Point : Points) {
    const auto Cell = static_cast<int>(Point);
    if (Point == Cell)
      return false;
    const int Alias = Aliases[Cell];
    *Picks++ = (__builtin_unpredictable(Point < Cell + Shares[Cell]) ? Cell : Alias) + 1;
  }
  return true;
}

/// Makes the weights add up to 1. False if they are invalid, or fewer than `Needed` are positive.
bool shareOut(std::span<double> Weights, rcc_index Needed) {
  double Total = 0;
  rcc_index Positive = 0;
  bool IsNegative = false;
  for (double Weight : Weights) {
    Total += Weight;
    Positive += Weight > 0;
    IsNegative |= Weight < 0;
  }
  for (double &Weight : Weights)
    Weight /= Total;
  return std::isfinite(Total) && !IsNegative && Positive > 0 && Positive >= Needed;
}

/// Whether there are more than 200 "reasonably probable values", as R's help page has it.
bool hasManyLikely(std::span<const double> Shares) {
  constexpr std::ptrdiff_t Many = 200;
  const auto Count = static_cast<double>(Shares.size());
  return std::ssize(Shares) > Many &&
         std::ranges::count_if(Shares, [&](double Share) { return Share * Count > 0.1; }) > Many;
}

} // namespace
} // namespace rcc

rcc_bool rcc_draw_by_weight(int *Picks, rcc_task *Task, double *Points, rcc_index Count,
                            double *Weights, rcc_index Size, rcc_bool Replaces) {
  const std::span Shares(Weights, Size), Drawn(Points, Count);
  if (!rcc::shareOut(Shares, Replaces ? 0 : Count))
    return false;
  const bool UsesAliases = Replaces && rcc::hasManyLikely(Shares);
  // R may jump out of a draw, so nothing is allocated before them.
  if (!(UsesAliases
            ? rcc_draw_doubles(Points, Task, RCC_RPOINT, static_cast<double>(Size), 0, Count)
        : Count == 1 ? !std::isnan(*Points = rcc_draw(Task, RCC_RUNIF, 0, 1))
                     : rcc_draw_doubles(Points, Task, RCC_RUNIF, 0, 1, Count)))
    return false;
  try {
    if (UsesAliases)
      return rcc::pickByAlias(Picks, Drawn, Shares);
    rcc::pickInOrder(Picks, Drawn, Shares, Replaces);
    return true;
  } catch (const std::bad_alloc &) {
    return false;
  }
}
