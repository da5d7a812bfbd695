// Movable.cpp: looks for everything that ties the text of a body to where it stands.
//
//   void f(void) {
//     enum { N = 8 };              not known before f
//   #define STEP 2                 nor is this
//     for (...) name = __func__;   would be the name of the kernel
#include "backend/slicer/Movable.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace rcc::slicer {
namespace {

/// Checks the names in a body, or in a clause, which is only copied to just before the nest.
class NameChecker : public ConstDynamicRecursiveASTVisitor {
public:
  NameChecker(Nest &Loops, bool IsBody) : Loops(Loops), IsBody(IsBody) {}

  bool VisitDecl(const Decl *Declared) override {
    Own.insert(Declared);
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Mention) override {
    const auto *Variable = dyn_cast<VarDecl>(Mention->getDecl());
    if (!Variable || Variable->hasLinkage())
      check(*Mention->getDecl(), Mention->getLocation());
    return true;
  }

  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    return check(*Type.getDecl(), Type.getNameLoc());
  }
  bool VisitRecordTypeLoc(RecordTypeLoc Type) override { return checkTag(Type); }
  bool VisitEnumTypeLoc(EnumTypeLoc Type) override { return checkTag(Type); }

  bool VisitPredefinedExpr(const PredefinedExpr *Name) override {
    Loops.refuse(diag::SlicePlaceMatters, Name->getLocation(), {Name->getIdentKindName().str()});
    return true;
  }

  bool VisitSourceLocExpr(const SourceLocExpr *Place) override {
    Loops.refuse(diag::SlicePlaceMatters, Place->getLocation(), {Place->getBuiltinStr().str()});
    return true;
  }

  bool VisitIntegerLiteral(const IntegerLiteral *Literal) override {
    const SourceManager &Sources = Loops.File.Sources;
    SourceLocation At = Literal->getLocation();
    if (!At.isMacroID() || !Sources.isWrittenInScratchSpace(Sources.getSpellingLoc(At)))
      return true;
    StringRef Macro = Lexer::getImmediateMacroName(At, Sources, Loops.context().getLangOpts());
    if (Macro == "__COUNTER__" || (Macro == "__LINE__" && !IsBody))
      Loops.refuse(diag::SlicePlaceMatters, At, {Macro.str()});
    return true;
  }

private:
  bool checkTag(TagTypeLoc Type) {
    return check(*Type.getDecl()->getCanonicalDecl(), Type.getNameLoc());
  }

  bool check(const NamedDecl &Named, SourceLocation At) {
    bool IsKnown = Own.contains(&Named) || Named.isImplicit() ||
                   llvm::any_of(Named.redecls(), [&](const Decl *Each) {
                     return Loops.File.precedes(*Each, Loops.Function);
                   });
    if (IsBody && !IsKnown)
      Loops.refuse(diag::SliceLocalName, At, {Named.getNameAsString()});
    return true;
  }

  Nest &Loops;
  const bool IsBody;
  llvm::DenseSet<const Decl *> Own;
};

struct Directive {
  unsigned Offset = 0;
  /// Its first three words.
  SmallVector<StringRef, 3> Words;
};

std::vector<Directive> directivesIn(const Source &File, Extract Part) {
  StringRef Text = File.text(File.all());
  Lexer Raw(File.locationAt(0), File.Context.getLangOpts(), Text.begin(), Text.begin() + Part.Begin,
            Text.end());
  std::vector<Directive> Found;
  bool IsInDirective = false;
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    unsigned Offset = File.Sources.getFileOffset(Next.getLocation());
    if (Offset >= Part.End)
      break;
    if (Next.isAtStartOfLine() && (IsInDirective = Next.is(tok::hash)))
      Found.push_back({Offset});
    else if (IsInDirective && Next.is(tok::raw_identifier) && Found.back().Words.size() < 3)
      Found.back().Words.push_back(Next.getRawIdentifier());
  }
  return Found;
}

/// A pragma that concerns the next loop and nothing else.
bool isAboutLoop(ArrayRef<StringRef> Words) {
  return Words.size() >= 2 && Words[0] == "pragma" &&
         (llvm::is_contained({"omp", "unroll", "nounroll"}, Words[1]) ||
          llvm::is_contained({"slice", "loop", "unroll", "ivdep", "diagnostic"}, Words.back()));
}

void checkDirectives(Nest &Loops, const Layout &Parts) {
  unsigned Open = 0;
  auto Refuse = [&](unsigned At) { Loops.refuse(diag::SliceDirective, Loops.File.locationAt(At)); };
  for (const Directive &Each : directivesIn(Loops.File, {Parts.BeforeFunction, Parts.Whole.End})) {
    StringRef Name = Each.Words.empty() ? "" : Each.Words[0];
    bool Opens = Name.starts_with("if"), Closes = Name == "endif";
    if (!Opens && !Closes && !Name.starts_with("el")) {
      if (!isAboutLoop(Each.Words))
        Refuse(Each.Offset);
    } else if (Each.Offset >= Parts.Whole.Begin) {
      if (!Parts.Body.contains({Each.Offset, Each.Offset}) || (!Opens && Open == 0))
        return Refuse(Each.Offset);
      Open = Open + Opens - Closes;
    }
  }
  if (Open != 0)
    Refuse(Parts.Body.End);
}

/// The block in which a pragma changes the rules of floating-point arithmetic, if there is one.
const Stmt *findArithmeticPragma(const Stmt *Code) {
  if (!Code || (isa<CompoundStmt>(Code) && cast<CompoundStmt>(Code)->hasStoredFPFeatures()))
    return Code;
  for (const Stmt *Child : Code->children())
    if (const Stmt *Found = findArithmeticPragma(Child))
      return Found;
  return nullptr;
}

void checkFunction(Nest &Loops) {
  const FunctionDecl &Function = Loops.Function;
  if (Function.isInlined() && Function.isExternallyVisible())
    Loops.refuse(diag::SliceInline, Function.getLocation(), {Function.getNameAsString()});
  if (Function.hasAttr<TargetAttr>() || Function.isMultiVersion())
    Loops.refuse(diag::SliceOwnRules, Function.getLocation());
  if (const Stmt *Block = findArithmeticPragma(Function.getBody()))
    Loops.refuse(diag::SliceOwnRules, Block->getBeginLoc());
}

} // namespace

Layout checkMovable(Nest &Loops) {
  const Source &File = Loops.File;
  std::optional<unsigned> Before = File.offsetBefore(Loops.Function);
  std::optional<Extract> Whole = File.extractStatement(Loops.outermost());
  std::optional<Extract> Body = File.extractStatement(Loops.body());
  bool IsWrittenOut = Before && Whole && Body;
  for (const SlicedLoop &Loop : Loops.Loops) {
    IsWrittenOut &= Loop.Statement->getForLoc().isFileID();
    for (const Expr *Clause : {Loop.Start, Loop.Bound, Loop.Step})
      if (Clause) {
        IsWrittenOut &= File.extract(Clause->getSourceRange()).has_value();
        NameChecker(Loops, /*IsBody=*/false).TraverseStmt(Clause);
      }
  }
  if (!IsWrittenOut) {
    Loops.refuse(diag::SliceInMacro, Loops.outermost().getForLoc());
    return {};
  }
  Layout Parts{*Before, *Whole, *Body};
  checkFunction(Loops);
  checkDirectives(Loops, Parts);
  NameChecker(Loops, /*IsBody=*/true).TraverseStmt(&Loops.body());
  return Parts;
}

} // namespace rcc::slicer
