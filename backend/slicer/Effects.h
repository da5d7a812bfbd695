// Effects.h: everything that an iteration may read or write, found by running it on symbols.
#pragma once

#include "backend/slicer/Places.h"
#include "backend/slicer/Update.h"
#include "backend/slicer/Work.h"

namespace rcc::slicer {

/// An access to a place that is not private. Only a read may be of an unknown place.
struct Access {
  Place Where;
  const clang::Expr *At = nullptr;
  /// It may read as well.
  bool Writes = false;
  /// The statement of the nest itself that it stands for, if that could be part of a reduction.
  std::optional<Update> Folded;
  /// It is now done to a partial result, and to the place only once the nest has run.
  bool IsReduced = false;
};

struct Effects {
  /// Includes those of the loops' own clauses.
  std::vector<Access> Accesses;
  /// The invariants in the bounds of loops.
  std::set<SymbolID> Sizes;
  Work Iteration;
};

/// Refuses the nest if it does anything that cannot be described so.
Effects findEffects(Nest &Loops, Places &Memory);

} // namespace rcc::slicer
