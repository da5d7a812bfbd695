// Printer.h: writes one function or constant of the dialect as OpenCL C.
//
// The text keeps the shape of the source, its parentheses included, so precedence is never an
// issue: whatever replaces a node is a call, or has parentheses of its own. A node that is not
// known here is Unsupported.
#pragma once

#include "backend/opencl/Unit.h"

#include "clang/AST/Expr.h"

namespace rcc::opencl {

class Printer {
public:
  Printer(Unit &File, Piece &Made)
      : File(File), Context(File.Context), Made(Made), Requires(Made.Requires) {}

  void defineFunction(const clang::FunctionDecl &Function, llvm::ArrayRef<Space> Arguments);
  void defineConstant(const clang::VarDecl &Variable);

private:
  // Statements.cpp
  void line(const std::string &Text);
  void statement(const clang::Stmt &Code);
  void block(const std::string &Opening, const clang::Stmt &Body, const std::string &Closing = "}");
  void conditional(const clang::IfStmt &If, const std::string &Before);
  void loop(const clang::Stmt &Code);
  std::string local(const clang::VarDecl &Variable);
  std::string valueOfBlock(const clang::StmtExpr &Block);

  // Spaces.cpp
  void noteAssignments(const clang::Stmt &Code);
  std::optional<Space> targetOf(const clang::Expr &Pointer);
  std::optional<Space> targetOf(const clang::ValueDecl &Pointer);
  std::optional<Space> homeOf(const clang::Expr &Place);
  /// Of a parameter or a result: where `Value` leads, if it is a pointer.
  Space spaceFor(const clang::Expr &Value);
  void requireTarget(const clang::Expr &Value, std::optional<Space> Wanted);

  // Expressions.cpp
  std::string print(const clang::Expr &Value);
  /// Where nothing binds more tightly than a comma.
  std::string bare(const clang::Expr &Value);
  /// With its implicit conversion written out, for OpenCL's overloaded functions and vectors.
  std::string converted(const clang::Expr &Value);
  std::string number(const llvm::APFloat &Value, clang::QualType Type);
  std::string name(const clang::DeclRefExpr &Use);
  /// `Place`, where it is read or written.
  std::string accessed(const clang::Expr &Place);
  std::string conversion(const clang::CastExpr &Cast);
  std::string reinterpret(const std::string &Value, clang::QualType Type);
  std::string unary(const clang::UnaryOperator &Operator);
  std::string binary(const clang::BinaryOperator &Operator);
  std::string subscript(const clang::ArraySubscriptExpr &Element);
  std::string initializer(const clang::InitListExpr &List);
  std::string zero(clang::QualType Type);

  // Calls.cpp
  /// Whether it only advises the CPU's optimiser, or does nothing.
  bool isIdle(const clang::Expr &Statement) const;
  /// What a device runs for this call. Null if that is none of the file's functions.
  const Piece *calleeOf(const clang::CallExpr &Call);
  std::string call(const clang::CallExpr &Call);
  std::string builtin(const clang::CallExpr &Call);
  std::string invoke(const Piece &Callee, std::vector<std::string> Arguments);
  std::string atomic(const clang::AtomicExpr &Operation);
  /// A call of `rcc_extended_Name`.
  std::string extended(llvm::StringRef Name, const std::vector<std::string> &Arguments);
  std::string extendedOperator(const clang::BinaryOperator &Operator);

  Unit &File;
  clang::ASTContext &Context;
  Piece &Made;
  Needs &Requires;
  std::string Out, Temporaries;
  unsigned Depth = 0;
  /// What is assigned to each pointer variable. The function itself stands for its result.
  std::map<const clang::ValueDecl *, std::vector<const clang::Expr *>> Assigned;
  std::map<const clang::ValueDecl *, std::optional<Space>> Targets;
  const clang::FunctionDecl *Current = nullptr;
  std::set<const clang::Expr *> OnlyRead; ///< Names of variables.
};

} // namespace rcc::opencl
