#include "bridge/classes/Numerals.h"

#include "bridge/classes/Columns.h"

#include <charconv>
#include <cmath>

namespace rcc::classes {
namespace {

SEXP spell(int Number, int Earlier) {
  constexpr int MostDigits = 12;
  char Text[2 * MostDigits + 1];
  char *End = std::to_chars(Text, Text + MostDigits, Number).ptr;
  if (Earlier > 0) {
    *End++ = '.';
    End = std::to_chars(End, End + MostDigits, Earlier).ptr;
  }
  return stringOf({Text, End});
}

/// Whether R would write each with digits alone.
bool areNumerals(SEXP Vector) {
  constexpr double FirstWithExponent = 1e5;
  static SEXP Penalty = Rf_install("scipen");
  if (TYPEOF(Vector) == INTSXP)
    return !llvm::is_contained(integersOf(Vector), NA_INTEGER);
  return TYPEOF(Vector) == REALSXP && wholeOf(Rf_GetOption1(Penalty)).value_or(-1) >= 0 &&
         llvm::all_of(doublesOf(Vector), [](double Each) {
           return Each == std::floor(Each) && std::fabs(Each) < FirstWithExponent;
         });
}

} // namespace

// Resampling asks for the same strings again and again, and making one takes R long.
SEXP numeral(int Number, int Earlier) {
  constexpr int MostNumbers = 4096, MostUses = 4;
  static SEXP Known = nullptr;
  if (Number < 0 || Number >= MostNumbers || Earlier >= MostUses)
    return spell(Number, Earlier);
  if (!Known)
    R_PreserveObject(Known = Rf_allocVector(STRSXP, R_xlen_t{MostNumbers} * MostUses));
  const int Position = Number * MostUses + Earlier;
  if (STRING_ELT(Known, Position) == R_BlankString)
    SET_STRING_ELT(Known, Position, spell(Number, Earlier));
  return STRING_ELT(Known, Position);
}

SEXP asText(SEXP Vector) {
  if (!areNumerals(Vector))
    return Rf_coerceVector(Vector, STRSXP);
  SEXP Texts = PROTECT(Rf_allocVector(STRSXP, XLENGTH(Vector)));
  for (auto [Position, Each] : llvm::enumerate(doublesOf(Vector)))
    SET_STRING_ELT(Texts, Position, numeral(static_cast<int>(Each)));
  UNPROTECT(1);
  return Texts;
}

} // namespace rcc::classes
