// Update.h: statements that fold a value into an object with an associative operator.
#pragma once

#include "clang/AST/Expr.h"

namespace rcc::slicer {

enum class Operator : std::uint8_t { Sum, Product, And, Or, Xor, Least, Greatest };

struct Update {
  Operator Folds = Operator::Sum;
  /// The function or macro that picks the least or greatest, if it has its own way with NaN.
  std::string Picker;
  /// Each mention of the object. The one that is assigned to comes first.
  llvm::SmallVector<const clang::Expr *, 3> Targets;
  /// Everything else that the statement evaluates.
  llvm::SmallVector<const clang::Expr *, 2> Operands;
  /// The size of the widest type in which it calculates.
  std::uint64_t Bits = 0;

  clang::QualType type() const { return Targets.front()->getType().getUnqualifiedType(); }
};

/// The statement's value must be unused.
std::optional<Update> recogniseUpdate(const clang::ASTContext &Context,
                                      const clang::Stmt &Statement);

/// The type of a short vector's lanes; any other type is its own.
clang::QualType laneType(clang::QualType Type);

} // namespace rcc::slicer
