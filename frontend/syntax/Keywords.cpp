#include "frontend/syntax/Keywords.h"

namespace rcc {
namespace {

struct Keyword {
  std::string_view Name;
  Form Is;
  std::size_t Fewest, Most;
};

constexpr std::size_t Any = SIZE_MAX;
constexpr Keyword Keywords[] = {
    {"{", Form::Block, 0, Any},       {"(", Form::Parentheses, 1, 1},
    {"if", Form::If, 2, 3},           {"for", Form::For, 3, 3},
    {"while", Form::While, 2, 2},     {"repeat", Form::Repeat, 1, 1},
    {"break", Form::Break, 0, 0},     {"next", Form::Next, 0, 0},
    {"return", Form::Return, 0, 1},   {"<-", Form::Assign, 2, 2},
    {"=", Form::Assign, 2, 2},        {"<<-", Form::SuperAssign, 2, 2},
    {"&&", Form::And, 2, 2},          {"||", Form::Or, 2, 2},
    {"switch", Form::Switch, 1, Any}, {"stopifnot", Form::StopIfNot, 0, Any},
};

} // namespace

void recogniseKeyword(Node &N) {
  for (const Keyword &Word : Keywords)
    if (N.isCallOf(Word.Name) && N.Package.empty() && N.size() >= Word.Fewest &&
        N.size() <= Word.Most)
      N.Is = Word.Is;
}

Form formOf(std::string_view Name) {
  for (const Keyword &Word : Keywords)
    if (Word.Name == Name)
      return Word.Is;
  return Form::Call;
}

} // namespace rcc
