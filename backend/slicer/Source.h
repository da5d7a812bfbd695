// Source.h: the text of the file that is being sliced, and the names that it leaves free.
#pragma once

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringSet.h"

namespace rcc::slicer {

/// Offsets in the main file; the end is not included.
struct Extract {
  unsigned Begin = 0;
  unsigned End = 0;

  bool contains(Extract Other) const { return Begin <= Other.Begin && Other.End <= End; }
};

struct Edit {
  Extract Old;
  std::string New;
};

class Source {
public:
  explicit Source(clang::ASTContext &Context);

  clang::ASTContext &Context;
  const clang::SourceManager &Sources;

  /// Absent unless some stretch of the main file expands to just these tokens.
  std::optional<Extract> extract(clang::SourceRange Tokens) const;
  /// Includes the semicolon at its end.
  std::optional<Extract> extractStatement(const clang::Stmt &Statement) const;
  /// Where a declaration can be added before a function, and before its comment.
  std::optional<unsigned> offsetBefore(const clang::FunctionDecl &Function) const;

  Extract all() const { return {0, static_cast<unsigned>(Text.size())}; }
  llvm::StringRef text(Extract Part) const { return Text.slice(Part.Begin, Part.End); }
  /// An edit that lies within another is dropped.
  std::string edited(Extract Part, std::vector<Edit> Edits) const;
  clang::SourceLocation locationAt(unsigned Offset) const;
  /// The blanks at the start of the line that holds an offset.
  llvm::StringRef indentationAt(unsigned Offset) const;

  /// Whether a declaration has been seen at file scope by the start of a function.
  bool precedes(const clang::Decl &Declaration, const clang::FunctionDecl &Function) const;

  /// A name like `Stem` that is not an identifier anywhere in the file or its headers.
  std::string unusedName(const std::string &Stem) const;
  /// The same, and it is never given again.
  std::string claimName(const std::string &Stem);

  /// An expression as a remark shows it.
  std::string show(const clang::Expr &Expression) const;

private:
  llvm::StringRef Text;
  llvm::StringSet<> Claimed;
};

} // namespace rcc::slicer
