// Activation.cpp: passes control between the fast and the general version of a function.
//
// At each hand-over the frame holds all that is live, and a point says where to go on. A fast
// version is chosen, or compiled, for the values there. If it leaves by a failed guard, the general
// version runs the statement in question, and hands back at the next loop head.
#include "bridge/Activation.h"

#include "bridge/Compiler.h"
#include "bridge/Explain.h"
#include "bridge/FastRun.h"
#include "bridge/Lookup.h"
#include "bridge/Reader.h"

#include "llvm/ADT/ScopeExit.h"

namespace rcc {
namespace {

/// Beyond this many versions at one point, new kinds of input go to the general version.
constexpr std::size_t MostVersions = 32;
/// A guard that has failed this often is compiled out of the next version.
constexpr unsigned FailuresTolerated = 3;

/// A call that finds no fast version at a loop head this often is slower than byte code.
constexpr int IdleTolerated = 32;

/// The methods of an object, or a function that is passed in, might look at the frame. Numbers with
/// attributes other than two dimensions would keep the whole call in the general version.
bool isAwkward(SEXP Value) {
  return Rf_isObject(Value) || Rf_isFunction(Value) ||
         (typeOf(Value) != RCC_UNBOUND && !hasPlainShape(Value));
}

class Activation {
public:
  Activation(Compiled &Code, const Scopes &Around, SEXP Environment, SEXP Loops)
      : Code(Code), Owner(Code.Owner), Around(Around), Frame{&Code, Environment, Loops} {}

  /// Null, if `MayDecline` and the interpreter would do better; `WhyDeclined` then says why.
  SEXP run(bool MayDecline) {
    const Point *At = &Code.function().Points.front();
    std::shared_ptr<Version> Entered;
    SEXP Result = nullptr;
    for (bool NamesHold = true; !Result;) {
      // At the entry nothing has happened yet, except that arguments may have been forced.
      if (const Argument *Awkward = At->Number == 0 ? prepareArguments() : nullptr;
          Awkward && MayDecline)
        return decline(
            "is given a function, or an object with a class, names or other attributes, as `" +
            Awkward->Name + "`");
      Frame.RunThrough = At->Number;
      std::shared_ptr<Version> Chosen = NamesHold ? choose(*At) : nullptr;
      if (Chosen && At->Number == 0 && Chosen->GainsNothing && MayDecline)
        return decline("had no loop with a fast version in an earlier call like this one; `strict "
                       "= TRUE` shows why");
      Entered = At->Number == 0 ? Chosen : Entered;
      if (At->Is == Point::LoopHead && (!Chosen || !Chosen->Run))
        noteIdle(*At);
      Next Step = Chosen ? runFast(Chosen, At, Result) : Next::General;
      if (Step == Next::Fast)
        continue;
      if (Step == Next::General)
        Result = runGeneral(At, NamesHold);
      if (!Result) // R code has run, and may have redefined anything.
        callR([&] { NamesHold = Code.Names.stillHolds(Around); });
    }
    if (Entered && IdleHandOvers > IdleTolerated && !Owner.hasRunFastLoop())
      Entered->GainsNothing = true;
    Owner.WasVisible = Frame.IsVisible;
    return Result;
  }

  std::string WhyDeclined;

private:
  enum class Next : std::uint8_t { Fast, FastAfterR, General };

  SEXP decline(std::string Reason) {
    WhyDeclined = std::move(Reason);
    return nullptr;
  }

  const NameSet &changing() const {
    static const NameSet Nothing;
    return Code.Whole.writesOutside() ? Code.Whole.sharedNames() : Nothing;
  }

  /// Visits the arguments that the caller supplied.
  template <typename Visitor> void forEachArgument(const Visitor &Visit) const {
    const Argument *Formal = Code.function().Literal->Arguments.data();
    for (SEXP Rest = CAR(Code.Source); Rest != R_NilValue; Rest = CDR(Rest), ++Formal) {
      SEXP Bound = bindingIn(Frame.Environment, TAG(Rest));
      bool IsDefault = TYPEOF(Bound) == PROMSXP && !isForced(Bound) &&
                       promiseEnvironment(Bound) == Frame.Environment;
      if (Bound != R_MissingArg && Bound != R_UnboundValue && !IsDefault)
        Visit(*Formal, Bound);
    }
  }

