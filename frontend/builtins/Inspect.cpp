// Inspect.cpp: questions about a value's size and type. Most are answered while lowering.
#include "frontend/builtins/Kinds.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Records.h"

namespace rcc {

using ir::Builder;

namespace {

Value present(Lowering &L, const Value &X) {
  if (X.Is == Value::Missing)
    L.giveUp(why::EmptyArgument);
  return X;
}

} // namespace

Value lowerLength(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = present(L, Call["x"]);
  Val Length = X.Is == Value::Array ? lengthOf(B, X)
                                    : B.index(X.Is == Value::List ? std::ssize(X.Items) : 1);
  return scalar(B, Length, RCC_INTEGER);
}

Value lowerExtent(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Shape Size = Call.atomic("x").Size;
  std::string_view Name = Call.Row.Name;
  std::size_t Dimension = Name == "nrow" || Name == "NROW" ? 0 : 1;
  if (Dimension < Size.rank())
    return scalar(B, Size.extents()[Dimension], RCC_INTEGER);
  if (Name.starts_with('n'))
    return Size.rank() == 0 ? voidValue(B, RCC_NULL) : scalar(B, missingInt(B), RCC_INTEGER);
  return scalar(B, Dimension == 0 ? Size.Length : B.index(1), RCC_INTEGER);
}

Value lowerDim(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  std::vector<Val> Extents = Call.atomic("x").Size.extents();
  return Extents.empty()
             ? voidValue(B, RCC_NULL)
             : registers(B, Extents, B.index(RCC_INTEGER), {B.index(std::ssize(Extents))});
}

// names(), dimnames(), rownames() and colnames().
Value lowerNames(Lowering &L, const Invocation &Call) {
  std::string_view Name = Call.Row.Name;
  const Value X = Call["x"];
  if (X.Is == Value::List && Name == "names")
    return namesOfRecord(L, X);
  const bool IsNamed = X.Size.Names.Is == Labels::OfVector;
  Shape Size = X.isVoid() || IsNamed ? X.Size : Call.atomic("x").Size;
  if (IsNamed) // It may be NULL, as a dictionary often is at first.
    Size.Names.First =
        L.B.select(L.B.less(L.B.index(RCC_NULL), X.Tag), Size.Names.First, L.B.index(0));
  if (!Size.Names || (Name == "names" ? Size.rank() > 1 : Size.rank() == 0))
    return voidValue(L.B, RCC_NULL);
  if (Name == "dimnames" || (Name == "colnames" && Size.rank() == 1))
    L.giveUp(why::LabelsOfDimensions);
  return labelsAlong(L, Size, Name == "colnames" ? 1 : 0);
}

Value lowerIs(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = present(L, Call["x"]);
  std::string_view Kind = Call.Row.Name.substr(std::string_view("is.").size());
  auto Answer = [&](Val Truth) { return scalar(B, Truth, RCC_LOGICAL); };
  if (X.Is == Value::Closure)
    return Answer(B.boolean(Kind == "function"));
  if (X.Is != Value::Array)
    return Answer(B.boolean(
        Kind == "vector" ||
        (X.Is == Value::List ? Kind == "list" : Kind == "character" || Kind == "atomic")));
  if (Kind == "atomic") // What it says of NULL depends on the version of R.
    return Answer(B.less(requireAtomic(L, X).Tag, B.index(RCC_LIST)));
  if (const std::optional<Range> Types = typesTestedBy(Call.Row))
    return Answer(isWithin(B, X.Tag, *Types));
  bool HasShape =
      Kind == (X.Size.rank() > 0 ? "array" : "vector") || (Kind == "matrix" && X.Size.isMatrix());
  return Answer(B.both(B.boolean(HasShape), B.less(B.index(RCC_NULL), X.Tag)));
}

Value lowerIsVector(Lowering &L, const Invocation &Call) {
  constexpr std::string_view Modes[] = {"numeric", "double", "integer", "logical", "character"};
  Value IsVector = lowerIs(L, Call);
  const Value Mode = Call.has("mode") ? Call["mode"] : Value{.Is = Value::String, .Text = "any"};
  if (Mode.Is == Value::String && Mode.Text == "any")
    return IsVector;
  if (Mode.Is != Value::String || !llvm::is_contained(Modes, Mode.Text))
    Call.forbid({"mode"});
  return callBuiltin(L, "&", {IsVector, callBuiltin(L, "is." + Mode.Text, Call["x"])});
}

Value lowerIsTrue(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value X = completed(L, present(L, Call["x"]));
  if (X.Is != Value::Array || X.isVoid() || X.widestType() > RCC_DOUBLE)
    return flag(B, false);
  auto Matches = [&] {
    const Val Item = elementAt(B, X, linear(B.index(0)));
    return B.both(B.invert(isMissing(B, Item)),
                  Call.Row.Name == "isTRUE" ? isTrue(B, Item) : B.invert(isTrue(B, Item)));
  };
  const Val IsFlag = B.both(B.equal(X.Tag, RCC_LOGICAL), B.equal(X.Size.Length, 1));
  return scalar(B,
                X.has(Elements::Registers)
                    ? B.both(IsFlag, Matches())
                    : B.choose(IsFlag, Matches, [&] { return B.boolean(false); }),
                RCC_LOGICAL);
}

// Whether it is known now to fit in registers, where inline code beats a routine.
Value lowerIsShort(Lowering &L, const Invocation &Call) {
  std::int64_t Length = Call.numbers("x").Size.Length.constant().value_or(ir::IntMax);
  return flag(L.B, Length <= RCC_SHORT_LENGTH);
}

// Of two vectors of one type and length.
Value lowerIsSameMemory(Lowering &L, const Invocation &Call) {
  ir::Builder &B = L.B;
  const Value X = Call.numbers("x"), Y = Call.numbers("y");
  const bool MayBe = X.has(Elements::Memory) && Y.has(Elements::Memory) &&
                     X.Data->Sample.type() == Y.Data->Sample.type() &&
                     X.Data->Store->Data.Def->Symbol != rt::Reserve &&
                     Y.Data->Store->Data.Def->Symbol != rt::Reserve && !L.Options.ForDevice;
  return scalar(B,
                X.Data == Y.Data ? B.boolean(true)
                : MayBe          ? B.equal(dataOf(B, X), dataOf(B, Y))
                                 : B.boolean(false),
                RCC_LOGICAL);
}

// Whether a function to apply was given as this string.
Value lowerIsNamed(Lowering &L, const Invocation &Call) {
  const Value Applied = Call["x"];
  return scalar(L.B, L.B.boolean(Applied.Is == Value::Closure && Applied.Text == Call["name"].Text),
                RCC_LOGICAL);
}

Value lowerOnDevice(Lowering &L, const Invocation &) { return flag(L.B, L.Options.ForDevice); }

// A constant: TRUE behind a guard of the condition, until that has failed too often.
Value lowerBet(Lowering &L, const Invocation &Call) {
  const bool Holds =
      L.speculate(requireFlag(L, Call["condition"]), why::UnusualLength, Assumption::SameLength);
  return flag(L.B, Holds);
}

Value lowerInvisible(Lowering &L, const Invocation &Call) { return present(L, Call["x"]); }

Value lowerRequire(Lowering &L, const Invocation &Call) {
  const Reason Why = {why::ArgumentsForR, L.Frames[L.Active].Code->Name};
  for (const Value &Claim : Call.unnamedDots()) {
    Val Item = requireScalar(L, Claim);
    L.guard(L.B.both(isTrue(L.B, Item), L.B.invert(isMissing(L.B, Item))), Why);
  }
  return voidValue(L.B, RCC_NULL);
}

} // namespace rcc
