// Strings.cpp: the calls that compare, measure, cut and join strings.
//
// Those that make strings are never lazy: making one is an effect, and costs too much to repeat.
#include "frontend/builtins/Strings.h"

#include "frontend/lower/Dictionaries.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;

Value stringsOf(const Invocation &Call, std::string_view Formal) {
  return requireKind(Call.L, Call[Formal], RCC_STRING);
}

Val requireText(Lowering &L, const Value &V) {
  Val Text = requireElement(L, requireKind(L, V, RCC_STRING));
  L.guard(L.B.invert(isMissing(L.B, Text)), why::StringIsNA);
  return Text;
}

Val recycled(Builder &B, const Value &V, Val Index, Val Count) {
  const Val Own = V.Size.Length;
  if (Own.Def == Count.Def)
    return elementAt(B, V, linear(Index));
  return elementAt(B, V, linear(wholeDivision(B, true, Index, B.max(Own, B.index(1)))));
}

void requireSome(Lowering &L, const Value &V) {
  L.guard(L.B.less(L.B.index(0), V.Size.Length), why::RecyclesEmpty);
}

void leaveLongToR(Lowering &L, Val Count) {
  if (!L.isRepeated() && !Count.constant())
    L.giveUp(why::TextOfLongVector);
}

Val addressOfStrings(Lowering &L, const Value &V) {
  return dataOf(L.B, materialized(L, V, RCC_STRING));
}

Value changeEach(Lowering &L, const Value &X, rt::Symbol Routine, llvm::ArrayRef<Val> Others) {
  leaveLongToR(L, X.Size.Length);
  const Value Changed = computed(L, RCC_STRING, X.Size, [&](Position Where) {
    llvm::SmallVector<Val> Arguments = {L.task(), elementAt(L.B, X, Where)};
    llvm::append_range(Arguments, Others);
    return makeString(L, Routine, Arguments);
  });
  markComputed(L, X);
  return Changed;
}

Value orderOfStrings(Lowering &L, const Value &X, Val Decreasing, bool IsStrict) {
  const Val Count = X.Size.Length;
  leaveLongToR(L, Count);
  return resultOfRoutine(
      L, rt::OrderStrings, RCC_INTEGER, {Count},
      {L.task(), addressOfStrings(L, X), Count, Decreasing, L.B.boolean(IsStrict)},
      why::TextFasterInR);
}

