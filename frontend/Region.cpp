// Region.cpp: the front end's order of work for a fast version: lower, run the passes, print.
#include "frontend/interface/Region.h"

#include "frontend/emit/PrintRegion.h"
#include "frontend/lower/Estimate.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Phi.h"
#include "frontend/passes/Passes.h"
#include "frontend/passes/Pipeline.h"

namespace rcc {
namespace {

/// All that the host has shown to one lowering. Lowering the same again gives the same IR, which is
/// far larger than this, and so is not kept.
struct Observations final : Observer {
  explicit Observations(Observer &Host) : Host(&Host) {}

  InputType observe(const Place &Where) override {
    return Host ? Values[Where] = Host->observe(Where) : Values.at(Where);
  }
  std::shared_ptr<const HeapProfile> survey(const Place &Where) override {
    return Host && !Heaps.contains(Where) ? Heaps[Where] = Host->survey(Where) : Heaps.at(Where);
  }
  std::shared_ptr<const HeapProfile> survey(Handle Sample, const std::string &Name,
                                            bool Inherits) override {
    const std::tuple Asked(Sample, Name, Inherits);
    return Host && !Variables.contains(Asked)
               ? Variables[Asked] = Host->survey(Sample, Name, Inherits)
               : Variables.at(Asked);
  }
  Handle constantOf(llvm::ArrayRef<std::string> Strings) override {
    return Host ? Constants[Strings] = Host->constantOf(Strings) : Constants.at(Strings);
  }

