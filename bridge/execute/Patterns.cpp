// Patterns.cpp: finds, replaces and splits at the patterns of support/Pattern.h.
//
// Text beyond ASCII is only searched if it is marked as UTF-8, and the pattern can match nothing
// but ASCII. The encoding that R gives the pieces of any other depends on its neighbours in the
// vector.
#include "bridge/execute/NativeRun.h"
#include "rt_headers/rcc_scalar.h"
#include "rt_headers/rcc_string.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace rcc;

namespace {

using enum Pattern::Outcome;

/// Null if it is for R.
const Pattern *patternFor(NativeRun &Run, rcc_reference Reference, rcc_index Options) {
  constexpr std::size_t MostKept = 1024;
  SEXP Source = objectOf(Reference);
  const Pattern::Options Given{(Options & RCC_FIXED) != 0, (Options & RCC_PERL) != 0,
                               (Options & RCC_IGNORE_CASE) != 0};
  if (Source == NA_STRING || (Given.IgnoresCase && !hasPlainCases()))
    return nullptr;
  if (Run.Texts.Patterns.size() > MostKept)
    Run.Texts.Patterns.clear();
  const Pattern *Parsed = nullptr;
  fits([&] {
    auto [Entry, IsNew] = Run.Texts.Patterns[textOf(Source)].try_emplace(Options);
    if (IsNew)
      Entry->second = Pattern::parse(textOf(Source), Given);
    Parsed = Entry->second ? &*Entry->second : nullptr;
  });
  return Parsed;
}

bool isMarkedUtf8(SEXP Text) { return Rf_getCharCE(Text) == CE_UTF8 && isUtf8(Text); }

bool maySearch(const Pattern *Wanted, SEXP Text) {
  return Wanted && (isUnique(Text) || (Wanted->isBytewise() && isMarkedUtf8(Text)));
}

/// Visits the first match, or every one. False if R must take over: its engines go on from an empty
/// match each in its own way.
bool forEachMatch(const Pattern &Wanted, llvm::StringRef Text, rcc_index Options,
                  llvm::function_ref<void(const Pattern::Match &)> Visit) {
  const bool TakesAll = (Options & RCC_EVERY_MATCH) != 0;
  Pattern::Match Match;
  do {
    const Pattern::Outcome Outcome = Wanted.find(Text, Match.End, true, Match);
    if (Outcome != Found || (TakesAll && Match.Begin == Match.End))
      return Outcome == Absent;
    Visit(Match);
  } while (TakesAll && Match.End < Text.size());
  return true;
}

/// Whether each backslash stands for a group, or for itself.
bool isSure(llvm::StringRef Replacement, const Pattern &Wanted, rcc_index Options) {
  for (std::size_t At = 0; (At = Replacement.find('\\', At)) != Replacement.npos; At += 2) {
    const char Next = At + 1 < Replacement.size() ? Replacement[At + 1] : '\0';
    if ((Options & RCC_FIXED) != 0 ||
        (Next != '\\' && (Next < '1' || std::cmp_greater(Next - '0', Wanted.sureGroups()))))
      return false;
  }
  return true;
}

void appendReplacement(Strings::Draft &Next, llvm::StringRef Replacement, llvm::StringRef Text,
                       const Pattern::Match &Match) {
  for (std::size_t At = 0; (At = Replacement.find('\\')) != Replacement.npos;
       Replacement = Replacement.drop_front(At + 2)) {
    Next.append(Replacement.take_front(At));
    const std::size_t Group = Replacement[At + 1] - '1';
    Next.append(Replacement[At + 1] == '\\'
                    ? "\\"
                    : Text.slice(Match.Marks[2 * Group], Match.Marks[2 * Group + 1]));
  }
  Next.append(Replacement);
}

/// With no pattern, each character is a piece. R searches what is left as if it were a whole text.
bool split(NativeRun &Run, SEXP Text, const Pattern *Wanted) {
  std::vector<rcc_reference> &Pieces = Run.Texts.Pieces;
  if (Text == NA_STRING) {
    Pieces.push_back(referenceTo(Text));
    return true;
  }
  const cetype_t Encoding = Rf_getCharCE(Text);
  Pattern::Match Match;
  for (llvm::StringRef Rest = textOf(Text); !Rest.empty(); Rest = Rest.drop_front(Match.End)) {
    if (!Wanted)
      Match.Begin = Match.End = llvm::isASCII(Rest[0]) ? 1 : llvm::getNumBytesForUTF8(Rest[0]);
    else if (const Pattern::Outcome Outcome = Wanted->find(Rest, 0, true, Match); Outcome == Absent)
      Match.Begin = Match.End = Rest.size();
    else if (Outcome == Unsure || Match.Begin == Match.End)
      return false;
    if (!Pieces.emplace_back(makeString(Run, Rest.take_front(Match.Begin), Encoding)))
      return false;
  }
  return true;
}

} // namespace

