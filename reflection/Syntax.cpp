#include "reflection/Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace rcc {
namespace {

constexpr StringLiteral ReservedWords[] = {
    "if",    "else",        "repeat",   "while",         "function",   "for", "next",
    "break", "in",          "TRUE",     "FALSE",         "NULL",       "Inf", "NaN",
    "NA",    "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"};

bool isControl(char Next) { return isASCII(Next) && !isPrint(Next); }

std::string quote(StringRef Text, char Mark) {
  const bool IsUnicode = json::isUTF8(Text);
  std::string Quoted(1, Mark);
  for (char Next : Text)
    if (isControl(Next) || (!isASCII(Next) && !IsUnicode))
      Quoted += "\\x" + toHex(StringRef(&Next, 1));
    else
      Quoted += Next == Mark || Next == '\\' ? std::string{'\\', Next} : std::string(1, Next);
  return Quoted + Mark;
}

} // namespace

bool isReserved(StringRef Name) { return is_contained(ReservedWords, Name); }

std::string asName(StringRef Name) {
  StringRef Stem = Name.drop_front(Name.starts_with(".") ? 1 : 0);
  bool IsPlain =
      !Stem.empty() && isAlpha(Stem.front()) && !isReserved(Name) &&
      all_of(Stem, [](char Next) { return isAlnum(Next) || Next == '_' || Next == '.'; });
  return IsPlain ? Name.str() : quote(Name, '`');
}

std::string asString(StringRef Text) { return quote(Text, '"'); }

std::vector<std::string> asCommentLines(StringRef Text) {
  const std::string Valid = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  std::vector<std::string> Lines;
  for (StringRef Rest = Valid; !Rest.empty();) {
    std::string Line = Rest.take_front(Rest.find_first_of("\r\n")).str();
    Rest = Rest.drop_front(Line.size());
    Rest.consume_front("\r");
    Rest.consume_front("\n");
    std::replace_if(Line.begin(), Line.end(), isControl, ' ');
    Lines.push_back(StringRef(Line).rtrim().str());
  }
  return Lines;
}

std::string asRoxygen(StringRef Line) {
  // At the start of a line even @@ opens a tag, and Rd has an #ifdef of its own.
  std::string Escaped = Line.ltrim().find_first_of("@#") == 0 ? "{}" : "";
  for (char Next : Line) {
    if (Next == '@')
      Escaped += '@';
    else if (StringRef("\\%{}").contains(Next))
      Escaped += '\\';
    Escaped += Next;
  }
  return Escaped;
}

} // namespace rcc
