// Activation.cpp: each step gives false if native code cannot run, once it has told the policy why.
//
//   resolve   the program that fits what names mean now
//   choose    a version that fits the values; or plan one, with the front end
//   build     its machine code, in the background unless waiting is better
//   run       it; and all again, if it left only to have a promise forced or a better version made
#include "bridge/tiering/Activation.h"

#include "bridge/code/Location.h"
#include "bridge/execute/NativeRun.h"
#include "bridge/profile/Arguments.h"
#include "bridge/profile/Results.h"
#include "bridge/r/Lookup.h"
#include "bridge/tiering/Feedback.h"
#include "bridge/tiering/Trace.h"
#include "frontend/ir/Attributes.h"
#include "frontend/passes/Pipeline.h"
#include "platform/Cores.h"

#include "llvm/ADT/ScopeExit.h"

namespace rcc {
namespace {

using Clock = std::chrono::steady_clock;

std::map<const Node *, ResultProfile> expectedResults(const CompiledFunction &Code) {
  std::map<const Node *, ResultProfile> Expected;
  for (auto [N, Seen] : llvm::zip(Code.function().Nodes, Code.Results))
    if (Seen || N->Prototype)
      Expected[N] = Seen ? *Seen : guessFrom(static_cast<SEXP>(N->Prototype));
  return Expected;
}

/// That a site has given nothing but NULL says little of what it will give.
std::map<TypeSite, TypeProfile> expectedTypes(const CompiledFunction &Code) {
  std::map<TypeSite, TypeProfile> Expected = Code.Types;
  std::erase_if(Expected, [](const auto &Entry) { return Entry.second.Type <= RCC_NULL; });
  return Expected;
}

bool isOutdated(const Version &Old, const CompiledFunction &Code) {
  if (Old.Expires)
    return *Old.Expires < Clock::now();
  return llvm::any_of(Old.Plan.Callbacks, [&](const Callback &Site) {
    const std::optional<ResultProfile> &Seen = Code.Results[Site.Code->Id];
    return Site.Expected && Seen && Site.Expected != Seen;
  });
}

Clock::time_point deadlineAfter(Seconds Budget) {
  constexpr Seconds Never = 1e6;
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(
                            std::chrono::duration<Seconds>(std::min(Budget, Never)));
}

Seconds compilationTime(const Version &Code) {
  const auto Size = static_cast<double>(Code.Plan.Source.size());
  return (tuning::NativeCompilation + tuning::NativeCompilationOfByte * Size) *
         (Code.IsBaseline ? tuning::BaselineShare : 1);
}

/// Such a plan often lasts only a few iterations, and most of its time is the host's anyway.
bool hasGuesses(const Region &Plan) {
  return !(Plan.TypeBets.empty() && Plan.Operations.empty() && Plan.Boxes.empty() &&
           Plan.Callbacks.empty() && Plan.ShapeBets.empty());
}

/// When a site was last seen at something that others are not to disturb, and its step.
struct Sighting {
  const Site *Who = nullptr;
  Seconds When = -INFINITY, Step = 0;
};

/// Busy with a plan that has guesses. A site with longer steps will take over what it learns.
Sighting Learner;
/// Waiting for a version, which will take the place of the sites inside it, with shorter steps.
Sighting Waiter;

bool givesWayToLearner(const Site &Other, Seconds Step) {
  return &Other != Learner.Who && Step >= std::max(tuning::Trial, Learner.Step) &&
         runningTime() - Learner.When < Step;
}

bool givesWayToWaiter(const Site &Other, Seconds Step) {
  return &Other != Waiter.Who && Step < Waiter.Step &&
         runningTime() - Waiter.When < 2 * Waiter.Step + tuning::Window;
}

bool isOnTrial(const Version &Code) { return !Code.TrialEnds || runningTime() < *Code.TrialEnds; }

bool force(const Snapshot &Promise, bool MustBeHarmless) {
  bool Forced = false;
  callR([&] {
    const Binding Bound = Promise.binding();
    Forced = !MustBeHarmless || isHarmless(Bound);
    if (Forced && Bound.Is == Binding::Lazy)
      Bound.force();
  });
  return Forced;
}

} // namespace

Activation::Activation(Site &From, CallFrame &Frame, Seconds Expected, bool IsSpeculative)
    : From(From), Native(From.Owner.Native), Running(Native), Frame(Frame), Expected(Expected),
      IsSpeculative(IsSpeculative) {
  Around[0] = Native.Options.scopeAround(Frame.Environment);
  Frame.InR = this;
  Frame.IsFresh = From.Is == Site::Function;
}

Attempt Activation::run() {
  const auto Ends = llvm::scope_exit([&] { From.Owner.Latest.End = sampler::latest(); });
  while (resolve() && ((choose() && build()) || chooseStale()) && runVersion()) {
  }
  if (Chosen && !From.Owner.isEager())
    From.IsLearning = Chosen->isProvisional() || (Chosen->Pending && Chosen->Pending->MayYield);
  if (From.IsLearning && step() < tuning::HotAfter && From.Policy.state() != Tier::GivenUp &&
      !givesWayToLearner(From, step()))
    Learner = {&From, runningTime(), step()};
  if (!IsWaiting || IsSpeculative)
    return Outcome;
  From.Policy.noteWaiting();
  if (step() < (Chosen && Chosen->Pending ? tuning::HotAfter : tuning::Trial) &&
      !From.Policy.hasLost() && !From.isOverBudget() && !givesWayToWaiter(From, step()))
    Waiter = {&From, runningTime(), step()};
  return Outcome;
}

/// For the front end; 0 if it may not run now.
Seconds Activation::budget() {
  if (Granted == 0)
    Granted = From.Owner.isEager() ? INFINITY
              : IsSpeculative      ? Tier::speculativeBudget(From.LargestExtent)
                                   : From.Policy.budget(Expected);
  return Granted;
}

Overhead::Account Activation::account() const {
  return From.Owner.isEager() ? Overhead::Free
         : IsSpeculative      ? Overhead::Speculative
                              : Overhead::Earned;
}

bool Activation::wait() {
  IsWaiting = true;
  return false;
}

bool Activation::refuse(Refusal Refused) {
  trace(From.At, Refused.Why.message());
  Native.Refusals.insert_or_assign({From.At.Id, isOfFunction()}, std::move(Refused));
  From.Policy.noteRefusal();
  return false;
}

bool Activation::refuse(Reason Why) { return refuse({&From.At, &From.At, std::move(Why)}); }

// ---- The program

bool Activation::resolve() {
  if (!From.Owner.isEager() && From.Policy.state() != Tier::Compiled &&
      From.contains(&Site::isSlower))
    return refuse(why::HasSlowerPart);
  const Program::Kind Mode = !isOfFunction()       ? Program::Open
                             : Native.TakesObjects ? Program::ClosedExposed
                                                   : Program::Closed;
  const bool IsSameHome = std::exchange(From.LatestHome, Around[0]) == Around[0];
  Code = Native.find(Mode, Around, Frame.Environment, IsSameHome && From.isInStride());
  if (!Code) {
    if (!Native.mayResolveAgain())
      return refuse(why::KeepsBeingRedefined);
    if (budget() == 0)
      return wait();
    const Chore Timed(From.At, "resolved", account());
    Code = &Native.resolve(Mode, Around, Frame.Environment);
  }
  Frame.Code = Code;
  if (const std::optional<Refusal> &Why = Code->Whole.refusal()) {
    if (From.Is == Site::Function && Native.Options.IsStrict && !Outcome.HasProgressed)
      signalUnsupported(Native, *Why);
    return refuse(*Why);
  }
  // A block is resolved whole only for `strict` to refuse it.
  if (!From.Owner.mayBeRewritten() || (isOfFunction() && Native.Options.IsBlock) || !locate())
    return false;
  // A method might look at the frame, which a closed program does not keep up to date.
  const bool MindsObjects = From.Is == Site::Function && !Code->Whole.isExposed();
  bool HasObject = false;
  if (!Outcome.HasProgressed)
    callR([&] { HasObject = prepareArguments(*Code, Frame, MindsObjects); });
  Native.TakesObjects |= HasObject && MindsObjects;
  return !(HasObject && MindsObjects) || resolve();
}

/// Finds the points at which the site starts and stops.
bool Activation::locate() {
  const Node &N = *Code->function().Nodes[From.At.Id];
  const bool IsStatement = From.Owner.Code.isStatement(From.At);
  Start = From.Is == Site::Loop ? N.Head : IsStatement ? N.Before : N.Alone;
  if (N.Is == Form::Callback && !isOfFunction())
    return refuse(N.WhyCallback);
  if (!Start)
    return refuse(why::InsideCallback);
  if (R_EnvironmentIsLocked(Frame.Environment))
    return refuse(why::FrameLocked);
  Stop = isOfFunction() ? nullptr : Start->Next;
  return true;
}

// ---- The version

/// Looks at the inputs of `Candidate`, and leaves them in `Snapshots`.
bool Activation::fits(const Version &Candidate) {
  const std::vector<Input> &Inputs = Candidate.Plan.Inputs;
  Snapshots.resize_for_overwrite(Inputs.size());
  bool Fits = Candidate.IsSerial == isSerial();
  callR([&] {
    for (std::size_t I = 0; I < Inputs.size() && Fits; ++I) {
      Snapshots[I] = look(Frame, Around, Inputs[I].Where, Candidate.Symbols[I]);
      Fits = matches(Inputs[I].Expected, Snapshots[I]);
    }
  });
  return Fits && llvm::none_of(Candidate.Plan.Distinct, [&](const std::pair<int, int> &Pair) {
           return Snapshots[Pair.first].Home == Snapshots[Pair.second].Home;
         });
}

bool Activation::choose() {
  std::vector<std::shared_ptr<Version>> &Known = Code->Versions[Start->Number];
  std::erase_if(Known,
                [&](const std::shared_ptr<Version> &Old) { return isOutdated(*Old, *Code); });
  for (const std::shared_ptr<Version> &Candidate : Known)
    // A plan has an estimate for the sizes that it was made for.
    if (!Candidate->IsStale && (Candidate->Run || !Candidate->Pending || !IsSpeculative) &&
        fits(*Candidate)) {
      Chosen = Candidate;
      if (Chosen->IsBaseline && Chosen->TrialEnds &&
          (!isOnTrial(*Chosen) || From.Policy.state() != Tier::Compiled))
        promote();
      return true;
    }
  if (chooseStale() && isOnTrial(*Chosen))
    return true;
  if (Known.size() >= tuning::MostVersions)
    return refuse(why::TooManyVersions);
  if (isPlanPremature())
    return wait();
  if (!plan())
    return false;
  return fits(*Chosen) || refuse(why::ValuesKeepChanging);
}

/// A version that has learnt something goes on serving until its successor is there, if it wins.
bool Activation::chooseStale() {
  if (From.Policy.state() != Tier::Compiled)
    return false;
  for (const std::shared_ptr<Version> &Candidate : llvm::reverse(Code->Versions[Start->Number]))
    if (Candidate->IsStale && Candidate->Run && fits(*Candidate)) {
      Chosen = Candidate;
      IsWaiting = false;
      return true;
    }
  return false;
}

/// A baseline whose guesses have held is compiled again, with optimisation.
void Activation::promote() {
  Chosen->IsStale = true;
  adopt(Chosen->Plan, Chosen->Blacklist);
  if (Chosen->Pending)
    Chosen->Pending->MayYield = true;
}

/// The version that has run is to be replaced. It is dropped at once, unless it is of some use.
void Activation::retire() {
  std::vector<std::shared_ptr<Version>> &Known = Code->Versions[Start->Number];
  Chosen->IsStale = true;
  if (const Node *At = std::exchange(Chosen->Surprise, nullptr))
    trace(*At, "another type or shape");
  if (std::exchange(Chosen->HasNews, false))
    std::erase_if(Known, [](const std::shared_ptr<Version> &Each) {
      return Each->Pending && Each->Pending->MayYield;
    });
  const bool IsCheapToFail = From.Is == Site::Loop || From.Policy.meanRun() < tuning::Window;
  if (!From.Owner.isEager() && !IsSpeculative &&
      (IsCheapToFail || From.Policy.hasWon() || Outcome.Result || Outcome.IsFinished)) {
    Chosen->TrialEnds = Chosen->TrialEnds.value_or(runningTime() + tuning::Trial);
    return;
  }
  std::erase(Known, Chosen);
  if (!IsSpeculative)
    From.Policy.noteLearning();
}

void Activation::adopt(Region Plan, std::set<Speculation> Blacklist) {
  Chosen = std::make_shared<Version>(std::move(Plan), Code->Names);
  Code->Versions[Start->Number].push_back(Chosen);
  Chosen->Chaos.Period = testSwitch("RCC_FAIL_GUARDS");
  for (const TypeBet &Bet : Chosen->Plan.TypeBets) {
    Chosen->Types.push_back(&Code->Types[Bet.Site]);
    if (Bet.Expected.isAtomic())
      Code->Guessed[Bet.Site] = Bet.Expected;
  }
  Chosen->IsSerial = isSerial();
  Chosen->Blacklist = std::move(Blacklist);
  if (Chosen->Plan.Is == Region::Compiled)
    Chosen->Pending = std::make_shared<Build>(service::Request{
        service::Request::CompileRegion, Chosen->Plan.Source, Chosen->usesDevice(Native.Options)});
}

/// How long the byte code takes to come to the next point at which it can be left.
Seconds Activation::step() const {
  return From.Is == Site::Loop ? From.Policy.sureRate() : Expected;
}

/// A loop's first iterations are often unlike the rest, and byte code may as well run those.
bool Activation::isPlanPremature() {
  if (From.Owner.isEager() || IsSpeculative)
    return false;
  if (givesWayToLearner(From, step()) || givesWayToWaiter(From, step()) ||
      (From.isOverBudget() && From.contains(&Site::isWaiting)))
    return true;
  if (step() > tuning::NativeCompilation)
    return false;
  auto Serves = [](const std::shared_ptr<Version> &Each) {
    return !Each->IsStale && Each->Plan.Is == Region::Compiled && !Each->Plan.Outlook.SureExit;
  };
  const bool HasOther =
      From.Is == Site::Loop && llvm::any_of(Code->Versions[Start->Number], Serves);
  From.Missed += HasOther ? std::max(step(), tuning::Lap) : 0;
  return From.Values.isUnsettled() || (HasOther && From.Missed < tuning::MissedBeforePlan) ||
         Build::isBusy();
}

bool Activation::plan() {
  const Seconds Budget = budget();
  if (Budget == 0)
    return wait();
  From.Missed = 0;
  // It would fare no better than its part, until it has run for much longer.
  if (!IsSpeculative && !From.Policy.isOverBudget() && From.contains(&Site::isOverBudget)) {
    From.Policy.notePlan(false, Expected);
    return false;
  }
  requireStackToCompile();
  const Chore Timed(From.At, "planned", account());
  if (!From.Owner.isEager())
    learnFromCallees(*Code, From.Owner);
  Code->Changing = Code->Whole.changingNames();
  FrameObserver Values(Frame, Around, Code->Versions[Start->Number], From.Values);
  const RegionOptions Options{
      .Math = Native.Options.Math,
      .MakesKernels = !isSerial(),
      .Blacklist = Code->Blacklist,
      .StackLimit = Task(nullptr).stack_limit,
      .Stop = Stop,
      .Results = expectedResults(*Code),
      .Types = expectedTypes(*Code),
      .Guessed = Code->Guessed,
      .Shapes = Code->Shapes,
      .ForDevice = Native.Options.Device && !isSerial(),
      .IsBrief =
          !From.Owner.isEager() && !IsSpeculative && From.Policy.meanRun() < tuning::LeastBudget,
      .IsFrequent = !From.Owner.isEager() && !IsSpeculative && !From.Policy.isNew() &&
                    From.Policy.meanRun() < tuning::Window,
      .Deadline = deadlineAfter(Budget),
      .LeastTime = IsSpeculative ? tuning::Wait * tuning::NativeCompilation : 0,
      .FailurePeriod = testSwitch("RCC_FAIL_GUARDS")};
  Code->Names.attach(Around, Frame.Environment);
  const auto Detach = llvm::scope_exit([&] { Code->Names.detach(); });
  std::optional<Region> Plan = buildRegion(Code->Whole, *Start, Values, Options);
  if (!IsSpeculative)
    From.Policy.notePlan(Plan.has_value(), Expected);
  if (!Plan)
    return false;
  adopt(std::move(*Plan), Code->Blacklist);
  const Seconds Wait = compilationTime(*Chosen);
  Chosen->IsBaseline = Chosen->Pending && !From.Owner.isEager() && !IsSpeculative &&
                       (hasGuesses(Chosen->Plan) || Wait > tuning::LongCompilation) &&
                       step() < Wait && !Chosen->Pending->advance(/*MayStart=*/false);
  if (Chosen->IsBaseline)
    Chosen->Pending = std::make_shared<Build>(
        service::Request{service::Request::CompileBaseline, Chosen->Plan.Source});
  if (const Seconds Least = Chosen->Plan.Outlook.Least; IsSpeculative && isWorthWaiting(Least)) {
    IsSpeculative = false;
    From.Policy.assume(Expected = Least);
  }
  return true;
}

/// Whether to wait for the compiler, rather than begin a step of the byte code that takes `Step`.
bool Activation::isWorthWaiting(Seconds Step) const {
  const Region &Plan = Chosen->Plan;
  const bool MayOverflow = From.Is == Site::Function && Step == tuning::Overflow;
  return Plan.Callbacks.empty() && (Plan.Operations.empty() || MayOverflow) &&
         !Plan.Outlook.SureExit &&
         Step >=
             compilationTime(*Chosen) *
                 (Plan.Outlook.HasGaps || hasGuesses(Plan) ? tuning::WaitInDoubt : tuning::Wait);
}

/// Whether the plan could beat the byte code at all, so that it is worth compiling to find out.
bool Activation::hasProspects(Seconds Step) {
  const Region &Plan = Chosen->Plan;
  if (const std::optional<int> Number = Plan.Outlook.SureExit) {
    const Guard &Way = Plan.Guards[*Number];
    if (Way.Assumed.second == Assumption::Rare && Code->Blacklist.insert(Way.Assumed).second) {
      std::erase(Code->Versions[Start->Number], Chosen);
      return wait();
    }
    // The way out may only be for want of a type, which it has to run to learn.
    if (Way.Why.Id == ReasonId::ComputesWithNonVector &&
        llvm::any_of(Plan.TypeBets,
                     [](const TypeBet &Bet) { return Bet.Expected.Type == RCC_UNBOUND; }))
      return true;
    if ((From.Is == Site::Loop && From.Stalls++ == 0) || From.Policy.hasWon())
      return wait();
    return refuse({Way.At, Way.Statement->At, Way.Why});
  }
  if (Plan.Callbacks.empty())
    return true;
  // Only from its loop's head can a version that calls R be judged while it runs.
  if (From.Is != Site::Loop)
    return refuse(why::LoopCallsR);
  return Plan.Outlook.Most >= tuning::LeastShare * Step || refuse(why::MostlyInR);
}

bool Activation::build() {
  const Region &Plan = Chosen->Plan;
  if (Chosen->Pending && !From.Owner.isEager()) {
    static const bool HasSpareCore = allowedCores() > 1;
    const Seconds Step = step();
    if (IsSpeculative || !hasProspects(Step))
      return false;
    // A baseline may only learn, so the time to come is no security for it.
    const bool MayStart = HasSpareCore || From.Policy.affords(compilationTime(*Chosen),
                                                              Chosen->IsBaseline ? 0 : Expected);
    const bool WasAtWork = Chosen->Pending->isAtWork();
    if (!isWorthWaiting(Step) && !Chosen->Pending->advance(MayStart)) {
      if (!HasSpareCore && !WasAtWork && Chosen->Pending->isAtWork())
        Overhead::lendCore(compilationTime(*Chosen));
      return wait();
    }
  }
  if (Chosen->Pending)
    load();
  // What stands in the way of a first iteration is often gone by the second.
  auto HasCode = [](const std::shared_ptr<Version> &Each) { return Each->Run; };
  const Guard &Only = Plan.Guards[Plan.OnlyGuard];
  From.Stalls =
      Plan.Is == Region::Immediate && Only.Then == Guard::Deoptimise ? From.Stalls + 1 : 0;
  if (From.Stalls > 1 && !From.Owner.isEager() && Only.Why &&
      Only.Assumed.second != Assumption::Rare &&
      llvm::none_of(Code->Versions[Start->Number], HasCode))
    return refuse({Only.At, Only.Statement->At, Only.Why});
  if (!Plan.IsLeftToR)
    return true;
  if (!Chosen->Expires && PassSwitches::fromEnvironment().Verifies)
    throw std::logic_error("it " + Plan.Guards[0].Why.message()); // So that no test can miss it.
  return refuse(Plan.Guards[0].Why);
}

/// Waits for the compiler if need be.
void Activation::load() {
  const Chore Timed(From.At, Chosen->IsBaseline ? "loaded as a baseline" : "loaded",
                    Overhead::Free);
  const Clock::time_point Asked = Clock::now();
  const std::shared_ptr<Build> Job = Chosen->Pending; // R code may run during the wait.
  std::unique_ptr<LoadedModule> Module;
  llvm::Error Failure = Job->finish().moveInto(Module);
  Chosen->Pending = nullptr;
  if (Failure) {
    if (Failure.isA<service::CompilerUnavailable>())
      Chosen->Expires = Clock::now() + tuning::CompilerPause * (Clock::now() - Asked);
    Chosen->Plan = regionLeftToR(*Start, Chosen->Plan.Inputs,
                                 {Chosen->Expires ? why::CompilerUnavailable : why::CompilerFault,
                                  llvm::toString(std::move(Failure))});
    return;
  }
  if (Chosen->usesDevice(Native.Options))
    Chosen->OnDevice = deviceSideOf(*Module, *Native.Options.Device);
  Chosen->attach(std::move(Module));
  std::erase_if(Code->Versions[Start->Number],
                [&](const std::shared_ptr<Version> &Old) { return Old->IsStale && fits(*Old); });
  fits(*Chosen); // What was seen before the wait may be gone.
}

// ---- Running

/// True if another version is to be tried at once.
bool Activation::runVersion() {
  bool AreInMemory = true;
  if (Chosen->Run && llvm::any_of(Snapshots, std::mem_fn(&Snapshot::IsUnexpanded)))
    callR([&] { AreInMemory = expandAll(Snapshots); });
  if (!AreInMemory)
    return refuse(why::ComputedOnDemand);
  Native.record(*Code, Chosen);
  const Region &Plan = Chosen->Plan;
  const bool IsCounted = From.At.Is == Form::For && From.Is == Site::Loop;
  const std::int64_t Begun = IsCounted ? Frame.loop(From.At.Id).Position : 0;
  NativeRun::Outcome Ending{Plan.OnlyGuard, nullptr};
  const bool IsTimed = !From.Owner.isEager() && !From.isInStride();
  Began = IsTimed ? runningTime() : 0;
  const Seconds NativeBefore = NativeTime;
  if (Chosen->IsBaseline && !Chosen->TrialEnds)
    Chosen->TrialEnds = Began + tuning::Trial;
  if (Chosen->Run)
    Ending = NativeRun(Frame, Around).run(*Chosen, Snapshots);
  Frame.IsFresh = false;
  const Guard &Way = Plan.Guards[Ending.Guard];
  if (Way.Then == Guard::Abandon)
    throw std::runtime_error("a loop that was updating a vector in place could not finish, and "
                             "cannot be resumed");

  const Exit &Out = Plan.Exits[Way.Exit];
  const bool IsBack = Out.Resume == Start && !Frame.hasOperands();
  Outcome.Result = Ending.Result;
  Outcome.IsFinished = Out.Resume && (Out.Resume == Stop || Out.Resume->Is == Point::End);
  if (Out.Resume)
    Outcome.Resume = {Out.Resume->Is == Point::LoopHead ? Position::Head : Position::Before,
                      &From.Owner.Code.node(Out.Resume->At->Id)};
  Outcome.HasProgressed |= !IsBack;
  From.Stalls = Chosen->Run ? 0 : From.Stalls;
  const Seconds Taken = IsTimed ? runningTime() - Began : 0;
  // What R does in a callback is no work of native code's.
  NativeTime = Plan.Callbacks.empty() ? NativeBefore + From.Stride * Taken : NativeTime;
  const double WorkBefore = From.Work;
  noteWork(Way, Begun, Ending.Iterations, Taken);
  if (From.Is == Site::Loop)
    (Outcome.IsFinished || Outcome.Result ? From.RanNatively : From.RanInR) = Native.Call;

  // Only R can go on from the middle of a statement.
  const bool IsForced = Way.Then == Guard::Force && !Frame.hasOperands() &&
                        force(Snapshots[Way.Input], Way.MustBeHarmless);
  const bool HasLearnt =
      Way.Then != Guard::Proceed && !IsForced &&
      noteFailure(Ending.Guard, From.Is == Site::Loop ? From.Work - WorkBefore : 0);
  Outcome.IsDeoptimised = Way.Then == Guard::Deoptimise || (Way.Then == Guard::Force && !IsForced);
  Outcome.FailedAt = Way.Statement ? std::max(Way.Statement->At->Id, Out.Resume->At->Id) : -1;
  // Only a new version can get past a bet that has been lost.
  if (HasLearnt && Way.Then == Guard::Retry)
    std::erase(Code->Versions[Start->Number], Chosen);
  const bool TriesAgain = IsBack && !Outcome.IsDeoptimised && Way.Then != Guard::Proceed;
  Outcome.HasRun = !TriesAgain;
  if (!IsSpeculative && !TriesAgain)
    From.Policy.noteEntry(Outcome.HasProgressed,
                          !From.Owner.isEager() && (HasLearnt || Chosen->isProvisional()));
  if (HasLearnt || Chosen->IsStale)
    retire();
  else if (!IsSpeculative && isOutdated(*Chosen, *Code))
    From.Policy.noteLearning();
  return TriesAgain;
}

void Activation::noteWork(const Guard &Way, std::int64_t Begun, std::int64_t Iterations,
                          Seconds Time) {
  From.Nominal += tuning::NativeEntry;
  From.HasRunNatively = true;
  if (From.Is != Site::Loop) {
    if (Outcome.Result && Code->function().IsRecursive)
      From.Work += Time / tuning::RecursiveCall;
    return;
  }
  const bool HasEnded = Outcome.Result || Outcome.IsFinished;
  if (From.At.Is == Form::For) {
    const CallFrame::Loop &State = Frame.loop(From.At.Id);
    Iterations = HasEnded && Iterations > 0 ? Iterations
                                            : (HasEnded ? State.Length : State.Position) - Begun;
  } else if (Way.Then != Guard::Proceed && Outcome.Resume == Position{Position::Head, &From.At}) {
    Iterations = std::max<std::int64_t>(Iterations - 1, 0);
  }
  From.Work += static_cast<double>(Iterations);
  Outcome.HasProgressed |= Iterations > 0;
}

/// True if the next version is to do without what it assumed.
bool Activation::noteFailure(int Number, double Work) {
  const Guard &Way = Chosen->Plan.Guards[Number];
  ++Chosen->GuardsFailed[Number];
  // Such an exit costs less than a generic operation in every iteration would.
  if (Way.Assumed.second == Assumption::Native && !From.Owner.isEager() &&
      Work >= tuning::RareAmong)
    return false;
  // It may only have lacked a type that is known by now.
  if (Way.Assumed.second == Assumption::Native &&
      llvm::any_of(llvm::zip(Chosen->Plan.TypeBets, Chosen->Types), [](const auto &Each) {
        return std::get<0>(Each).Expected.Type == RCC_UNBOUND && std::get<1>(Each)->isAtomic();
      }))
    return false;
  const bool IsKernel = Way.Assumed.second == Assumption::Kernel;
  Frame.AvoidsKernels |= IsKernel;
  // With long steps, the version would be judged before it had failed often enough.
  const bool IsUrgent = !From.Owner.isEager() && !From.Policy.hasWon() && step() >= tuning::Lap;
  const unsigned Tolerated = IsKernel                                 ? tuning::FailuresTolerated
                             : IsUrgent || Way.Then == Guard::Retry   ? 1
                             : Way.Assumed.second == Assumption::Rare ? tuning::RareExitsTolerated
                                                                      : tuning::FailuresTolerated;
  // An assumption that was made although it had been blacklisted has no alternative.
  if (++Chosen->Failures[Number] < Tolerated || !Way.Assumed.first ||
      Chosen->Blacklist.contains(Way.Assumed))
    return false;
  if (!Code->Blacklist.insert(Way.Assumed).second)
    return true;
  Chosen->HasNews = true;
  trace(*Way.Assumed.first,
        "not " + std::string(text::Assumptions[static_cast<int>(Way.Assumed.second)].second) +
            ": " + Way.Why.message());
  return true;
}

// ---- What a run asks

SEXP Activation::byteCodeOf(const Node &Callback) {
  const Outline &Tree = From.Owner.Code;
  // The operand of call_r() is the next node, or follows its prototype. The unit of a
  // `return()` would only give its value.
  for (auto Id = static_cast<std::size_t>(Callback.Id); Id < Tree.size(); ++Id)
    if (const Node &N = Tree.node(static_cast<int>(Id));
        sourceOf(N) == codeToEvaluate(Callback) && N.Is != Form::Return)
      return From.Owner.code(UnitKey::Expression, N, Frame.Environment);
  return codeToEvaluate(Callback);
}

bool Activation::wantsControlBack(std::int64_t Iterations, std::int64_t Copied) {
  if ((From.Is != Site::Loop || Iterations == 0) && !From.Owner.isEager())
    return false;
  const Seconds Time = From.Owner.isEager() ? tuning::NominalCopy * static_cast<double>(Copied)
                                            : runningTime() - Began;
  const bool IsLosing = From.Policy.isLosing(Time, static_cast<double>(Iterations));
  From.Nominal += IsLosing ? Time : 0;
  return IsLosing || (Chosen->isProvisional() && !From.Owner.isEager() && Time >= tuning::Trial);
}

} // namespace rcc
