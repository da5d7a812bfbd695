// Text.h: indented lines of C.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <string>
#include <vector>

namespace rcc {

class Text {
public:
  struct Line {
    std::string Code;
    int Site; ///< The loop that it is directly inside, or -1.
  };

  void line(const std::string &Code) {
    Lines.push_back({Code.empty() ? "" : std::string(2 * Depth, ' ') + Code, Site});
  }
  void label(const std::string &Name) { Lines.push_back({Name + ":;", Site}); }
  void open(const std::string &Head) {
    line(Head + " {");
    ++Depth;
  }
  void reopen(const std::string &Middle) {
    --Depth;
    open("} " + Middle);
  }
  void close(const std::string &Tail = "") {
    --Depth;
    line("}" + Tail);
  }
  void append(const Text &Other) { llvm::append_range(Lines, Other.Lines); }

  std::string str() const {
    std::string All;
    for (const Line &Each : Lines)
      All += Each.Code + "\n";
    return All;
  }

  std::vector<Line> Lines;
  std::size_t Depth = 0;
  int Site = -1;
};

/// A user's name with everything but ASCII letters and digits replaced, so that it stays a name.
inline std::string sanitized(std::string Name) {
  constexpr std::size_t Longest = 40;
  Name.resize(std::min(Name.size(), Longest));
  for (char &Letter : Name)
    Letter = llvm::isAlnum(Letter) ? Letter : '_';
  return Name.empty() || !llvm::isAlpha(Name[0]) ? "v" + Name : Name;
}

} // namespace rcc
