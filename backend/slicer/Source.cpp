#include "backend/slicer/Source.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace rcc::slicer {
namespace {

/// Clang's range for a statement leaves out the semicolon, unless that is all there is.
bool endsBeforeSemicolon(const Stmt &Statement) {
  if (isa<IfStmt, ForStmt, WhileStmt, SwitchStmt, SwitchCase, LabelStmt, AttributedStmt>(Statement))
    return endsBeforeSemicolon(*llvm::to_vector(Statement.children()).back());
  return !isa<CompoundStmt, NullStmt, DeclStmt>(Statement);
}

} // namespace

Source::Source(ASTContext &Context)
    : Context(Context), Sources(Context.getSourceManager()),
      Text(Sources.getBufferData(Sources.getMainFileID())) {}

std::optional<Extract> Source::extract(SourceRange Tokens) const {
  CharSourceRange Characters = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens),
                                                        Sources, Context.getLangOpts());
  if (Characters.isInvalid() || !Sources.isWrittenInMainFile(Characters.getBegin()))
    return std::nullopt;
  return Extract{Sources.getFileOffset(Characters.getBegin()),
                 Sources.getFileOffset(Characters.getEnd())};
}

std::optional<Extract> Source::extractStatement(const Stmt &Statement) const {
  // The expansion, so that a statement that is a macro's argument is not taken for all of it.
  SourceRange Tokens = Statement.getSourceRange();
  CharSourceRange Expanded = Sources.getExpansionRange(Tokens);
  std::optional<Extract> Whole = extract(Expanded.getAsRange()), Own = extract(Tokens);
  if (!Whole || !Own || !Own->contains(*Whole))
    return std::nullopt;
  if (!endsBeforeSemicolon(Statement))
    return Whole;
  std::optional<Token> Next =
      Lexer::findNextToken(Expanded.getEnd(), Sources, Context.getLangOpts());
  if (!Next || Next->isNot(tok::semi))
    return std::nullopt;
  return Extract{Whole->Begin, Sources.getFileOffset(Next->getEndLoc())};
}

std::optional<unsigned> Source::offsetBefore(const FunctionDecl &Function) const {
  SourceLocation Start = Sources.getExpansionLoc(Function.getBeginLoc());
  if (!Sources.isWrittenInMainFile(Start))
    return std::nullopt;
  unsigned Offset = Sources.getFileOffset(Start);
  for (const Attr *Attribute : Function.attrs())
    if (!Attribute->isInherited() && Attribute->isStandardAttributeSyntax())
      return std::nullopt;
  // Macros that expand to nothing may come first.
  unsigned LineStart = Text.rfind('\n', Offset) + 1;
  if (llvm::all_of(Text.slice(LineStart, Offset),
                   [](char Each) { return llvm::isAlnum(Each) || Each == '_' || Each == ' '; }))
    Offset = LineStart;

  const RawComment *Comment = Context.getRawCommentForDeclNoCache(&Function);
  if (!Comment || !Sources.isWrittenInMainFile(Comment->getBeginLoc()))
    return Offset;
  unsigned Begin = Sources.getFileOffset(Comment->getBeginLoc());
  unsigned End = Sources.getFileOffset(Comment->getEndLoc());
  StringRef Before = Text.slice(Text.rfind('\n', Begin) + 1, Begin);
  bool StandsAlone =
      End <= Offset && Before.trim().empty() && Text.slice(End, Offset).trim().empty();
  return StandsAlone ? Begin - Before.size() : Offset;
}

std::string Source::edited(Extract Part, std::vector<Edit> Edits) const {
  // From the left and the longest first; otherwise in the order given.
  std::multimap<std::pair<unsigned, unsigned>, Edit> Sorted;
  for (Edit &Each : Edits)
    Sorted.emplace(std::pair(Each.Old.Begin, Part.End - Each.Old.End), std::move(Each));
  std::string Result;
  unsigned Done = Part.Begin;
  for (const Edit &Each : llvm::make_second_range(Sorted)) {
    if (Each.Old.Begin < Done)
      continue;
    Result += Text.slice(Done, Each.Old.Begin);
    Result += Each.New;
    Done = Each.Old.End;
  }
  return Result += Text.slice(Done, Part.End);
}

SourceLocation Source::locationAt(unsigned Offset) const {
  return Sources.getComposedLoc(Sources.getMainFileID(), Offset);
}

StringRef Source::indentationAt(unsigned Offset) const {
  return Text.drop_front(Text.rfind('\n', Offset) + 1).take_while([](char Each) {
    return Each == ' ' || Each == '\t';
  });
}

bool Source::precedes(const Decl &Declaration, const FunctionDecl &Function) const {
  return Declaration.getLocation().isInvalid() ||
         (!Declaration.getLexicalDeclContext()->isFunctionOrMethod() &&
          !Declaration.getParentFunctionOrMethod() &&
          Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(Declaration.getLocation()),
                                            Sources.getExpansionLoc(Function.getBeginLoc())));
}

std::string Source::unusedName(const std::string &Stem) const {
  std::string Name = Stem;
  for (unsigned Number = 2;
       Context.Idents.find(Name) != Context.Idents.end() || Claimed.contains(Name); ++Number)
    Name = Stem + std::to_string(Number);
  return Name;
}

std::string Source::claimName(const std::string &Stem) {
  return Claimed.insert(unusedName(Stem)).first->getKey().str();
}

std::string Source::show(const Expr &Expression) const {
  std::string Shown;
  llvm::raw_string_ostream Out(Shown);
  Expression.IgnoreParenImpCasts()->printPretty(Out, nullptr, Context.getPrintingPolicy());
  return Shown;
}

} // namespace rcc::slicer
