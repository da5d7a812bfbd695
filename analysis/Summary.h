// Summary.h: what the interpreter finds out about one function, for any arguments. It is what is
// reported of a routine, and what stands for a helper that is too costly to follow at each call.
#pragma once

#include "analysis/Ranges.h"
#include "analysis/Shape.h"

#include <set>

namespace rcc::analysis {

/// What a function does with one argument.
struct Use {
  TypeSet Required = type::Any;  ///< With any other type, the function does not return.
  TypeSet Accessed = 0;          ///< The types that it is read or written as, on some path.
  TypeSet Coerced = 0;           ///< The types that it is converted to.
  std::set<std::string> Classes; ///< Those that inherits() is asked about.
  Size Length;                   ///< With any other length, the function does not return.
  Size Bound;                    ///< A loop indexes it up to here.

  bool IsObject = false;  ///< R's API is given it as an R object.
  bool IsMemory = false;  ///< It is used as a plain C pointer.
  bool IsWritten = false; ///< It, or a part of it.
  bool IsLost = false;    ///< It goes where the analysis cannot follow.
  bool IsExposed = false; ///< Another name for it, or for a part, may be in the result.

  bool operator==(const Use &) const = default;
};

/// Whether a function can raise an R error.
enum class Raising : std::uint8_t {
  No,
  Indirectly, ///< Only inside R's API, or inside code that was not given.
  Unknown,
  Yes,
};

struct Summary {
  bool Returns = false;
  Alternatives Result;         ///< If it is a pointer.
  Ranges Number;               ///< If it is not.
  bool HasSharedParts = false; ///< The result holds one object in two places.
  std::vector<Use> Arguments;

  Raising Raises = Raising::No;
  std::set<std::string> Messages; ///< The formats given to error().
  bool HasOtherMessages = false;

  bool WritesElsewhere = false; ///< It may write through a pointer to something that was lost.
  bool Reshapes = false;        ///< It may change the type or the length of any object.

  bool operator==(const Summary &) const = default;
};

} // namespace rcc::analysis
