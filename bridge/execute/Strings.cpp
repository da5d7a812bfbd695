// Strings.cpp: the host's side of rt_headers/rcc_string.h.
//
// Only text that is ASCII or valid UTF-8 is looked into. R's collector cannot see compiled code's
// registers and buffers, so each string that is made, or is overwritten in an R vector, is kept.
#include "bridge/execute/Strings.h"

#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "rt_headers/rcc_list.h"
#include "rt_headers/rcc_scalar.h"
#include "rt_headers/rcc_string.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/DJB.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <langinfo.h>

using namespace rcc;

namespace {

llvm::StringRef textOf(SEXP String) { return {CHAR(String), static_cast<size_t>(LENGTH(String))}; }

bool isUnique(SEXP String) { return String == NA_STRING || isAscii(String); }

bool isUtf8(SEXP String) {
  cetype_t Encoding = Rf_getCharCE(String);
  const auto *Begin = textOf(String).bytes_begin();
  return (Encoding == CE_UTF8 ||
          (Encoding == CE_NATIVE && std::strcmp(nl_langinfo(CODESET), "UTF-8") == 0)) &&
         llvm::isLegalUTF8String(&Begin, textOf(String).bytes_end());
}

/// Runs `Work`, which allocates with `new`. False if there was no memory.
bool fits(llvm::function_ref<void()> Work) try {
  Work();
  return true;
} catch (const std::bad_alloc &) {
  return false;
}

rcc_reference makeString(NativeRun &Run, llvm::StringRef Text, cetype_t Encoding) {
  static std::array<SEXP, 128> Letters; // Symbols are never freed, and neither are their names.
  bool IsLetter = Text.size() == 1 && Text.bytes_begin()[0] < Letters.size();
  SEXP Made = IsLetter ? Letters[Text.bytes_begin()[0]] : nullptr;
  if (Made || Run.keepsMany() || Text.size() > INT_MAX)
    return referenceTo(Made);
  SEXP *Recent = Run.Texts.recentLike(Text);
  if (Recent && *Recent && textOf(*Recent) == Text)
    return referenceTo(*Recent);
  Run.attempt([&] {
    SEXP New = Rf_mkCharLenCE(Text.data(), static_cast<int>(Text.size()), Encoding);
    Made = Run.Kept.keep(New, Text.size());
    if (IsLetter)
      Letters[Text.bytes_begin()[0]] = PRINTNAME(Rf_installChar(Made));
  });
  if (Recent)
    *Recent = Made;
  return referenceTo(Made);
}

/// Null unless `Text` is valid UTF-8.
Strings::Cursor *cursorIn(NativeRun &Run, SEXP Text) {
  Strings::Cursor &Place = Run.Texts.Latest;
  if (Place.Text != Text && isUtf8(Text))
    Place = {Text, llvm::count_if(textOf(Text).bytes(), [](unsigned B) { return B >> 6U != 2; })};
  return Place.Text == Text ? &Place : nullptr;
}

std::int64_t offsetOf(Strings::Cursor &Place, std::int64_t Character) {
  const auto *Bytes = textOf(Place.Text).bytes_begin();
  for (const int Step = Character < Place.Character ? -1 : 1; Place.Character != Character;
       Place.Character += Step)
    do
      Place.Byte += Step;
    while (Bytes[Place.Byte] >> 6U == 2);
  return Place.Byte;
}

/// R writes a double in full unless it is shorter with an exponent, as 100000 is, by more than the
/// option `scipen`. That takes five zeros at its end.
bool isSpeltAsInteger(double Number) {
  constexpr int FiveZeros = 100000;
  static SEXP Option = Rf_install("scipen");
  if (!rcc_fits_integer(Number) || std::trunc(Number) != Number ||
      (Number != 0 && static_cast<int>(Number) % FiveZeros == 0))
    return false;
  SEXP Penalty = Rf_GetOption1(Option);
  return (TYPEOF(Penalty) == INTSXP || TYPEOF(Penalty) == REALSXP) && !ALTREP(Penalty) &&
         XLENGTH(Penalty) == 1 && Rf_asReal(Penalty) >= 0 && Rf_asReal(Penalty) <= FiveZeros;
}

void append(rcc_task *Task, llvm::StringRef Text) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  Next.NeedsR |= !fits([&] { Next.Text += Text; });
}

} // namespace

