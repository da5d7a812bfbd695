// Results.h: the values that callbacks give. For use inside callR().
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// Signals `rcc_type_error` unless `Value`, which `Code` gave, is like `Prototype`.
void checkPrototype(SEXP Value, SEXP Prototype, SEXP Code);

/// The same for the value of `N`, if it has a prototype.
void checkDeclared(const Node &N, SEXP Value);

/// What to expect of a callback with this prototype, until it has given a value.
ResultProfile guessFrom(SEXP Prototype);

/// Widens what the next fast version expects of the callback `N`.
void profileResult(CompiledFunction &Code, const Node &N, SEXP Value);

/// Puts `Value` into the slot, unless it is not as expected.
bool fillResult(rcc_slot &Slot, SEXP Value, const ResultProfile &Expected);

/// The expression that R evaluates for a callback.
inline SEXP codeToEvaluate(const Node &N) {
  return static_cast<SEXP>(N.Inner ? N.Inner : N.Source);
}

} // namespace rcc