  /// Forces the arguments for which that cannot be noticed. Returns one that only R should handle.
  const Argument *prepareArguments() {
    const Argument *Awkward = nullptr;
    callR([&] {
      bool HasQuiet = false, AllHarmless = true;
      forEachArgument([&](const Argument &Formal, SEXP Bound) {
        SEXP Value = quietValue(Bound, changing());
        HasQuiet |= Value && TYPEOF(Bound) == PROMSXP;
        AllHarmless = AllHarmless && (Value || isHarmless(Bound));
        if (Value && isAwkward(Value))
          Awkward = &Formal;
      });
      if (HasQuiet && (!Awkward || Owner.Options.IsStrict))
        forEachArgument([&](const Argument &, SEXP Bound) {
          bool IsConstant = TYPEOF(Bound) == PROMSXP && Rf_isVectorAtomic(R_PromiseExpr(Bound));
          if (TYPEOF(Bound) == PROMSXP && (AllHarmless || IsConstant) &&
              quietValue(Bound, changing()))
            Rf_eval(Bound, Frame.Environment);
        });
    });
    return Awkward;
  }

  /// Looks at the inputs of `Candidate`, and leaves them in `Sights`.
  bool fits(const Version &Candidate) {
    const std::vector<Input> &Inputs = Candidate.Plan.Inputs;
    Sights.resize_for_overwrite(Inputs.size());
    bool Fits = Candidate.IsSerial == isSerial();
    callR([&] {
      for (std::size_t I = 0; I < Inputs.size() && Fits; ++I) {
        Sights[I] = look(Frame, Around, Inputs[I].Where, Candidate.Symbols[I]);
        Fits = matches(Inputs[I].Expected, Sights[I]);
      }
    });
    return Fits;
  }

  /// A loop that keeps finding no fast version asks for one less often.
  void noteIdle(const Point &Head) {
    if (++IdleHandOvers > IdleTolerated / 2) {
      Frame.IdleHead = Head.Number;
      Frame.IdleIterations = 64;
    }
  }

  bool isSerial() const { return AvoidsKernels || !Owner.Options.IsParallel; }

  std::shared_ptr<Version> choose(const Point &At) {
    std::vector<std::shared_ptr<Version>> &Known = Code.Versions[At.Number];
    for (const std::shared_ptr<Version> &Candidate : Known)
      if (fits(*Candidate))
        return Candidate;
    if (Known.size() >= MostVersions)
      return nullptr;
    Known.push_back(compile(At));
    return fits(*Known.back()) ? Known.back() : nullptr;
  }

  std::shared_ptr<Version> compile(const Point &At) {
    requireStackToCompile();
    FrameObserver Values(Frame, Around, Code.Versions[At.Number]);
    Region Plan =
        buildRegion(Code.Whole, At, Values,
                    {Owner.Options.Math, !isSerial(), Code.Refuted, Task(nullptr).stack_limit});
    std::unique_ptr<LoadedModule> Module;
    if (Plan.Is == Region::Compiled)
      if (llvm::Error Failure = compileAndLoad(Plan.Source, Effort::Full).moveInto(Module))
        Plan = declinedRegion(At, Plan.Inputs,
                              "met a fault in the compiler: " + llvm::toString(std::move(Failure)));
    auto New = std::make_shared<Version>(std::move(Plan));
    New->IsSerial = isSerial();
    New->Refuted = Code.Refuted;
    if (Module)
      New->attach(std::move(Module), 0);
    return New;
  }

