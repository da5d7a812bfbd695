// Strings.cpp: the host's side of rt_headers/rcc_string.h.
//
// Only text that is ASCII or valid UTF-8 is looked into. R's collector cannot see compiled code's
// registers and buffers, so each string that is made, or is overwritten in an R vector, gets a
// root. Collation.cpp, Formats.cpp, Labels.cpp and Patterns.cpp have the rest of the routines.
#include "bridge/execute/Strings.h"

#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "rt_headers/rcc_scalar.h"
#include "rt_headers/rcc_string.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/DJB.h"

#include <bit>
#include <cstring>
#include <cwctype>
#include <langinfo.h>

using namespace rcc;

bool rcc::isUtf8(SEXP String) {
  cetype_t Encoding = Rf_getCharCE(String);
  const auto *Begin = textOf(String).bytes_begin();
  return (Encoding == CE_UTF8 ||
          (Encoding == CE_NATIVE && std::strcmp(nl_langinfo(CODESET), "UTF-8") == 0)) &&
         llvm::isLegalUTF8String(&Begin, textOf(String).bytes_end());
}

bool rcc::hasPlainCases() { return std::towupper(L'i') == L'I' && std::towlower(L'I') == L'i'; }

bool rcc::fits(llvm::function_ref<void()> Work) try {
  Work();
  return true;
} catch (const std::bad_alloc &) {
  return false;
}

rcc_reference rcc::makeString(NativeRun &Run, llvm::StringRef Text, cetype_t Encoding) {
  static std::array<SEXP, 128> Letters; // Symbols are never freed, and neither are their names.
  bool IsLetter = Text.size() == 1 && Text.bytes_begin()[0] < Letters.size();
  SEXP Made = IsLetter ? Letters[Text.bytes_begin()[0]] : Text.empty() ? R_BlankString : nullptr;
  if (Made || Text.size() > INT_MAX)
    return referenceTo(Made);
  SEXP *Recent = Run.Texts.recentLike(Text);
  if (Recent && *Recent && textOf(*Recent) == Text)
    return referenceTo(*Recent);
  Run.attempt([&] {
    SEXP New = Rf_mkCharLenCE(Text.data(), static_cast<int>(Text.size()), Encoding);
    Made = Run.Made.keep(New, Text.size());
    if (IsLetter)
      Letters[Text.bytes_begin()[0]] = PRINTNAME(Rf_installChar(Made));
  });
  if (Recent)
    *Recent = Made;
  return referenceTo(Made);
}

