// Modes.cpp: at file scope a pragma holds until the next one. In a function it applies to the next
// loop, and to the loops inside that.
#include "backend/slicer/Modes.h"

#include "pragmas/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace rcc::slicer {

bool isLoop(const Stmt &Statement) { return isa<ForStmt, WhileStmt, DoStmt>(Statement); }

bool Modes::isBefore(SourceLocation A, SourceLocation B) const {
  return Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(A), Sources.getExpansionLoc(B));
}

const Stmt *Modes::loopAfter(SourceLocation Place, const Stmt *Code) const {
  if (!Code || (isLoop(*Code) && !isBefore(Code->getBeginLoc(), Place)))
    return Code;
  for (const Stmt *Child : Code->children())
    if (const Stmt *Loop = loopAfter(Place, Child))
      return Loop;
  return nullptr;
}

Modes::Modes(ASTContext &Context, ArrayRef<const FunctionDecl *> Functions, const Pragmas &Found)
    : Sources(Context.getSourceManager()), IsRelaxed(Found.IsRelaxed) {
  for (const Clause &Pragma : Found.Slices) {
    const auto *Next = llvm::partition_point(Functions, [&](const FunctionDecl *Function) {
      return isBefore(Function->getEndLoc(), Pragma.Location);
    });
    if (Next == Functions.end() || isBefore(Pragma.Location, (*Next)->getBody()->getBeginLoc()))
      AtFileScope.push_back(Pragma);
    else if (const Stmt *Loop = loopAfter(Pragma.Location, (*Next)->getBody()))
      OfLoops.emplace(Loop, Pragma.Value);
    else
      diag::report(Context.getDiagnostics(), Pragma.Location, diag::SliceWithoutLoop);
  }
}

Mode Modes::of(const FunctionDecl &Function) const {
  StringRef Latest = "on";
  for (const Clause &Pragma : AtFileScope)
    if (isBefore(Pragma.Location, Function.getEndLoc()))
      Latest = Pragma.Value;
  return {Latest != "off", IsRelaxed || Latest == "reassociate"};
}

Mode Modes::of(const Stmt &Loop, Mode Around) const {
  Mode Result{Around.IsOn, Around.Reassociates};
  for (const auto &[Marked, Value] : llvm::make_range(OfLoops.equal_range(&Loop))) {
    Result.IsOn = Value != "off";
    Result.Reassociates |= Value == "reassociate";
    Result.IsForced |= Value == "on";
  }
  return Result;
}

} // namespace rcc::slicer
