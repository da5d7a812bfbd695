// Region.h: the front end's product, a fast version, with all that is needed to run it.
//
// A region starts at a point of a function. It runs to the end of the function, or, if it starts
// inside a loop, to that loop's next iteration. Where R runs the body, it stops after the statement
// that R handed over. docs/architecture.md describes the hand-overs.
#pragma once

#include "frontend/syntax/Program.h"

#include "llvm/ADT/ArrayRef.h"

#include <chrono>
#include <compare>
#include <functional>

namespace rcc {

enum class MathMode : std::uint8_t { Exact, Accurate, Fast };

/// Where a value lives while no fast version is running.
struct Place {
  /// `Scope` is one of these, or else the host's number for an enclosing environment.
  enum : std::int8_t {
    Frame = -1,
    LoopSequence = -2,
    LoopPosition = -3,
    Constant = -4,
    Option = -5
  };

  /// A `Field` is a path of names. One step may be the first item of a list that is not NULL. That,
  /// or the step `AsSample`, makes what is found a sample.
  static constexpr char Separator = '\r';
  static constexpr std::string_view FirstItem = "\n", AsSample = "\t";

  int Scope = Frame;
  std::string Name;
  /// For `name$field`; or the number of an item of `...`; or the usual value of an option, which
  /// counts as unbound while it has that value.
  std::string Field;
  int Loop = 0;             ///< The node of the loop.
  Handle Literal = nullptr; ///< A constant of the code. Without one, it is the string `Name`.

  auto operator<=>(const Place &) const = default;
};

/// What the host found at a place. A fast version is specialised to exactly this much.
struct InputType {
  enum Kind : std::uint8_t {
    Unbound,
    Missing,
    Default,  ///< A default argument that has not been forced.
    Promise,  ///< An argument that may only be forced where R would force it.
    Array,    ///< NULL, or a vector or array with no other attribute but its labels.
    Range,    ///< Consecutive whole numbers that are not in memory.
    String,   ///< One ASCII string, whose text has seldom changed.
    Function, ///< `Code` is its body if it is a closure over the frame, and otherwise null.
    Dots,     ///< `Text` has the name of each, and a line break.
    List,
    DataFrame,
    Sample, ///< An item that others are bet to be like. `Length` is 1 if that is its length, and
            ///< otherwise 0.
    Active, ///< An active binding.
    Opaque, ///< `Text` describes it.
  };
  static constexpr int Unknown = -1;

  Kind Is = Unbound;
  rcc_type Type = RCC_NULL;
  int Rank = 0;
  bool IsLocked = false;
  bool IsNatural = false; ///< One whole number from 0 to the largest integer; or ascending.
  int Length = Unknown, Rows = Unknown; ///< Known only when short.
  unsigned Labels = 0; ///< A bit for the names, or for each dimension that has some.
  bool IsTable = false;
  bool IsCostlyToExpand = false; ///< It is long, and R has yet to put its elements in memory.
  bool IsArgument = false;       ///< The binding is still the promise that the call made.
  Handle Code = nullptr;
  std::string Text;
  /// What its slot holds this time. That is no part of the key, and may only guide a choice.
  struct {
    double Length = 0, Rows = 0, Columns = 0, Number = 0;
  } Hint;
};

class Observer {
public:
  virtual InputType observe(const Place &Where) = 0;
  /// A character vector that lasts as long as the code, and is the same for the same `Strings`.
  virtual Handle constantOf(llvm::ArrayRef<std::string> Strings) = 0;

protected:
  ~Observer() = default;
};

/// Input `k` arrives in slot `k`.
struct Input {
  Place Where;
  InputType Expected;
  /// If so, and nothing else refers to the R vector, the host puts it in `Buffer`.
  bool MayBeOverwritten = false;
  int Buffer = 0;
  bool IsWatched = false; ///< It is used after a callback, which must leave it as it is.
};

/// How to rebuild a value from the output slots.
struct Output {
  enum Kind : std::uint8_t {
    Registers, ///< `values`
    Memory,    ///< `data`
    Sequence,  ///< From `values[0]` by `values[1]`.
    List,
    Item,   ///< The object that `values[0]` refers to.
    Source, ///< The value of a string or function literal.
    Input,  ///< Whatever is in the input with the number `Slot`.
  };

  Kind Is = Registers;
  int Slot = 0;
  bool IsCopy = false;  ///< It must not be an input itself, which others may change by reference.
  bool IsWhole = false; ///< It is all of its memory, and no view.
  /// If not 0, the number of a nest of loops that builds it as an item, and never stores into it.
  int SteadyIn = 0;
  int Rank = 0;
  int ExtentSlot = 0;    ///< Its `values` are the extents, unless this is a vector or a matrix.
  int ImaginarySlot = 0; ///< Its `values` go with those of `Slot`, if `Stored` is complex.
  std::optional<int> LabelledLike; ///< The input whose dimnames it has.
  /// The first of a vector's names, as rcc_string.h encodes it. If that varies, it is in `rows`.
  enum : std::int8_t { NoNames = 0, VaryingNames = -1 };
  rcc_index FirstName = NoNames;
  rcc_type Stored =
      RCC_DOUBLE; ///< The type of the elements, which may be wider than the slot's `type`.
  const Node *Literal = nullptr;
  std::vector<Output> Items;
  std::vector<std::string> Names;