  void noteFailure(const std::shared_ptr<Version> &Failed, int Number, const Point &Start) {
    const Guard &Way = Failed->Plan.Guards[Number];
    ++Failed->GuardsFailed[Number];
    bool IsKernel = Way.Assumed.second == Assumption::Kernel;
    AvoidsKernels |= IsKernel;
    bool IsRefuted =
        ++Failed->Failures[Number] >= FailuresTolerated || (Way.Then == Guard::Retry && !IsKernel);
    // An assumption that was made although it had been refuted has no alternative.
    if (Way.Assumed.first && IsRefuted && !Failed->Refuted.contains(Way.Assumed)) {
      Code.Refuted.insert(Way.Assumed);
      std::erase(Code.Versions[Start.Number], Failed);
    }
  }

  Next runFast(const std::shared_ptr<Version> &Chosen, const Point *&At, SEXP &Result) {
    Owner.record(Code, Chosen);
    const Region &Plan = Chosen->Plan;
    FastRun::Outcome Ending{Plan.OnlyGuard, nullptr};
    if (Chosen->Run)
      Ending = FastRun(Frame, Around).run(*Chosen, Sights);
    const Guard &Way = Plan.Guards[Ending.Guard];
    const Point &Start = *std::exchange(At, Plan.Exits[Way.Exit].Resume);
    Result = Ending.Result;
    if (Way.Then == Guard::Proceed)
      return Next::Fast;
    if (Way.Then == Guard::Force && force(Sights[Way.Input].Object, Way.MustBeHarmless))
      return Next::FastAfterR;
    noteFailure(Chosen, Ending.Guard, Start);
    Frame.RunThrough = std::max(At->Number, Way.Statement->Number);
    return Way.Then == Guard::Retry ? Next::Fast : Next::General;
  }

  bool force(SEXP Promise, bool MustBeHarmless) const {
    bool Forced = false;
    callR([&] {
      Forced = !MustBeHarmless || isHarmless(Promise);
      if (Forced)
        Rf_eval(Promise, Frame.Environment);
    });
    return Forced;
  }

  SEXP runGeneral(const Point *&At, bool MayHandOver) {
    Compiled::General &General = Code.general();
    SEXP Result = nullptr;
    Frame.MayHandOver = MayHandOver;
    Code.RanGeneral[At->Number] = true;
    callR([&] { Result = General(&Frame, At->Number); });
    At = &Code.function().Points[Frame.Point];
    return Result;
  }

  Compiled &Code;
  Session &Owner;
  Scopes Around;
  rcc_frame Frame;
  llvm::SmallVector<Sight, 8> Sights;
  int IdleHandOvers = 0;
  bool AvoidsKernels = false; ///< One has been abandoned in this call.
};

} // namespace

void refuse(Session &Owner, const Refusal &Why) {
  if (Owner.Options.IsStrict)
    signalUnsupported(Owner, Why);
}

SEXP activate(Session &Owner, SEXP Code, SEXP Environment) {
  Scopes Around;
  Around[0] = parentOf(Environment);
  Compiled &Function = Owner.resolve(Code, Around);
  bool IsOutermost = Owner.Depth++ == 0;
  auto Leave = llvm::scope_exit([&] { --Owner.Depth; });
  if (IsOutermost)
    Owner.Root = &Function;
  auto Decline = [&](const Refusal &Why) {
    if (IsOutermost)
      Owner.Interpreted = Why;
    refuse(Owner, Why);
    return nullptr;
  };
  if (const std::optional<Refusal> &Why = Function.Whole.refusal())
    return Decline(*Why);

  SEXP Loops = nullptr;
  callR([&] { Loops = Rf_cons(R_NilValue, R_NilValue); });
  PROTECT(Loops);
  auto Unprotect = llvm::scope_exit([] { UNPROTECT(1); });
  Activation Call(Function, Around, Environment, Loops);
  Owner.record(Function);
  if (SEXP Result = Call.run(IsOutermost && !Owner.Options.IsStrict))
    return Result;
  const Node *Body = &Function.function().body();
  return Decline({Body, Body, Call.WhyDeclined});
}

} // namespace rcc
