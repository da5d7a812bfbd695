// Pipeline.cpp: the order of the passes, and the one loop that runs, times, prints and verifies.
//
//   RCC_DISABLE_PASSES=jam-loops RCC_PRINT_AFTER=make-kernels utils/run script.R
//
// Each pass leaves IR that verifies and computes the same, so any of them may be switched off.
#include "frontend/passes/Pipeline.h"

#include "frontend/passes/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>

namespace rcc {
namespace {

// clang-format off
constexpr Pass Pipeline[] = {
    {"drop-journal", dropJournal},                       // It changes guards that later passes copy.
    {"remove-idle-commits", removeIdleCommits},          // A commit keeps a loop out of a kernel.
    {"remove-dead-code", removeDeadCode},                // What only dead code reads looks carried.
    {"fuse-loops", fuseLoops},                           // While the tests of lengths are still near.
    {"count-while-loops", countWhileLoops},
    {"narrow-buffers", narrowBuffers, Pass::Cpu},        // Its guard may then be hoisted or deferred.
    {"bet-on-small-integers", betOnSmallIntegers},       // What it has tested is not NA.
    {"drop-missing-tests", dropMissingTests},            // A guard that is gone need not be hoisted.
    {"shorten-chains", shortenChains},
    {"hoist-guards", hoistGuards},                       // Before all that wants no guards in a loop.
    {"hoist-invariants", hoistInvariants, Pass::Cpu},    // Its loads want no checks.
    {"bet-on-whole-offsets", betOnWholeOffsets, Pass::Cpu},
    {"hoist-guards", hoistGuards},                       // What those two have made linear.
    {"flatten-branches", flattenBranches},               // A check that it excuses cannot be hoisted.
    {"remove-dead-code", removeDeadCode},                // What the hoisted guards tested.
    {"draw-ahead", drawAhead, Pass::Loaded},             // The passes below then see no draws.
    {"scan-extremes", scanExtremes, Pass::Loaded},       // Like the next two, it wants no checks.
    {"gather-terms", gatherTerms, Pass::Cpu},
    {"jam-loops", jamLoops, Pass::Cpu},                  // Its new inner loop may become a kernel.
    {"interchange-loops", interchangeLoops, Pass::Cpu},
    {"make-kernels", makeKernels},                       // An update in place must have no guard left.
    {"form-wavefronts", formWavefronts, Pass::Cpu},      // Of the nests that have no kernel.
    {"transpose-storage", transposeStorage, Pass::Cpu},
    {"split-tails", splitTails, Pass::Loaded},           // Of the loops that are not kernels.
    {"defer-guards", deferGuards, Pass::Cpu},            // It treats kernels differently.
    {"remove-polls", removePolls},                       // After split-tails, which leaves by one.
    {"explain-scalar-loops", explainScalarLoops},
    {"remove-dead-exits", removeDeadExits},              // No pass below adds a guard.
    {"separate-storage", separateStorage, Pass::Loaded}, // These two would keep dead code alive.
    {"mark-independent-loops", markIndependentLoops, Pass::Hosted},
    {"collapse-nests", collapseNests, Pass::Device},     // This and the next read the marks.
    {"spread-sums", spreadSums, Pass::Loaded},
    {"speculate-blocks", speculateBlocks, Pass::Loaded}, // For the loops that have no lanes yet.
    {"remove-dead-exits", removeDeadExits},              // What only a sum's first loop used.
    {"count-iterations", countIterations, Pass::Hosted}, // A count would keep its loop serial.
    {"tag-statements", tagStatements},                   // So would a tag.
    {"fail-at-random", failAtRandom},                    // Last, so that it changes no decision.
};
// clang-format on

/// What comes before the first pass.
constexpr std::string_view Lowering = "lowering";

bool isOn(const char *Variable) {
  const llvm::StringRef Value = std::getenv(Variable);
  return !Value.empty() && Value != "0";
}

std::set<std::string_view> namesOf(std::span<const Pass> Passes) {
  auto Names = llvm::map_range(Passes, std::mem_fn(&Pass::Name));
  return {Names.begin(), Names.end()};
}

llvm::SmallVector<llvm::StringRef> wordsOf(llvm::StringRef List) {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(List, Words, ", ");
  return Words;
}

const Pass &passNamed(std::string_view Name, llvm::StringRef Source) {
  const Pass *Found = std::ranges::find(Pipeline, Name, &Pass::Name);
  if (Found != std::end(Pipeline))
    return *Found;
  const std::set<std::string_view> Known = namesOf(Pipeline);
  throw std::invalid_argument(
      llvm::formatv("{0} names `{1}`, which is not a pass. The passes are {2}.", Source, Name,
                    llvm::iterator_range(Known)));
}

void raise(llvm::Error Failure) {
  if (Failure)
    throw std::logic_error(llvm::toString(std::move(Failure)));
}

/// Checks that the text of the IR reads back as IR that verifies, and that prints the same.
void roundTrip(const RegionIR &IR) {
  const std::string Text = printIR(IR);
  std::unique_ptr<ParsedRegion> Parsed;
  raise(parseIR({Text, "its text"}).moveInto(Parsed));
  raise(verifyIR(Parsed->IR));
  const std::string Again = printIR(Parsed->IR);
  for (auto [Before, After] : llvm::zip_longest(llvm::split(Text, '\n'), llvm::split(Again, '\n')))
    if (Before != After)
      throw std::logic_error(
          llvm::formatv("`{0}` reads back as `{1}`", Before.value_or(""), After.value_or("")));
}

} // namespace

std::span<const Pass> pipeline() { return Pipeline; }

std::vector<Pass> passesNamed(llvm::StringRef List, llvm::StringRef Source) {
  std::vector<Pass> Passes;
  for (llvm::StringRef Name : wordsOf(List))
    Passes.push_back(passNamed(Name, Source));
  return Passes;
}

PassSwitches PassSwitches::fromEnvironment() {
  constexpr const char *Disable = "RCC_DISABLE_PASSES", *Print = "RCC_PRINT_AFTER";
  PassSwitches Switches{.Disabled = namesOf(passesNamed(std::getenv(Disable), Disable)),
                        .Times = isOn("RCC_TIME_PASSES"),
                        .Verifies = isOn("RCC_VERIFY_IR")};
  for (std::string_view Name : wordsOf(std::getenv(Print))) {
    if (Name == "all")
      Switches.PrintAfter.merge(namesOf(Pipeline));
    Switches.PrintAfter.insert(Name == "all" || Name == Lowering ? Lowering
                                                                 : passNamed(Name, Print).Name);
  }
  return Switches;
}

void runPasses(RegionIR &IR, std::span<const Pass> Passes, const PassSwitches &Switches) {
  std::string_view Stage = Lowering;
  std::string Printed;
  auto Inspect = [&] {
    if (Switches.PrintAfter.contains(Stage)) {
      const std::string Before = std::exchange(Printed, printIR(IR));
      llvm::errs() << "; After " << Stage
                   << (Printed == Before ? ": no change\n" : "\n" + Printed + "\n");
    }
    if (Switches.Verifies)
      raise(verifyIR(IR));
  };
  try {
    Inspect();
    if (Switches.Verifies)
      roundTrip(IR);
    const Pass::Target Own = IR.Options.ForDevice    ? Pass::Device
                             : IR.Options.IsPortable ? Pass::Portable
                                                     : Pass::Loaded;
    for (const Pass &Each : Passes) {
      if ((Each.For & Own) == 0 || Switches.Disabled.contains(Each.Name))
        continue;
      IR.Options.checkDeadline();
      Stage = Each.Name;
      const auto Start = std::chrono::steady_clock::now();
      Each.Run(IR);
      const std::chrono::duration<double, std::micro> Time =
          std::chrono::steady_clock::now() - Start;
      if (Switches.Times)
        llvm::errs() << llvm::formatv("{0,8:f0} us  {1}\n", Time.count(), Stage);
      Inspect();
    }
    if (Switches.Verifies)
      roundTrip(IR);
  } catch (const std::exception &Fault) {
    throw std::logic_error("in " + std::string(Stage) + ": " + Fault.what());
  }
}

} // namespace rcc
