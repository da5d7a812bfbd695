// Kernel.h: what lowering needs to know about a checked kernel, free of Clang's types.
#pragma once

#include "metadata/Exports.h"
#include "pragmas/Pragmas.h"

#include <optional>

namespace rcc {

struct Reducer {
  /// Function names, by `ReducePart`. The combiner is empty when the accumulator serves as one.
  std::vector<std::string> Parts;
  std::uint64_t AccumulatorSize = 0;
  std::uint64_t AccumulatorAlignment = 1;
};

/// How a value reaches or leaves the per-element function.
struct Passing {
  std::uint64_t Size = 0;
  std::uint64_t Alignment = 1;
  bool IsIndirect = false; ///< By address, through the function's flat adapter.
  unsigned Axis = 0;       ///< Of a coordinate.
};

struct Kernel {
  std::string Name;
  /// One of each for every parameter of the per-element function but a reduction's accumulator.
  std::vector<Role> Roles;
  std::vector<Passing> Parameters;
  std::optional<Passing> Output; ///< Of a foreach kernel that returns a value.
  /// It takes `y` or `z`, or may read the dimensions, so a count is not enough to launch it.
  bool NeedsGrid = false;
  bool IsExported = false;
  bool IsSerial = false; ///< Every launch is to be as with RCC_SERIAL. See FindSerial.h.
  std::optional<Reducer> Reduction;
};

} // namespace rcc
