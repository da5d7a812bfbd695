// Formats.cpp: numbers as text, and text as numbers, for rt_headers/rcc_string.h.
#include "bridge/execute/NativeRun.h"
#include "rt_headers/rcc_scalar.h"
#include "rt_headers/rcc_string.h"

#include "llvm/ADT/StringExtras.h"

#include <R_ext/Utils.h>

#include <charconv>
#include <cmath>

using namespace rcc;

namespace {

constexpr int FiveZeros = 100000;

bool isWhole(double Number) { return rcc_fits_integer(Number) && std::trunc(Number) == Number; }

bool hasUsualPenalty() {
  static SEXP Option = Rf_install("scipen");
  SEXP Penalty = Rf_GetOption1(Option);
  return (TYPEOF(Penalty) == INTSXP || TYPEOF(Penalty) == REALSXP) && !ALTREP(Penalty) &&
         XLENGTH(Penalty) == 1 && Rf_asReal(Penalty) >= 0 && Rf_asReal(Penalty) <= FiveZeros;
}

/// R writes a double in full unless it is shorter with an exponent, as 100000 is, by more than the
/// option `scipen`. That takes five zeros at its end.
bool isSpeltAsInteger(NativeRun &Run, double Number) {
  if (!isWhole(Number) || (Number != 0 && static_cast<int>(Number) % FiveZeros == 0))
    return false;
  if (Run.Calls || !Run.Texts.SpellsInFull)
    Run.Texts.SpellsInFull = hasUsualPenalty();
  return *Run.Texts.SpellsInFull;
}

void appendInteger(Strings::Draft &Next, double Whole) {
  std::array<char, 16> Digits{};
  const char *End = std::to_chars(Digits.begin(), Digits.end(), static_cast<int>(Whole)).ptr;
  Next.append({Digits.data(), static_cast<std::size_t>(End - Digits.data())});
}

/// One conversion of a format, such as `%-8.2f`.
struct Field {
  llvm::StringRef Whole, Flags;
  unsigned Width = 0;
  std::optional<unsigned> Precision;
  char Conversion = 0;

  bool isOneOf(llvm::StringRef Conversions) const { return Conversions.contains(Conversion); }
};

/// Appends the text up to the next field, and leaves the format there.
void appendPlainPart(Strings::Draft &Next) {
  while (true) {
    const llvm::StringRef Plain = Next.Format.take_front(Next.Format.find('%'));
    Next.append(Plain);
    Next.Format = Next.Format.drop_front(Plain.size());
    if (!Next.Format.consume_front("%%"))
      return;
    Next.append("%");
  }
}

/// Its conversion is 0 if there is none, or it is for R.
Field nextField(Strings::Draft &Next) {
  constexpr unsigned Widest = 200, LongestField = 12;
  appendPlainPart(Next);
  llvm::StringRef Rest = Next.Format;
  if (!Rest.consume_front("%"))
    return {};
  Field Found{.Flags = Rest.take_front(Rest.find_first_not_of("-+ 0"))};
  Rest = Rest.drop_front(Found.Flags.size());
  Rest.consumeInteger(10, Found.Width);
  if (Rest.consume_front(".") && Rest.consumeInteger(10, Found.Precision.emplace()))
    return {};
  Found.Whole = Next.Format.take_front(Next.Format.size() - Rest.size() + 1);
  if (Rest.empty() || Found.Width > Widest || Found.Precision > Widest ||
      Found.Whole.size() > LongestField)
    return {};
  Found.Conversion = Rest.front();
  Next.Format = Rest.drop_front();
  return Found;
}

/// Fits to the field the text from `Begin` on. R counts what is not ASCII in a way of its own.
void fitText(Strings::Draft &Next, const Field &Wanted, std::size_t Begin) {
  if (Wanted.Whole.size() == 2)
    return;
  std::string &Text = Next.Text;
  Next.NeedsR |=
      !llvm::isASCII(llvm::StringRef(Text).drop_front(Begin)) ||
      !(Wanted.Flags.empty() || Wanted.Flags == "-") || !fits([&] {
        if (Wanted.Precision && Wanted.Conversion == 's')
          Text.resize(std::min(Text.size(), Begin + *Wanted.Precision));
        if (const std::size_t Size = Text.size() - Begin; Size < Wanted.Width)
          Text.insert(Wanted.Flags.empty() ? Begin : Text.size(), Wanted.Width - Size, ' ');
      });
}

template <typename Number>
void appendAsInC(Strings::Draft &Next, const Field &Wanted, Number Given) {
  std::array<char, 16> Format{};
  std::array<char, 640> Spelt; // The longest double has 309 digits before its point.
  llvm::copy(Wanted.Whole, Format.begin());
  const int Size = std::snprintf(Spelt.data(), Spelt.size(), Format.data(), Given);
  Next.NeedsR |= Size < 0;
  Next.append({Spelt.data(), static_cast<std::size_t>(std::max(Size, 0))});
}

} // namespace

