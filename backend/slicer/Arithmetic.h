// Arithmetic.h: C's integer operations, on polynomials.
//
// A polynomial equals a value of signed type exactly. It equals a value of unsigned type only
// modulo the size of that type, until exact() is applied.
#pragma once

#include "backend/slicer/Nest.h"

namespace rcc::slicer {

/// Absent if the value is not understood.
using Number = std::optional<Polynomial>;

class Arithmetic {
public:
  explicit Arithmetic(Nest &Loops) : Context(Loops.context()), Terms(Loops.Terms) {}

  /// A value that the nest does not change, which `Text` computes.
  Polynomial invariant(const std::string &Text, const Risks &Taken, clang::QualType Type);
  Number exact(const Number &Value, clang::QualType Type);
  Number convert(const Number &Value, clang::QualType From, clang::QualType To);
  /// `IsCertain` if the first iteration is sure to do this operation.
  Number apply(clang::BinaryOperatorKind Operation, const Number &Left, const Number &Right,
               clang::QualType Type, bool IsCertain);

  /// The counter of a sliced loop.
  Polynomial counter(const SlicedLoop &Loop);
  /// The counter of a loop that stays serial, given the values of its clauses.
  Number counter(const CountedLoop &Loop, const Number &Start, const Number &Bound,
                 const Number &Step);

private:
  Polynomial fit(const Polynomial &Value, clang::QualType Type);
  Number opaque(clang::BinaryOperatorKind Operation, const Polynomial &Left,
                const Polynomial &Right, clang::QualType Type, bool IsCertain);
  bool mayWrap(const CountedLoop &Loop) const;
  std::string cast(const Polynomial &Value, clang::QualType Type) const;

  const clang::ASTContext &Context;
  Symbols &Terms;
};

} // namespace rcc::slicer
