// Stub.h: the body that jit() gives a function. For use inside callR().
//
// It is fixed byte code (see rpkg/R/stub.R) whose expression is the original body, so body(),
// deparse() and identical() see the original. Its gate leads to an Entry. When it is saved, all
// that is left is that expression and the options; it is then linked again on its first call.
#pragma once

#include "bridge/tiering/Body.h"

namespace rcc {

struct Entry : Countdown {
  /// It is found, or made, at the first call.
  Body &body();

  SEXP Roots;
  SEXP Formals, Plain, Options, SourceReference;
  Body *Code = nullptr;
  bool HasRun = false;

  /// Has the next `Count` calls run `Code`, which has no hooks, without leaving R's byte code.
  void bypass(SEXP Code, int Count);
  void forbidBypass();
  Countdown Bypass{0, true};
  SEXP BypassCall = nullptr;
};

/// `Template` is the saved form of a stub, and `Fallback` the closure that such a one calls.
void initializeStubs(SEXP Template, SEXP Fallback);

SEXP makeStub(SEXP Closure, SEXP Options);
/// Null unless it is a stub that is linked.
Entry *entryOf(SEXP Stub);
/// Of a function whose body is a stub. `Options` are needed only if that is not linked.
Entry &link(SEXP Closure, SEXP Options);

/// A closure that differs in nothing else. `Code` must be protected.
SEXP withBody(SEXP Closure, SEXP Code);

} // namespace rcc
