// CallFrame.h: one call of a compiled function, as its fast and general versions share it.
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// It lives on the C stack under R's calls, so it must have no destructor.
struct CallFrame {
  /// How far a `for` loop has got.
  struct Loop {
    int Node;
    bool IsRange; ///< Consecutive integers, which have no vector.
    int From, By;
    R_xlen_t Length, Position;
  };

  CompiledFunction *Code;
  SEXP Environment;
  /// A protected cell with the operands, followed by one (vector . state) for each loop that has
  /// begun.
  SEXP Loops;
  bool IsVisible = true;

  /// Where the general version stopped, to let a fast one take over.
  int Point = 0;
  /// It is not to stop at a statement up to this one, which a fast version has just failed.
  int RunThrough = -1;
  /// Nor at this loop head, for this many iterations.
  int IdleHead = -1, IdleIterations = 0;
  bool MayHandOver = false;
  /// The point at which the region ends, if this is one.
  int Stop = -1;

  // For use inside callR().
  Loop &loop(int Node) const { return *reinterpret_cast<Loop *>(RAW(CDR(loopCell(Node)))); }
  SEXP sequence(int Node) const { return CAR(loopCell(Node)); }
  /// The elements that the loop has not reached, of which there must be some.
  SEXP rest(int Node) const;
  void setSequence(int Node, SEXP Vector) const;
  void setRange(int Node, int From, int By, R_xlen_t Length) const;

  // The values of the parts of the next statement that a fast version has evaluated.
  bool hasOperands() const { return CAR(Loops) != R_NilValue; }
  SEXP operand(int Node) const; ///< Null if there is none.
  void addOperand(int Node, SEXP Value) const;
  void forgetOperands() const;

private:
  SEXP loopCell(int Node) const;
};

} // namespace rcc
