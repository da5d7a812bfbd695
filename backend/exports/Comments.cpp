// Comments.cpp: Clang's own rule is not used, because it knows nothing of pragmas and attaches a
// section's heading to whatever follows it.
#include "backend/exports/Comments.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RawCommentList.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace rcc {
namespace {

constexpr llvm::StringLiteral Blanks = " \t\f\v";

bool startsLine(StringRef File, unsigned Offset) {
  StringRef Before = File.take_front(Offset).rtrim(Blanks);
  return Before.empty() || Before.back() == '\n' || Before.back() == '\r' ||
         Before == "\xEF\xBB\xBF";
}

bool endsLine(StringRef File, unsigned Offset) {
  StringRef After = File.substr(Offset).ltrim(Blanks);
  return After.empty() || After.front() == '\n' || After.front() == '\r';
}

/// Clang leaves the blank after each `*` if the line of the opening `/**` has no text.
std::string dedent(StringRef Text) {
  Text = Text.ltrim('\n');
  const StringRef Indentation = Text.take_front(Text.find_first_not_of(Blanks));
  SmallVector<StringRef> Lines;
  Text.rtrim().split(Lines, '\n');
  for (StringRef &Line : Lines)
    Line.consume_front(Indentation);
  return llvm::join(Lines, "\n");
}

} // namespace

std::string commentAt(const ASTContext &Context, SourceLocation Begin, SourceLocation Name) {
  const SourceManager &Sources = Context.getSourceManager();
  auto [File, BeginOffset] = Sources.getDecomposedExpansionLoc(Begin);
  auto [NameFile, NameOffset] = Sources.getDecomposedExpansionLoc(Name);
  const std::map<unsigned, RawComment *> *Comments = Context.Comments.getCommentsInFile(File);
  if (!Comments || NameFile != File)
    return "";
  StringRef Text = Sources.getBufferData(File);
  auto LineOf = [&](unsigned Offset) { return Sources.getLineNumber(File, Offset); };
  auto EndOf = [&](auto Entry) { return Sources.getFileOffset(Entry->second->getEndLoc()); };
  auto Contents = [&](auto Entry) {
    return dedent(Entry->second->getFormattedText(Sources, Context.getDiagnostics()));
  };

  if (auto Above = Comments->lower_bound(BeginOffset); Above != Comments->begin()) {
    --Above;
    if (startsLine(Text, Above->first) && endsLine(Text, EndOf(Above)) &&
        LineOf(EndOf(Above)) + 1 == LineOf(BeginOffset))
      return Contents(Above);
  }
  auto Beside = Comments->lower_bound(NameOffset);
  if (Beside != Comments->end() && LineOf(Beside->first) == LineOf(NameOffset) &&
      endsLine(Text, EndOf(Beside)))
    return Contents(Beside);
  return "";
}

std::string commentOf(const Decl &Declaration) {
  for (const Decl *Each : Declaration.redecls()) {
    std::string Text = commentAt(Each->getASTContext(), Each->getBeginLoc(), Each->getLocation());
    if (!Text.empty())
      return Text;
  }
  return "";
}

} // namespace rcc
