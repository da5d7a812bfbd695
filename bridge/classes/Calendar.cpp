// Calendar.cpp: dates as text, and text as dates.
//
// Only whole days of years with four digits are taken, about which all versions of R agree. Times
// are taken in UTC, where no table of zones is needed.
#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Memo.h"
#include "bridge/classes/Times.h"

#include "llvm/ADT/StringExtras.h"

#include <chrono>
#include <clocale>
#include <cmath>

namespace rcc::classes {
namespace {

using namespace std::chrono;

constexpr std::string_view Iso = "%Y-%m-%d";
constexpr int FirstYear = 1000, LastYear = 9999;

constexpr int dayOf(year_month_day Date) { return sys_days(Date).time_since_epoch().count(); }

constexpr bool isUsual(double Day) {
  return Day >= dayOf(year(FirstYear) / 1 / 1) && Day < dayOf(year(LastYear + 1) / 1 / 1);
}

/// The names that R has in this locale for a field: the days from Sunday, or the months.
SEXP namesFor(char Field) {
  static Memo Known;
  static SEXP Format = baseFunction("format.Date");
  const char Pattern[] = {'%', Field, '\0'};
  SEXP Key = PROTECT(Rf_allocVector(STRSXP, 2));
  SET_STRING_ELT(Key, 0, stringOf(Pattern));
  SET_STRING_ELT(Key, 1, stringOf(std::setlocale(LC_TIME, nullptr)));
  return PROTECT(Known.answer(Key, [&] {
    const bool AreDays = llvm::toLower(Field) == 'a';
    SEXP Samples = PROTECT(Rf_allocVector(REALSXP, AreDays ? 7 : 12));
    for (int I = 0; I < LENGTH(Samples); ++I)
      REAL(Samples)[I] = dayOf(AreDays ? year(2023) / 1 / (I + 1) : year(2023) / (I + 1) / 1);
    SEXP Names = askR(Format, {{asDates(Samples)}, {PROTECT(Rf_mkString(Pattern))}});
    UNPROTECT(2);
    return Names;
  }));
}

class Writer {
public:
  /// Null if it has a field that is not known here.
  SEXP spell(std::string_view Pattern, int Day, int Second) {
    End = Text;
    return write(Pattern, sys_days(days(Day)), Second) ? stringOf({Text, End}) : nullptr;
  }

private:
  static constexpr std::size_t LongestField = 32;

  bool write(std::string_view Pattern, sys_days Day, int Second) {
    for (std::size_t I = 0; I < Pattern.size(); ++I) {
      if (End + LongestField > std::end(Text))
        return false;
      if (Pattern[I] != '%')
        *End++ = Pattern[I];
      else if (++I; I == Pattern.size() || !writeField(Pattern[I], Day, Second))
        return false;
    }
    return true;
  }

  bool writeField(char Field, sys_days Day, int Second) {
    const year_month_day Date(Day);
    const unsigned Weekday = weekday(Day).c_encoding(), FromMonday = (Weekday + 6) % 7;
    auto DayInYear = [](sys_days Some) {
      return (Some - sys_days(year_month_day(Some).year() / 1 / 1)).count();
    };
    switch (Field) {
    case 'Y':
      return writeNumber(static_cast<int>(Date.year()), 4);
    case 'y':
      return writeNumber(static_cast<int>(Date.year()), 2);
    case 'm':
      return writeNumber(static_cast<unsigned>(Date.month()), 2);
    case 'd':
      return writeNumber(static_cast<unsigned>(Date.day()), 2);
    case 'j':
      return writeNumber(DayInYear(Day) + 1, 3);
    case 'u':
      return writeNumber(FromMonday + 1, 1);
    case 'w':
      return writeNumber(Weekday, 1);
    case 'U':
    case 'W':
      return writeNumber((DayInYear(Day) + 7 - (Field == 'U' ? Weekday : FromMonday)) / 7, 2);
    case 'V': // A week belongs to the year of its Thursday.
      return writeNumber(DayInYear(Day + days(3) - days(FromMonday)) / 7 + 1, 2);
    case 'H':
      return writeNumber(Second / 3600, 2);
    case 'M':
      return writeNumber(Second / 60 % 60, 2);
    case 'S':
      return writeNumber(Second % 60, 2);
    case 'F':
      return write(Iso, Day, Second);
    case 'T':
      return write("%H:%M:%S", Day, Second);
    case 'a':
    case 'A':
      return writeName(Field, Weekday);
    case 'b':
    case 'B':
      return writeName(Field, static_cast<unsigned>(Date.month()) - 1);
    default:
      return false;
    }
  }

