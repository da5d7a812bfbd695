// Exits.h: how control and values get from a region to R, at an exit or during a callback.
#pragma once

#include "frontend/interface/Inputs.h"
#include "frontend/interface/Types.h"

#include <optional>

namespace rcc {

/// How to rebuild a value from the output slots.
struct Output {
  enum Kind : std::uint8_t {
    Registers, ///< `values`
    Memory,    ///< `data`
    Sequence,  ///< From `values[0]` by `values[1]`.
    List,
    Item,   ///< The object that `values[0]` refers to. A null reference leaves it unbound.
    Source, ///< The value of a string or function literal.
    Input,  ///< Whatever is in the input with the number `Slot`.
  };

  /// Of a list.
  enum Meaning : std::uint8_t {
    Itself,
    NamedVector, ///< Its items are a vector, names, and whether it has those.
    Attributed,  ///< Its first item has the others as attributes.
    Bared,       ///< Its one item, with no attributes but its labels.
    RowNames,    ///< Of the rows of a data frame: its items are all the names, and positions.
  };

  Kind Is = Registers;
  int Slot = 0;
  bool IsCopy = false;  ///< It must not be an input itself, which others may change by reference.
  bool IsWhole = false; ///< It is all of its memory, and no view.
  Meaning Means = Itself;
  /// If not 0, the number of a nest of loops that builds it as an item, and never stores into it.
  int SteadyIn = 0;
  int Rank = 0;
  int ExtentSlot = 0;    ///< Its `values` are the extents, unless this is a vector or a matrix.
  int ImaginarySlot = 0; ///< Its `values` go with those of `Slot`, if `Stored` is complex.
  std::optional<int> LabelledLike; ///< The input whose dimnames it has.
  bool HasOthers = false;          ///< It has all the attributes of that input.
  /// The first of a vector's names, as rcc_string.h encodes it. If that varies, it is in `rows`.
  enum : std::int8_t { NoNames = 0, VaryingNames = -1 };
  rcc_index FirstName = NoNames;
  std::optional<int> LabelSlot; ///< Its `values` are the same for a matrix's rows and columns.
  rcc_type Stored =
      RCC_DOUBLE; ///< The type of the elements, which may be wider than the slot's `type`.
  const Node *Literal = nullptr;
  std::vector<Output> Items;
  Handle Names = nullptr;   ///< Of the items, if they have any.
  Handle Classes = nullptr; ///< They stand for the attribute `class`.

  bool hasAttributes() const { return Rank > 0 || FirstName != NoNames || HasOthers; }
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
  bool IsUsable = true; ///< NULL, real numbers of one rank, or one string. Others are boxed.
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

/// A generic operation: R's own function for a row, called on boxed values.
struct Operation {
  struct Operand {
    std::string Name;
    std::string Variable;              ///< Set if the function is to see a variable of this name.
    std::optional<Output> Given;       ///< Absent for an empty argument, and for a function.
    const Builtin *Function = nullptr; ///< One of R's, which the row applies.
    bool IsReplayed = false;           ///< It stands for a function that gives its items in turn.
  };

  const Node *Code = nullptr, *Anchor = nullptr;
  const Builtin *Row = nullptr;
  int Scope = 0; ///< The environment that it is called from.
  std::vector<Operand> Operands;
  Reason Why;
  bool Spreads = false; ///< The arguments are the items of its one operand.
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
  Reason Why; ///< It finishes "it ...". Without one, jit_explain() is silent.
  int Input = 0;
  /// The promise may only be forced if it cannot assign, since outside variables have been read.
  bool MustBeHarmless = false;
  bool IsGap = false; ///< It stands for code that has not been compiled.
};

} // namespace rcc
