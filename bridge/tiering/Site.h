// Site.h: the places at which R's byte code calls the tiering engine.
#pragma once

#include "bridge/profile/Variation.h"
#include "bridge/r/Gate.h"
#include "bridge/tiering/Policy.h"
#include "frontend/syntax/Syntax.h"

#include "llvm/ADT/SmallVector.h"

namespace rcc {

class Body;
struct Unit;

/// Its routine is given a gate that is always open, and finds the hook from that.
struct Hook : Countdown {
  Hook(Body &Owner, const Node &At) : Owner(Owner), At(At) {}
  virtual ~Hook() = default;
  Hook(const Hook &) = delete;
  Hook &operator=(const Hook &) = delete;

  /// The hook of a routine, from the routine's arguments.
  template <typename Kind> static Kind &in(SEXP Arguments) {
    return *static_cast<Kind *>(countOf(CADR(Arguments)));
  }

  /// Whether it costs time, and serves nothing.
  virtual bool isIdle() const { return false; }

  Body &Owner;
  const Node &At;
  SEXP Gate = nullptr;
  bool IsWanted = true; ///< Otherwise byte code is made without it.
};

/// Code that can be handed to a compiled version, with the counter that says when.
///
/// One run at a time occupies a site, and is timed; a recursive one only adds to its work. A run
/// may end by a jump, of which nothing is told, so an occupant is found to be gone by the next.
struct Site final : Hook {
  enum Kind : std::uint8_t {
    Function,
    Tail, ///< The rest of a function, from a statement outside its loops.
    Loop,
    Apply, ///< A statement with a call such as sapply(); or that call, where R runs the rest.
  };

  Site(Body &Owner, const Node &At, Kind Is);

  /// False if a run that is still in progress occupies it. For use inside callR().
  bool occupy(SEXP Frame);
  /// Whether a call of the function is to be given its twin. Of a recursion, only some are.
  bool admitsCall();
  /// Tells the policy of the time and the work since the last lap.
  void lap();
  /// Does nothing unless `Frame` is the occupant.
  void vacate(SEXP Frame);

  /// Whether the occupant is one of many short calls between two that are timed.
  bool isInStride() const { return Occupant && !IsTimed && Stride > 1; }
  bool isIdle() const override;
  /// Whether `Test` holds of code that it would take in, of its own function or of a callee.
  bool contains(bool (Site::*Test)() const) const;
  /// A loop of few iterations may have lost by what it takes to enter and leave it.
  bool isSlower() const {
    return Policy.isSlower() &&
           (Is != Loop || Policy.meanRun() >= tuning::FewIterations * Policy.rate());
  }
  bool isOverBudget() const { return Policy.isOverBudget(); }
  bool isWaiting() const { return Policy.state() == Tier::Compiling && !isOverBudget(); }

  const Kind Is;
  Tier Policy;
  Variation Values;
  double Work = 0;
  Seconds Missed = 0; ///< In byte code since the last plan, because no version fitted.
  int Stalls = 0;     ///< Attempts in a row that have found nothing to compile.
  /// Under `when = "now"`: the time that counts stand for.
  Seconds Nominal = 0;
  bool IsTimed = false;                 ///< The occupant.
  bool HasMarkers = false;              ///< It has earned them: see Markers.h.
  bool IsLearning = false;              ///< Its latest version is yet to be replaced.
  bool HasRunNatively = false;          ///< Itself, since the last lap.
  int Stride = 1;                       ///< How many runs the occupant stands for.
  int Untimed = 0;                      ///< How many more calls go by before the clock is read.
  unsigned RanInR = 0, RanNatively = 0; ///< In which call, as the session numbers them.
  SEXP LatestHome = nullptr; ///< The environment of the closure that last tried native code.
  /// The largest extent of an input that has been looked into; see Extent.h.
  double LargestExtent = 0;

  // Of a loop.
  Countdown Ticks{0};
  std::int64_t Allotted = 0; ///< The ticks that were left at the last lap.
  SEXP TickGate = nullptr;
  bool IsPeeled = false; ///< Its first iteration has stood in the way of a plan, so R runs that.
  bool IsSeen = false;   ///< Its value may be.
  Unit *Usual = nullptr;

private:
  bool isOccupied(SEXP Frame, const void *Here);

  SEXP Occupant = nullptr;
  const void *Depth = nullptr; ///< Of the occupant in the C stack.
  unsigned Doubts = 0, DoubtsBorne = 1;
  Seconds LapBegan = 0, NativeBefore = 0, Asked = 0, BurstBegan = 0;
  int Burst = -1; ///< The calls that are left of one; -1 once a call has been let go.
  bool IsRecursive = false;
  double Runs = 0;
  Tier::State Traced = Tier::Cold;
};

/// A place at which a closure is exchanged for an identical one that has sites.
struct Redirection final : Hook {
  enum Kind : std::uint8_t {
    Call,
    Value,  ///< A function literal, or the FUN of sapply().
    Passed, ///< An argument of a library's function, which needs no site but its own.
    Method,
  };

  Redirection(Body &Owner, const Node &At, Kind Is) : Hook(Owner, At), Is(Is) {}

  Seconds cost() const { return Is == Method ? tuning::MethodOffer : tuning::SiteEntry; }
  bool isIdle() const override;

  const Kind Is;
  /// The code of a closure that it has met, which the owner keeps.
  struct Met {
    SEXP Formals, Source;
    SEXP Stub = nullptr; ///< Null if that has no sites.
    Body *Callee = nullptr;
  };
  static constexpr std::size_t MostMet = 16;
  llvm::SmallVector<Met, MostMet> Known;
  bool HasMetOther = false;  ///< A value that is no closure.
  SEXP Substitute = nullptr; ///< What stands for replicate() or do.call().
};

} // namespace rcc
