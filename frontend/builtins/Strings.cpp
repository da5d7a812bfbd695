// Strings.cpp: the calls that compare, measure, cut and join strings.
//
// Those that make strings are never lazy: making one is an effect, and costs too much to repeat.
#include "frontend/builtins/Strings.h"

#include "frontend/lower/Strings.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;

namespace {

Value stringsOf(const Invocation &Call, std::string_view Formal) {
  return requireKind(Call.L, Call[Formal], RCC_STRING);
}

Val requireText(Lowering &L, const Value &V) {
  Val Text = requireElement(L, requireKind(L, V, RCC_STRING));
  L.guard(L.B.invert(isMissing(L.B, Text)), why::StringIsNA);
  return Text;
}

Val recycled(Builder &B, const Value &V, Val Index, Val Count) {
  Val Own = V.Size.Length;
  return elementAt(B, V, linear(Own.Def == Count.Def ? Index : wholeDivision(B, true, Index, Own)));
}

void requireSome(Lowering &L, const Value &V) {
  L.guard(L.B.less(L.B.index(0), V.Size.Length), why::RecyclesEmpty);
}

Val compareStrings(Lowering &L, std::string_view Operator, Val X, Val Y) {
  Builder &B = L.B;
  auto Precedes = [&](Val First, Val Second) {
    return B.equal(askOfStrings(L, rt::Precedes, {L.task(), First, Second}, 1), 1);
  };
  if (Operator.starts_with('>'))
    std::swap(X, Y);
  Val Truth = Operator == "=="          ? isSameString(L, X, Y)
              : Operator == "!="        ? B.invert(isSameString(L, X, Y))
              : Operator.ends_with('=') ? B.invert(Precedes(Y, X))
                                        : Precedes(X, Y);
  return makeLogical(B, Truth, B.either(isMissing(B, X), isMissing(B, Y)));
}

Val countUnits(Lowering &L, Val Text, bool InBytes) {
  return InBytes ? askOfStrings(L, rt::CountBytes, Text, ir::IntMax)
                 : askOfStrings(L, rt::CountCharacters, {L.task(), Text}, ir::IntMax);
}

void appendSeparator(Lowering &L, Val Separator, Val IsWanted) {
  L.B.effect(rt::AppendString, {L.task(), Separator, IsWanted});
}

/// Where substring() ends by default, which depends on R's version.
Value defaultLast(Lowering &L) {
  constexpr std::int64_t Million = 1000000;
  const bool ReadsAll = L.Whole.host().isTrueInR("is.null(formals(substring)$last)");
  return scalar(L.B, L.B.index(ReadsAll ? ir::IntMax : Million), RCC_INTEGER);
}

/// The arguments of paste(), of which only a sole one may be empty.
std::vector<Value> piecesOf(Lowering &L, const Invocation &Call) {
  Call.forbid({"recycle0"});
  std::vector<Value> Pieces;
  for (const Actual &Given : Call.Dots) {
    Value Piece = asVector(L, Given.Known);
    Pieces.push_back(
        completed(L, Piece.widestType() == RCC_STRING ? Piece : requireNumbers(L, Piece)));
    if (Call.Dots.size() > 1)
      requireSome(L, Piece);
    leaveManyToR(L, Piece.Size.Length, L.B.invert(L.B.equal(Piece.Tag, RCC_DOUBLE)));
  }
  if (Pieces.empty())
    L.giveUp(why::PastesNothing);
  return Pieces;
}

} // namespace

Value lowerStringCompare(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  std::string_view Operator = Call.Row.Name;
  std::vector<Value> Operands = {Call["e1"], Call["e2"]};
  if (Operands[0].Is == Value::String && Operands[1].Is == Value::String &&
      (Operator == "==" || Operator == "!="))
    return scalar(B, B.boolean((Operands[0].Text == Operands[1].Text) == (Operator == "==")),
                  RCC_LOGICAL);
  for (Value &Operand : Operands)
    Operand = requireAtomic(L, Operand);
  unifyKinds(L, Operands);
  leaveManyToR(L, B.max(Operands[0].Size.Length, Operands[1].Size.Length),
               B.boolean(Operator == "==" || Operator == "!="));
  return mapElements(L, Operands, B.index(RCC_LOGICAL), [&L, Operator](llvm::ArrayRef<Val> Items) {
    return compareStrings(L, Operator, Items[0], Items[1]);
  });
}

Value lowerStringMatch(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = asVector(L, stringsOf(Call, "x")), Table = asVector(L, stringsOf(Call, "table"));
  if (Table.has(Elements::Registers) && Table.Size.Length.constant())
    return mapElements(L, {X}, B.index(RCC_INTEGER), [&L, &B, Table](llvm::ArrayRef<Val> Items) {
      Val Found = B.index(0);
      for (std::int64_t At = std::ssize(Table.Data->Items); At > 0; --At)
        Found = B.select(isSameString(L, Items[0], Table.Data->Items[At - 1]), B.index(At), Found);
      return Found;
    });
  auto Address = [&](const Value &V) { return dataOf(B, materialized(L, V, RCC_STRING)); };
  Value Found = resultOfRoutine(L, rt::MatchStrings, RCC_INTEGER, X.Size,
                                {Address(X), X.Size.Length, Address(Table), Table.Size.Length},
                                why::MatchesInvalidText);
  return reshape(L, Found, X.Size);
}

