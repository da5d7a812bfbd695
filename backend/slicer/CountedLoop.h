// CountedLoop.h: `for` loops in which one integer is stepped towards a bound.
#pragma once

#include "backend/slicer/Refusal.h"
#include "backend/slicer/Symbols.h"

#include "clang/AST/Expr.h"

#include <variant>

namespace rcc::slicer {

/// Only the syntax: whether the bound and the step stay the same is for the caller to find out.
struct CountedLoop {
  const clang::ForStmt *Statement = nullptr;
  const clang::VarDecl *Counter = nullptr;
  /// Null unless the first clause sets the counter and does nothing else.
  const clang::Expr *Start = nullptr;
  /// It has the type in which it is compared.
  const clang::Expr *Bound = nullptr;
  /// Null for `++` and `--`.
  const clang::Expr *Step = nullptr;
  bool Subtracts = false;
  /// What is added to the counter, if that is a constant.
  std::optional<std::int64_t> Stride;
  /// As if the counter were on the left.
  clang::BinaryOperatorKind Comparison = clang::BO_LT;
  /// 1 if the counter must rise to end the loop, and -1 if it must fall.
  int Direction = 1;
  /// The values that the counter can have and can be compared as.
  Range Limits;

  bool includesBound() const { return Comparison == clang::BO_LE || Comparison == clang::BO_GE; }
};

/// `Test` is the loop's condition, or a part of it that must hold for the loop to go on.
std::variant<CountedLoop, Refusal> recogniseLoop(const clang::ASTContext &Context,
                                                 const clang::ForStmt &Loop,
                                                 const clang::Expr *Test);

/// An integer type whose arithmetic is modular or undefined on overflow, of up to 64 bits.
bool isCountingType(const clang::ASTContext &Context, clang::QualType Type);

/// The values of such a type that an `rcc_index` can hold.
Range rangeOf(const clang::ASTContext &Context, clang::QualType Type);

/// The value of an integer expression modulo 2^64, if it is a constant.
std::optional<std::int64_t> constantOf(const clang::ASTContext &Context,
                                       const clang::Expr &Expression);

} // namespace rcc::slicer