  bool writeNumber(std::int64_t Number, int Digits) {
    for (int I = Digits - 1; I >= 0; --I, Number /= 10)
      End[I] = static_cast<char>('0' + Number % 10);
    End += Digits;
    return true;
  }

  bool writeName(char Field, unsigned Position) {
    SEXP &All = Names[std::string_view("aAbB").find(Field)];
    All = All ? All : namesFor(Field);
    SEXP Name = STRING_ELT(All, Position);
    if (!isAscii(Name) || textOf(Name).size() > LongestField)
      return false;
    End = llvm::copy(textOf(Name), End);
    return true;
  }

  char Text[160];
  char *End = Text;
  SEXP Names[4] = {};
};

SEXP formatted(const Column &From, std::string_view Pattern) {
  const bool IsDate = From.Is == Column::Date;
  if (!(IsDate || isUniversal(From)) || From.Length == 0 || Pattern.empty())
    return nullptr;
  SEXP Texts = PROTECT(Rf_allocVector(STRSXP, From.Length));
  Writer Out;
  for (auto [Position, Each] : llvm::enumerate(doublesOf(From.Data))) {
    const double Whole = std::floor(Each), Day = IsDate ? Each : std::floor(Whole / SecondsInDay);
    SEXP Text = std::isnan(Each) && R_IsNA(Each) ? NA_STRING : nullptr;
    if (isUsual(Day) && Day == std::floor(Day))
      Text = Out.spell(Pattern, static_cast<int>(Day),
                       IsDate ? 0 : static_cast<int>(Whole - Day * SecondsInDay));
    if (!Text)
      return nullptr;
    SET_STRING_ELT(Texts, Position, Text);
  }
  return Texts;
}

/// The day that "2020-01-31" means.
std::optional<int> parsed(std::string_view Text) {
  constexpr std::string_view Shape = "0000-00-00";
  if (!std::ranges::equal(Text, Shape, [](char Each, char Wanted) {
        return Wanted == '-' ? Each == '-' : llvm::isDigit(Each);
      }))
    return std::nullopt;
  auto Number = [&](int First, int Count) {
    int Value = 0;
    for (const char Digit : Text.substr(First, Count))
      Value = 10 * Value + Digit - '0';
    return Value;
  };
  const year_month_day Date = year(Number(0, 4)) / Number(5, 2) / Number(8, 2);
  return Date.ok() && isUsual(dayOf(Date)) ? std::optional(dayOf(Date)) : std::nullopt;
}

/// The day of one usual date, or of its text.
std::optional<int> oneDay(SEXP Value) {
  if (const std::optional<std::string_view> Text = asciiTextOf(Value))
    return parsed(*Text);
  const Column Date = Column::of(Value);
  const double Day = Date.Is == Column::Date && Date.Length == 1 ? Rf_asReal(Value) : NAN;
  return Date.Type == REALSXP && isUsual(Day) && Day == std::floor(Day)
             ? std::optional(static_cast<int>(Day))
             : std::nullopt;
}

/// The months in a step such as "month", "-3 months" or "year".
std::optional<int> monthsIn(llvm::StringRef Step) {
  constexpr int MostSteps = 1000;
  int Count = 1;
  if (Step.contains(' ') &&
      (Step.consumeInteger(10, Count) || !Step.consume_front(" ") || std::abs(Count) > MostSteps))
    return std::nullopt;
  Step.consume_back("s");
  const int Months = Step == "month" ? 1 : Step == "quarter" ? 3 : Step == "year" ? 12 : 0;
  return Count * Months != 0 ? std::optional(Count * Months) : std::nullopt;
}

} // namespace

SEXP format(const Call &C) {
  const auto Given = C.match({"x", "format"});
  const Column From = Given ? Column::of(C[0]) : Column();
  if (From.Is != Column::Date && (C.Name == "strftime" || !From || !(*Given)[1]))
    return nullptr;
  return formatted(From, (*Given)[1] ? asciiTextOf((*Given)[1]).value_or("") : Iso);
}

SEXP textOfDates(const Call &C) {
  const Column From = Column::of(C.only());
  return From.Is == Column::Date ? formatted(From, Iso) : nullptr;
}

SEXP nameOfDayOrMonth(const Call &C) {
  const auto Given = C.match({"x", "abbreviate"});
  const std::optional<bool> IsShort = Given ? flagOf((*Given)[1], false) : std::nullopt;
  if (!IsShort)
    return nullptr;
  return formatted(Column::of(C[0]),
                   C.Name == "weekdays" ? (*IsShort ? "%a" : "%A") : (*IsShort ? "%b" : "%B"));
}

SEXP asDate(const Call &C) {
  const Column From = Column::of(C.size() > 0 ? C[0] : nullptr);
  const auto Given = C.match({"x", From.isText() ? "format" : "origin"});
  if (!Given || From.Length == 0)
    return nullptr;
  SEXP Second = (*Given)[1];
  if (From.Is == Column::Date)
    return Second ? nullptr : From.Data;
  SEXP Result = PROTECT(Rf_allocVector(REALSXP, From.Length));
  const llvm::MutableArrayRef<double> Days(REAL(Result), From.Length);
  if (From.isText() && (!Second || asciiTextOf(Second) == Iso)) {
    for (auto [Day, Text] : llvm::zip(Days, stringsOf(From.Data))) {
      const std::optional<int> Read = parsed(textOf(Text));
      if (!Read && Text != NA_STRING)
        return nullptr;
      Day = Read ? *Read : NA_REAL;
    }
  } else if (const auto Origin = From.isNumbers() ? oneDay(Second) : std::nullopt;
             Origin && From.Type != LGLSXP) {
    llvm::transform(doublesOf(From.Data), Days.begin(),
                    [&](double Each) { return *Origin + Each; });
  } else if (isUniversal(From) && !Second) {
    llvm::transform(doublesOf(From.Data), Days.begin(),
                    [](double Each) { return std::floor(Each / SecondsInDay); });
  } else if (From.Type == LGLSXP && !Second &&
             llvm::count(integersOf(From.Data), NA_LOGICAL) == From.Length) {
    std::ranges::fill(Days, NA_REAL);
  } else {
    return nullptr;
  }
  return asDates(Result);
}

// Versions of R differ in the type of a sequence by days.
SEXP sequenceOfMonths(const Call &C) {
  constexpr int Longest = 10000;
  const auto Given = C.match({"from", "by", "length.out"}, 1);
  if (!Given || TYPEOF(C[0]) != REALSXP)
    return nullptr;
  const auto [From, By, Length] = *Given;
  const std::optional<int> First = oneDay(From), Step = monthsIn(asciiTextOf(By).value_or(""));
  const int Count = wholeOf(Length).value_or(0);
  if (!First || !Step || Count < 1 || Count > Longest || std::abs(*Step) * Count > 12 * LastYear)
    return nullptr;
  const year_month_day Start(sys_days(days{*First}));
  SEXP Result = PROTECT(Rf_allocVector(REALSXP, Count));
  for (int I = 0; I < Count; ++I) {
    // A day that the month lacks runs over into the next.
    REAL(Result)[I] = dayOf(Start + months(I * *Step));
    if (!isUsual(REAL(Result)[I]))
      return nullptr;
  }
  return asDates(Result);
}

} // namespace rcc::classes