// ---- Keeping

SEXP *Strings::recentLike(llvm::StringRef Text) {
  constexpr std::size_t FewMade = 64, Places = 1024, Longest = 8;
  if (++Made <= FewMade || Text.size() > Longest || !llvm::isASCII(Text) ||
      (Recent.empty() && !fits([&] { Recent.resize(Places); })))
    return nullptr;
  return &Recent[llvm::djbHash(Text) % Places];
}

rcc_bool rcc_prepare_store(rcc_task *Public, rcc_index Number, rcc_index Index,
                           rcc_reference Text) {
  auto *Vector = static_cast<SEXP>(static_cast<Task *>(Public)->Buffers[Number].Object);
  if (!Vector || Index >= XLENGTH(Vector)) // R sees nothing of its spare room.
    return true;
  NativeRun &Run = NativeRun::of(*Public);
  SEXP Old = STRING_ELT(Vector, Index);
  if (!Run.Kept.hasKeptOnce(Old) && !Run.attempt([&] { Run.Kept.keepOnce(Old); }))
    return false;
  SET_STRING_ELT(Vector, Index, objectOf(Text));
  return true;
}

void NativeRun::restore(rcc_reference *Element, rcc_reference Old) {
  for (const Buffer &Each : llvm::concat<Buffer>(Work->Buffers, Work->Outgrown))
    if (auto *Vector = static_cast<SEXP>(Each.Object); Vector && TYPEOF(Vector) == STRSXP) {
      auto Index =
          (std::bit_cast<std::uintptr_t>(Element) - std::bit_cast<std::uintptr_t>(Each.Data)) /
          sizeof(SEXP);
      if (std::cmp_less(Index, XLENGTH(Vector)))
        SET_STRING_ELT(Vector, static_cast<R_xlen_t>(Index), objectOf(Old));
    }
  *Element = Old;
}

// ---- Comparing

rcc_index rcc_same_text(rcc_reference A, rcc_reference B) {
  SEXP X = objectOf(A), Y = objectOf(B);
  if (isUnique(X) || isUnique(Y) || Rf_getCharCE(X) == Rf_getCharCE(Y))
    return X == Y;
  return isUtf8(X) && isUtf8(Y) ? textOf(X) == textOf(Y) : -1;
}

rcc_index rcc_precedes(rcc_task *Task, rcc_reference A, rcc_reference B) {
  rcc_index Answer = -1;
  SEXP X = objectOf(A), Y = objectOf(B);
  if (isUnique(X) && isUnique(Y))
    NativeRun::of(*Task).attempt([&] {
      static SEXP Less = baseFunction("<");
      SEXP Call = PROTECT(Rf_lang3(Less, R_NilValue, R_NilValue));
      SETCADR(Call, Rf_ScalarString(X));
      SETCADDR(Call, Rf_ScalarString(Y));
      Answer = LOGICAL_ELT(Rf_eval(Call, R_BaseEnv), 0) == TRUE;
      UNPROTECT(1);
    });
  return Answer;
}

void StringIndex::build(llvm::ArrayRef<SEXP> Strings) {
  ByAddress.reserve(Strings.size() / 2); // Growing costs more than the room that duplicates waste.
  int Position = 0;
  for (SEXP Each : Strings)
    if (++Position; isUnique(Each))
      ByAddress.try_emplace(Each, Position);
    else if (isUtf8(Each))
      ByText.try_emplace(textOf(Each), Position);
    else
      HasForeign = true;
  IsBuilt = true;
}

std::int64_t StringIndex::find(llvm::ArrayRef<SEXP> Strings, SEXP Wanted) {
  constexpr int FewSearches = 16;
  constexpr std::size_t FewStrings = 16;
  if (!IsBuilt && isUnique(Wanted) && (Strings.size() <= FewStrings || ++Searches <= FewSearches)) {
    const SEXP *Found = llvm::find(Strings, Wanted);
    return Found == Strings.end() ? 0 : Found - Strings.begin() + 1;
  }
  if (!IsBuilt && !fits([&] { build(Strings); }))
    return -1;
  if (const int Position = ByAddress.lookup(Wanted); Position != 0 || isUnique(Wanted))
    return Position;
  return !HasForeign && isUtf8(Wanted) ? ByText.lookup(textOf(Wanted)) : -1;
}

