// Variation.h: which details of a site's variables change while byte code runs it.
//
// A version is specialised to short lengths, to texts, and to numbers that are whole. One that is
// specialised to what changes would be out of date before its code had arrived.
#pragma once

#include "bridge/r/RApi.h"
#include "frontend/syntax/Syntax.h"

#include "llvm/ADT/DenseMap.h"

namespace rcc {

class Variation {
public:
  struct Details {
    R_xlen_t Length = 0;
    const void *Text = nullptr; ///< Only to compare.
    bool LengthVaries = false, TextVaries = false, MayBeFraction = false;
  };

  /// Says that byte code is at `Site`, which it looks into ever less often. Runs no R code.
  void visit(const Node &Site, SEXP Frame);
  Details of(SEXP Symbol) const { return Seen.lookup(Symbol); }
  /// Whether a vector has only just begun to grow, so that it is not yet of its lasting form.
  bool isUnsettled() const { return IsUnsettled; }

private:
  llvm::DenseMap<SEXP, Details> Seen;
  unsigned Visits = 0;
  bool IsUnsettled = false;
};

} // namespace rcc
