// Dependencies.h: what has to be the same after a callback, for a fast version to go on.
#pragma once

#include "bridge/code/Resolution.h"
#include "frontend/interface/Region.h"

namespace rcc {

struct Dependencies {
  Dependencies(const Region &Plan, const Resolution &Names);

  struct Variable {
    int Scope;
    SEXP Symbol;
    std::optional<std::size_t> List; ///< The input, if it is a list.
  };

  std::vector<Variable> Variables;
  std::vector<std::vector<std::size_t>> Shown; ///< For each callback, which of those it is shown.
  std::vector<std::size_t> Probes;             ///< Of the names of functions.
  std::vector<std::size_t> Options; ///< The inputs that are options with their usual values.
};

} // namespace rcc
