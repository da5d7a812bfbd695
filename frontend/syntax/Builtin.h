// Builtin.h: a row of the table of R functions that compiled code may call.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string_view>

namespace rcc {

class Lowering;
struct Invocation;
struct Value;

namespace trait {
enum : unsigned {
  Stats = 1U << 0U,       ///< It is in package stats, not base.
  Generic = 1U << 1U,     ///< A closure that dispatches on the implicit class of plain numbers.
  Primitive = 1U << 2U,   ///< It evaluates each argument once, from left to right.
  Draws = 1U << 3U,       ///< It uses the random number generator.
  MayWarn = 1U << 4U,     ///< Its C routine can raise a warning, so only R's thread calls it.
  Approximate = 1U << 5U, ///< Its fast version rounds differently from R.
  Simd = 1U << 6U,        ///< Its function has an `rcc_simd_` form.
  Internal = 1U << 7U,    ///< Only the prelude can call it.
  Invisible = 1U << 8U,
  Syntactic = 1U << 9U,   ///< `Lower` reads the call itself; no argument is evaluated for it.
  Lazy = 1U << 10U,       ///< R may not evaluate the arguments after the first.
  Utils = 1U << 11U,      ///< It is in package utils.
  Deparses = 1U << 12U,   ///< Given `deparse.level`, it may put its arguments' code in its result.
  Series = 1U << 13U,     ///< Its function has an `rcc_series_` form.
  SeesLabels = 1U << 15U, ///< Its numbers depend on the names and dimnames of its arguments.
};
} // namespace trait

/// The general version always calls R's own function. The row says what the fast version does:
/// it runs `Lower`, or inlines `Prelude`, or, with neither, exits.
struct Builtin {
  std::string_view Name;
  /// In R's syntax. A call that does not match them is left to the general version.
  std::string_view Formals;
  Value (*Lower)(Lowering &, const Invocation &) = nullptr;
  unsigned Traits = 0;
  /// For a `Lower` that serves several rows: the name in rt_headers/ that this row stands for.
  std::string_view Symbol;
  /// The predicate in rt_headers/ outside which R would warn.
  std::string_view Domain;
  /// A body in R.
  std::string_view Prelude;
  /// For a row that is `Generic` through what R's own version calls: those generics, with spaces.
  std::string_view Generics;

  bool has(unsigned Trait) const { return (Traits & Trait) != 0; }
  bool hasFastVersion() const { return Lower || !Prelude.empty(); }
  bool takesFunction() const {
    return Formals.find("FUN") != std::string_view::npos || Formals.starts_with("f, ");
  }
  /// For a row that takes a function.
  static bool isFunctionFormal(std::string_view Formal) { return Formal == "FUN" || Formal == "f"; }
  std::string_view package() const {
    return has(trait::Stats) ? "stats" : has(trait::Utils) ? "utils" : "base";
  }
};

llvm::ArrayRef<Builtin> builtins();

/// Null if there is no such row.
const Builtin *findBuiltin(std::string_view Name);

} // namespace rcc
