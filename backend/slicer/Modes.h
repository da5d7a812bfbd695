// Modes.h: which loops each `#pragma rcc slice` applies to.
#pragma once

#include "pragmas/Pragmas.h"

#include "clang/AST/Decl.h"

#include <map>

namespace rcc::slicer {

struct Mode {
  bool IsOn = true;
  bool Reassociates = false;
  /// The loop itself was marked `on`, so it is launched however short it is.
  bool IsForced = false;
};

bool isLoop(const clang::Stmt &Statement);

class Modes {
public:
  /// Warns of a pragma in a function that no loop follows.
  Modes(clang::ASTContext &Context, llvm::ArrayRef<const clang::FunctionDecl *> Functions,
        const Pragmas &Found);

  Mode of(const clang::FunctionDecl &Function) const;
  /// `Around` is the mode of the loop or function that holds this loop.
  Mode of(const clang::Stmt &Loop, Mode Around) const;

private:
  bool isBefore(clang::SourceLocation A, clang::SourceLocation B) const;
  const clang::Stmt *loopAfter(clang::SourceLocation Place, const clang::Stmt *Code) const;

  const clang::SourceManager &Sources;
  const bool IsRelaxed;
  std::vector<Clause> AtFileScope;
  std::multimap<const clang::Stmt *, std::string> OfLoops;
};

} // namespace rcc::slicer