rcc_bool rcc_match_strings(int *Positions, const rcc_reference *X, rcc_index Count,
                           const rcc_reference *Table, rcc_index Size) {
  StringIndex Index;
  for (rcc_index I = 0; I < Count; ++I) {
    Positions[I] = static_cast<int>(Index.find(
        {reinterpret_cast<const SEXP *>(Table), static_cast<size_t>(Size)}, objectOf(X[I])));
    if (Positions[I] < 0)
      return false;
  }
  return true;
}

// ---- Taking apart

rcc_index rcc_count_bytes(rcc_reference Text) { return LENGTH(objectOf(Text)); }

rcc_index rcc_count_characters(rcc_task *Task, rcc_reference Text) {
  if (isUnique(objectOf(Text)))
    return rcc_count_bytes(Text);
  const Strings::Cursor *Place = cursorIn(NativeRun::of(*Task), objectOf(Text));
  return Place ? Place->Characters : -1;
}

void rcc_bytes_of(unsigned char *Bytes, rcc_reference Text) {
  llvm::copy(textOf(objectOf(Text)).bytes(), Bytes);
}

void rcc_code_points_of(int *Points, rcc_reference Text) {
  llvm::StringRef Whole = textOf(objectOf(Text));
  if (isAscii(objectOf(Text)))
    return static_cast<void>(llvm::copy(Whole.bytes(), Points));
  llvm::UTF32 Point = 0;
  for (const auto *Next = Whole.bytes_begin(); Next != Whole.bytes_end();
       *Points++ = static_cast<int>(Point))
    llvm::convertUTF8Sequence(&Next, Whole.bytes_end(), &Point, llvm::strictConversion);
}

rcc_reference rcc_substring(rcc_task *Task, rcc_reference Text, rcc_index First, rcc_index Last) {
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Whole = objectOf(Text);
  if (Whole == NA_STRING || First == RCC_NA_INT || Last == RCC_NA_INT)
    return referenceTo(NA_STRING);
  rcc_index Characters = rcc_count_characters(Task, Text);
  if (Characters < 0)
    return 0;
  First = std::max<rcc_index>(First, 1) - 1;
  Last = std::min(Last, Characters);
  if (First >= Last)
    return referenceTo(R_BlankString);
  if (isAscii(Whole))
    return makeString(Run, textOf(Whole).slice(First, Last), CE_NATIVE);
  First = offsetOf(Run.Texts.Latest, First);
  return makeString(Run, textOf(Whole).slice(First, offsetOf(Run.Texts.Latest, Last)),
                    Rf_getCharCE(Whole));
}

// ---- Putting together

void rcc_begin_text(rcc_task *Task) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  Next.Text.clear();
  Next.HasUtf8 = Next.HasNative = Next.NeedsR = false;
}

void rcc_append_string(rcc_task *Task, rcc_reference Text, rcc_bool IsWanted) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  SEXP Piece = objectOf(Text);
  if (!isUnique(Piece)) {
    (Rf_getCharCE(Piece) == CE_UTF8 ? Next.HasUtf8 : Next.HasNative) = true;
    Next.NeedsR |= !isUtf8(Piece);
  }
  if (IsWanted)
    append(Task, textOf(Piece));
}

void rcc_append_number(rcc_task *Task, double Number, rcc_index Type) {
  if (rcc_is_na_real(Number) || Type == RCC_LOGICAL)
    return append(Task, rcc_is_nan(Number) ? "NA" : Number != 0 ? "TRUE" : "FALSE");
  if (Type == RCC_INTEGER || isSpeltAsInteger(Number))
    return append(Task, std::to_string(static_cast<int>(Number)));
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Spelt = nullptr; // It depends on options.
  Run.attempt([&] {
    SEXP Vector = PROTECT(Rf_coerceVector(PROTECT(Rf_ScalarReal(Number)), STRSXP));
    Spelt = STRING_ELT(Vector, 0);
    UNPROTECT(2);
  });
  if (Spelt)
    rcc_append_string(Task, referenceTo(Spelt), true);
  Run.Texts.Next.NeedsR |= !Spelt;
}

