// Polynomial.h: the integers that the slicer reasons about, such as `i * cols + j`.
//
// A polynomial equals the value that it stands for modulo 2^64, as long as its provisos hold.
// Symbols and provisos are numbers here; Symbols.h gives them their meaning.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace rcc::slicer {

using SymbolID = unsigned;
using ProvisoID = unsigned;

/// A product of symbols, in increasing order. The empty product is 1.
using Monomial = std::vector<SymbolID>;

struct Polynomial {
  /// No coefficient is 0.
  std::map<Monomial, std::int64_t> Terms;
  std::set<ProvisoID> Provisos;

  Polynomial() = default;
  Polynomial(std::int64_t Constant) : Polynomial({}, Constant) {}
  Polynomial(Monomial Product, std::int64_t Coefficient);

  std::optional<std::int64_t> constant() const;
  std::int64_t constantTerm() const;
  std::set<SymbolID> symbols() const;
  bool isZero() const { return Terms.empty(); }

  /// The polynomial is `coefficientOf(S) * S + without(S)`.
  Polynomial coefficientOf(SymbolID Symbol) const;
  Polynomial without(SymbolID Symbol) const;

  /// The same value, which now also depends on the provisos of `Other`.
  Polynomial relyingOn(const Polynomial &Other) const;

  friend Polynomial operator+(Polynomial A, const Polynomial &B);
  friend Polynomial operator*(const Polynomial &A, const Polynomial &B);
  friend Polynomial operator-(const Polynomial &A) { return A * -1; }
  friend Polynomial operator-(const Polynomial &A, const Polynomial &B) { return A + -B; }
  auto operator<=>(const Polynomial &) const = default;
};

} // namespace rcc::slicer
