// Generator.cpp: draws that can be taken back.
//
// Copying the generator's 2.5 KB of state at every checkpoint would cost more than a draw. So the
// state is copied once in a thousand draws, and going back means restoring it and drawing again.
//
// Under R's default kinds, the live state is in a Twister of ours for as long as Samplers.h can
// make the draws. It goes to R for any other, and comes back after a long enough run of the first
// sort.
#include "bridge/execute/Generator.h"

#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/random/Samplers.h"
#include "rt_headers/rcc_array.h"

#include <R_ext/Random.h>

#include <algorithm>
#include <climits>
#include <cmath>

namespace rcc {
namespace {

/// The code of Mersenne-Twister, Inversion and Rejection. Higher digits are for other
/// distributions.
constexpr int DefaultKinds = 10403, OtherDigits = 100000;
/// The longest `.Random.seed`.
constexpr std::size_t SeedLength = Twister::Words + 2;
/// Taking the state from R, and giving it back, costs about as much as is saved on this many draws.
constexpr rcc_index WorthTaking = 128;

/// It is passed in parts: as a whole it would go through memory, and stall a chain of draws.
struct Distribution {
  rcc_distribution Family;
  double A, B;
};

/// Whether R takes `Seed` without a warning or an error. It is asked once for each form.
bool isValid(SEXP Seed) {
  static std::pair<int, R_xlen_t> Accepted;
  const std::pair Form(INTEGER_ELT(Seed, 0), XLENGTH(Seed));
  if (Form != Accepted && Rf_asLogical(callPackage("accepts_seed", {})) == TRUE)
    Accepted = Form;
  return Form == Accepted;
}

constexpr int UniformKinds = 100, NormalKinds = 100;

int normalKindOf(int Code) { return Code / UniformKinds % NormalKinds; }

/// Box-Muller, and generators that users supply, keep state that `.Random.seed` does not hold.
bool holdsAllState(SEXP Seed) {
  if (TYPEOF(Seed) != INTSXP || XLENGTH(Seed) < 2 || XLENGTH(Seed) > R_xlen_t{SeedLength})
    return false;
  int Code = INTEGER_ELT(Seed, 0), Normal = normalKindOf(Code);
  return Code % UniformKinds != USER_UNIF && Normal != BOX_MULLER && Normal != USER_NORM;
}

/// Whether the generator can be read and written with no R code running.
bool isSeedPlain() {
  const Binding Bound = Binding::in(R_GlobalEnv, R_SeedsSymbol);
  return Bound.Is == Binding::Plain && !R_BindingIsLocked(R_SeedsSymbol, R_GlobalEnv) &&
         holdsAllState(Bound.Value) && isValid(Bound.Value);
}

std::span<const int> seedInR() {
  SEXP Seed = valueIn(R_GlobalEnv, R_SeedsSymbol);
  return {INTEGER_RO(Seed), static_cast<std::size_t>(XLENGTH(Seed))};
}

/// Sets `.Random.seed`, and the state that R's routines draw from.
void giveToR(std::span<const int> State) {
  SEXP Seed = PROTECT(Rf_allocVector(INTSXP, std::ssize(State)));
  std::ranges::copy(State, INTEGER(Seed));
  Rf_defineVar(R_SeedsSymbol, Seed, R_GlobalEnv);
  UNPROTECT(1);
  GetRNGstate();
}

/// A bit for each family whose draws by sample() are those of this R, which may be newer, or built
/// to fuse its arithmetic. `Start` holds what `.Random.seed` does.
unsigned familiesLikeR(const Twister &Start) {
  constexpr Distribution Trials[] = {
      {RCC_RUNIF, -0.3, 1.4}, {RCC_RNORM, 0.3, 1.7},    {RCC_REXP, 1.7},
      {RCC_RGAMMA, 0.3, 1.7}, {RCC_RGAMMA, 1.1, 1.7},   {RCC_RGAMMA, 4.1, 1.7},
      {RCC_RBETA, 3.1, 1.7},  {RCC_RCHISQ, 3.1},        {RCC_RT, 3.1},
      {RCC_RLOGIS, 0.3, 1.7}, {RCC_RWEIBULL, 1.3, 1.7}, {RCC_RBINOM, 1, 0.3},
      {RCC_RBINOM, 70, 0.6},  {RCC_RINDEX, 1000},       {RCC_RINDEX, 1e9},
      {RCC_RPOINT, 1000}};
  constexpr int Rounds = 64;
  unsigned Agreeing = ~0U;
  for (auto [Family, A, B] : Trials) {
    Twister Source = Start;
    GetRNGstate();
    for (int Round = 0; Round < Rounds; ++Round)
      if (sample(Source, Family, A, B) != sampleInR(Family, A, B))
        Agreeing &= ~(1U << Family);
  }
  return Agreeing;
}

} // namespace

struct Generator::Stream {
  struct Entry {
    Distribution From;
    rcc_index Count;
  };

