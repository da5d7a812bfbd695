// Policy.h: decides who runs a site, R's byte code or native code. It knows nothing of R.
//
//   Cold ──hot──► Compiling ──code arrives──► Compiled ◄──it was faster after all──┐
//     │                                          │ seems no faster                 │
//     └──refused──► GivenUp ◄──it was slower── Doubted ────────────────────────────┘
//
// A site reports how long it took for how much work: iterations of a loop, or calls. Its inputs may
// have changed since the byte code was timed, so a loss is confirmed by timing that again. A site
// that is given up is tried again, ever less often, for as long as it keeps its counter.
#pragma once

#include <cstddef>
#include <cstdint>

namespace rcc {

using Seconds = double;

/// Every number that steers tiering. A cost is rough. docs/internals/tiers.md says what each is
/// for.
namespace tuning {

// What things cost.
constexpr Seconds NativeCompilation = 0.07, NativeCompilationOfByte = 6e-6; ///< Of its C.
constexpr double BaselineShare = 0.2; ///< Of that, without optimisation.
constexpr Seconds ByteCompilationOfNode = 60e-6;
constexpr Seconds NativeEntry = 2e-6;
constexpr Seconds SiteEntry = 200e-9, TimedCall = 600e-9, Tick = 12e-9, MethodOffer = 1.5e-6;
constexpr Seconds Instruction = 8e-9, ClosureCall = 300e-9; ///< In byte code, at the least.

// When to compile.
constexpr Seconds HotAfter = 30e-3; ///< And as long again as byte-compiling its function takes.
constexpr Seconds MissedBeforePlan = 10e-3; ///< Of a loop whose versions do not fit.
constexpr Seconds LongCompilation = 0.15;   ///< For which a baseline is made first.
constexpr double FrontEndShare = 0.1;       ///< Of a site's time, for one run of the front end.
constexpr Seconds LeastBudget = 20e-3;      ///< But this much in any case.
constexpr double ByteCodeShare = 0.1;    ///< Of a function's time, for more byte code, with hooks.
constexpr double CompilingShare = 0.06;  ///< Of the time that R would take, for all sites together.
constexpr double Reinvested = 0.5;       ///< Of the time that native code saves, for more of it.
constexpr double ShareWithoutCore = 0.4; ///< Of a site's time, for a compiler on R's own core.
constexpr double CoreShare = 0.2;        ///< Of the time, for all such compiling.
constexpr Seconds PlainlyLong = 0.3;     ///< One lap of this length is no accident.
constexpr Seconds Overflow = 5;          ///< What a recursion that may run out of stack counts as.
constexpr double Wait = 2,
                 WaitInDoubt = 10; ///< R waits rather than begin a step this many times as long.
constexpr double LeastShare = 0.2; ///< Of a loop's time, which a plan must be able to take over.
constexpr double MostNative =
    0.8; ///< Of a site's time. If its parts run natively for more, it is let be.
constexpr double LongExtent = 1e7;        ///< Elements times nodes, from which that is looked into.
constexpr Seconds Allowance = 30e-3;      ///< For work on code that has not been timed yet.
constexpr double AllowanceShare = 0.01;   ///< How fast that comes back.
constexpr int CallsBeforeByteCode = 64;   ///< Of a body that has neither a site nor byte code.
constexpr std::size_t MostVersions = 32;  ///< At one entry point.
constexpr unsigned FailuresTolerated = 3; ///< Before a speculation is blacklisted.
constexpr unsigned RareExitsTolerated = 16;
constexpr double RareAmong = 256; ///< Iterations, in which one exit is better than an operation.
constexpr int CompilerPause = 50; ///< Times as long as it took a compiler to give no reply.

// What to keep.
constexpr Seconds Lap = 0.5e-3;     ///< Between two looks at the clock in a running loop.
constexpr Seconds Window = 2e-3;    ///< The least time that a verdict rests on.
constexpr Seconds Trial = 4e-3;     ///< For a version to learn in, before the next is made.
constexpr Seconds MostCredit = 0.1; ///< Of the time that a site has saved, which it may lose again.
constexpr double Margin = 0.95;     ///< Of the byte code's time, which native code must be under.
constexpr double Patience = 30;     ///< How many times as long as it was tried a loser rests.
constexpr double BackOff = 4;       ///< And how that grows.
constexpr double Shrinkage = 8;     ///< Inputs this much smaller have the byte code timed again.
constexpr double CounterShare = 0.02; ///< Of a site's time, which an idle counter may take.
constexpr double MarkerShare = 0.04;  ///< Of the least time of a loop, for the profiler's markers.
constexpr int LongestStride = 32;     ///< Of short calls, one in this many is timed.
constexpr double LongestChunk = 8192; ///< Iterations in one lap.
constexpr int FewIterations = 16, SureAfterLaps = 3, ShortRunsToTell = 16;
constexpr int Burst = 64;                ///< Recursive calls that are counted in one window.
constexpr Seconds RecursiveCall = 20e-9; ///< Native code does not count these.

// Under `when = "now"`, counts stand in for the clock.
constexpr Seconds NominalIteration = 250e-9, NominalCopy = 1e-9;

} // namespace tuning

/// The time, less all that Overhead objects have measured.
Seconds runningTime();
/// How much of that has been spent in native code.
inline Seconds NativeTime = 0;

/// Stands for work that is no part of the program: while it exists, runningTime() stands still.
class Overhead {
public:
  enum Account : std::uint8_t {
    Free,        ///< R would do as much, or it is owed.
    Earned,      ///< By time that a site has taken. It puts off the next such work.
    Speculative, ///< It is paid from the allowance.
  };

