// Symbols.h: what the symbols of a polynomial stand for, and how to compute with them in the C
// that runs just before a nest.
//
// A symbol is an invariant, such as `cols` or `m->rows`, or a counter, which runs through a span
// of values. Polynomials are linear in the counters.
#pragma once

#include "backend/slicer/Polynomial.h"

#include <string>

namespace rcc::slicer {

/// Both ends are included.
struct Range {
  std::int64_t Low = 0;
  std::int64_t High = 0;

  bool contains(Range Other) const { return Low <= Other.Low && Other.High <= High; }
  auto operator<=>(const Range &) const = default;
};

/// The steps of an expression that could fail, such as a load through a pointer. It is only
/// evaluated ahead of the nest if the first iteration is certain to take all of these steps too.
using Risks = std::set<std::string>;

/// A risk that is never taken: the expression cannot be written ahead of the nest.
inline const std::string OutOfScope = "out of scope";

/// A C literal.
std::string printInteger(std::int64_t Value);

class Symbols {
public:
  /// Invariants with the same text are the same symbol.
  Polynomial invariant(const std::string &Text, const Risks &Taken = {});
  Polynomial counter(const Polynomial &Low, const Polynomial &High);

  std::vector<SymbolID> countersOf(const Polynomial &Value) const;
  /// The terms that have no counter.
  Polynomial offsetOf(const Polynomial &Value) const;
  /// It has neither counters nor provisos.
  bool isInvariant(const Polynomial &Value) const;

  void learn(const Polynomial &Value, Range Limits) { Known.emplace(Value.Terms, Limits); }
  bool isKnownWithin(const Polynomial &Value, Range Limits) const;
  std::optional<Range> constantSpan(const Polynomial &Value) const;
  /// `Value`, with the proviso that it is always within `Limits`.
  Polynomial assumeWithin(const Polynomial &Value, Range Limits);

  Risks risksOf(const Polynomial &Value) const;
  /// The first iteration is certain to take this step.
  void accept(const std::string &Risk) { Accepted.insert(Risk); }
  bool areAccepted(const Risks &Taken) const;
  bool canEvaluate(const Polynomial &Value) const { return areAccepted(risksOf(Value)); }
  bool canTestProvisos(const Polynomial &Value) const;

  /// An expression of integer type, for a polynomial without counters.
  std::string print(const Polynomial &Value) const;
  /// An `rcc_span` that holds every value of the polynomial.
  std::string printSpan(const Polynomial &Value) const;
  std::string printTest(ProvisoID Proviso) const;

private:
  struct Symbol {
    std::string Text; ///< Empty for a counter.
    Risks Taken;
    Polynomial Low, High; ///< Of a counter. They may depend on other counters.
  };

  Polynomial add(Symbol New);
  std::string printCounter(const Symbol &Counter) const;

  std::vector<Symbol> Table;
  std::vector<std::pair<Polynomial, Range>> Provisos;
  std::multimap<decltype(Polynomial::Terms), Range> Known;
  Risks Accepted;
};

} // namespace rcc::slicer
