#include "bridge/tiering/Site.h"

#include "bridge/compiler/Compiler.h"
#include "bridge/tiering/Markers.h"
#include "bridge/tiering/Trace.h"

#include <functional>

namespace rcc {
namespace {

bool isOnCallStack(SEXP Frame, SEXP Current) {
  SEXP Frames = Rf_eval(PROTECT(Rf_lang1(baseFunction("sys.frames"))), Current);
  UNPROTECT(1);
  while (Frames != R_NilValue && CAR(Frames) != Frame)
    Frames = CDR(Frames);
  return Frames != R_NilValue;
}

} // namespace

Site::Site(Body &Owner, const Node &At, Kind Is)
    : Hook(Owner, At), Is(Is), Policy(Owner.Code.size()) {
  Ticks.Tag = Owner.tagOf(At);
}

// Taking a run for nested is always safe, and asking R is slow.
bool Site::isOccupied(SEXP Frame, const void *Here) {
  constexpr unsigned MostDoubts = 1U << 16U;
  if (!Occupant || Occupant == Frame || !std::less<>()(Here, Depth))
    return false;
  if (++Doubts < DoubtsBorne)
    return true;
  const bool IsThere = isOnCallStack(Occupant, Frame);
  Doubts = 0;
  const Seconds Now = runningTime(), Since = Now - std::exchange(Asked, Now);
  const bool IsCostly = IsThere || (!Owner.isEager() && Since < tuning::Lap);
  DoubtsBorne = IsCostly ? std::min(2 * DoubtsBorne, MostDoubts) : 1;
  return IsThere;
}

bool Site::occupy(SEXP Frame) {
  const void *Here = __builtin_frame_address(0);
  if (isOccupied(Frame, Here)) {
    IsRecursive = true;
    return false;
  }
  Occupant = Frame;
  Depth = Here;
  Work = Nominal = 0;
  Ticks.Left = Allotted = 0;
  if (Owner.isEager()) { // So that what a call does never depends on the calls before it.
    Policy = Tier::eager(Owner.EntryDelay);
    IsTimed = Is == Loop;
    return true;
  }
  IsTimed = --Untimed < 0;
  if (IsTimed) {
    Runs = 1;
    LapBegan = runningTime();
    NativeBefore = NativeTime;
  }
  return true;
}

// A recursion that is let go comes back when it returns to a twin, and the longer it has run, the
// larger are the calls that it then makes. So a burst now and then keeps those calls short.
bool Site::admitsCall() {
  if (!Occupant || Owner.isEager() || Owner.hasDeclarations() || --Burst >= 0)
    return true;
  if (Policy.state() == Tier::Compiled || Owner.hasNativeCode()) {
    Burst = tuning::Burst;
    return true;
  }
  const Seconds Now = runningTime();
  // Twins take more of the C stack, so one burst never leads straight into another.
  const bool IsDue = Burst < -1 && Now - BurstBegan >= tuning::Window;
  Burst = IsDue ? tuning::Burst : -1;
  BurstBegan = IsDue ? Now : BurstBegan;
  return IsDue;
}

void Site::lap() {
  Owner.Latest.End = sampler::latest();
  if (!IsTimed)
    return;
  const std::int64_t Unspent = std::max<std::int64_t>(Ticks.Left, 0);
  Work += static_cast<double>(std::exchange(Allotted, Unspent) - Unspent);
  if (Owner.isEager()) {
    const bool WasNative = Policy.state() == Tier::Compiled;
    Policy.note(WasNative ? Nominal : Work * tuning::NominalIteration, Work, 0);
    Work = Nominal = 0;
    return;
  }
  const Seconds Now = runningTime();
  if (IsRecursive && Is == Function && Policy.state() != Tier::Compiled) // Most calls went unseen.
    Work = (Now - LapBegan) / tuning::NominalIteration;
  const Seconds Natively = NativeTime - std::exchange(NativeBefore, NativeTime);
  if (!std::exchange(HasRunNatively, false) && !IsRecursive)
    Policy.noteParts(Natively, Now - LapBegan);
  Policy.note(Stride * (Now - LapBegan), Stride * Work, Stride * Runs, Build::isAnyAtWork());
  if (std::exchange(Traced, Policy.state()) != Policy.state())
    trace(At, Tier::Names[Traced]);
  if (isIdle())
    Owner.waste(Runs * tuning::SiteEntry + Work * tuning::Tick);
  if (hasEarnedMarkers(*this))
    Owner.addMarkers(*this);
  LapBegan = Now;
  Work = Runs = 0;
}

void Site::vacate(SEXP Frame) {
  if (Occupant != Frame)
    return;
  lap();
  if (IsTimed && Is == Function) {
    const bool IsSettled =
        Policy.state() == Tier::GivenUp || (Policy.hasWon() && !IsRecursive && !IsLearning);
    const bool IsShort = (Policy.state() != Tier::Compiled && Policy.isTooShort()) ||
                         (IsSettled && tuning::TimedCall > tuning::CounterShare * Policy.meanRun());
    Stride = IsShort ? tuning::LongestStride : 1;
    Untimed = Stride - 1;
  }
  Occupant = nullptr;
  IsTimed = false;
}

bool Site::isIdle() const {
  if (Is == Function || Is == Tail || Owner.isEager() || !Policy.isIdle())
    return false;
  return tuning::SiteEntry > tuning::CounterShare * Policy.meanRun() ||
         tuning::Tick > tuning::CounterShare * Policy.rate();
}

bool Site::contains(bool (Site::*Test)() const) const {
  auto IsInside = [&](const Hook &Other) {
    const Node *Around = &Other.At;
    while (Around && Around != &At)
      Around = Owner.Code.parentOf(*Around);
    return Around != nullptr;
  };
  auto Holds = [&](const Site &Other) { return &Other != this && (Other.*Test)(); };
  auto HoldsInCallee = [&](const Redirection::Met &Each) {
    return Each.Callee && llvm::any_of(llvm::make_second_range(Each.Callee->Sites), Holds);
  };
  return llvm::any_of(llvm::make_second_range(Owner.Sites),
                      [&](const Site &Other) { return Holds(Other) && IsInside(Other); }) ||
         llvm::any_of(llvm::make_second_range(Owner.Redirections), [&](const Redirection &Other) {
           return IsInside(Other) && llvm::any_of(Other.Known, HoldsInCallee);
         });
}

bool Redirection::isIdle() const {
  auto IsIdle = [&](const Met &Each) {
    if (!Each.Callee)
      return true;
    if (Owner.isEager() || Owner.hasDeclarations())
      return false;
    if (Each.Callee->Dispatch)
      return !Each.Callee->Dispatch->IsWanted;
    const Tier &Calls = Each.Callee->function().Policy;
    return (Calls.isIdle() || (Is == Method && !Calls.isNew())) &&
           cost() > tuning::CounterShare * Calls.rate() && !Each.Callee->hasNativeCode();
  };
  return (HasMetOther || !Known.empty()) && llvm::all_of(Known, IsIdle);
}

} // namespace rcc
