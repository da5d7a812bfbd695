// Collation.cpp: asks R in which order strings come, and remembers what it has said.
//
// Only a callback could change the locale during a run, so a run that has any remembers nothing.
#include "bridge/execute/NativeRun.h"
#include "rt_headers/rcc_string.h"

using namespace rcc;

namespace {

constexpr std::size_t AsciiCharacters = 128;

bool isLetter(SEXP String) { return LENGTH(String) == 1 && isAscii(String); }
std::size_t codeOf(SEXP Letter) { return textOf(Letter).bytes_begin()[0]; }

/// `First < Second`, for protected vectors.
SEXP compareInR(SEXP First, SEXP Second) {
  static SEXP Less = baseFunction("<");
  SEXP Answers = Rf_eval(PROTECT(Rf_lang3(Less, First, Second)), R_BaseEnv);
  UNPROTECT(1);
  return Answers;
}

rcc_index askR(NativeRun &Run, SEXP First, SEXP Second) {
  rcc_index Answer = -1;
  Run.attempt([&] {
    SEXP Left = PROTECT(Rf_ScalarString(First)), Right = PROTECT(Rf_ScalarString(Second));
    Answer = LOGICAL_ELT(compareInR(Left, Right), 0) == TRUE;
    UNPROTECT(2);
  });
  return Answer;
}

/// The tables cost about as much as a few questions.
bool remembers(NativeRun &Run) {
  constexpr std::size_t FewQuestions = 16, Places = 1024;
  Strings &Texts = Run.Texts;
  if (Run.Calls || ++Texts.Collated <= FewQuestions)
    return false;
  return !Texts.Verdicts.empty() || fits([&] {
    Texts.LetterVerdicts.resize(AsciiCharacters * AsciiCharacters, -1);
    Texts.Verdicts.resize(Places);
  });
}

/// A counting sort. False if two different letters collate alike.
bool orderLetters(int *Order, rcc_task *Task, llvm::ArrayRef<SEXP> Letters, bool Decreasing) {
  std::array<int, AsciiCharacters> Places{};
  llvm::SmallVector<rcc_reference, AsciiCharacters> Distinct;
  for (SEXP Each : Letters) {
    if (Places[codeOf(Each)]++ > 0)
      continue;
    const rcc_reference New = referenceTo(Each);
    auto *After = llvm::partition_point(
        Distinct, [&](rcc_reference Known) { return rcc_precedes(Task, Known, New) == 1; });
    if (After != Distinct.end() && rcc_precedes(Task, New, *After) != 1)
      return false;
    Distinct.insert(After, New);
  }
  if (Decreasing)
    std::ranges::reverse(Distinct);
  int Next = 0;
  for (const rcc_reference Each : Distinct)
    Next += std::exchange(Places[codeOf(objectOf(Each))], Next);
  for (auto [Position, Each] : llvm::enumerate(Letters))
    Order[Places[codeOf(Each)]++] = static_cast<int>(Position) + 1;
  return true;
}

/// Whether no neighbours in that order, which counts from 0, differ and yet collate alike.
bool isStrict(llvm::ArrayRef<int> Order, llvm::ArrayRef<SEXP> All, bool Decreasing) {
  const R_xlen_t Pairs = std::max<R_xlen_t>(std::ssize(All) - 1, 0);
  SEXP Low = PROTECT(Rf_allocVector(STRSXP, Pairs)), High = PROTECT(Rf_allocVector(STRSXP, Pairs));
  for (R_xlen_t I = 0; I < Pairs; ++I) {
    SET_STRING_ELT(Decreasing ? High : Low, I, All[Order[I]]);
    SET_STRING_ELT(Decreasing ? Low : High, I, All[Order[I + 1]]);
  }
  SEXP Answers = compareInR(Low, High);
  UNPROTECT(2);
  for (R_xlen_t I = 0; I < Pairs; ++I)
    if (LOGICAL_ELT(Answers, I) == FALSE && All[Order[I]] != All[Order[I + 1]])
      return false;
  return true;
}

} // namespace

rcc_index rcc_precedes(rcc_task *Task, rcc_reference A, rcc_reference B) {
  SEXP X = objectOf(A), Y = objectOf(B);
  if (!isUnique(X) || !isUnique(Y))
    return -1;
  if (X == Y)
    return 0;
  NativeRun &Run = NativeRun::of(*Task);
  if (!remembers(Run))
    return askR(Run, X, Y);
  if (isLetter(X) && isLetter(Y)) {
    std::int8_t &Known = Run.Texts.LetterVerdicts[codeOf(X) * AsciiCharacters + codeOf(Y)];
    if (Known < 0)
      Known = static_cast<std::int8_t>(askR(Run, X, Y));
    return Known;
  }
  std::vector<Strings::Verdict> &Verdicts = Run.Texts.Verdicts;
  Strings::Verdict &Known = Verdicts[llvm::hash_combine(A, B) % Verdicts.size()];
  if (Known.First == X && Known.Second == Y)
    return Known.Precedes;
  const rcc_index Answer = askR(Run, X, Y);
  if (Answer >= 0)
    Known = {X, Y, Answer == 1};
  return Answer;
}

rcc_bool rcc_order_strings(int *Order, rcc_task *Task, const rcc_reference *X, rcc_index Count,
                           rcc_bool Decreasing, rcc_bool IsStrict) {
  constexpr rcc_index Many = 256; // Beyond this, nearly all of R's time goes into collating.
  NativeRun &Run = NativeRun::of(*Task);
  const llvm::ArrayRef<SEXP> All(reinterpret_cast<const SEXP *>(X), Count);
  if (!Run.Calls && llvm::all_of(All, isLetter) && orderLetters(Order, Task, All, Decreasing))
    return true;
  if (Count > Many || !llvm::all_of(All, [](SEXP Each) { return isUnique(Each) || isUtf8(Each); }))
    return false;
  bool IsDone = false;
  Run.attemptQuietly([&] {
    SEXP Vector = PROTECT(Rf_allocVector(STRSXP, Count));
    for (R_xlen_t I = 0; I < Count; ++I)
      SET_STRING_ELT(Vector, I, All[I]);
    R_orderVector1(Order, static_cast<int>(Count), Vector, TRUE, Decreasing ? TRUE : FALSE);
    IsDone = !IsStrict || isStrict({Order, All.size()}, All, Decreasing);
    UNPROTECT(1);
  });
  for (int &Position : llvm::MutableArrayRef(Order, IsDone ? Count : 0))
    ++Position;
  return IsDone;
}
