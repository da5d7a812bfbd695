// Builtin.h: a row of the table of R functions that compiled code may call.
#pragma once

#include "frontend/tables/Tables.h"
#include "rt_headers/rcc_region.h"

#include "llvm/ADT/ArrayRef.h"

#include <string_view>

namespace rcc {

class Lowering;
struct Invocation;
struct Value;

namespace trait {
enum : unsigned {
  Stats = 1U << 0U,     ///< It is in package stats, not base.
  Generic = 1U << 1U,   ///< A closure that dispatches on the implicit class of plain numbers.
  Primitive = 1U << 2U, ///< It evaluates each argument once, from left to right.
  Draws = 1U << 3U,     ///< It uses the random number generator.
  Internal = 1U << 4U,  ///< Only the prelude can call it.
  Invisible = 1U << 5U,
  Syntactic = 1U << 6U,   ///< `Lower` reads the call itself; no argument is evaluated for it.
  Lazy = 1U << 7U,        ///< R may not evaluate the arguments after the first.
  Utils = 1U << 8U,       ///< It is in package utils.
  Deparses = 1U << 9U,    ///< Given `deparse.level`, it may put its arguments' code in its result.
  SeesLabels = 1U << 10U, ///< Its numbers depend on the names and dimnames of its arguments.
  Passes = 1U << 11U, ///< Where nothing changes, R gives back the very object that it was given.
  Acts = 1U << 31U,   ///< For some arguments, it signals, draws or looks at its caller.
  Multiplies = 1U << 12U, ///< The option `matprod` decides how R adds up its products.
};
} // namespace trait

/// The row says what the fast version does:
/// it runs `Lower`, or inlines `Prelude`, or, with neither, exits.
struct Builtin {
  std::string_view Name;
  /// In R's syntax. A call that does not match them is left to R.
  std::string_view Formals;
  Value (*Lower)(Lowering &, const Invocation &) = nullptr;
  unsigned Traits = 0;
  /// For a `Lower` that serves several rows: what this row stands for in the runtime.
  rt::Symbol Symbol = rt::None;
  /// The predicate outside which R would warn.
  rt::Symbol Domain = rt::None;
  /// A body in R.
  std::string_view Prelude;
  /// For a row that is `Generic` through what R's own version calls: those generics, with spaces.
  std::string_view Generics;

  bool has(unsigned Trait) const { return (Traits & Trait) != 0; }
  const ir::SymbolInfo &routine() const { return ir::infoOf(Symbol); }
  bool mayWarn() const { return routine().has(ir::flag::Warns); }
  bool hasFastVersion() const { return Lower || !Prelude.empty(); }
  /// Whether R's function does nothing but give a value for the values of its arguments.
  bool isPure() const {
    return !has(trait::Acts | trait::Draws | trait::Internal | trait::Invisible) &&
           !takesFunction();
  }
  bool takesFunction() const {
    return Formals.find("FUN") != std::string_view::npos || Formals.starts_with("f, ");
  }
  /// For a row that takes a function.
  static bool isFunctionFormal(std::string_view Formal) { return Formal == "FUN" || Formal == "f"; }
  /// The generics through which R's version may reach a method for plain vectors, with spaces.
  std::string_view generics() const {
    return Generics.empty() && has(trait::Generic) ? Name : Generics;
  }
  std::string_view package() const {
    return has(trait::Stats) ? "stats" : has(trait::Utils) ? "utils" : "base";
  }
};

llvm::ArrayRef<Builtin> builtins();

/// Whether the row's fast version may be given vectors of this type.
bool takes(const Builtin &Row, rcc_type Kind);

/// Null if there is no such row.
const Builtin *findBuiltin(std::string_view Name);

} // namespace rcc
