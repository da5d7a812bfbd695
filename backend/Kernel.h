// Kernel.h: what lowering needs to know about a checked kernel, free of Clang's types.
#pragma once

#include "metadata/Exports.h"
#include "pragmas/Pragmas.h"

#include <optional>

namespace rcc {

struct Reducer {
  /// Function names. The combiner is empty when the accumulator serves as one.
  std::array<std::string, ReducePartNames.size()> Parts;
  std::uint64_t AccumulatorSize = 0;
  std::uint64_t AccumulatorAlignment = 1;
};

struct Kernel {
  std::string Name;
  /// One for each parameter of the per-element function, other than a reduction's accumulator.
  std::vector<Role> Roles;
  bool IsExported = false;
  std::optional<Reducer> Reduction;
};

} // namespace rcc
