// Region.h: the front end's product, a fast version, with all that is needed to run it.
//
// A region starts at a point of a function. It runs to the end of the function, or, if it starts
// inside a loop, to that loop's next iteration. Where R runs the body, it stops after the statement
// that R handed over. docs/internals/architecture.md describes the hand-overs.
#pragma once

#include "frontend/interface/Exits.h"
#include "frontend/syntax/Program.h"

#include <chrono>
#include <functional>

namespace rcc {

enum class MathMode : std::uint8_t { Exact, Accurate, Fast };

/// A loop or a vector expression, as jit_explain() reports it.
struct ReportedLoop {
  const Node *Code = nullptr;
  const Node *Anchor = nullptr; ///< `Code`, or the call in the root function that leads to it.
  /// The site whose `reached` flags tell whether this one ran, or -1 if the region running does.
  std::optional<int> Outermost;
  std::optional<int> Kernel;    ///< The site whose flags tell whether it ran on threads.
  std::optional<int> FusedInto; ///< The site whose loop computes this one's elements.
  Reason WhySerial;
  Reason WhyScalar;                     ///< The likeliest reason, should LLVM not vectorise it.
  bool UsesLanes = false;               ///< Whatever LLVM does with its loops.
  std::set<unsigned> Lines;             ///< Those of the C text that are directly inside its loops.
  std::vector<std::string> KernelNames; ///< Of the launches that are its loops.
};

/// What the profiler blames while a region shows one of its tags.
struct TaggedCode {
  enum Kind : std::uint8_t { Compiled, Operation, Callback };

  const Node *Code = nullptr, *Anchor = nullptr;
  Kind Is = Compiled;

  bool operator==(const TaggedCode &) const = default;
};

struct RegionOptions {
  MathMode Math = MathMode::Exact;
  bool MakesKernels = true;
  std::set<Speculation> Blacklist;
  const char *StackLimit = nullptr; ///< The front end gives up rather than recurse below this.
  const Point *Stop = nullptr;      ///< Where R takes over again, in an open program.
  /// If set, the text is to be part of a larger file, and its file-scope names start with this.
  std::string Prefix;
  std::map<const Node *, ResultProfile> Results;
  std::map<TypeSite, TypeProfile> Types;
  std::map<TypeSite, TypeProfile> Guessed; ///< By earlier plans, whose inputs may have told more.
  std::map<TypeSite, ShapeProfile> Shapes;
  bool ForDevice = false; ///< Its kernels are to run on a device.
  /// It is for a package's own C. A guard that fails abandons the call.
  bool IsPortable = false;
  bool IsBrief = false;    ///< It is run often, and so must not end in an exit.
  bool IsFrequent = false; ///< So often that even an exit at its start would cost too much.
  std::chrono::steady_clock::time_point Deadline = std::chrono::steady_clock::time_point::max();
  /// If set, a region with loops is over the budget unless R is sure to take this many seconds for
  /// it, and then the passes have no deadline.
  double LeastTime = 0;
  /// For tests: if set, a guard fails for no reason about once in so many tries.
  int FailurePeriod = 0;

  struct OverBudget {};
  void checkDeadline() const {
    if (std::chrono::steady_clock::now() > Deadline)
      throw OverBudget();
  }
};

/// What a region is likely to be worth, for the sizes that its inputs have now.
struct Prospect {
  /// Bounds on the seconds that R would take for the work that it takes over: in one iteration, if
  /// it starts at a loop's head.
  double Least = 0, Most = 0;
  bool HasGaps = false;        ///< On some path it can only leave.
  std::optional<int> SureExit; ///< A guard that keeps a loop, or the region, from ever finishing.
};

/// The name of the function that a region's text exports.
constexpr std::string_view EntryName = "region";

struct Region {
  enum Outcome : std::uint8_t {
    Compiled,
    Immediate, ///< It would do nothing but leave through `OnlyGuard`, so it has no code.
  };

  Outcome Is = Compiled;
  bool IsLeftToR = false; ///< The compiler has failed.
  Prospect Outlook;
  int OnlyGuard = 0;
  std::string Source; ///< Dialect C with one exported function.
  std::vector<Input> Inputs;
  std::vector<Exit> Exits;
  std::vector<Guard> Guards;
  std::vector<ReportedLoop> Sites;
  std::vector<TaggedCode> Tags; ///< The host sets the first on entry.
  std::vector<Callback> Callbacks;
  std::vector<Output> Boxes; ///< Values that become items of lists.
  std::vector<Operation> Operations;
  std::vector<TypeBet> TypeBets;
  std::vector<const ObjectShape *> Shapes; ///< Those that it tests for.
  std::vector<ShapeBet> ShapeBets;
  bool Learns = false;                ///< Some path of it only finds out the shape of an object.
  std::vector<const Node *> Literals; ///< Of the closures that it makes.
  std::set<std::pair<int, int>> Distinct;       ///< Inputs of one name that must be two variables.
  std::set<Place> Assigned;                     ///< The variables of which R may have an old value.
  std::vector<std::vector<CallTarget>> Targets; ///< For each call of a boxed value.
  NameSet Callees; ///< The functions that are used after a callback, which must not redefine them.
  /// What `<<-` has assigned since the checkpoint, for the exits that an interrupt may take.
  std::vector<Assignments> Progress;
  bool MayWarn = false; ///< It calls a routine of R's that can raise a warning.
  /// For a device: it has no effect until it leaves, other than on the inputs that it is given to
  /// own.
  bool IsRepeatable = false;
  // Of portable code.
  bool Draws = false, Multiplies = false;
  std::optional<Refusal> Unportable; ///< The first thing in it that needs rcc's own runtime.
  std::vector<int> LiveGuards;       ///< Those that are still in its text.
  int OutputSlots = 0;
  int Buffers = 0;
  /// Gives the IR that `Source` was printed from, as text. It needs the program to be alive.
  std::function<std::string()> PrintIR;
};

/// Builds the version of the root function from `Start`, for what `Values` shows now. Absent if the
/// deadline passes. Throws std::invalid_argument if a switch in the environment names no pass.
std::optional<Region> buildRegion(Program &Whole, const Point &Start, Observer &Values,
                                  RegionOptions Options);

/// A region that stands for one that could not be compiled.
Region regionLeftToR(const Point &Start, std::vector<Input> Inputs, Reason Why);

} // namespace rcc
