// Shield.h: keeps the user's R code from running while the frame is out of date.
//
// While a fast version runs, variables are in registers and the generator's state is not in
// `.Random.seed`. A handler that ran then would see old values, and what it changed would be lost.
// So no condition gets through. Each makes the fast version leave, and R meets it afterwards:
//
//   an interrupt                  stays pending until deliver()
//   the error of a time limit     is caught, and raised again by deliver()
//   any other error, a warning    is dropped, since R will repeat its cause
#pragma once

#include "bridge/r/RApi.h"

namespace rcc {

/// Its functions are for use inside the callR() of the run.
class Shield {
public:
  explicit Shield(SEXP Frame);
  ~Shield();
  Shield(const Shield &) = delete;
  Shield &operator=(const Shield &) = delete;

  /// It is lowered for each callback, and at the end.
  void raise();
  void lower();

  /// From now until that callR() ends, a warning under the shield only sets `HasWarned`.
  static void trapWarnings();
  /// What the handler of those warnings asks: whether to muffle this one.
  static SEXP noteWarning();

  /// Runs `Work`. An error in it sets `Error` and jumps, and that jump is to be dropped.
  void catchError(llvm::function_ref<void()> Work);

  /// Lets R look for events and at its time limits, inside catchError().
  void poll();
  bool hasInterrupt() const;
  /// Has R handle what poll() has found. It returns if a handler resumes.
  void deliver() const;

  bool HasWarned = false;
  SEXP Error = nullptr; ///< The caller must protect it.

private:
  static inline Shield *Raised = nullptr;

  SEXP Frame;
  Shield *const Outer = Raised;
  const bool WasSuspended;
};

} // namespace rcc
