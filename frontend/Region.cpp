// Region.cpp: the front end's order of work for a fast version: lower, run the passes, print.
#include "frontend/Region.h"

#include "frontend/emit/PrintRegion.h"
#include "frontend/lower/Carrier.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Labels.h"
#include "frontend/passes/Passes.h"

namespace rcc {
namespace {

/// A pass that suits SIMD lanes and caches, and would only stand in a device's way.
template <auto Pass> void forCpu(PassContext &Context) {
  if (!Context.Options.ForDevice)
    Pass(Context);
}

constexpr void (*Pipeline[])(PassContext &) = {
    dropJournal,           // First: it changes where guards lead, which later passes copy.
    removeIdleCommits,     // A commit would keep a loop alive, and out of a kernel.
    removeDeadCode,        // Variables that only dead code reads would look carried.
    fuseLoops,             // While the guards that compare lengths are still beside the loops.
    forCpu<narrowBuffers>, // Its guard may then be hoisted or deferred.
    betOnSmallIntegers,    // What it has tested is not NA.
    dropMissingTests,      // A guard that is gone need not be hoisted.
    shortenChains,
    hoistGuards,          // Before all that wants a loop without guards.
    flattenBranches,      // After hoisting: a check that it excuses can no longer be hoisted.
    removeDeadCode,       // What the hoisted guards tested.
    forCpu<scanExtremes>, // Like the next two, it wants the checks gone.
    forCpu<gatherTerms>,
    forCpu<jamLoops>,    // Its new inner loop may become a kernel.
    makeKernels,         // After hoisting, so that a loop which updates in place has no guard left.
    forCpu<splitTails>,  // Of the loops that are not kernels as they stand.
    forCpu<deferGuards>, // It treats kernels differently.
    removePolls,         // After splitTails, which leaves through one.
    explainScalarLoops,
    [](PassContext &Context) { Context.IsFinal = true; },
    removeDeadCode,          // The exits inside kernels are gone.
    forCpu<separateStorage>, // These three add effects, which would keep dead code alive.
    forCpu<prefetch>,
    markIndependentLoops,
    collapseNests, // This and the next read the marks.
    spreadSums,
    removeDeadCode, // The sums that have become chains.
};

/// A region is worth compiling if it has a loop; or, from the function's entry, if it can do
/// anything at all that the general version would otherwise have to.
bool isWorthCompiling(const Region &Result, ir::Block &Body, bool IsEntry) {
  return ir::any(Body, [&](const ir::Op &Each) {
    if (Each.Callee || (Each.Facts && Each.Facts->Repeats))
      return true;
    return IsEntry && Each.isGuard() && Result.Guards[Each.GuardNumber].Then != Guard::General;
  });
}

/// Whether it has had to guess what a callback gives. Running it is the way to find out.
bool guesses(const Region &Result, const RegionOptions &Options) {
  return llvm::any_of(Result.Callbacks, [&](const Callback &Site) {
    return Site.Expected && !Options.Answers.contains(Site.Code);
  });
}

/// Makes the region leave where it starts, for the reason that it would most likely have left.
void makeImmediate(Region &Result, ir::Block &Body, const Point &Start) {
  Guard Way{.Statement = &Start, .At = Start.At};
  ir::walk(Body, [&](const ir::Op &Each) {
    if (Each.is(ir::Opcode::Guard) && Each.Operands[0]->isFalse() &&
        Result.Guards[Each.GuardNumber].Then == Guard::General)
      Way = Result.Guards[Each.GuardNumber];
  });
  Way.Exit = 0;
  if (Way.Assumed.second != Assumption::Rare)
    Way.Assumed = {};
  Result.Is = Region::Immediate;
  Result.Exits = {{.Resume = &Start}};
  Result.Guards = {Way};
}

/// Whether all that the region does is ask for a promise to be forced.
bool onlyForces(const Region &Result, const ir::Block &Body, const Point &Start) {
  if (Body.Ops.size() != 1 || !Body.Ops[0]->is(ir::Opcode::Guard))
    return false;
  const Guard &Way = Result.Guards[Body.Ops[0]->GuardNumber];
  return Way.Then == Guard::Force && Result.Exits[Way.Exit].Resume == &Start &&
         Result.Exits[Way.Exit].Variables.empty();
}

} // namespace

Region declinedRegion(const Point &Start, std::vector<Input> Inputs, std::string Reason) {
  return {.Is = Region::Immediate,
          .Inputs = std::move(Inputs),
          .Exits = {{.Resume = &Start}},
          .Guards = {{.Statement = &Start, .At = Start.At, .Reason = std::move(Reason)}}};
}

Region buildRegion(Program &Whole, const Point &Start, Observer &Values, RegionOptions Options) {
  Region Result;
  ir::Unit Code;
  Code.Prologue = &Code.Blocks.emplace_back();
  Code.Body = &Code.Blocks.emplace_back(ir::Block{.Parent = Code.Prologue});
  try {
    Lowering L(Whole, Start, Values, Options, Result, Code);
    ir::Builder::Inside Body(L.B, Code.Body);
    lowerRegion(L);
    L.settleBuffers();
    PassContext Context{Result, Code, L.B, Options, Start, Whole.isExposed()};
    for (auto *Pass : Pipeline)
      Pass(Context);

    if (onlyForces(Result, *Code.Body, Start)) {
      Result.Is = Region::Immediate;
      Result.OnlyGuard = Code.Body->Ops[0]->GuardNumber;
    } else if (isWorthCompiling(Result, *Code.Body, Start.Number == 0 && !Whole.isOpen()) ||
               guesses(Result, Options)) {
      printRegion(Code, Options, Result);
    } else {
      makeImmediate(Result, *Code.Body, Start);
    }
    return Result;
  } catch (const LostLabels &Lost) {
    if (Lost.Assignment && Options.Refuted.emplace(Lost.Assignment, Assumption::Unlabelled).second)
      return buildRegion(Whole, Start, Values, std::move(Options));
    return declinedRegion(Start, std::move(Result.Inputs), "keeps a value that has names");
  } catch (const TooLarge &) {
    Result = declinedRegion(Start, std::move(Result.Inputs), "is too large for a fast version");
    Result.WasTooLarge = true;
    return Result;
  } catch (const std::exception &Fault) {
    return declinedRegion(Start, std::move(Result.Inputs),
                          std::string("met a fault in the compiler: ") + Fault.what());
  }
}

} // namespace rcc
