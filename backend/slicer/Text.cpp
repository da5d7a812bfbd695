#include "backend/slicer/Text.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace rcc::slicer {
namespace {

constexpr std::size_t Width = 100, Indent = 2;

/// The blank at which to break a line that must fit in `Room`: the last of those that are least
/// deep in brackets. `Depth` is that at the start, and becomes that at the break.
std::size_t findBreak(StringRef Code, std::size_t Room, int &Depth) {
  std::size_t Best = StringRef::npos;
  int Here = Depth;
  for (std::size_t At = 1; At < Code.size() && (At <= Room || Best == StringRef::npos); ++At) {
    Here += StringRef("({").contains(Code[At - 1]) - StringRef(")}").contains(Code[At - 1]);
    bool IsBreak = Code[At] == ' ' && (Code[At - 1] == ',' || Code.substr(At).starts_with(" && "));
    if (IsBreak && (Best == StringRef::npos || Here <= Depth)) {
      Best = At;
      Depth = Here;
    }
  }
  return Best;
}

} // namespace

std::string call(const std::string &Function, llvm::ArrayRef<std::string> Arguments) {
  return Function + "(" + llvm::join(Arguments, ", ") + ")";
}

void Text::line(StringRef Code) {
  if (Code.starts_with("}"))
    Margin.resize(Margin.size() - Indent);
  // The clauses of a loop are quoted in these lines, and may hold anything.
  bool MayBreak = Code.find_first_of("\"'/\n") == StringRef::npos || !Code.starts_with("const ");
  MayBreak &= !Code.starts_with("#") && !Code.starts_with("//");
  std::string Start = Code.empty() ? "" : Margin;
  StringRef Rest = Code;
  for (int Depth = 0; MayBreak && Start.size() + Rest.size() > Width;) {
    std::size_t Break = findBreak(Rest, Width - std::min(Start.size(), Width), Depth);
    if (Break == StringRef::npos)
      break;
    Written += Start + Rest.take_front(Break).str() + "\n";
    Rest = Rest.drop_front(Break + 1);
    Start = Margin + std::string(2 * Indent * std::max(Depth, 1), ' ');
  }
  Written += Start + Rest.str() + "\n";
  if (Code.ends_with("{"))
    Margin.append(Indent, ' ');
}

void Text::quote(StringRef Code, StringRef OldMargin) {
  bool IsContinued = false;
  for (StringRef Line : llvm::split(Code, '\n')) {
    if (!IsContinued && !Line.trim().empty() && !Line.starts_with("#")) {
      Line.consume_front(OldMargin);
      Written += Margin;
    }
    Written += Line.str() + "\n";
    IsContinued = Line.rtrim().ends_with("\\");
  }
}

} // namespace rcc::slicer
