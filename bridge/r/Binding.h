// Binding.h: what a name, or an item of `...`, is bound to. For use inside callR().
//
// From version 4.6, R never hands out a promise, but answers questions about the binding that holds
// one. So that is how the bridge asks in every version.
#pragma once

#include "bridge/r/RVersions.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>

namespace rcc {

struct Binding {
  enum Kind : std::uint8_t { Unbound, Missing, Active, Lazy, Forced, Plain };

  /// In `Environment` itself. It runs no R code, unless `MayBeActive` is wrongly false: knowing
  /// that saves two searches.
  static Binding in(SEXP Environment, SEXP Symbol, bool MayBeActive = true);
  /// In `Environment` or its parents. It runs no R code.
  static Binding from(SEXP Environment, SEXP Symbol);
  /// The item of the frame's `...` at `Position`, from 0; unbound if there is none.
  static Binding ofDot(SEXP Frame, int Position);

  bool isPromise() const { return Is == Lazy || Is == Forced; }
  /// Of a promise.
  SEXP code() const;
  /// Where a lazy promise will be evaluated.
  SEXP scope() const;
  /// The value, for which a lazy promise is evaluated.
  SEXP force() const;
  /// Gives it another value. A promise keeps its code, unless it is in `...`.
  void replaceValue(SEXP New) const;

  /// Whether in(), or from() if it `Searches`, would find the same again.
  bool stillHolds(SEXP Environment, bool Searches) const;

  Kind Is = Unbound;
  int Position = -1; ///< In `...`.
  SEXP Home = nullptr, Symbol = nullptr;
  SEXP Value = nullptr; ///< Null unless it is forced or plain.
  /// What to keep alive for stillHolds(): the promise if R shows it, and else the value or NULL.
  SEXP Object = R_NilValue;
};

/// The value that `Environment` itself has for `Symbol` now, or NULL.
inline SEXP valueIn(SEXP Environment, SEXP Symbol) {
  SEXP Value = Binding::in(Environment, Symbol, /*MayBeActive=*/false).Value;
  return Value ? Value : R_NilValue;
}

/// The value that R's cached search from the global environment finds; R_UnboundValue if there is
/// none, and null if it has yet to be computed.
SEXP globalValue(SEXP Symbol);

void forEachDot(SEXP Frame, llvm::function_ref<void(const Binding &)> Visit);
/// Whether `Test` holds of the name of each item of `...`, which is empty if it has none.
bool allDotNames(SEXP Frame, llvm::function_ref<bool(const char *)> Test);

} // namespace rcc
