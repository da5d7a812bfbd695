#include "frontend/ir/Scanner.h"

#include "frontend/ir/Attributes.h"

namespace rcc::text {

llvm::StringRef Scanner::ahead() {
  Rest = Rest.ltrim(" \t\r");
  if (Rest.starts_with(';'))
    Rest = Rest.substr(Rest.find('\n'));
  return Latest = Rest;
}

llvm::StringRef Scanner::consume(std::size_t Length) {
  Taken = Rest.data() + Length;
  return std::exchange(Rest, Rest.drop_front(Length)).take_front(Length);
}

bool Scanner::take(llvm::StringRef Token) {
  const bool IsNext = isWordLetter(Token.back()) ? peekWord() == Token : ahead().starts_with(Token);
  if (IsNext)
    consume(Token.size());
  return IsNext;
}

void Scanner::expect(llvm::StringRef Token) {
  if (!take(Token))
    fail("expected '" + Token + "'");
}

void Scanner::endLine() {
  if (!atEndOfLine())
    fail("expected the end of the line");
}

bool Scanner::skipBlankLines() {
  while (take("\n"))
    ;
  return !Rest.empty();
}

llvm::StringRef Scanner::peekWord() { return ahead().take_while(isWordLetter); }

llvm::StringRef Scanner::word(llvm::StringRef What) {
  if (peekWord().empty())
    fail("expected " + What);
  return consume(peekWord().size());
}

llvm::StringRef Scanner::literal() {
  auto Belongs = [](char Letter) {
    return isWordLetter(Letter) || llvm::StringRef("+-.").contains(Letter);
  };
  return consume(ahead().take_while(Belongs).size());
}

std::int64_t Scanner::number(std::int64_t Largest) {
  std::int64_t Number = 0;
  if (word("a number").getAsInteger(10, Number) || Number > Largest)
    fail("expected a number from 0 to " + llvm::Twine(Largest));
  return Number;
}

std::string Scanner::string() {
  expect("\"");
  std::string Text;
  while (!Rest.starts_with('"')) {
    std::uint8_t Code = 0;
    if (Rest.empty() || Rest.front() == '\n')
      fail("this string does not end");
    if (!Rest.consume_front("\\"))
      Text += consume(1);
    else if (Rest.size() >= 2 && !consume(2).getAsInteger(16, Code))
      Text += static_cast<char>(Code);
    else
      fail("this string has a '\\' without two hexadecimal digits after it");
  }
  consume(1);
  return Text;
}

} // namespace rcc::text