// With an NA in the test, or no element, the result might not be of strings.
Value lowerStringIfElse(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  std::vector<Value> Operands = {Call.numbers("test"), asVector(L, stringsOf(Call, "yes")),
                                 asVector(L, stringsOf(Call, "no"))};
  requireSome(L, Operands[0]);
  for (const Value &Branch : llvm::drop_begin(Operands))
    if (!Branch.isScalar())
      L.guard(B.equal(Branch.Size.Length, Operands[0].Size.Length), why::BranchLength);
  return mapElements(L, Operands, B.index(RCC_STRING), [&L, &B](llvm::ArrayRef<Val> Items) {
    L.guard(B.invert(isMissing(B, Items[0])), why::ChoosesByNA);
    return B.select(isTrue(B, Items[0]), Items[1], Items[2]);
  });
}

Value lowerAsCharacter(Lowering &L, const Invocation &Call) {
  Value X = asVector(L, Call["x"]);
  return X.widestType() == RCC_STRING ? X : asStrings(L, X);
}

Value lowerCountCharacters(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = Call.atomic("x"), Unit = Call["type"];
  bool InBytes = Unit.Text == "bytes", IsOfNumbers = X.widestType() != RCC_STRING;
  if (Unit.Is != Value::String || !(InBytes || Unit.Text == "chars"))
    L.giveUp(why::CharacterUnit);
  return mapElements(L, {IsOfNumbers ? asStrings(L, X) : X}, B.index(RCC_INTEGER),
                     [=, &L, &B](llvm::ArrayRef<Val> Items) {
                       Val Count = countUnits(L, Items[0], InBytes);
                       Val IsNA = isMissing(B, Items[0]);
                       if (IsOfNumbers)
                         L.guard(B.invert(IsNA), why::CountsNA);
                       return selectNumber(B, IsNA, missingInt(B), Count);
                     });
}

Value lowerHasCharacters(Lowering &L, const Invocation &Call) {
  return mapElements(L, {stringsOf(Call, "x")}, L.B.index(RCC_LOGICAL),
                     [&B = L.B](llvm::ArrayRef<Val> Items) {
                       return B.invert(B.equal(Items[0], emptyString(B)));
                     });
}

// substr() recycles its bounds to the strings. substring() recycles all three to the longest.
Value lowerSubstring(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const bool IsSubstr = Call.Row.Name == "substr";
  Value X = completed(L, stringsOf(Call, IsSubstr ? "x" : "text"));
  Value Ends[] = {completed(L, Call.numbers(IsSubstr ? "start" : "first")),
                  IsSubstr           ? completed(L, Call.numbers("stop"))
                  : Call.has("last") ? completed(L, Call.numbers("last"))
                                     : defaultLast(L)};
  Shape Size = X.Size;
  if (!IsSubstr && Size.isMatrix())
    L.giveUp(why::SubstringOfMatrix);
  if (!IsSubstr)
    requireSome(L, X);
  for (Value &End : Ends) {
    End = completed(L, callBuiltin(L, "as.integer", End));
    requireSome(L, End);
    Size.Length = IsSubstr ? Size.Length : B.max(Size.Length, End.Size.Length);
  }
  return computed(L, RCC_STRING, Size, [&](Position Where) {
    std::vector<Val> Arguments = {L.task(), recycled(B, X, Where.Linear, Size.Length)};
    for (const Value &End : Ends)
      Arguments.push_back(truncate(B, recycled(B, End, Where.Linear, Size.Length)));
    return makeString(L, rt::Substring, Arguments);
  });
}

Value lowerPaste(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  std::vector<Value> Pieces = piecesOf(L, Call);
  Val Separator = Call.Row.Name == "paste" ? requireText(L, Call["sep"]) : Val();
  Val Count = Pieces[0].Size.Length;
  for (const Value &Piece : Pieces)
    if (!Piece.isScalar())
      Count = Count.is(1) ? Piece.Size.Length : B.max(Count, Piece.Size.Length);
  auto AppendRow = [&](Val Index) {
    for (const Value &Piece : Pieces) {
      if (Separator && Pieces.size() > 1) // One that is not used has no say in the encoding.
        appendSeparator(L, Separator, B.boolean(&Piece != Pieces.data()));
      appendItem(L, recycled(B, Piece, Index, Count), Piece.Tag);
    }
  };
  if (Call["collapse"].isVoid())
    return computed(L, RCC_STRING, {Count}, [&](Position Where) {
      return buildString(L, [&] { AppendRow(Where.Linear); });
    });
  Val Joiner = requireText(L, Call["collapse"]);
  Val Whole = buildString(L, [&] {
    forEachIndex(L, Count, [&](Val Index) {
      appendSeparator(L, Joiner, B.less(B.index(0), Index));
      AppendRow(Index);
    });
  });
  return scalar(B, Whole, RCC_STRING);
}

// charToRaw() and utf8ToInt().
Value lowerUnitsOfText(Lowering &L, const Invocation &Call) {
  Val Text = requireText(L, Call["x"]);
  bool InBytes = Call.Row.Name == "charToRaw";
  Val Count = countUnits(L, Text, InBytes);
  return resultOfRoutine(L, Call.Row.Symbol, InBytes ? RCC_RAW : RCC_INTEGER, {Count}, Text);
}

Value lowerFromCodePoints(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value Points = callBuiltin(L, "as.integer", Call.numbers("x"));
  Val Text = buildString(L, [&] {
    forEachIndex(L, Points.Size.Length, [&](Val Index) {
      B.effect(rt::AppendCodePoint, {L.task(), asInt(B, elementAt(B, Points, linear(Index)))});
    });
  });
  markComputed(L, Points);
  return scalar(B, Text, RCC_STRING);
}

} // namespace rcc