namespace {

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

bool isPlainText(SEXP String) { return String != NA_STRING && isAscii(String); }

/// The string that `Edit` makes of a copy of the text.
rcc_reference edited(rcc_task *Task, SEXP Old, llvm::function_ref<void(std::string &)> Edit) {
  NativeRun &Run = NativeRun::of(*Task);
  std::string &Text = Run.Texts.Next.Text;
  if (!isAscii(Old) || !fits([&] { Edit(Text = textOf(Old)); }))
    return 0;
  return Text == textOf(Old) ? referenceTo(Old) : makeString(Run, Text, CE_NATIVE);
}

/// The characters that an argument of chartr() lists, with its ranges spelt out. False if one of
/// those runs backwards.
bool listCharacters(llvm::StringRef Given, llvm::SmallVectorImpl<char> &All) {
  while (!Given.empty()) {
    const bool IsRange = Given.size() > 2 && Given[1] == '-';
    if (IsRange && Given[2] < Given[0])
      return false;
    for (int Each = Given.bytes_begin()[0]; Each <= Given[IsRange ? 2 : 0]; ++Each)
      All.push_back(static_cast<char>(Each));
    Given = Given.drop_front(IsRange ? 3 : 1);
  }
  return true;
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

void Strings::forgetAddresses() {
  llvm::fill(Recent, nullptr);
  llvm::fill(Verdicts, Verdict());
  Latest = {};
}

rcc_bool rcc_prepare_store(rcc_task *Public, rcc_index Number, rcc_index Index,
                           rcc_reference Text) {
  auto *Vector = static_cast<SEXP>(static_cast<Task *>(Public)->Buffers[Number].Object);
  if (!Vector || Index >= XLENGTH(Vector)) // R sees nothing of its spare room.
    return true;
  NativeRun &Run = NativeRun::of(*Public);
  SEXP Old = STRING_ELT(Vector, Index);
  if (Old != R_BlankString && Old != NA_STRING && Old != objectOf(Text) &&
      !Run.attempt([&] { Run.Made.keep(Old); }))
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

rcc_index rcc_has_affix(rcc_reference Text, rcc_reference Affix, rcc_bool AtEnd) {
  SEXP Whole = objectOf(Text), Part = objectOf(Affix);
  if (!(isUnique(Whole) || isUtf8(Whole)) || !(isUnique(Part) || isUtf8(Part)))
    return -1;
  return AtEnd ? textOf(Whole).ends_with(textOf(Part)) : textOf(Whole).starts_with(textOf(Part));
}

void StringIndex::extend(llvm::ArrayRef<SEXP> Strings) {
  if (Indexed == 0) // Growing costs more than the room that duplicates waste.
    ByAddress.reserve(Strings.size() / 2);
  for (; Indexed < Strings.size(); ++Indexed)
    if (SEXP Each = Strings[Indexed]; isUnique(Each))
      ByAddress.try_emplace(Each, Indexed + 1);
    else if (isUtf8(Each))
      ByText.try_emplace(textOf(Each), Indexed + 1);
    else
      HasForeign = true;
}

std::int64_t StringIndex::find(llvm::ArrayRef<SEXP> Strings, SEXP Wanted) {
  constexpr int FewSearches = 16;
  constexpr std::size_t FewStrings = 16;
  if (Indexed == 0 && isUnique(Wanted) &&
      (Strings.size() <= FewStrings || ++Searches <= FewSearches)) {
    const SEXP *Found = llvm::find(Strings, Wanted);
    return Found == Strings.end() ? 0 : Found - Strings.begin() + 1;
  }
  if (Indexed < Strings.size() && !fits([&] { extend(Strings); }))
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

// ---- Changing

rcc_reference rcc_change_case(rcc_task *Task, rcc_reference Text, rcc_bool ToUpper) {
  if (objectOf(Text) == NA_STRING)
    return Text;
  if (!hasPlainCases())
    return 0;
  return edited(Task, objectOf(Text), [&](std::string &Letters) {
    for (char &Each : Letters)
      Each = ToUpper ? llvm::toUpper(Each) : llvm::toLower(Each);
  });
}

rcc_reference rcc_translate(rcc_task *Task, rcc_reference Text, rcc_reference From,
                            rcc_reference To) {
  llvm::SmallVector<char, 128> Old, New;
  bool AreValid = isPlainText(objectOf(From)) && isPlainText(objectOf(To));
  if (!AreValid || !fits([&] {
        AreValid = listCharacters(textOf(objectOf(From)), Old) &&
                   listCharacters(textOf(objectOf(To)), New) && Old.size() <= New.size();
      }) ||
      !AreValid)
    return 0;
  std::array<char, 128> Table{};
  for (auto [Before, After] : llvm::zip(Old, New))
    Table[Before] = After;
  if (objectOf(Text) == NA_STRING)
    return Text;
  return edited(Task, objectOf(Text), [&](std::string &Letters) {
    for (char &Each : Letters)
      Each = Table[Each] ? Table[Each] : Each;
  });
}

rcc_reference rcc_repeat_text(rcc_task *Task, rcc_reference Text, rcc_index Times) {
  constexpr rcc_index Longest = 1 << 24;
  SEXP Part = objectOf(Text);
  if (Part == NA_STRING || Times == RCC_NA_INT)
    return referenceTo(NA_STRING);
  if (Times < 0 || Times * LENGTH(Part) > Longest)
    return 0;
  NativeRun &Run = NativeRun::of(*Task);
  std::string &Whole = Run.Texts.Next.Text;
  const std::size_t Size = Times * LENGTH(Part);
  const bool IsMade = fits([&] {
    Whole.reserve(Size);
    Whole = textOf(Part).take_front(Size);
    while (Whole.size() < Size)
      Whole.append(Whole, 0, Size - Whole.size());
  });
  return IsMade ? makeString(Run, Whole, Rf_getCharCE(Part)) : 0;
}

rcc_reference rcc_overwrite(rcc_task *Task, rcc_reference Text, rcc_index First, rcc_index Last,
                            rcc_reference Part) {
  if (objectOf(Text) == NA_STRING || !isPlainText(objectOf(Part)) || First < 1 || Last < 0)
    return 0;
  return edited(Task, objectOf(Text), [&](std::string &Letters) {
    const rcc_index Count = std::min<rcc_index>(Last, std::ssize(Letters)) - First + 1;
    if (Count > 0)
      llvm::copy(textOf(objectOf(Part)).take_front(Count), Letters.begin() + First - 1);
  });
}

// ---- Putting together

void rcc_begin_text(rcc_task *Task) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  Next.Text.clear();
  Next.HasUtf8 = Next.NeedsR = false;
}

void rcc_append_string(rcc_task *Task, rcc_reference Text, rcc_bool IsWanted) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  SEXP Piece = objectOf(Text);
  if (!isUnique(Piece)) {
    Next.HasUtf8 |= Rf_getCharCE(Piece) == CE_UTF8;
    Next.NeedsR |= !isUtf8(Piece);
  }
  if (IsWanted)
    Next.append(textOf(Piece));
}

void rcc_append_code_point(rcc_task *Task, int Point) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> Bytes{};
  char *End = Bytes.data();
  Next.HasUtf8 = true;
  Next.NeedsR |= Point <= 0 || !llvm::ConvertCodePointToUTF8(Point, End);
  Next.append({Bytes.data(), static_cast<size_t>(End - Bytes.data())});
}

void rcc_append_byte(rcc_task *Task, int Byte) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  const char Character = static_cast<char>(Byte);
  Next.NeedsR |= Byte == 0;
  Next.append({&Character, 1});
}