  Observer *Host; ///< Null once they are only replayed.
  std::map<Place, InputType> Values;
  std::map<Place, std::shared_ptr<const HeapProfile>> Heaps;
  std::map<std::tuple<Handle, std::string, bool>, std::shared_ptr<const HeapProfile>> Variables;
  std::map<std::vector<std::string>, Handle> Constants;
};

/// Thrown when lowering has found out effects that it took to be absent until then.
struct ProgramHasGrown {};

/// Lowers the region and runs the passes, and then hands its IR to `Finish`.
void withIR(Program &Whole, const Point &Start, Observer &Values, RegionOptions Options,
            const PassSwitches &Switches, Region &Result,
            llvm::function_ref<void(RegionIR &)> Finish) {
  const auto Began = std::chrono::steady_clock::now();
  ir::Unit Code;
  Code.Prologue = &Code.Blocks.emplace_back();
  Code.Body = &Code.Blocks.emplace_back(ir::Block{.Parent = Code.Prologue});
  Lowering L(Whole, Start, Values, Options, Result, Code);
  ir::Builder::Inside Body(L.B, Code.Body);
  lowerRegion(L);
  if (Whole.settle())
    throw ProgramHasGrown();
  L.Memory.settle();
  L.Inputs.settle();
  RegionIR IR{Result, Code, L.B, Options, Start, Whole.isExposed()};
  Result.Outlook = estimateProspect(Result, *Code.Body, Start);
  auto IsLoop = [](const ir::Op &Each) { return Each.is(ir::Opcode::Loop) || Each.Callee; };
  if (Result.Outlook.Least < Options.LeastTime && ir::any(*Code.Body, IsLoop))
    throw RegionOptions::OverBudget();
  // Most of the work is done. The passes are stopped only if they take far longer than is usual.
  if (const auto Now = std::chrono::steady_clock::now(); Options.LeastTime > 0)
    Options.Deadline = RegionOptions().Deadline;
  else
    Options.Deadline = std::max(Options.Deadline, Now + 2 * (Now - Began));
  runPasses(IR, pipeline(), Switches);
  if (Options.IsPortable)
    checkPortable(IR);
  Result.IsRepeatable = Options.ForDevice && !ir::any(*Code.Body, usesR);
  Finish(IR);
}

std::string replay(Program &Whole, const Point &Start, Observer &Seen, const RegionOptions &Options,
                   const PassSwitches &Switches) {
  Region Again;
  std::string Text;
  withIR(Whole, Start, Seen, Options, Switches, Again, [&](RegionIR &IR) { Text = printIR(IR); });
  return Text;
}

/// A region is worth compiling if it has a loop, or does without the one that it starts in; or,
/// from the function's entry, if it can do anything at all that R would otherwise have to.
bool isWorthCompiling(const Region &Result, ir::Block &Body, bool IsEntry, bool IsAtHead) {
  return ir::any(Body, [&](const ir::Op &Each) {
    if (Each.Callee || (Each.Facts && Each.Facts->Repeats))
      return true;
    const Guard::Action Then =
        Each.isGuard() ? Result.Guards[Each.GuardNumber].Then : Guard::Deoptimise;
    return IsEntry ? Then != Guard::Deoptimise : IsAtHead && Then == Guard::Proceed;
  });
}

/// Whether it has had to guess at an object, or at what a callback gives. Running it is the way to
/// find out.
bool guesses(const Region &Result, const RegionOptions &Options) {
  return Result.Learns || llvm::any_of(Result.Callbacks, [&](const Callback &Site) {
           return Site.Expected && !Options.Results.contains(Site.Code);
         });
}

/// An input whose elements would all be put in memory, although no loop or routine reads them.
const Input *expandedInVain(const Region &Result, ir::Block &Body) {
  std::set<int> Walked;
  ir::walk(Body, [&](const ir::Op &Each) {
    bool Repeats = false;
    for (const ir::Block *Around = Each.Parent; Around; Around = Around->Parent)
      Repeats |= Around->Repeats;
    for (const ir::Op *Used : Each.Operands)
      if (Used->is(ir::Opcode::Input) && Used->isPointer() &&
          (Repeats || !Each.is(ir::Opcode::Load)))
        Walked.insert(Used->Slot.Number);
  });
  for (auto [Number, Each] : llvm::enumerate(Result.Inputs))
    if (Each.Expected.IsCostlyToExpand && !Walked.contains(static_cast<int>(Number)))
      return &Each;
  return nullptr;
}

/// Makes the region leave where it starts, for the reason that it would most likely have left.
void makeImmediate(Region &Result, ir::Block &Body, const Point &Start) {
  Guard Way{.Statement = &Start, .At = Start.At};
  ir::walk(Body, [&](const ir::Op &Each) {
    if (Each.is(ir::Opcode::Guard) && Each.Operands[0]->isFalse() &&
        Result.Guards[Each.GuardNumber].Then == Guard::Deoptimise)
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

/// A region that leaves everything to R.
Region declinedRegion(const Point &Start, std::vector<Input> Inputs, Reason Why) {
  return {.Is = Region::Immediate,
          .Inputs = std::move(Inputs),
          .Exits = {{.Resume = &Start}},
          .Guards = {{.Statement = &Start, .At = Start.At, .Why = std::move(Why)}}};
}

} // namespace

Region regionLeftToR(const Point &Start, std::vector<Input> Inputs, Reason Why) {
  Region Declined = declinedRegion(Start, std::move(Inputs), std::move(Why));
  Declined.IsLeftToR = true;
  return Declined;
}

std::optional<Region> buildRegion(Program &Whole, const Point &Start, Observer &Values,
                                  RegionOptions Options) {
  const PassSwitches Switches = PassSwitches::fromEnvironment();
  Region Result;
  try {
    Observations Seen(Values);
    withIR(Whole, Start, Seen, Options, Switches, Result, [&](RegionIR &IR) {
      ir::Block &Body = *IR.Code.Body;
      if (onlyForces(Result, Body, Start)) {
        Result.Is = Region::Immediate;
        Result.OnlyGuard = Body.Ops[0]->GuardNumber;
      } else if (const Input *Lazy = expandedInVain(Result, Body)) {
        Result = declinedRegion(Start, Result.Inputs, {why::ExpandsInVain, Lazy->Where.Name});
      } else if (Options.IsPortable ||
                 isWorthCompiling(Result, Body, Start.Number == 0 && !Whole.isOpen(),
                                  Start.Is == Point::LoopHead) ||
                 guesses(Result, Options)) {
        printRegion(IR.Code, Options, Result);
      } else {
        makeImmediate(Result, Body, Start);
      }
    });
    Seen.Host = nullptr;
    Options.Deadline = RegionOptions().Deadline;
    if (Result.Is == Region::Compiled)
      Result.PrintIR = [&Whole, &Start, Seen = std::move(Seen), Options = std::move(Options),
                        Disabled = Switches.Disabled]() mutable {
        return replay(Whole, Start, Seen, Options, {.Disabled = Disabled});
      };
    return Result;
  } catch (const ProgramHasGrown &) {
    return buildRegion(Whole, Start, Values, std::move(Options));
  } catch (const LostLabels &Lost) {
    if ((Lost.Call && Options.Blacklist.emplace(Lost.Call, Assumption::Native).second) ||
        (Lost.Assignment &&
         Options.Blacklist.emplace(Lost.Assignment, Assumption::Unlabelled).second))
      return buildRegion(Whole, Start, Values, std::move(Options));
    return declinedRegion(Start, std::move(Result.Inputs), why::LosesNames);
  } catch (const TooLarge &) {
    return declinedRegion(Start, std::move(Result.Inputs), why::TooLarge);
  } catch (const RegionOptions::OverBudget &) {
    return std::nullopt;
  } catch (const std::exception &Fault) {
    return regionLeftToR(Start, std::move(Result.Inputs), {why::CompilerFault, Fault.what()});
  }
}

} // namespace rcc
