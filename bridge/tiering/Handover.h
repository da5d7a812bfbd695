// Handover.h: passes values into byte code, which has no variable to spare for them.
//
//   for (i in <take 7>) ...
//
// A value waits under its frame and a number. R may run a finalizer, or a callee, before the code
// takes it, and these hand over values of their own. For use inside callR().
#pragma once

#include "bridge/r/RApi.h"

namespace rcc {

/// For one piece of byte code. It has no destructor: what a jump leaves behind is dropped when the
/// C stack is next as shallow.
class Handover {
public:
  explicit Handover(SEXP Frame);

  /// Of several with one number, the last is taken first. `Value` must be protected.
  void give(int Number, SEXP Value) const;
  /// Drops what has not been taken.
  void finish() const;
  bool isWaiting(int Number) const;

  /// The code that takes a value.
  static SEXP codeToTake(int Number);

private:
  SEXP Frame;
  const void *Depth;
};

} // namespace rcc