namespace {

Val precedes(Lowering &L, Val First, Val Second) {
  return L.B.equal(askOfStrings(L, rt::Precedes, {L.task(), First, Second}, 1), 1);
}

Val compareStrings(Lowering &L, std::string_view Operator, Val X, Val Y) {
  Builder &B = L.B;
  if (Operator.starts_with('>'))
    std::swap(X, Y);
  Val Truth = Operator == "=="          ? isSameString(L, X, Y)
              : Operator == "!="        ? B.invert(isSameString(L, X, Y))
              : Operator.ends_with('=') ? B.invert(precedes(L, Y, X))
                                        : precedes(L, X, Y);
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

/// A subscript of substr() or its kind, as integers.
Value boundOf(Lowering &L, const Value &Given) {
  const Value End = completed(L, callBuiltin(L, "as.integer", Given));
  requireSome(L, End);
  return End;
}

/// The arguments of paste(). One that is NULL is an empty vector.
std::vector<Value> piecesOf(Lowering &L, const Invocation &Call) {
  Call.forbid({"recycle0"});
  std::vector<Value> Pieces;
  for (const Actual &Given : Call.Dots) {
    Value Piece = asElements(L, Given.Known);
    if (Piece.Is != Value::Array ||
        (Piece.widestType() > RCC_DOUBLE && Piece.widestType() != RCC_STRING))
      Piece = requireNumbers(L, Piece);
    Piece = completed(L, Piece);
    Piece.Size = {lengthOf(L.B, Piece)};
    leaveManyToR(L, Piece.Size.Length, L.B.invert(L.B.equal(Piece.Tag, RCC_DOUBLE)));
    Pieces.push_back(Piece);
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
  // The host indexes labels once in a run.
  if (const Val First = L.isRepeated() ? asLabels(L, Table) : Val())
    return mapElements(L, {X}, B.index(RCC_INTEGER),
                       [&L, First, Count = Table.Size.Length](llvm::ArrayRef<Val> Items) {
                         return findLabel(L, First, Count, Items[0], /*IsSubscript=*/false);
                       });
  if (Table.has(Elements::Registers) && Table.Size.Length.constant())
    return mapElements(L, {X}, B.index(RCC_INTEGER), [&L, &B, Table](llvm::ArrayRef<Val> Items) {
      Val Found = B.index(0);
      for (std::int64_t At = std::ssize(Table.Data->Items); At > 0; --At)
        Found = B.select(isSameString(L, Items[0], Table.Data->Items[At - 1]), B.index(At), Found);
      return Found;
    });
  Value Found = resultOfRoutine(
      L, rt::MatchStrings, RCC_INTEGER, X.Size,
      {addressOfStrings(L, X), X.Size.Length, addressOfStrings(L, Table), Table.Size.Length},
      why::MatchesInvalidText);
  return reshape(L, Found, X.Size);
}

// R keeps the first of those that collate alike. It is quicker than this for more than a few.
Value lowerStringExtreme(Lowering &L, const Invocation &Call) {
  constexpr std::int64_t Few = 4;
  Builder &B = L.B;
  requireFlag(L, Call["na.rm"]);
  std::vector<Val> Items;
  for (const Value &Given : Call.unnamedDots()) {
    const Value X = requireKind(L, Given, RCC_STRING);
    if (std::ssize(Items) + X.Size.Length.constant().value_or(ir::IntMax) > Few)
      L.giveUp(why::TextFasterInR);
    forEachIndex(L, X.Size.Length,
                 [&](Val Index) { Items.push_back(elementAt(B, X, linear(Index))); });
  }
  if (Items.empty())
    L.giveUp(why::ExtremeOfNothing);
  Val Best = Items[0];
  for (const Val Item : Items)
    L.guard(B.invert(isMissing(B, Item)), why::StringIsNA);
  for (const Val Item : llvm::drop_begin(Items))
    Best = B.select(Call.Row.Name == "min" ? precedes(L, Item, Best) : precedes(L, Best, Item),
                    Item, Best);
  return scalar(B, Best, RCC_STRING);
}

// R's sort() is not stable, so it alone can tell where strings go that collate alike.
Value lowerCollate(Lowering &L, const Invocation &Call) {
  return orderOfStrings(L, stringsOf(Call, "x"), requireFlag(L, Call["decreasing"]), true);
}

// startsWith() and endsWith().
Value lowerHasAffix(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const bool AtEnd = Call.Row.Name == "endsWith";
  leaveLongToR(L, stringsOf(Call, "x").Size.Length);
  return mapElements(L,
                     {asVector(L, stringsOf(Call, "x")),
                      asVector(L, stringsOf(Call, AtEnd ? "suffix" : "prefix"))},
                     B.index(RCC_LOGICAL), [&L, &B, AtEnd](llvm::ArrayRef<Val> Items) {
                       const Val Answer =
                           askOfStrings(L, rt::HasAffix, {Items[0], Items[1], B.boolean(AtEnd)}, 1);
                       return makeLogical(B, B.equal(Answer, 1),
                                          B.either(isMissing(B, Items[0]), isMissing(B, Items[1])));
                     });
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
    End = boundOf(L, End);
    Size.Length = IsSubstr ? Size.Length : B.max(Size.Length, End.Size.Length);
  }
  return computed(L, RCC_STRING, Size, [&](Position Where) {
    std::vector<Val> Arguments = {L.task(), recycled(B, X, Where.Linear, Size.Length)};
    for (const Value &End : Ends)
      Arguments.push_back(truncate(B, recycled(B, End, Where.Linear, Size.Length)));
    return makeString(L, rt::Substring, Arguments);
  });
}

Value lowerOverwrite(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value X = completed(L, stringsOf(Call, "x")), New = completed(L, stringsOf(Call, "value"));
  const Value Start = boundOf(L, Call.numbers("start")), Stop = boundOf(L, Call.numbers("stop"));
  leaveLongToR(L, X.Size.Length);
  requireSome(L, New);
  requireSome(L, X);
  return computed(L, RCC_STRING, X.Size, [&](Position Where) {
    auto At = [&](const Value &V) { return recycled(B, V, Where.Linear, X.Size.Length); };
    return makeString(L, rt::Overwrite,
                      {L.task(), At(X), truncate(B, At(Start)), truncate(B, At(Stop)), At(New)});
  });
}

Value lowerChangeCase(Lowering &L, const Invocation &Call) {
  return changeEach(L, stringsOf(Call, "x"), rt::ChangeCase,
                    L.B.boolean(Call.Row.Name == "toupper"));
}

Value lowerTranslate(Lowering &L, const Invocation &Call) {
  const Value X = stringsOf(Call, "x");
  requireSome(L, X);
  return changeEach(L, X, rt::Translate,
                    {requireText(L, Call["old"]), requireText(L, Call["new"])});
}

Value lowerRepeatText(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value X = completed(L, asVector(L, stringsOf(Call, "x")));
  const Value Times = boundOf(L, Call.numbers("times"));
  requireSome(L, X);
  const Val Count = Times.isScalar() ? X.Size.Length : B.max(X.Size.Length, Times.Size.Length);
  leaveLongToR(L, Count);
  return computed(L, RCC_STRING, {Count}, [&](Position Where) {
    return makeString(L, rt::RepeatText,
                      {L.task(), recycled(B, X, Where.Linear, Count),
                       truncate(B, recycled(B, Times, Where.Linear, Count))});
  });
}

Value lowerPaste(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  std::vector<Value> Pieces = piecesOf(L, Call);
  Val Separator = Call.Row.Name == "paste" ? requireText(L, Call["sep"]) : Val();
  Val Count = Pieces[0].Size.Length;
  for (const Value &Piece : Pieces)
    Count = Count.Def == Piece.Size.Length.Def ? Count : B.max(Count, Piece.Size.Length);
  auto AppendRow = [&](Val Index) {
    for (const Value &Piece : Pieces) {
      if (Separator && Pieces.size() > 1) // One that is not used has no say in the encoding.
        appendSeparator(L, Separator, B.boolean(&Piece != Pieces.data()));
      B.when(B.less(B.index(0), Piece.Size.Length),
             [&] { appendItem(L, recycled(B, Piece, Index, Count), Piece.Tag); });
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

// intToUtf8() and rawToChar().
Value lowerFromUnits(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const bool InBytes = Call.Row.Name == "rawToChar";
  const Value Units = callBuiltin(L, "as.integer",
                                  InBytes ? requireKind(L, Call["x"], RCC_RAW) : Call.numbers("x"));
  const Val IsEach = requireFlag(L, Call["multiple"]);
  if (!IsEach.constant())
    L.giveUp({why::ArgumentsForR, Call.Row.Name});
  auto Append = [&](Val Index) {
    B.effect(Call.Row.Symbol, {L.task(), asInt(B, elementAt(B, Units, linear(Index)))});
  };
  const Value Texts =
      IsEach.is(1)
          ? computed(L, RCC_STRING, Units.Size,
                     [&](Position Where) { return buildString(L, [&] { Append(Where.Linear); }); })
          : scalar(B, buildString(L, [&] { forEachIndex(L, Units.Size.Length, Append); }),
                   RCC_STRING);
  markComputed(L, Units);
  return Texts;
}

} // namespace rcc