  /// Starts from `Seed`, which `.Random.seed` holds.
  void start(std::span<const int> Seed) {
    Saved = std::span(SavedWords).first(Seed.size());
    std::ranges::copy(Seed, Saved.begin());
    Trusted = Seed[0] % OtherDigits == DefaultKinds && Ours.load(Seed.subspan(1)) ? trusted() : 0;
    IsOurs = Trusted != 0;
    Run = 0;
    if (!IsOurs)
      GetRNGstate();
  }

  unsigned trusted() const {
    static std::optional<unsigned> Families; // R may jump, which a static's initialiser must not.
    if (!Families)
      Families = familiesLikeR(Ours);
    return *Families;
  }

  bool canDraw(rcc_distribution Family, double A, double B) const {
    return (Trusted >> Family & 1U) != 0 && canSample(Family, A, B);
  }

  void note(rcc_task &Counts, Entry Drawing) {
    // What does not fit is never needed: the next checkpoint copies the state, and until then these
    // draws are the ones to be taken back.
    if (Counts.draws < RCC_DRAW_JOURNAL_LENGTH)
      Journal[Counts.draws] = Drawing;
    ++Counts.draws;
  }

  /// Each path ends in a tail call, since a chain of draws waits for every spilled number.
  double next(rcc_distribution Family, double A, double B) {
    const bool Can = canDraw(Family, A, B);
    Run = Can ? Run + 1 : 0;
    if (IsOurs ? !Can : Run == WorthTaking)
      return moveAndDraw(Family, A, B);
    return IsOurs ? sample(Ours, Family, A, B) : sampleInR(Family, A, B);
  }

  void move() {
    const bool WasOurs = IsOurs;
    publish();
    IsOurs = !WasOurs && Ours.load(seedInR().subspan(1));
  }

  [[gnu::noinline]] double moveAndDraw(rcc_distribution Family, double A, double B) {
    move();
    return next(Family, A, B);
  }

  /// Brings `.Random.seed` up to date, and leaves the live state with R.
  void publish() {
    if (!std::exchange(IsOurs, false))
      return PutRNGstate();
    std::array<int, SeedLength> Seed = {Saved[0]};
    Ours.store(std::span(Seed).subspan(1));
    giveToR(Seed);
  }

  /// Makes the state as it is now the one to go back to.
  void copyState() {
    if (IsOurs)
      return Ours.store(Saved.subspan(1));
    PutRNGstate();
    Saved = std::span(SavedWords).first(seedInR().size());
    std::ranges::copy(seedInR(), Saved.begin());
  }

