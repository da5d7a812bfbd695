// Calls.h: calls of builtins and of closures.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// An argument: an expression of the active frame, or a value that is at hand.
struct Actual {
  std::string Name;
  const Node *Expression = nullptr;
  Value Known;
  bool MayBeMissing = false; ///< It names an argument of the caller's that may be.
};

/// The evaluated arguments of a builtin, by the names of its row's formals.
struct Invocation {
  Lowering &L;
  const Builtin &Row;
  const Node &Call;
  std::map<std::string, Value, std::less<>> Supplied;
  std::vector<Actual> Dots;
  /// Set if an apply function is to keep all results as they are, and leave the rest to R.
  std::optional<Reason> WhyReplayed;

  bool has(std::string_view Formal) const { return Supplied.contains(Formal); }
  /// The argument, or else its default. Gives up if there is neither.
  Value operator[](std::string_view Formal) const;
  /// The same, required to be a logical, integer or double array.
  Value numbers(std::string_view Formal) const;
  /// The same for elements of any kind.
  Value atomic(std::string_view Formal) const;
  /// The arguments that `...` took. Gives up if one is named.
  std::vector<Value> unnamedDots() const;
  /// Gives up if any of these was supplied.
  void forbid(std::initializer_list<std::string_view> Formals) const;
};

Value lowerCall(Lowering &L, const Node &Call);
/// For a builtin that applies a function.
Value callFunction(Lowering &L, const Node &Call, const Value &Callee, std::vector<Actual> Actuals);
/// Calls the row `Name` with values by position.
Value callBuiltin(Lowering &L, std::string_view Name, llvm::ArrayRef<Value> Arguments);

/// Lowers the body of `Callee` in a new frame, whose arguments have been bound.
Value inlineBody(Lowering &L, const Node &Call, const Value &Callee);

/// Evaluates now the active frame's defaults that would give the same value at any time.
void forceSteadyDefaults(Lowering &L, const Point &At);

/// The value of `Expression`, an argument of `Call`, unless the fast version could not get it
/// without forcing a promise or leaving.
std::optional<Value> evaluateEarly(Lowering &L, const Node &Expression, const Node &Call);

} // namespace rcc
