// Activation.cpp: passes control between the fast and the general version of a function.
//
// At each hand-over the frame holds all that is live, and a point says where to go on. A fast
// version is chosen, or compiled, for the values there. If it leaves by a failed guard, the general
// version runs the statement in question, and hands back at the next loop head.
#include "bridge/tiering/Activation.h"

#include "bridge/compiler/Compiler.h"
#include "bridge/execute/NativeRun.h"
#include "bridge/profile/Arguments.h"
#include "bridge/profile/Results.h"
#include "bridge/r/Lookup.h"
#include "bridge/tiering/Calls.h"
#include "bridge/tiering/General.h"
#include "frontend/passes/Pipeline.h"
#include "frontend/syntax/NeedsR.h"

namespace rcc {
namespace {

/// Beyond this many versions at one point, new kinds of input go to the general version.
constexpr std::size_t MostVersions = 32;
/// A guard that has failed this often is compiled out of the next version.
constexpr unsigned FailuresTolerated = 3;
/// An exit to code that needs R becomes a callback if it is taken this often, and this soon again.
constexpr unsigned RareExitsTolerated = 16;
constexpr std::chrono::microseconds RareInterval{20};
/// Where R rounds otherwise, no clock may choose between it and a fast version. A run is then taken
/// to last this long, for each iteration if they can be counted.
constexpr std::chrono::nanoseconds NominalIteration{20}, NominalRun{1000};
/// A loop that gains nothing asks for a fast version only once in this many iterations.
constexpr int IdleIterations = 4096;

/// A compiler that gave no reply is left alone for this many times as long as that took.
constexpr int CompilerPause = 50;

using Clock = std::chrono::steady_clock;

constexpr const char *GainsNothing =
    "spends more time passing between R and compiled code than it saves";

/// How many iterations have begun, if `Head` is that of an innermost `for` loop.
std::optional<std::int64_t> iterationsAt(const Point &Head, CallFrame &Frame) {
  if (Head.Is != Point::LoopHead || Head.At->Is != Form::For || Head.At->last().Does.Loops)
    return std::nullopt;
  return Frame.loop(Head.At->Id).Position;
}

} // namespace

Activation::Activation(CompiledFunction &Code, const Scopes &Around, SEXP Environment)
    : Code(&Code), Owner(Code.Owner), Around(Around), Frame{&Code, Environment} {
  callR([&] { Frame.Loops = Rf_cons(R_NilValue, R_NilValue); });
  PROTECT(Frame.Loops);
}

Activation::~Activation() { UNPROTECT(1); }

Activation::Outcome Activation::run(const Node *Region, bool MayDecline) {
  const int Start = At = Region ? Region->Before->Number : 0;
  Frame.Stop = Region ? Region->Before->Next->Number : -1;
  // Until it has begun, nothing has happened except that arguments may have been forced.
  for (bool NamesHold = true, HasBegun = false; !Result && At != Frame.Stop;) {
    HasBegun |= At != Start;
    if (const char *Object = nullptr; !HasBegun) {
      callR([&] { Object = prepareArguments(*Code, Frame.Environment, MayDecline && !Region); });
      if (Object && MayDecline && !Region)
        return decline(DeclinedAtStart,
                       "is given an object with a class as `" + std::string(Object) + "`");
    }
    if ((isLosing() || !NamesHold) && Region && Region->Head && At == Region->Head->Number &&
        hasIterationsLeft(*Region)) {
      Result = iterationsLeft(*Region);
      return decline(DeclinedAtHead, GainsNothing);
    }

    Frame.RunThrough = At;
    Owner.record(*Code);
    std::shared_ptr<Version> Chosen = NamesHold ? choose() : nullptr;
    if (!HasBegun && MayDecline) {
      Entered = Chosen;
      if (std::string Why =
              whyNotBegin(NamesHold, Region ? Region->isLoop() : Code->function().Does.Loops);
          !Why.empty())
        return decline(DeclinedAtStart, std::move(Why));
    }
    Next Step = Chosen ? runFast(Chosen) : Next::General;
    if (Step == Next::General) {
      HasBegun = true;
      runGeneral(NamesHold || Region);
    }
    if (Step != Next::Fast && !Result && At != Frame.Stop) // R code may have redefined anything.
      NamesHold = resolveAgain();
  }
  if (isLosing())
    decline(Stopped, GainsNothing);
  Owner.WasVisible = Frame.IsVisible;
  return Result ? Returned : Stopped;
}

std::string Activation::whyNotBegin(bool NamesHold, bool HasLoops) {
  if (!Entered)
    return NamesHold ? "has met too many kinds of value"
                     : "is given a function that only R can run";
  if (Entered->Call != Owner.Call)
    Entered->Gains.forgetSizes();
  if (Entered->Gains.declines())
    return GainsNothing;
  // Without a loop to come back to, the general version is only a slower interpreter.
  if ((HasLoops && !Entered->Plan.IsLeftToR) || Entered->Run)
    return "";
  const Guard &Way = Entered->Plan.Guards[Entered->Plan.OnlyGuard];
  return Way.Then != Guard::Deoptimise ? "" : Way.Reason.empty() ? GainsNothing : Way.Reason;
}

bool Activation::isLosing() {
  IsLosing = IsLosing || (Entered && Entered->Gains.isLosing());
  if (IsLosing && point(At).Is == Point::LoopHead) {
    Frame.IdleHead = At;
    Frame.IdleIterations = IdleIterations;
  }
  return IsLosing;
}

Activation::Outcome Activation::decline(Outcome Where, std::string Reason) {
  const Node *Body = &Code->function().body();
  WhyDeclined = {Body, Body, std::move(Reason)};
  return Where;
}

/// Goes on in the program that fits what names mean now. False if there is none.
bool Activation::resolveAgain() {
  bool Holds = false;
  callR([&] { Holds = Code->Names.stillHolds(Around, Frame.Environment); });
  if (Holds || !Owner.mayResolveAgain())
    return Holds;
  CompiledFunction &Other =
      Owner.resolve(Code->Source, Code->Whole.kind(), Around, Frame.Environment);
  if (const std::optional<Refusal> &Why = Other.Whole.refusal()) {
    if (At == 0)
      refuse(Owner, *Why);
    return false;
  }
  auto IsAlike = [](const Point &A, const Point &B) {
    return A.At->Id == B.At->Id && A.Is == B.Is;
  };
  if (!llvm::equal(Code->function().Points, Other.function().Points, IsAlike))
    return false;
  if (Owner.Root == Code)
    Owner.Root = &Other;
  Frame.Code = Code = &Other;
  return true;
}

/// Looks at the inputs of `Candidate`, and leaves them in `Snapshots`.
bool Activation::fits(const Version &Candidate) {
  const std::vector<Input> &Inputs = Candidate.Plan.Inputs;
  Snapshots.resize_for_overwrite(Inputs.size());
  bool Fits = Candidate.IsSerial == isSerial() && Candidate.Stop == Frame.Stop;
  callR([&] {
    for (std::size_t I = 0; I < Inputs.size() && Fits; ++I) {
      Snapshots[I] = look(Frame, Around, Inputs[I].Where, Candidate.Symbols[I]);
      Fits = matches(Inputs[I].Expected, Snapshots[I]);
    }
  });
  return Fits;
}

std::shared_ptr<Version> Activation::choose() {
  std::vector<std::shared_ptr<Version>> &Known = Code->Versions[At];
  auto IsOutdated = [&](const std::shared_ptr<Version> &Old) {
    if (Old->Expires)
      return *Old->Expires < Clock::now();
    return llvm::any_of(Old->Plan.Callbacks, [&](const Callback &Site) {
      const std::optional<ResultProfile> &Seen = Code->Results[Site.Code->Id];
      return Site.Expected && Seen && Site.Expected != Seen;
    });
  };
  for (auto Old = Known.end(); (Old = llvm::find_if(Known, IsOutdated)) != Known.end();)
    discard(std::shared_ptr(*Old), At);
  for (const std::shared_ptr<Version> &Candidate : Known)
    if (fits(*Candidate))
      return Candidate;
  if (Known.size() >= MostVersions)
    return nullptr;
  Known.push_back(compile());
  return fits(*Known.back()) ? Known.back() : nullptr;
}

std::shared_ptr<Version> Activation::compile() {
  requireStackToCompile();
  FrameObserver Values(Frame, Around, Code->Versions[At]);
  RegionOptions Options{Owner.Options.Math,
                        !isSerial(),
                        Code->Blacklist,
                        Task(nullptr).stack_limit,
                        Frame.Stop < 0 ? nullptr : &point(Frame.Stop),
                        "",
                        Owner.Options.IsStrict,
                        expectedResults(),
                        /*ForDevice=*/Owner.Options.Device && !isSerial()};
  // The parts and the callees of a region that was too large are tried next, and may be so too.
  Options.MostSteps >>= std::min(Owner.TimesTooLarge, 4U);
  Options.FailurePeriod = failurePeriod();
  Region Plan = buildRegion(Code->Whole, point(At), Values, Options);
  Owner.TimesTooLarge += Plan.WasTooLarge;
  const bool UsesDevice = Owner.Options.Device && llvm::any_of(Plan.Sites, [](const Site &Each) {
                            return !Each.KernelNames.empty();
                          });
  std::unique_ptr<LoadedModule> Module;
  std::optional<Clock::time_point> Expires;
  const Clock::time_point Began = Clock::now();
  if (Plan.Is == Region::Compiled)
    if (llvm::Error Failure = compileAndLoad(Plan.Source, UsesDevice).moveInto(Module)) {
      if (Failure.isA<service::CompilerUnavailable>())
        Expires = Clock::now() + CompilerPause * (Clock::now() - Began);
      Plan = regionLeftToR(point(At), Plan.Inputs,
                           (Expires ? "could not be compiled: " : CompilerFault) +
                               llvm::toString(std::move(Failure)));
    }
  if (Plan.IsLeftToR && !Expires && PassSwitches::fromEnvironment().Verifies)
    throw std::logic_error("it " + Plan.Guards[0].Reason); // So that no test can miss it.
  auto New = std::make_shared<Version>(std::move(Plan), Code->Names);
  New->Expires = Expires;
  New->FailurePeriod = Options.FailurePeriod;
  New->IsSerial = isSerial();
  New->Stop = Frame.Stop;
  New->Blacklist = Code->Blacklist;
  if (Module && UsesDevice)
    New->OnDevice = deviceSideOf(*Module, *Owner.Options.Device);
  if (Module)
    New->attach(std::move(Module), 0);
  return New;
}

std::map<const Node *, ResultProfile> Activation::expectedResults() const {
  std::map<const Node *, ResultProfile> Expected;
  for (auto [N, Seen] : llvm::zip(Code->function().Nodes, Code->Results))
    if (Seen || N->Prototype)
      Expected[N] = Seen ? *Seen : guessFrom(static_cast<SEXP>(N->Prototype));
  return Expected;
}

/// The version that replaces it is not to be blamed for its exits.
void Activation::discard(const std::shared_ptr<Version> &Old, int Start) {
  std::erase(Code->Versions[Start], Old);
  if (Entered)
    Entered->Gains = {};
}

void Activation::noteFailure(const std::shared_ptr<Version> &Failed, int Number, int Start) {
  const Guard &Way = Failed->Plan.Guards[Number];
  ++Failed->GuardsFailed[Number];
  bool IsKernel = Way.Assumed.second == Assumption::Kernel;
  AvoidsKernels |= IsKernel;
  const unsigned Times = ++Failed->Failures[Number];
  bool IsRefuted = Way.Assumed.second == Assumption::Rare
                       ? Times >= RareExitsTolerated && Failed->Time < Times * RareInterval
                       : Times >= FailuresTolerated || (Way.Then == Guard::Retry && !IsKernel);
  // An assumption that was made although it had been refuted has no alternative.
  if (Way.Assumed.first && IsRefuted && !Failed->Blacklist.contains(Way.Assumed)) {
    Code->Blacklist.insert(Way.Assumed);
    discard(Failed, Start);
  }
}

/// Whether an innermost loop leaves at a callback whose values it can never hold. What it did
/// before that is then mostly work on vectors, which R does nearly as fast.
bool Activation::isInVain(const Guard &Way) const {
  if (Way.Then != Guard::Deoptimise || !Way.At || Way.At->Owner != &Code->function() ||
      !Way.Statement->Loop)
    return false;
  const std::optional<ResultProfile> &Seen = Code->Results[Way.At->Id];
  const Node &Loop = *Way.Statement->Loop->At;
  return Seen && !Seen->IsUsable && !Loop.last().Does.Loops &&
         findInEachIteration(Loop, [&](const Node &N) { return &N == Way.At; });
}

Activation::Next Activation::runFast(const std::shared_ptr<Version> &Chosen) {
  bool AreInMemory = true;
  if (Chosen->Run && llvm::any_of(Snapshots, std::mem_fn(&Snapshot::IsUnexpanded)))
    callR([&] { AreInMemory = expandAll(Snapshots); });
  if (!AreInMemory) {
    IsLosing = true;
    return Next::General;
  }
  Owner.record(*Code, Chosen);
  const Region &Plan = Chosen->Plan;
  const std::optional<std::int64_t> Begun = iterationsAt(point(At), Frame);
  NativeRun::Outcome Ending{Plan.OnlyGuard, nullptr};
  if (Chosen->Run)
    Ending = NativeRun(Frame, Around).run(*Chosen, Snapshots);
  const Guard &Way = Plan.Guards[Ending.Guard];
  if (Way.Then == Guard::Abandon)
    throw std::runtime_error("a loop that was updating a vector in place has been interrupted, "
                             "and cannot be resumed");
  if (Chosen->Run && Owner.Options.Math != MathMode::Exact) {
    const bool IsCounted =
        Begun && Way.Then == Guard::Deoptimise && Way.Statement->Loop == &point(At);
    Ending.Time = IsCounted ? NominalIteration * (Frame.loop(point(At).At->Id).Position - *Begun)
                            : NominalRun;
  }
  Chosen->Time += Ending.Time;
  IsLosing |= Ending.WasWasteful || Plan.IsLeftToR;
  // One run from a function's entry to its end is no hand-over.
  if (Entered && (Way.Then == Guard::Deoptimise || Frame.Stop >= 0 || At != 0))
    Entered->Gains.note(isInVain(Way) ? Profit::Duration() : Ending.Time,
                        Way.Then == Guard::Deoptimise);
  const Point *Resume = Plan.Exits[Way.Exit].Resume;
  const int Start = std::exchange(At, Resume ? Resume->Number : At);
  Result = Ending.Result;
  if (Way.Then == Guard::Proceed)
    return Next::Fast;
  const bool IsHalfDone = Frame.hasOperands(); // Only R can go on from there.
  if (Way.Then == Guard::Force && !IsHalfDone && force(Snapshots[Way.Input], Way.MustBeHarmless))
    return Next::FastAfterR;
  noteFailure(Chosen, Ending.Guard, Start);
  Frame.RunThrough = std::max(At, Way.Statement->Number);
  return Way.Then == Guard::Retry && !IsHalfDone ? Next::Fast : Next::General;
}

bool Activation::force(const Snapshot &Promise, bool MustBeHarmless) {
  bool Forced = false;
  callR([&] {
    const Binding Bound = Promise.binding();
    Forced = !MustBeHarmless || isHarmless(Bound);
    if (Forced && Bound.Is == Binding::Lazy)
      Bound.force();
  });
  return Forced;
}

void Activation::runGeneral(bool MayHandOver) {
  Frame.MayHandOver = MayHandOver;
  Code->RanGeneral[At] = true;
  callR([&] { Result = rcc::runGeneral(Frame, point(At)); });
  At = Frame.Point;
}

bool Activation::hasIterationsLeft(const Node &Loop) const {
  return Loop.Is != Form::For || Frame.loop(Loop.Id).Position < Frame.loop(Loop.Id).Length;
}

SEXP Activation::iterationsLeft(const Node &Loop) const {
  SEXP Rest = nullptr;
  if (Loop.Is == Form::For)
    callR([&] { Rest = Frame.rest(Loop.Id); });
  return Rest;
}

} // namespace rcc
