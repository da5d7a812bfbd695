// Generator.cpp: draws that can be taken back.
//
// Copying the generator's 2.5 KB of state at every checkpoint would cost more than a draw. So the
// state is saved once in a thousand draws, and going back means restoring it and drawing again.
#include "bridge/Generator.h"

#include "bridge/Compiler.h"
#include "bridge/FastRun.h"

#include <R_ext/Random.h>

#include <Rmath.h>

#include <bit>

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

void Generator::rewindAndSave(rcc_task &Counts) const {
  if (Counts.draws != Counts.committed_draws) {
    GetRNGstate();
    for (const Entry &Each : llvm::ArrayRef(Journal.get(), Counts.committed_draws))
      sample(Each.From, Each.A, Each.B);
  }
  save(Counts);
}

std::vector<HostSymbol> generatorSymbols() {
  return {RCC_HOST_SYMBOL(rcc_draw), RCC_HOST_SYMBOL(rcc_save_generator)};
}

} // namespace rcc

double rcc_draw(rcc_task *Task, rcc_distribution From, double A, double B) {
  return rcc::FastRun::of(*Task).Random.draw(*Task, From, A, B);
}

void rcc_save_generator(rcc_task *Task) { rcc::FastRun::of(*Task).Random.save(*Task); }
