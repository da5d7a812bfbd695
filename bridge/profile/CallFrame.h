// CallFrame.h: what byte code and native code share of one call, besides its variables.
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// What native code may ask of the tier below it while it runs.
class Interpreter {
public:
  /// For use inside callR(). The code must be protected.
  virtual SEXP byteCodeOf(const Node &Callback) = 0;
  /// Asked now and then by a run, which has had to copy so many elements for its callbacks.
  virtual bool wantsControlBack(std::int64_t Iterations, std::int64_t Copied) = 0;

protected:
  ~Interpreter() = default;
};

/// It lives on the C stack under R's calls, so it must have no destructor.
struct CallFrame {
  /// How far a `for` loop has got.
  struct Loop {
    int Node;
    bool IsRange; ///< Consecutive integers, which have no vector.
    int From, By;
    R_xlen_t Length, Position;
  };

  CompiledFunction *Code = nullptr; ///< While native code is tried.
  SEXP Environment;
  /// A protected cell with the operands, followed by one (vector . state) for each loop that has
  /// begun.
  SEXP Loops;
  bool IsVisible = true;
  bool IsFresh = false;       ///< No R code has run since the call began, so no binding is active.
  bool AvoidsKernels = false; ///< One has been abandoned.
  Interpreter *InR = nullptr;

  // For use inside callR().
  Loop &loop(int Node) const { return *reinterpret_cast<Loop *>(RAW(CDR(loopCell(Node)))); }
  SEXP sequence(int Node) const { return CAR(loopCell(Node)); }
  /// At most `Count` of the elements that the loop has not reached, of which there must be some.
  SEXP next(int Node, R_xlen_t Count) const;
  /// Takes the sequence as `for` does, which must accept it.
  void beginLoop(int Node, SEXP Sequence) const;
  /// So that R no longer counts the reference.
  void forgetSequence(int Node) const;
  void setSequence(int Node, SEXP Vector) const;
  void setRange(int Node, int From, int By, R_xlen_t Length) const;

  // The values of the parts of the next statement that native code has evaluated.
  bool hasOperands() const { return CAR(Loops) != R_NilValue; }
  /// Each is followed by the number of its node.
  SEXP operands() const { return CAR(Loops); }
  void addOperand(int Node, SEXP Value) const;
  void forgetOperands() const;

private:
  SEXP loopCell(int Node) const;
};

} // namespace rcc
