// Shape.h: what is known of an R value, in terms of a function's arguments.
//
//   list(fit = <double, length(arg1)>, converged = <logical, 1>)
//
// A value is described by alternatives, and is sure to match one of them.
#pragma once

#include "analysis/RTypes.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rcc::analysis {

/// A whole number, as an expression.
struct Size {
  enum Kind : std::uint8_t {
    Unknown,
    Constant,
    // Of the argument `Number`, counted from 0.
    Length,
    Value, ///< Its first element.
    Rows,
    Columns,
    Itself, ///< A helper's argument that is a C integer.
    // Of the two `Operands`.
    Sum,
    Difference,
    Product,
    Quotient,
  };

  Kind Is = Unknown;
  std::int64_t Number = 0;
  std::vector<Size> Operands;

  explicit operator bool() const { return Is != Unknown; }
  bool operator==(const Size &) const = default;
};

struct Shape;
using Alternatives = std::vector<Shape>;

struct Shape {
  /// One type, or else a bound on it.
  TypeSet Types = type::Any;
  /// False if the analysis has reason to suspect that no call gives this alternative.
  bool IsReached = true;
  /// How it relates to `Argument`.
  enum Origin : std::uint8_t { Other, Same, Copy, Coercion } From = Other;
  unsigned Argument = 0;

  Size Length;
  /// Of a symbol, or of an element of a character vector; or the class of an S4 object.
  std::optional<std::string> Text;
  /// Each element of a list or of a character vector, if their number is known.
  std::optional<std::vector<Alternatives>> Elements;
  /// If not, what any of them may be. Empty if that is not known either.
  Alternatives AnyElement;
  /// The elements of a short integer vector, such as `dim`.
  std::vector<Size> Numbers;
  /// One that may be absent has NULL as an alternative.
  std::map<std::string, Alternatives> Attributes;
  bool HasOtherAttributes = true;

  bool isArgument() const { return From == Same || From == Copy; }
  bool operator==(const Shape &) const = default;
};

Shape nullShape();

/// Adds an alternative. Those that differ only in their parts become one, and so do those that
/// differ in length once there are many.
void addAlternative(Alternatives &All, Shape New);

} // namespace rcc::analysis