  bool hasAttributes() const { return Rank > 0 || FirstName != NoNames; }
};

using Assignments = std::vector<std::pair<Place, Output>>;

struct Exit {
  const Point *Resume = nullptr; ///< Null when the function returns.
  Assignments Variables;
  std::vector<Output> Result; ///< On return: the value, then whether it is visible.
  /// Parts of the statement at `Resume` that must not be evaluated again. `Answered` is one more,
  /// whose value is that of the latest callback.
  std::vector<std::pair<const Node *, Output>> Operands;
  const Node *Answered = nullptr;
};

/// What the values of a callback have had in common.
struct ResultProfile {
  bool IsUsable = true; ///< They were NULL, real numbers of one rank, or each one string.
  rcc_type Lowest = RCC_DOUBLE, Highest = RCC_DOUBLE; ///< They differ only for single numbers.
  bool IsMatrix = false, MayHaveLabels = false;
  int Length = 1, Rows = 0; ///< As in InputType.

  bool operator==(const ResultProfile &) const = default;
};

/// An expression that R evaluates while the fast version waits.
struct Callback {
  const Node *Code = nullptr;
  Assignments Shown;                     ///< They are brought up to date in R first.
  std::optional<ResultProfile> Expected; ///< Absent if the value is not used.
  /// Of a routine that is called directly. One that is absent is left to the host.
  std::vector<std::optional<Output>> Arguments;
};

/// Something that a fast version assumes at a node, until its guard has failed too often.
enum class Assumption : std::uint8_t {
#define ASSUMPTION(Id, Name) Id,
#include "frontend/interface/Assumptions.def"
};

using Speculation = std::pair<const Node *, Assumption>;

/// A way out of a region. The region returns the guard's index.
struct Guard {
  enum Action : std::uint8_t {
    Proceed,    ///< Nothing is wrong: return, or go on at the exit's point.
    Deoptimise, ///< R is to run from the exit's point.
    Retry,      ///< Try a version that does without `Assumed`.
    Force,      ///< Force the promise in input `Input`, and try again.
    Abandon,    ///< An interrupt has left a vector half updated, so there is no going on.
  };

  Action Then = Deoptimise;
  int Exit = 0;
  const Point *Statement = nullptr;
  Speculation Assumed{};
  const Node *At = nullptr;
  std::string Reason;
  int Input = 0;
  /// The promise may only be forced if it cannot assign, since outside variables have been read.
  bool MustBeHarmless = false;
};

/// A loop or a vector expression, as jit_explain() reports it.
struct ReportedLoop {
  const Node *Code = nullptr;
  const Node *Anchor = nullptr; ///< `Code`, or the call in the root function that leads to it.
  /// The site whose `reached` flags tell whether this one ran, or -1 if the region running does.
  std::optional<int> Outermost;
  std::optional<int> Kernel;    ///< The site whose flags tell whether it ran on threads.
  std::optional<int> FusedInto; ///< The site whose loop computes this one's elements.
  std::string WhySerial;
  std::string WhyScalar;                ///< The likeliest reason, should LLVM not vectorise it.
  bool UsesLanes = false;               ///< Whatever LLVM does with its loops.
  std::set<unsigned> Lines;             ///< Those of the C text that are directly inside its loops.
  std::vector<std::string> KernelNames; ///< Of the launches that are its loops.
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
  bool ForDevice = false; ///< Its kernels are to run on a device.
  std::chrono::steady_clock::time_point Deadline = std::chrono::steady_clock::time_point::max();
  int FailurePeriod =
      0; ///< For tests: if set, a guard fails for no reason about once in so many tries.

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
  bool HasGaps = false;          ///< On some path it can only leave.
  bool BoxesInRecursion = false; ///< It keeps all the lists that it makes until it has returned.
  std::optional<int> SureExit;   ///< A guard that keeps a loop, or the region, from ever finishing.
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
  std::vector<Callback> Callbacks;
  std::vector<Output> Boxes; ///< Values that become items of lists.
  NameSet Callees; ///< The functions that are used after a callback, which must not redefine them.
  /// What `<<-` has assigned since the checkpoint, for the exits that an interrupt may take.
  std::vector<Assignments> Progress;
  bool MayWarn = false; ///< It calls a routine of R's that can raise a warning.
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
Region regionLeftToR(const Point &Start, std::vector<Input> Inputs, std::string Reason);

/// How the reason starts if rcc itself is to blame.
constexpr const char *CompilerFault = "met a fault in the compiler: ";

} // namespace rcc
