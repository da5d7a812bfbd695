// Scanner.h: the words, numbers and strings of the IR's text.
//
// Spaces and `;` comments between them are skipped. A line break is a token.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <string>

namespace rcc::text {

struct SyntaxError {
  const char *Where;
  std::string Message;
};

/// What is not as expected makes it throw a SyntaxError.
class Scanner {
public:
  explicit Scanner(llvm::StringRef Text) : Rest(Text) {}

  /// The text from the next token on.
  llvm::StringRef ahead();
  /// The text from `Begin` to the end of the latest token that was taken.
  llvm::StringRef since(const char *Begin) const {
    return {Begin, static_cast<std::size_t>(Taken - Begin)};
  }

  [[noreturn]] static void failAt(llvm::StringRef Token, const llvm::Twine &Message) {
    throw SyntaxError{Token.data(), Message.str()};
  }
  /// Blames the token that was last looked at.
  [[noreturn]] void fail(const llvm::Twine &Message) const { failAt(Latest, Message); }

  /// Takes `Token` if it is next, and is not merely the start of a word.
  bool take(llvm::StringRef Token);
  void expect(llvm::StringRef Token);

  bool atEndOfLine() { return ahead().empty() || Rest.front() == '\n'; }
  void endLine();
  /// False at the end of the text.
  bool skipBlankLines();

  /// Empty if no word is next.
  llvm::StringRef peekWord();
  /// `What` says what is wanted, for the error.
  llvm::StringRef word(llvm::StringRef What);
  /// The letters, digits, points and signs of a literal, such as `-1.5e+10` or `3L`.
  llvm::StringRef literal();
  std::int64_t number(std::int64_t Largest);
  std::string string();

private:
  llvm::StringRef consume(std::size_t Length);

  llvm::StringRef Rest, Latest = Rest;
  const char *Taken = Rest.data();
};

} // namespace rcc::text