  explicit Overhead(Account From);
  ~Overhead();
  Overhead(const Overhead &) = delete;
  Overhead &operator=(const Overhead &) = delete;

  Seconds taken() const { return runningTime() - Began; }

  static bool hasAllowance();
  /// Whether earlier work will have been earned in `Expected` more seconds.
  static bool isDue(Seconds Expected = 0);
  /// Time that native code has saved pays for earlier work.
  static void credit(Seconds Saved);
  /// The compiler has begun on R's own core. It puts off the next time.
  static void lendCore(Seconds Compilation);

private:
  const Seconds Began;
  const Account From;
};

class Tier {
public:
  enum State : std::uint8_t { Cold, Compiling, Compiled, Doubted, GivenUp };
  static constexpr const char *Names[] = {"cold", "compiling", "compiled", "doubted", "given up"};

  explicit Tier(std::size_t Nodes);
  /// For `when = "now"`, and times that are nominal. Byte code runs the first `Delay` iterations.
  static Tier eager(int Delay);

  State state() const { return Is; }
  bool hasLost() const { return Losses > 1; }
  bool hasWon() const { return Is == Compiled && ProvenRate > 0; }
  /// Whether its native code has lost by its own work, and not by the cost of entering it.
  bool isSlower() const { return IsSlower; }
  /// Whether the front end has had too little time for it, when it was last tried.
  bool isOverBudget() const { return IsOverBudget; }
  bool isNew() const { return Laps == 0; }

  /// `Expected` is how long the byte code would take for what the site is about to do.
  bool wantsNative(Seconds Expected) const {
    return Is == Compiled || (Is != Doubted && Heat + (Is == Cold ? Expected : 0) >= NextTry &&
                              !isTooShort() && InParts.rate() <= tuning::MostNative);
  }
  /// For the front end, which may not run if that is 0.
  Seconds budget(Seconds Expected) const;
  /// The same for a site that has not been timed, and has an input of this size.
  static Seconds speculativeBudget(double Extent);
  /// Whether a compiler may take this long on R's own core.
  bool affords(Seconds Compilation, Seconds Expected) const;

  /// What has come of wanting native code.
  void noteWaiting();
  /// A version has been dropped for a better one, which is not to be blamed for it.
  void noteLearning();
  void notePlan(bool IsFinished, Seconds Expected);
  void noteRefusal();
  /// Code that `IsProvisional` is about to be replaced, so its loss is not held against the site.
  void noteEntry(bool HasProgressed, bool IsProvisional = false);

  /// `Work` may have been done by either tier; `Runs` is how often the site was begun for it. A
  /// compiler that `IsBeside` R may share its core or its caches, and so slow the byte code down.
  void note(Seconds Time, double Work, double Runs, bool IsBeside = false);
  /// Of the `Time` that it took in byte code, its parts ran natively for `Natively`.
  void noteParts(Seconds Natively, Seconds Time);
  /// Takes this for the byte code's time for one unit of work, unless that has been timed.
  void assume(Seconds Rate);
  /// Whether a native run that is still going on is to stop.
  bool isLosing(Seconds Time, double Work) const;

  Seconds heat() const { return Heat; }
  /// For one unit of work in byte code; 0 if unknown.
  Seconds rate() const { return InR.rate(); }
  /// The same, but 0 while that may be down to what happens once, as loading a function does.
  Seconds sureRate() const;
  /// How many iterations byte code is to run before the next lap.
  std::int64_t chunk() const;
  Seconds meanRun() const { return Recent.rate(); }
  /// Whether timing it serves no purpose for now.
  bool isIdle() const { return Is == GivenUp || (Is != Compiled && isTooShort()); }
  /// Whether byte code is done before native code could be entered.
  bool isTooShort() const { return ShortRuns >= tuning::ShortRunsToTell; }

private:
  struct Sample {
    Seconds Time = 0;
    double Count = 0;

    Seconds rate() const { return Count > 0 ? Time / Count : 0; }
    /// What is older than a few windows fades.
    void add(Seconds More, double Done);
  };

  void judge();
  void giveUp(Seconds Rest);

  State Is = Cold;
  bool HasProgressed = false;
  bool HasWaited = false; ///< Since the last lap, which therefore says nothing of native code.
  Seconds Heat = 0, NextTry;
  Sample InR, Native, Recent, InParts;
  Seconds ProvenRate = 0; ///< Of native code, when it was last compared with fresh times.
  Seconds Credit = 0; ///< Steps differ, and R collects garbage in some, so a winner may lose some.
  double Losses = 1;
  Seconds LatestRate = 0;
  int Laps = 0, ShortRuns = 0;
  bool IsEager = false, IsProvisional = false, IsSlower = false, IsOverBudget = false;
};

} // namespace rcc
