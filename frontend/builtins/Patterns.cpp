// Patterns.cpp: the calls that search text. support/Pattern.h says which patterns are not for R.
#include "frontend/builtins/Strings.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Subscripts.h"
#include "rt_headers/rcc_string.h"
#include "support/Pattern.h"

namespace rcc {

using ir::Builder;

namespace {

struct Search {
  Val Source, Options;
};

/// The pattern `Given`, with the call's options. R checks it even if `X` is empty.
Search searchFor(const Invocation &Call, const Value &Given, const Value &X) {
  Lowering &L = Call.L;
  Builder &B = L.B;
  auto Flag = [&](std::string_view Formal) {
    return Call.has(Formal) ? requireFlag(L, Call[Formal]) : B.boolean(false);
  };
  L.guard(B.invert(Flag("useBytes")), why::PatternForR);
  Val Options =
      B.index(Call.Row.Name == "gsub" || Call.Row.Name == "gregexpr" ? RCC_EVERY_MATCH : 0);
  for (auto [Formal, Bit] : {std::pair("fixed", RCC_FIXED), std::pair("perl", RCC_PERL),
                             std::pair("ignore.case", RCC_IGNORE_CASE)})
    Options = B.add(Options, B.select(Flag(Formal), B.index(Bit), B.index(0)));
  const std::optional<std::int64_t> Known = Options.constant();
  if (Given.Is != Value::String || !Known)
    requireSome(L, X);
  else if (!(Given.Text.empty() && Call.Row.Name == "strsplit") &&
           !Pattern::parse(Given.Text, {(*Known & RCC_FIXED) != 0, (*Known & RCC_PERL) != 0,
                                        (*Known & RCC_IGNORE_CASE) != 0}))
    L.giveUp(why::PatternForR);
  return {requireText(L, Given), Options};
}

/// The argument, made strings as by as.character() unless it is.
Value searched(const Invocation &Call, std::string_view Formal) {
  const Value X = Call.atomic(Formal);
  return X.widestType() == RCC_STRING ? X : asStrings(Call.L, asVector(Call.L, X));
}

/// Whether the row says that it has used bytes on ASCII text, which depends on R's version.
Val usesBytes(const Invocation &Call, Val Options) {
  Builder &B = Call.L.B;
  auto Ask = [&](std::string_view Option) {
    const std::string Found = std::string(Call.Row.Name) + "('a', 'a'" + std::string(Option) + ")";
    const std::string Test =
        "attr(" + Found + (Call.Row.Name == "gregexpr" ? "[[1L]]" : "") + ", 'useBytes')";
    return B.boolean(Call.L.Whole.host().isTrueInR(Test.c_str()));
  };
  Options = wholeDivision(B, true, Options, B.index(RCC_EVERY_MATCH));
  Call.L.guard(B.less(Options, B.index(RCC_IGNORE_CASE)), why::PatternForR);
  return B.select(B.equal(Options, RCC_FIXED), Ask(", fixed = TRUE"),
                  B.select(B.equal(Options, RCC_PERL), Ask(", perl = TRUE"), Ask("")));
}

/// The count that a routine yields for all of `X`.
Val countFound(Lowering &L, rt::Symbol Routine, const Value &X, const Search &For) {
  Builder &B = L.B;
  requireSome(L, X);
  requireRoom(L);
  Val Count =
      B.effect(Routine, {L.task(), addressOfStrings(L, X), X.Size.Length, For.Source, For.Options});
  Count.Bounds = {-1, ir::IntMax};
  L.guard(B.lessEqual(B.index(0), Count), why::PatternForR);
  return B.narrow(Count, Range::lengths());
}

Value listOfOne(const Value &Item) { return {.Is = Value::List, .Items = {Item}, .Names = {""}}; }

std::vector<std::string> attributesOfMatches() {
  return {"", "match.length", "index.type", "useBytes"};
}

} // namespace

Value lowerHasMatch(Lowering &L, const Invocation &Call) {
  const Value X = asVector(L, searched(Call, "x"));
  const Search For = searchFor(Call, Call["pattern"], X);
  return mapElements(L, {X}, L.B.index(RCC_LOGICAL), [&L, For](llvm::ArrayRef<Val> Items) {
    return L.B.equal(
        askOfStrings(L, rt::HasMatch, {L.task(), Items[0], For.Source, For.Options}, 1), 1);
  });
}

// regexpr() and gregexpr().
Value lowerLocateMatches(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const bool TakesAll = Call.Row.Name == "gregexpr";
  const Value X = asVector(L, searched(Call, "text"));
  leaveLongToR(L, X.Size.Length);
  if (TakesAll && !X.isScalar())
    L.giveUp({why::ArgumentsForR, Call.Row.Name});
  const Search For = searchFor(Call, Call["pattern"], X);
  const Val UsesBytes = usesBytes(Call, For.Options);
  const Val Count = countFound(L, rt::LocateMatches, X, For);
  auto Take = [&](bool WantsLengths) {
    const Shape Size{TakesAll ? Count : X.Size.Length};
    return reshape(
        L,
        resultOfRoutine(L, rt::TakeMatches, RCC_INTEGER, Size, {L.task(), B.boolean(WantsLengths)}),
        Size);
  };
  const Value Matches{.Is = Value::Attributed,
                      .Items = {Take(false), Take(true),
                                scalar(B, referenceTo(L, {.Text = "chars"}), RCC_STRING),
                                scalar(B, UsesBytes, RCC_LOGICAL)},
                      .Names = attributesOfMatches(),
                      .Source = L.Walk.Current};
  return TakesAll ? listOfOne(Matches) : Matches;
}

// regmatches(), for one ASCII string and what the two above have found.
Value lowerMatchedText(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value X = stringsOf(Call, "x"), Given = Call["m"];
  const bool IsList = Given.Is == Value::List && Given.Names == std::vector<std::string>(1);
  const Value &Matches = IsList ? Given.Items[0] : Given;
  if (Matches.Is != Value::Attributed || Matches.Names != attributesOfMatches() || !X.isScalar() ||
      X.Size.Names || Matches.Items[0].Size.Names || Matches.Items[0].Size.rank() > 0)
    L.giveUp({why::ArgumentsForR, Call.Row.Name});
  const Value Starts = requireNumbers(L, Matches.Items[0]),
              Lengths = requireNumbers(L, Matches.Items[1]);
  const Val Text = requireText(L, X), Count = Starts.Size.Length;
  auto Require = [&](Val Holds) { L.guard(Holds, {why::ArgumentsForR, Call.Row.Name}); };
  auto At = [&](const Value &V, Val Index) { return truncate(B, elementAt(B, V, linear(Index))); };
  Require(B.both(B.equal(Starts.Tag, RCC_INTEGER), B.equal(Lengths.Tag, RCC_INTEGER)));
  Require(B.both(IsList ? B.less(B.index(0), Count) : B.equal(Count, 1),
                 B.equal(Lengths.Size.Length, Count)));
  Require(B.equal(requireText(L, Matches.Items[2]), referenceTo(L, {.Text = "chars"})));
  Require(B.equal(askOfStrings(L, rt::CountBytes, Text, ir::IntMax),
                  askOfStrings(L, rt::CountCharacters, {L.task(), Text}, ir::IntMax)));
  const Val HasNone = B.both(B.equal(Count, 1), B.equal(At(Starts, B.index(0)), -1));
  const Value Texts =
      computed(L, RCC_STRING, {B.select(HasNone, B.index(0), Count)}, [&](Position Where) {
        const Val First = At(Starts, Where.Linear), Length = At(Lengths, Where.Linear);
        const Val Last = B.add(B.add(First, Length), -1);
        Require(B.both(B.less(B.index(0), First),
                       B.both(B.lessEqual(B.index(0), Length), B.less(Last, B.index(ir::IntMax)))));
        return makeString(L, rt::Substring, {L.task(), Text, First, Last});
      });
  return IsList ? listOfOne(Texts) : Texts;
}

Value lowerSubstitute(Lowering &L, const Invocation &Call) {
  const Value X = searched(Call, "x");
  const Search For = searchFor(Call, Call["pattern"], X);
  const Val Replacement = requireText(L, Call["replacement"]);
  return changeEach(L, X, rt::Substitute, {For.Source, For.Options, Replacement});
}

// The list is a record, so neither `[[1]]` nor unlist() builds it. For unlist(), one item may stand
// for all.
Value lowerSplit(Lowering &L, const Invocation &Call) {
  const Value X = asVector(L, stringsOf(Call, "x")), Given = Call["split"];
  if (!X.isScalar() && !(L.isRepeated() && consumerOf(Call, "unlist", 0)))
    L.giveUp(why::SplitsSeveral);
  const Search For = searchFor(Call, Given.isVoid() ? Value{.Is = Value::String} : Given, X);
  const Shape Size{countFound(L, rt::Split, X, For)};
  return listOfOne(resultOfRoutine(L, rt::TakePieces, RCC_STRING, Size, L.task()));
}

} // namespace rcc