void rcc_append_code_point(rcc_task *Task, int Point) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> Bytes{};
  char *End = Bytes.data();
  Next.HasUtf8 = true;
  Next.NeedsR |= Point <= 0 || !llvm::ConvertCodePointToUTF8(Point, End);
  append(Task, {Bytes.data(), static_cast<size_t>(End - Bytes.data())});
}

rcc_reference rcc_finish_text(rcc_task *Task) {
  NativeRun &Run = NativeRun::of(*Task);
  const Strings::Draft &Next = Run.Texts.Next;
  return Next.NeedsR ? 0 : makeString(Run, Next.Text, Next.HasUtf8 ? CE_UTF8 : CE_NATIVE);
}

// ---- Labels

SEXP Strings::labelsFrom(llvm::ArrayRef<Snapshot> Inputs, rcc_index Source) const {
  if (Source >= RCC_FIRST_MET_SOURCE)
    return Met[Source - RCC_FIRST_MET_SOURCE];
  const auto [Number, Dimension] = std::div(static_cast<int>(Source) - 1, RCC_OWN_STRINGS + 1);
  const Snapshot &Input = Inputs[Number];
  return Dimension == RCC_OWN_STRINGS ? Input.Object
         : Input.Rank == 0            ? Input.Labels
                                      : VECTOR_ELT(Input.Labels, Dimension);
}

rcc_index Strings::sourceOf(SEXP Names) {
  rcc_index Source = -1;
  fits([&] {
    const rcc_index Next = RCC_FIRST_MET_SOURCE + std::ssize(Met);
    if (Next < RCC_LABEL_SOURCES && !MetSources.contains(Names)) {
      Met.push_back(Names);
      MetSources[Names] = Next;
    }
    Source = MetSources.lookup_or(Names, -1);
  });
  return Source;
}

rcc_reference *rcc_labels(rcc_task *Task, rcc_index First) {
  if (First == 0)
    return reinterpret_cast<rcc_reference *>(&R_NaString);
  NativeRun &Run = NativeRun::of(*Task);
  SEXP Names = Run.Texts.labelsFrom(Run.Inputs, First % RCC_LABEL_SOURCES);
  auto *All = static_cast<rcc_reference *>(rcc_elements_of(Task, referenceTo(Names)));
  return All ? All + First / RCC_LABEL_SOURCES : nullptr;
}

rcc_index rcc_find_label(rcc_task *Task, rcc_index Source, rcc_reference Name) {
  if (Source == 0 || Source >= RCC_LABEL_SOURCES)
    return 0;
  NativeRun &Run = NativeRun::of(*Task);
  const auto *Names = reinterpret_cast<const SEXP *>(rcc_labels(Task, Source));
  SEXP Wanted = objectOf(Name);
  rcc_index Found = 0;
  if (Names && Wanted != NA_STRING && Wanted != R_BlankString)
    fits([&] {
      auto Count = static_cast<size_t>(XLENGTH(Run.Texts.labelsFrom(Run.Inputs, Source)));
      Found = Run.Texts.Labels[Source].find({Names, Count}, Wanted);
    });
  return std::max<rcc_index>(Found, 0);
}

std::vector<HostSymbol> rcc::stringSymbols() {
  return {hostSymbol("rcc_na_string", &R_NaString),
          hostSymbol("rcc_empty_string", &R_BlankString),
          RCC_HOST_SYMBOL(rcc_same_text),
          RCC_HOST_SYMBOL(rcc_precedes),
          RCC_HOST_SYMBOL(rcc_match_strings),
          RCC_HOST_SYMBOL(rcc_count_bytes),
          RCC_HOST_SYMBOL(rcc_count_characters),
          RCC_HOST_SYMBOL(rcc_bytes_of),
          RCC_HOST_SYMBOL(rcc_code_points_of),
          RCC_HOST_SYMBOL(rcc_substring),
          RCC_HOST_SYMBOL(rcc_begin_text),
          RCC_HOST_SYMBOL(rcc_append_string),
          RCC_HOST_SYMBOL(rcc_append_number),
          RCC_HOST_SYMBOL(rcc_append_code_point),
          RCC_HOST_SYMBOL(rcc_finish_text),
          RCC_HOST_SYMBOL(rcc_prepare_store),
          RCC_HOST_SYMBOL(rcc_labels),
          RCC_HOST_SYMBOL(rcc_find_label)};
}