rcc_reference rcc_finish_text(rcc_task *Task) {
  NativeRun &Run = NativeRun::of(*Task);
  const Strings::Draft &Next = Run.Texts.Next;
  return Next.NeedsR ? 0 : makeString(Run, Next.Text, Next.HasUtf8 ? CE_UTF8 : CE_NATIVE);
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
          RCC_HOST_SYMBOL(rcc_find_label),
          RCC_HOST_SYMBOL(rcc_order_strings),
          RCC_HOST_SYMBOL(rcc_has_affix),
          RCC_HOST_SYMBOL(rcc_parse_number),
          RCC_HOST_SYMBOL(rcc_parse_integer),
          RCC_HOST_SYMBOL(rcc_change_case),
          RCC_HOST_SYMBOL(rcc_translate),
          RCC_HOST_SYMBOL(rcc_repeat_text),
          RCC_HOST_SYMBOL(rcc_overwrite),
          RCC_HOST_SYMBOL(rcc_has_match),
          RCC_HOST_SYMBOL(rcc_locate_matches),
          RCC_HOST_SYMBOL(rcc_take_matches),
          RCC_HOST_SYMBOL(rcc_substitute),
          RCC_HOST_SYMBOL(rcc_split),
          RCC_HOST_SYMBOL(rcc_take_pieces),
          RCC_HOST_SYMBOL(rcc_append_byte),
          RCC_HOST_SYMBOL(rcc_begin_format),
          RCC_HOST_SYMBOL(rcc_format_string),
          RCC_HOST_SYMBOL(rcc_format_number),
          RCC_HOST_SYMBOL(rcc_finish_format),
          RCC_HOST_SYMBOL(rcc_add_label),
          RCC_HOST_SYMBOL(rcc_missing_label)};
}
