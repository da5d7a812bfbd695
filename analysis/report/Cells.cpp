#include "analysis/report/Cells.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

using Words = std::set<std::string>;

std::string typeOf(const Shape &One) {
  return One.isArgument() ? "argument" : isSingle(One.Types) ? namesOf(One.Types)[0] : Unknown;
}

bool isUnknown(const Shape &One) { return typeOf(One) == Unknown; }

/// `TYPEOF(x) == REALSXP ? x : coerceVector(x, REALSXP)` is a double either way.
Shape settled(Shape One, const Alternatives &All) {
  if (One.isArgument() && any_of(All, [&](const Shape &Other) {
        return Other.From == Shape::Coercion && Other.Argument == One.Argument &&
               Other.Types == One.Types;
      }))
    One.From = Shape::Coercion;
  return One;
}

/// The text of each alternative, which must not look like several.
std::string textsOf(const Alternatives &All) {
  Words Texts;
  for (const Shape &Each : All) {
    const bool IsPlain = Each.Text && Each.Text->find_first_of(",|") == std::string::npos;
    Texts.insert(IsPlain && (Each.IsReached || All.size() == 1) ? *Each.Text : Unknown);
  }
  return join(Texts, "|");
}

/// What `Cell` says of every alternative, if that is the same.
std::string agreed(const Alternatives &All, function_ref<std::string(const Shape &)> Cell) {
  Words Said;
  for (const Shape &Each : All)
    Said.insert(Cell(Each));
  return Said.size() > 1 ? Unknown : Said.empty() ? "" : *Said.begin();
}

std::string perElement(const Shape &Vector, function_ref<std::string(const Alternatives &)> Cell) {
  return Vector.Elements ? join(map_range(*Vector.Elements, Cell), ",") : Unknown;
}

/// The lists among the alternatives, as one; or something unknown, which may be a list.
Alternatives listsOf(const Alternatives &All) {
  Alternatives Lists;
  for (Shape Each : confirmed(All)) {
    if (isUnknown(Each))
      return {Each};
    if (Each.isArgument() || Each.Types != type::List)
      continue;
    Each.Length = {};
    std::tie(Each.From, Each.Argument) = std::pair(Shape::Other, 0);
    addAlternative(Lists, std::move(Each));
  }
  return Lists;
}

} // namespace

std::vector<std::string> namesOf(TypeSet Types) {
  std::vector<std::string> Names;
  for (; Types != 0; Types &= Types - 1)
    Names.emplace_back(TypeNames[std::countr_zero(Types)]);
  return Names;
}

std::string spell(const Size &Number, ArrayRef<std::string> Names) {
  if (Number.Is <= Size::Constant)
    return Number ? itostr(Number.Number) : Unknown;
  if (Number.Is <= Size::Itself) {
    constexpr StringLiteral Functions[] = {"length", "value", "nrow", "ncol", "value"};
    const auto Position = static_cast<std::size_t>(Number.Number);
    return (Functions[Number.Is - Size::Length] + "(" +
            (Position < Names.size() ? Names[Position] : "arg" + utostr(Position + 1)) + ")")
        .str();
  }
  const Size &Left = Number.Operands[0], &Right = Number.Operands[1];
  const bool IsProduct = Number.Is >= Size::Product;
  auto Operand = [&](const Size &Part, bool NeedsBrackets) {
    return NeedsBrackets ? "(" + spell(Part, Names) + ")" : spell(Part, Names);
  };
  if (Number.Is == Size::Sum && Right.Is == Size::Constant && Right.Number < 0)
    return spell(Left, Names) + " - " + itostr(Right.Number).substr(1);
  constexpr StringLiteral Operators[] = {" + ", " - ", " * ", " %/% "};
  return Operand(Left, !Left.Operands.empty() && (Number.Is == Size::Quotient ||
                                                  (IsProduct && Left.Is < Size::Product))) +
         Operators[Number.Is - Size::Sum].str() +
         Operand(Right, !Right.Operands.empty() && (IsProduct || Right.Is < Size::Product));
}

