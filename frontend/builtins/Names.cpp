// Names.cpp: `names<-` and its kind, which only say where the names are to come from.
#include "frontend/builtins/Kinds.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Objects.h"

namespace rcc {
namespace {

bool areStrings(const Value &Given) {
  return Given.Is == Value::String || (Given.Is == Value::Array && !Given.Size.Names &&
                                       Given.widestType() == RCC_STRING && Given.Size.rank() == 0);
}

/// `Given`, which may be NULL, as the labels of `Count` elements.
Labels labelsFrom(const Invocation &Call, const Value &Given, Val Count) {
  Lowering &L = Call.L;
  ir::Builder &B = L.B;
  if (Given.isVoid())
    return {};
  if (!areStrings(Given))
    L.giveUp({why::ArgumentsForR, Call.Row.Name});
  const Value Strings = asElements(L, Given);
  L.guard(B.both(B.less(B.index(0), Count), B.equal(lengthOf(B, Strings), Count)),
          {why::ArgumentsForR, Call.Row.Name}, Assumption::Native);
  if (const std::optional<std::vector<std::string>> Texts = textsOf(L, Given))
    return constantNames(L, *Texts);
  const ir::Op *Source = Strings.Data->isWholeStorage() ? Strings.Data->Store->Data.Def : nullptr;
  return Source && Source->Symbol == rt::Labels
             ? vectorLabels({Source->Operands[1], {0, ir::WholeMax}})
             : labelsFromStrings(L, Strings);
}

/// `X` with those of each dimension, or with its own where `Given` is null. What R makes of
/// dimnames that are all NULL depends on the function.
Value withDimnames(const Invocation &Call, Value X, std::array<const Value *, 2> Given) {
  Lowering &L = Call.L;
  Labels &Names = X.Size.Names;
  if (!X.Size.isMatrix() || X.isList() || !(fitsMatrix(Names) || (Given[0] && Given[1])) ||
      llvm::none_of(Given, [](const Value *Each) { return Each && !Each->isVoid(); }))
    L.giveUp({why::ArgumentsForR, Call.Row.Name});
  L.guard(L.B.less(L.B.index(0), X.Size.Length), {why::ArgumentsForR, Call.Row.Name});
  std::array<Val, 2> Firsts;
  bool AreKnown = true;
  for (auto [Dimension, Own, First] : llvm::enumerate(Given, Firsts)) {
    const Labels New = Own ? labelsFrom(Call, *Own, X.Size.extents()[Dimension]) : Names;
    AreKnown &= New.Is != Labels::Unknown;
    First = firstLabel(L.B, New, Own ? 0 : Dimension);
  }
  Names = AreKnown ? matrixLabels(Firsts[0], Firsts[1]) : Labels{Labels::Unknown};
  return X;
}

Value withDimnames(const Invocation &Call, const Value &X, const Value &Both) {
  if (Both.Is != Value::List || Both.Names != std::vector<std::string>(2))
    Call.L.giveUp({why::ArgumentsForR, Call.Row.Name});
  return withDimnames(Call, X, std::array{&Both.Items.front(), &Both.Items.back()});
}

} // namespace

Value lowerSetNames(Lowering &L, const Invocation &Call) {
  Value X = Call["x"];
  const Value Given = Call["value"];
  const std::optional<std::vector<std::string>> Texts =
      areStrings(Given) ? textsOf(L, Given) : std::nullopt;
  if (X.Is == Value::List && Texts && Texts->size() == X.Items.size() && !X.Items.empty() &&
      !llvm::is_contained(*Texts, "")) {
    X.Names = *Texts;
    return X;
  }
  X = requireNotNull(L, Call.atomic("x"));
  if (X.isList() || X.Size.rank() > 0)
    L.giveUp({why::ReplacesInWayOfR, "names"});
  X.Size.Names = labelsFrom(Call, Given, X.Size.Length);
  return X;
}

Value lowerSetDimnames(Lowering &, const Invocation &Call) {
  const Value X = Call.atomic("x"), Given = Call["value"];
  if (Call.Row.Name == "dimnames<-")
    return withDimnames(Call, X, Given);
  std::array<const Value *, 2> Sides{};
  Sides[Call.Row.Name == "colnames<-"] = &Given;
  return withDimnames(Call, X, Sides);
}

Value lowerLabelledMatrix(Lowering &L, const Invocation &Call) {
  const Value Bare = lowerMatrix(L, Call), Given = Call["dimnames"];
  return Given.isVoid() ? Bare : withDimnames(Call, Bare, Given);
}

} // namespace rcc
