#include "metadata/Extent.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace rcc {
namespace {

/// The operators of each precedence, loosest first.
constexpr StringLiteral Levels[] = {"+-", "*/%"};

size_t levelOf(const Extent &Size) {
  return find_if(Levels, [&](StringRef Level) { return Level.contains(Size.Kind); }) - Levels;
}

struct Parser {
  StringRef Rest;
  function_ref<std::optional<Extent>(StringRef)> Lookup;

  bool consume(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }

  std::optional<Extent> expression(size_t Level = 0) {
    if (Level == std::size(Levels))
      return operand();
    std::optional<Extent> Left = expression(Level + 1);
    while (Left && !(Rest = Rest.ltrim()).empty() && Levels[Level].contains(Rest.front())) {
      auto Operator = static_cast<Extent::Form>(Rest.front());
      Rest = Rest.drop_front();
      std::optional<Extent> Right = expression(Level + 1);
      if (!Right)
        return std::nullopt;
      Left = Extent{Operator, 0, {std::move(*Left), std::move(*Right)}};
    }
    return Left;
  }

  std::optional<Extent> operand() {
    // Sizes are worked out in 64 bits, so these casts change nothing.
    for (StringRef Cast : {"(rcc_index)", "(size_t)", "(int64_t)", "(long)", "(long long)"})
      consume(Cast);
    if (consume("(")) {
      std::optional<Extent> Inner = expression();
      return consume(")") ? Inner : std::nullopt;
    }
    StringRef Word = Rest.take_while(
        [](char Next) { return isAlnum(Next) || Next == '_' || Next == '$' || !isASCII(Next); });
    Rest = Rest.drop_front(Word.size());
    if (Word.empty())
      return std::nullopt;
    if (!isDigit(Word.front()))
      return Lookup(Word);
    Extent Literal{Extent::Number};
    return Word.rtrim("UL").getAsInteger(10, Literal.Value) ? std::nullopt : std::optional(Literal);
  }
};

} // namespace

std::optional<Extent> Extent::parse(StringRef Text,
                                    function_ref<std::optional<Extent>(StringRef)> Lookup) {
  Parser Reader{Text, Lookup};
  std::optional<Extent> Size = Reader.expression();
  return Reader.Rest.trim().empty() ? Size : std::nullopt;
}

std::optional<std::int64_t> Extent::evaluate(ArrayRef<std::int64_t> Arguments) const {
  if (Kind == Number)
    return Value;
  if (Kind == Parameter && static_cast<size_t>(Value) < Arguments.size())
    return Arguments[Value];
  if (Operands.empty())
    return std::nullopt;
  std::optional<std::int64_t> Left = Operands[0].evaluate(Arguments);
  std::optional<std::int64_t> Right = Operands[1].evaluate(Arguments);
  if (!Left || !Right)
    return std::nullopt;
  switch (Kind) {
  case Sum:
    return checkedAdd(*Left, *Right);
  case Difference:
    return checkedSub(*Left, *Right);
  case Product:
    return checkedMul(*Left, *Right);
  default: // What a negative operand gives depends on types that are not known here.
    if (*Left < 0 || *Right <= 0)
      return std::nullopt;
    return Kind == Quotient ? *Left / *Right : *Left % *Right;
  }
}

std::vector<unsigned> Extent::parameters() const {
  std::vector<unsigned> Found;
  if (Kind == Parameter)
    Found.push_back(Value);
  for (const Extent &Operand : Operands)
    append_range(Found, Operand.parameters());
  return Found;
}

std::string Extent::spell(ArrayRef<std::string> Names) const {
  if (Operands.empty())
    return Kind == Parameter ? Names[Value] : Kind == Number ? std::to_string(Value) : "any";
  const bool Divides = Kind == Quotient || Kind == Remainder; // These bind tighter in R.
  auto Side = [&](const Extent &Operand, bool IsStrict) {
    bool IsLoose = levelOf(Operand) < levelOf(*this) + (IsStrict ? 1 : 0);
    return IsLoose ? "(" + Operand.spell(Names) + ")" : Operand.spell(Names);
  };
  std::string Operator = Kind == Quotient ? "%/%" : Kind == Remainder ? "%%" : std::string(1, Kind);
  return Side(Operands[0], Divides) + " " + Operator + " " + Side(Operands[1], true);
}

} // namespace rcc