Alternatives confirmed(const Alternatives &All) {
  Alternatives Settled, Kept;
  for (const Shape &Each : All)
    addAlternative(Settled, settled(Each, All));
  std::optional<Shape> Other;
  for (const Shape &Each : Settled) {
    auto IsAkin = [&](const Shape &One) { return typeOf(One) == typeOf(Each); };
    const bool IsSure = all_of(Settled, IsAkin) || any_of(Settled, [&](const Shape &One) {
                          return IsAkin(One) && One.IsReached;
                        });
    if (IsSure && !isUnknown(Each))
      Kept.push_back(Each);
    else
      Other = {.Length = !Other || Other->Length == Each.Length ? Each.Length : Size()};
  }
  if (Other)
    Kept.push_back(*Other);
  return Kept;
}

std::string typesOf(const Alternatives &All) {
  Words Types;
  for (const Shape &Each : confirmed(All))
    Types.insert(typeOf(Each));
  return join(Types, "|");
}

std::string lengthOf(const Alternatives &All) {
  return agreed(All, [](const Shape &Each) {
    return spell(Each.Length.Is <= Size::Value ? Each.Length : Size());
  });
}

std::string elementNamesOf(const Alternatives &All) { return attributeOf(listsOf(All), "names"); }

std::string elementTypesOf(const Alternatives &All) {
  return agreed(listsOf(All), [](const Shape &List) { return perElement(List, typesOf); });
}

std::string attributeOf(const Alternatives &All, const std::string &Name,
                        ArrayRef<std::string> Names) {
  auto Spell = [&](const Shape &Value) -> std::string {
    if (Value.Types == type::Null)
      return "";
    if (Value.Numbers.empty())
      return perElement(Value, textsOf);
    return join(map_range(Value.Numbers, [&](const Size &Each) { return spell(Each, Names); }),
                ",");
  };
  return agreed(All, [&](const Shape &Each) -> std::string {
    if (const auto Found = Each.Attributes.find(Name); Found != Each.Attributes.end())
      return agreed(Found->second, Spell);
    if (Name == "class" && Each.Types == type::S4 && Each.Text)
      return *Each.Text;
    return Each.HasOtherAttributes ? Unknown : "";
  });
}

std::string attributeNamesOf(const Alternatives &All) {
  Words Names;
  for (const Shape &Each : All)
    for (const auto &[Name, Value] : Each.Attributes)
      if (any_of(Value, [](const Shape &One) { return One.Types != type::Null; }))
        Names.insert(Name);
  std::vector<std::string> Listed(Names.begin(), Names.end());
  if (any_of(All, std::mem_fn(&Shape::HasOtherAttributes)))
    Listed.emplace_back(Unknown);
  return join(Listed, ",");
}

TypeSet expectedTypes(const Use &Argument) {
  // INTEGER() lets a logical vector pass too, and VECTOR_ELT() an expression.
  const bool IsOnlyAccessed =
      Argument.Accessed &&
      (Argument.Required == type::Whole || Argument.Required == (type::Lists | type::Weak));
  if (isFew(Argument.Required) && !IsOnlyAccessed)
    return Argument.Required;
  // An argument that is converted unless it has the right type may have any.
  return Argument.Accessed & ~(IsOnlyAccessed ? 0 : Argument.Coerced) ? Argument.Accessed
                                                                      : type::Any;
}

std::string isWritten(const Use &Argument, const Summary &Found) {
  return Argument.IsWritten ? "yes" : Argument.IsLost && Found.WritesElsewhere ? Unknown : "no";
}

std::string raisesOf(const Summary &Found) {
  constexpr const char *Levels[] = {"no", "indirectly", Unknown, "yes"};
  return Found.Raises == Raising::Yes && !Found.Returns ? "always"
                                                        : Levels[static_cast<int>(Found.Raises)];
}

} // namespace rcc::analysis
