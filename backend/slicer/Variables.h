// Variables.h: how a function, or a statement of it, uses its variables.
#pragma once

#include "clang/AST/Decl.h"
#include "llvm/ADT/SetVector.h"

#include <map>
#include <memory>

namespace clang {
class CFG;
} // namespace clang

namespace rcc::slicer {

using VariableSet = llvm::SmallSetVector<const clang::VarDecl *, 4>;

/// A use of a field or of an element counts as a use of the variable that holds it.
struct Usage {
  VariableSet Mentioned;
  VariableSet Declared;
  VariableSet Modified;
  /// Modified other than by `++`, `--`, `+=` and `-=`.
  VariableSet Replaced;
  /// Pointers to these exist, so they may be used where they are not mentioned.
  VariableSet Escaped;
  /// Mentioned in `sizeof` or `typeof`.
  VariableSet Measured;
  /// Mentioned in the size of an array.
  VariableSet Sizes;
};

/// The variable that an expression is, apart from parentheses and implicit conversions.
const clang::VarDecl *variableOf(const clang::Expr *Expression);

/// Answers questions about a file's variables, and remembers the answers.
class Variables {
public:
  explicit Variables(clang::ASTContext &Context);
  ~Variables();

  const Usage &usageIn(const clang::Stmt *Statement);
  /// Includes the types of the parameters.
  const Usage &usageIn(const clang::FunctionDecl &Function);

  /// It is automatic, and is only ever reached by its name.
  bool isPlain(const clang::VarDecl &Variable);
  /// It is plain, and keeps its initial value.
  bool isFixed(const clang::VarDecl &Variable);

  /// Whether the value that a plain variable has at the test of a loop may ever be read.
  bool isLiveAt(const clang::VarDecl &Variable, const clang::Stmt &Loop);
  /// Whether a plain variable may be read before it has a value.
  bool mayBeUnset(const clang::VarDecl &Variable);

private:
  const clang::CFG *flowOf(const clang::FunctionDecl &Function);

  clang::ASTContext &Context;
  std::map<const void *, Usage> Usages;
  std::map<const clang::FunctionDecl *, std::unique_ptr<clang::CFG>> Flows;
};

} // namespace rcc::slicer
