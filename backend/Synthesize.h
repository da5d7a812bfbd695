// Synthesize.h: builds the few kinds of AST node that rewriting needs.
//
// The nodes bypass Sema, so they draw no diagnostics, and only pointers are ever converted.
#pragma once

#include "clang/AST/Expr.h"

namespace rcc {

class Synthesizer {
public:
  /// The nodes claim to come from `At`.
  Synthesizer(clang::ASTContext &Context, clang::SourceLocation At) : Context(Context), At(At) {}

  // Lvalues.
  clang::Expr *name(clang::VarDecl &Variable) const;
  /// `*(Type *)Pointer`
  clang::Expr *pointee(clang::Expr *Pointer, clang::QualType Type) const;
  /// `(T){Value}`
  clang::Expr *copyOf(clang::Expr *Value) const;

  // Values.
  clang::Expr *load(clang::Expr *Place) const;
  clang::Expr *load(clang::VarDecl &Variable) const { return load(name(Variable)); }
  clang::Expr *addressOf(clang::Expr *Place) const;
  clang::Expr *addressOf(clang::FunctionDecl &Function) const;
  clang::Expr *index(std::uint64_t Value) const;
  clang::Expr *zero(clang::QualType Type) const;
  clang::Expr *assign(clang::Expr *Place, clang::Expr *Value) const;
  clang::Expr *comma(clang::Expr *First, clang::Expr *Second) const;
  clang::Expr *call(clang::FunctionDecl &Callee, llvm::ArrayRef<clang::Expr *> Arguments) const;

  // Statements.
  clang::Stmt *declare(clang::VarDecl &Variable) const;
  clang::Stmt *returnWith(clang::Expr *Value) const;

  // Declarations.
  clang::VarDecl &local(clang::FunctionDecl &Owner, llvm::StringRef Name,
                        clang::QualType Type) const;
  clang::FunctionDecl &function(const llvm::Twine &Name, clang::QualType Result,
                                llvm::ArrayRef<clang::QualType> Parameters, bool IsExternal) const;
  /// Gives `Function` these statements as its body. An old body keeps its braces and its pragmas.
  void define(clang::FunctionDecl &Function, llvm::ArrayRef<clang::Stmt *> Statements) const;

private:
  clang::Expr *cast(clang::Expr *Value, clang::QualType Type, clang::CastKind Kind) const;

  clang::ASTContext &Context;
  clang::SourceLocation At;
};

} // namespace rcc
