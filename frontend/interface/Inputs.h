// Inputs.h: the values that a region takes from R, and how far it is specialised to each.
#pragma once

#include "frontend/interface/Types.h"

#include "llvm/ADT/ArrayRef.h"

#include <compare>

namespace rcc {

/// The way from a value to a part of it.
struct Step {
  enum Kind : std::uint8_t {
    Field,
    Dot, ///< An item of `...`.
    Attribute,
    Bare,        ///< An object without its class and other attributes, but with its labels.
    Names,       ///< The texts of its names.
    Strings,     ///< Those of its elements.
    ClassIsLast, ///< TRUE if no attribute comes after its class.
  };

  Kind Is = Field;
  std::string Name;
  int Position = 0;

  auto operator<=>(const Step &) const = default;
};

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

  int Scope = Frame;
  std::string Name;
  std::vector<Step> Path;
  int Loop = 0;             ///< The node of the loop.
  Handle Literal = nullptr; ///< A constant of the code. Without one, it is the string `Name`.
  std::string Usual;        ///< The value with which an option counts as unbound.

  Place below(Step Next) const {
    Place Part = *this;
    Part.Path.push_back(std::move(Next));
    return Part;
  }

  auto operator<=>(const Place &) const = default;
};

/// What the host found at a place. A fast version is specialised to exactly this much.
struct InputType {
  enum Kind : std::uint8_t {
    Unbound,
    Missing,
    Default,  ///< A default argument that has not been forced.
    Promise,  ///< An argument that may only be forced where R would force it.
    Array,    ///< NULL, or a vector or array with no class but that of a table.
    Range,    ///< Consecutive whole numbers that are not in memory.
    String,   ///< One ASCII string, whose text has seldom changed.
    Function, ///< `Code` is its body if it is a closure over the frame, and otherwise null.
    Dots,     ///< `Text` has the name of each, and a line break.
    List,
    Object,  ///< It has a class, or is an environment.
    Names,   ///< A few distinct ones. `Text` is as for `Dots`.
    Any,     ///< There may be no such names, or they vary.
    Active,  ///< An active binding.
    InFrame, ///< The search for an outer variable comes to the frame of a block that assigns it.
    Opaque,
  };
  static constexpr int Unknown = -1;

  Kind Is = Unbound;
  rcc_type Type = RCC_NULL;
  int Rank = 0;
  bool IsLocked = false;
  bool IsNatural = false; ///< One whole number from 0 to the largest integer; or ascending.
  int Length = Unknown, Rows = Unknown, Columns = Unknown; ///< Each is known only when it is short.
  unsigned Labels = 0;    ///< A bit for the names, or for each dimension that has some.
  bool HasOthers = false; ///< Attributes other than its labels and dimensions.
  bool IsTable = false;
  bool HasNamedDimensions = false;
  bool IsCostlyToExpand = false; ///< It is long, and R has yet to put its elements in memory.
  bool IsArgument = false;       ///< The binding is still the promise that the call made.
  bool IsQuiet = false; ///< A promise that only names a value, which the program cannot change.
  Handle Code = nullptr;
  const ObjectShape *Shape = nullptr; ///< Of an object.
  std::string Text;
  ReasonRow<0> Obstacle; ///< What to say of it, should it be of no use.
  /// What its slot holds this time. That is no part of the key, and may only guide a choice.
  struct {
    double Length = 0, Rows = 0, Columns = 0, Number = 0;
    Handle Home = nullptr; ///< The environment that binds it.
  } Hint;
};

class Observer {
public:
  virtual InputType observe(const Place &Where) = 0;
  /// Null unless a list, an object or a function is there. It is no part of the key.
  virtual std::shared_ptr<const HeapProfile> survey(const Place &Where) = 0;
  /// The same for a list that would have for its items the variable `Name` of a sample environment,
  /// or with no name, some of its variables.
  virtual std::shared_ptr<const HeapProfile> survey(Handle Sample, const std::string &Name,
                                                    bool Inherits) = 0;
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

} // namespace rcc