// ---- Writing

void rcc_append_number(rcc_task *Task, double Number, rcc_index Type) {
  NativeRun &Run = NativeRun::of(*Task);
  Strings::Draft &Next = Run.Texts.Next;
  if (rcc_is_na_real(Number) || Type == RCC_LOGICAL)
    return Next.append(rcc_is_nan(Number) ? "NA" : Number != 0 ? "TRUE" : "FALSE");
  if (Type == RCC_INTEGER || isSpeltAsInteger(Run, Number))
    return appendInteger(Next, Number);
  SEXP Spelt = nullptr; // It depends on options.
  Run.attempt([&] {
    SEXP Vector = PROTECT(Rf_coerceVector(PROTECT(Rf_ScalarReal(Number)), STRSXP));
    Spelt = STRING_ELT(Vector, 0);
    UNPROTECT(2);
  });
  if (Spelt)
    rcc_append_string(Task, referenceTo(Spelt), true);
  Next.NeedsR |= !Spelt;
}

void rcc_begin_format(rcc_task *Task, rcc_reference Format) {
  constexpr std::size_t Longest = 4096;
  rcc_begin_text(Task);
  rcc_append_string(Task, Format, false);
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  Next.Format = textOf(objectOf(Format));
  Next.NeedsR |= objectOf(Format) == NA_STRING || Next.Format.size() > Longest;
}

void rcc_format_string(rcc_task *Task, rcc_reference Text) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  const Field Wanted = nextField(Next);
  const std::size_t Begin = Next.Text.size();
  constexpr int LongestPadded = 4096;
  Next.NeedsR |= Wanted.Conversion != 's' ||
                 (Wanted.Whole.size() > 2 && LENGTH(objectOf(Text)) > LongestPadded);
  rcc_append_string(Task, Text, true);
  fitText(Next, Wanted, Begin);
}

void rcc_format_number(rcc_task *Task, double Number, rcc_index Type) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  const Field Wanted = nextField(Next);
  const std::size_t Begin = Next.Text.size();
  const bool IsReal = Wanted.isOneOf("feEgG") && Type != RCC_LOGICAL;
  const bool IsInteger = Wanted.isOneOf(Type == RCC_LOGICAL ? "di" : "dioxX");
  if (IsReal && std::isfinite(Number))
    return appendAsInC(Next, Wanted, Number);
  if (IsInteger && isWhole(Number))
    return Wanted.Whole == "%d" ? appendInteger(Next, Number)
                                : appendAsInC(Next, Wanted, static_cast<int>(Number));
  if (Wanted.Conversion == 's')
    rcc_append_number(Task, Number, Type);
  else if (IsReal || (IsInteger && Type != RCC_DOUBLE && !Wanted.Precision))
    Next.append(rcc_is_na_real(Number) ? "NA"
                : rcc_is_nan(Number)   ? "NaN"
                : Number > 0           ? "Inf"
                                       : "-Inf");
  else
    Next.NeedsR = true;
  fitText(Next, Wanted, Begin);
}

rcc_reference rcc_finish_format(rcc_task *Task) {
  Strings::Draft &Next = NativeRun::of(*Task).Texts.Next;
  appendPlainPart(Next);
  return Next.Format.empty() ? rcc_finish_text(Task) : 0;
}

// ---- Reading

double rcc_parse_number(rcc_reference Text, rcc_bool IsLenient) {
  SEXP String = objectOf(Text);
  if (!isUnique(String))
    return RCC_NAN;
  const llvm::StringRef Whole = textOf(String).rtrim();
  if (String == NA_STRING || Whole.empty())
    return RCC_NA_REAL;
  if (std::uint32_t Small = 0; llvm::isDigit(Whole[0]) && !Whole.getAsInteger(10, Small))
    return Small;
  char *End = nullptr;
  const double Number = R_strtod(CHAR(String), &End);
  if (End != Whole.end())
    return IsLenient ? RCC_NA_REAL : RCC_NAN;
  return rcc_is_nan(Number) && !(IsLenient && rcc_is_na_real(Number)) ? RCC_NAN : Number;
}

double rcc_parse_integer(rcc_reference Text, rcc_index Base) {
  constexpr rcc_index LargestBase = 36;
  SEXP String = objectOf(Text);
  const llvm::StringRef Whole = textOf(String);
  // Whether `0b` is a prefix depends on how R was built.
  if (Base < 0 || Base == 1 || Base > LargestBase || !isUnique(String) || Whole.empty() ||
      (Base <= 2 && Whole.contains_insensitive('b')))
    return RCC_NAN;
  char *End = nullptr;
  const auto Number = static_cast<double>(std::strtoll(CHAR(String), &End, static_cast<int>(Base)));
  return String != NA_STRING && End == Whole.end() && std::abs(Number) <= INT_MAX ? Number
                                                                                  : RCC_NA_REAL;
}