  Twister Ours;
  unsigned Trusted; ///< A bit for each family that it may draw.
  bool IsOurs;
  rcc_index Run; ///< Of draws in a row that can be ours.
  std::array<int, SeedLength> SavedWords;
  std::span<int> Saved; ///< The state before the draws in the journal.
  std::array<Entry, RCC_DRAW_JOURNAL_LENGTH> Journal;
};

Generator::Generator() = default;
Generator::~Generator() = default;

bool Generator::load() {
  if (!R_existsVarInFrame(R_GlobalEnv, R_SeedsSymbol) && !R_EnvironmentIsLocked(R_GlobalEnv)) {
    GetRNGstate();
    PutRNGstate();
  }
  if (!State)
    State.reset(new (std::nothrow) Stream);
  if (!State || !isSeedPlain())
    return false;
  State->start(seedInR());
  return IsLoaded = true;
}

[[gnu::noinline]] double Generator::loadAndDraw(rcc_task &Counts, rcc_distribution Family, double A,
                                                double B) {
  return load() ? draw(Counts, Family, A, B) : RCC_NAN;
}

double Generator::draw(rcc_task &Counts, rcc_distribution Family, double A, double B) {
  if (!IsLoaded)
    return loadAndDraw(Counts, Family, A, B);
  State->note(Counts, {{Family, A, B}, 1});
  return State->next(Family, A, B);
}

template <typename Number>
bool Generator::fill(std::span<Number> Out, rcc_task &Counts, rcc_distribution Family, double A,
                     double B) {
  constexpr bool IsWhole = std::is_integral_v<Number>;
  constexpr std::size_t BetweenPolls = 4096;
  for (std::span<Number> Part; !Out.empty(); Out = Out.subspan(Part.size())) {
    if ((rcc_attention && !rcc_poll()) || (!IsLoaded && !load()))
      return false;
    Part = Out.first(std::min(Out.size(), BetweenPolls));
    State->note(Counts, {{Family, A, B}, std::ssize(Part)});
    if (State->canDraw(Family, A, B) && !State->IsOurs && std::ssize(Part) >= WorthTaking)
      State->move();
    if (State->canDraw(Family, A, B) && State->IsOurs) {
      sampleAll(State->Ours, Family, A, B, Part);
      continue;
    }
    for (Number &Item : Part) {
      double Drawn = State->next(Family, A, B);
      if (std::isnan(Drawn) || (IsWhole && Drawn > INT_MAX))
        return false;
      Item = static_cast<Number>(Drawn);
    }
  }
  return true;
}

bool Generator::invertsNormals() {
  return (IsLoaded || load()) && normalKindOf(State->Saved[0]) == INVERSION;
}

// The journal cannot say what R drew, so it is made to overflow: the next checkpoint copies the
// state.
bool Generator::lend(rcc_task &Counts) {
  if (!IsLoaded && !load())
    return false;
  State->publish();
  State->Run = 0;
  Counts.draws += RCC_DRAW_JOURNAL_LENGTH + 1;
  return true;
}

void Generator::emptyJournal(rcc_task &Counts) {
  if (IsLoaded)
    State->copyState();
  Counts.draws = Counts.committed_draws = 0;
}

SEXP Generator::currentSeed() {
  if (!IsLoaded)
    return R_NilValue;
  if (!State->IsOurs) {
    PutRNGstate();
    return valueIn(R_GlobalEnv, R_SeedsSymbol);
  }
  SEXP Seed = Rf_allocVector(INTSXP, SeedLength);
  INTEGER(Seed)[0] = State->Saved[0];
  State->Ours.store(std::span(INTEGER(Seed), SeedLength).subspan(1));
  return Seed;
}

void Generator::suspend(rcc_task &Counts) {
  emptyJournal(Counts);
  if (std::exchange(IsLoaded, false) && State->IsOurs)
    giveToR(State->Saved);
}

void Generator::rewind(rcc_task &Counts) {
  if (Counts.draws == Counts.committed_draws)
    return;
  giveToR(State->Saved);
  State->start(seedInR());
  for (auto [From, Count] : std::span(State->Journal).first(Counts.committed_draws))
    for (; Count > 0; --Count)
      State->next(From.Family, From.A, From.B);
  Counts.draws = Counts.committed_draws;
}

std::vector<HostSymbol> generatorSymbols() {
  return {RCC_HOST_SYMBOL(rcc_draw),           RCC_HOST_SYMBOL(rcc_draw_doubles),
          RCC_HOST_SYMBOL(rcc_draw_integers),  RCC_HOST_SYMBOL(rcc_save_generator),
          RCC_HOST_SYMBOL(rcc_draw_by_weight), RCC_HOST_SYMBOL(rcc_inverts_normals),
          RCC_HOST_SYMBOL(rcc_normals_of)};
}

} // namespace rcc

using rcc::NativeRun;

double rcc_draw(rcc_task *Task, rcc_distribution From, double A, double B) {
  return NativeRun::of(*Task).Random.draw(*Task, From, A, B);
}

rcc_bool rcc_draw_doubles(double *Out, rcc_task *Task, rcc_distribution From, double A, double B,
                          rcc_index Count) {
  return NativeRun::of(*Task).Random.fill(std::span(Out, Count), *Task, From, A, B);
}

rcc_bool rcc_draw_integers(int *Out, rcc_task *Task, rcc_distribution From, double A, double B,
                           rcc_index Count) {
  return NativeRun::of(*Task).Random.fill(std::span(Out, Count), *Task, From, A, B);
}

void rcc_save_generator(rcc_task *Task) { NativeRun::of(*Task).Random.emptyJournal(*Task); }

rcc_bool rcc_inverts_normals(rcc_task *Task) {
  return NativeRun::of(*Task).Random.invertsNormals();
}
