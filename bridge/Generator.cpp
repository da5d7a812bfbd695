// Generator.cpp: draws that can be taken back.
//
// Copying the generator's 2.5 KB of state at every checkpoint would cost more than a draw. So the
// state is saved once in a thousand draws, and going back means restoring it and drawing again.
#include "bridge/Generator.h"

#include "bridge/Compiler.h"
#include "bridge/FastRun.h"
#include "rt_headers/rcc_routines.h"
#include "runtime/Searching.h"

#include <R_ext/Random.h>
#include <R_ext/Utils.h>

#include <Rmath.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace rcc {
namespace {

double sample(rcc_distribution From, double A, double B) {
  switch (From) {
  case RCC_RUNIF:
    return Rf_runif(A, B);
  case RCC_RNORM:
    return Rf_rnorm(A, B);
  case RCC_REXP:
    return Rf_rexp(A);
  case RCC_RGAMMA:
    return Rf_rgamma(A, B);
  case RCC_RBETA:
    return Rf_rbeta(A, B);
  case RCC_RCHISQ:
    return Rf_rchisq(A);
  case RCC_RT:
    return Rf_rt(A);
  case RCC_RLNORM:
    return Rf_rlnorm(A, B);
  case RCC_RLOGIS:
    return Rf_rlogis(A, B);
  case RCC_RCAUCHY:
    return Rf_rcauchy(A, B);
  case RCC_RWEIBULL:
    return Rf_rweibull(A, B);
  case RCC_RBINOM:
    return Rf_rbinom(A, B);
  case RCC_RPOIS:
    return Rf_rpois(A);
  case RCC_RGEOM:
    return Rf_rgeom(A);
  case RCC_RINDEX:
    return R_unif_index(A);
  case RCC_RF:
    return Rf_rf(A, B);
  case RCC_RNBINOM:
    return Rf_rnbinom(A, B);
  }
  return RCC_NAN;
}

/// R makes random bits from one uniform number at a time, for limits up to this.
constexpr unsigned OneChunk = 1U << 15U;

/// What R_unif_index() gives under rejection sampling, without its logarithm on every call.
double smallIndex(unsigned Limit) {
  const unsigned Mask = std::bit_ceil(Limit) - 1;
  for (;;)
    if (unsigned Index = static_cast<unsigned>(unif_rand() * 65536) & Mask; Index < Limit)
      return Index;
}

/// Box-Muller, and generators that users supply, keep state that `.Random.seed` does not hold.
bool seedHoldsAllState(SEXP Seed) {
  constexpr int UniformKinds = 100, NormalKinds = 100;
  if (TYPEOF(Seed) != INTSXP || XLENGTH(Seed) < 2)
    return false;
  int Code = INTEGER_ELT(Seed, 0), Normal = Code / UniformKinds % NormalKinds;
  return Code % UniformKinds != USER_UNIF && Normal != BOX_MULLER && Normal != USER_NORM;
}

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

bool Generator::start() {
  if (bindingIn(R_GlobalEnv, R_SeedsSymbol) == R_UnboundValue) {
    GetRNGstate();
    PutRNGstate();
  }
  if (!seedHoldsAllState(bindingIn(R_GlobalEnv, R_SeedsSymbol)))
    return false;
  GetRNGstate();
  Rejects = R_sample_kind() == REJECTION;
  Journal.reset(new (std::nothrow) Entry[RCC_DRAW_JOURNAL_LENGTH]);
  return hasDrawn();
}

double Generator::draw(rcc_task &Counts, rcc_distribution From, double A, double B) {
  if (!Journal && !start())
    return RCC_NAN;
  // What does not fit is never needed: the next checkpoint saves the state, and until then these
  // draws are the ones to be taken back.
  if (Counts.draws < RCC_DRAW_JOURNAL_LENGTH)
    Journal[Counts.draws] = {From, A, B};
  ++Counts.draws;
  if (From == RCC_RINDEX && Rejects && A >= 1 && A <= OneChunk)
    return smallIndex(static_cast<unsigned>(A));
  return sample(From, A, B);
}

void Generator::save(rcc_task &Counts) const {
  if (hasDrawn())
    PutRNGstate();
  Counts.draws = Counts.committed_draws = 0;
}

void Generator::suspend(rcc_task &Counts) {
  save(Counts);
  Journal.reset();
}

void Generator::rewindAndSave(rcc_task &Counts) const {
  if (Counts.draws != Counts.committed_draws) {
    GetRNGstate();
    for (const Entry &Each : llvm::ArrayRef(Journal.get(), Counts.committed_draws))
      sample(Each.From, Each.A, Each.B);
  }
  save(Counts);
}

std::vector<HostSymbol> generatorSymbols() {
  return {RCC_HOST_SYMBOL(rcc_draw), RCC_HOST_SYMBOL(rcc_save_generator),
          RCC_HOST_SYMBOL(rcc_pick_by_weight)};
}

} // namespace rcc

double rcc_draw(rcc_task *Task, rcc_distribution From, double A, double B) {
  return rcc::FastRun::of(*Task).Random.draw(*Task, From, A, B);
}

void rcc_save_generator(rcc_task *Task) { rcc::FastRun::of(*Task).Random.save(*Task); }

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