rcc_index rcc_has_match(rcc_task *Task, rcc_reference Reference, rcc_reference Source,
                        rcc_index Options) {
  const Pattern *Wanted = patternFor(NativeRun::of(*Task), Source, Options);
  SEXP Text = objectOf(Reference);
  if (!Wanted || !(isUnique(Text) || (Wanted->isBytewise() && isUtf8(Text))))
    return -1;
  Pattern::Match Match;
  const Pattern::Outcome Outcome =
      Text == NA_STRING ? Absent : Wanted->find(textOf(Text), 0, false, Match);
  return Outcome == Unsure ? -1 : Outcome == Found;
}

rcc_index rcc_locate_matches(rcc_task *Task, const rcc_reference *X, rcc_index Count,
                             rcc_reference Source, rcc_index Options) {
  NativeRun &Run = NativeRun::of(*Task);
  const Pattern *Wanted = patternFor(Run, Source, Options);
  if (!Wanted || ((Options & RCC_PERL) != 0 && Wanted->hasGroups())) // Those add attributes.
    return -1;
  auto &Matches = Run.Texts.Matches;
  Matches.clear();
  auto Locate = [&](rcc_reference Each) {
    const std::size_t Before = Matches.size();
    SEXP Text = objectOf(Each);
    const bool IsSure =
        Text != NA_STRING && isAscii(Text) &&
        forEachMatch(*Wanted, textOf(Text), Options, [&](const Pattern::Match &Match) {
          Matches.emplace_back(Match.Begin + 1, Match.End - Match.Begin);
        });
    if (Matches.size() == Before)
      Matches.emplace_back(-1, -1);
    return IsSure;
  };
  bool IsDone = false;
  fits([&] { IsDone = llvm::all_of(llvm::ArrayRef(X, Count), Locate); });
  return IsDone ? std::ssize(Matches) : -1;
}

void rcc_take_matches(int *Numbers, rcc_task *Task, rcc_bool WantsLengths) {
  for (auto [Start, Length] : NativeRun::of(*Task).Texts.Matches)
    *Numbers++ = WantsLengths ? Length : Start;
}

rcc_reference rcc_substitute(rcc_task *Task, rcc_reference Reference, rcc_reference Source,
                             rcc_index Options, rcc_reference Replacement) {
  NativeRun &Run = NativeRun::of(*Task);
  const Pattern *Wanted = patternFor(Run, Source, Options);
  SEXP Old = objectOf(Reference), New = objectOf(Replacement);
  if (!maySearch(Wanted, Old) || New == NA_STRING || !isAscii(New) ||
      !isSure(textOf(New), *Wanted, Options))
    return 0;
  if (Old == NA_STRING)
    return Reference;
  const llvm::StringRef Text = textOf(Old);
  Strings::Draft &Next = Run.Texts.Next;
  rcc_begin_text(Task);
  Next.HasUtf8 = !isAscii(Old);
  std::optional<std::size_t> Done;
  const bool IsSure = forEachMatch(*Wanted, Text, Options, [&](const Pattern::Match &Match) {
    Next.append(Text.slice(Done.value_or(0), Match.Begin));
    appendReplacement(Next, textOf(New), Text, Match);
    Done = Match.End;
  });
  if (!IsSure || !Done)
    return IsSure ? Reference : 0;
  Next.append(Text.drop_front(*Done));
  return rcc_finish_text(Task);
}

rcc_index rcc_split(rcc_task *Task, const rcc_reference *X, rcc_index Count, rcc_reference Source,
                    rcc_index Options) {
  NativeRun &Run = NativeRun::of(*Task);
  const bool IsEmpty = objectOf(Source) == R_BlankString && Options != (RCC_FIXED | RCC_PERL);
  const Pattern *Wanted = IsEmpty ? nullptr : patternFor(Run, Source, Options);
  Run.Texts.Pieces.clear();
  bool IsDone = false;
  fits([&] {
    IsDone = llvm::all_of(llvm::ArrayRef(X, Count), [&](rcc_reference Each) {
      SEXP Text = objectOf(Each);
      return (IsEmpty ? isUnique(Text) || isMarkedUtf8(Text) : maySearch(Wanted, Text)) &&
             split(Run, Text, Wanted);
    });
  });
  return IsDone && Run.Texts.Pieces.size() <= INT_MAX ? std::ssize(Run.Texts.Pieces) : -1;
}

void rcc_take_pieces(rcc_reference *Pieces, rcc_task *Task) {
  llvm::copy(NativeRun::of(*Task).Texts.Pieces, Pieces);
}
