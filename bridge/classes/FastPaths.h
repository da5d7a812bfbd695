// FastPaths.h: R's functions on data frames, factors and dates, without R's methods for them.
#pragma once

#include "bridge/classes/Call.h"
#include "bridge/classes/OwnClasses.h"

namespace rcc::classes {

struct FastPath {
  enum Trait : std::uint8_t {
    /// It has R do some of the work, which may end in an error.
    MayFail = 1U << 0U,
    /// R's function never looks into the items of a plain list.
    Shallow = 1U << 1U,
    /// It may read little of a long operand, and keeps no part of one where holdsView() would not
    /// see it.
    Peeks = 1U << 2U,
  };

  bool has(Trait Wanted) const { return (Traits & Wanted) != 0; }
  /// R's own result, which is not protected, or null. For use inside callR().
  SEXP run(const Call &C) const;

  std::string_view Name;
  FastFunction *Function = nullptr;
  unsigned Traits = 0;
  /// What it makes of plain vectors. Without any, it is only for operands that have a class.
  ClassSet Makes = 0;
};

/// The row for a builtin; one without a function or traits if there is none.
const FastPath &fastPathFor(std::string_view Name);

/// Whether R's function would name a part of its result after the code of an argument, of which it
/// has only the value.
bool wouldDeparse(const Call &C);

/// What `do.call(rbind, List)` gives in `Frame`, if those are data frames; otherwise null. It is
/// not protected. For use inside callR().
SEXP bindFrames(SEXP List, SEXP Frame);

// For the tests.

/// What the fast path for `Function` gives, in a list; NULL if it declines.
SEXP tryFastPath(SEXP Name, SEXP Function, SEXP Arguments);
/// How many results fast paths have given.
SEXP countFastResults();

} // namespace rcc::classes
