// Times.cpp: arithmetic on dates, times and their differences.
//
// R's methods take the class off, call a primitive, and put a class on. So do these.
#include "bridge/classes/Times.h"

#include "bridge/classes/FastFunctions.h"

#include <cmath>

namespace rcc::classes {
namespace {

struct Unit {
  std::string_view Name;
  double Seconds;
};
constexpr Unit Units[] = {{"secs", 1},
                          {"mins", 60},
                          {"hours", 3600},
                          {"days", SecondsInDay},
                          {"weeks", 7 * SecondsInDay}};
constexpr const Unit *Days = &Units[3];

const Unit *unitNamed(SEXP Name) {
  const std::optional<std::string_view> Text = asciiTextOf(Name);
  const Unit *Found = llvm::find_if(Units, [&](const Unit &Each) { return Each.Name == Text; });
  return Found == std::end(Units) ? nullptr : Found;
}

SEXP asSpan(SEXP Numbers, const Unit &In) {
  static SEXP Names[std::size(Units)];
  PROTECT(Numbers);
  static SEXP Class = constantStrings({"difftime"});
  SEXP &Name = Names[&In - Units];
  Name = Name ? Name : constantStrings({In.Name});
  return dressed(Numbers, {.Is = Column::Span, .Class = Class, .Detail = Name}, Order::ClassFirst);
}

/// R's sums and summaries keep a time's zone only if it names one.
Column withNamedZone(Column Time) {
  if (Time.Is == Column::Time && Time.Detail && STRING_ELT(Time.Detail, 0) == R_BlankString)
    Time.Detail = nullptr;
  return Time;
}

/// The call of `Function` on the same arguments, without their classes.
SEXP onBare(SEXP Function, llvm::ArrayRef<Operand> Given) {
  const auto Bare = scratch<Operand>(Given.size());
  SEXP Held = PROTECT(Rf_allocVector(VECSXP, std::ssize(Given)));
  for (auto [Position, Each] : llvm::enumerate(Given)) {
    const Column Vector = Column::of(Each.Value);
    Bare[Position] = {Vector.hasClass() ? SET_VECTOR_ELT(Held, Position, bare(Vector)) : Each.Value,
                      Each.Name};
  }
  return askR(Function, Bare);
}

bool conform(const Column &Left, const Column &Right) {
  return Left.Length > 0 && Right.Length > 0 &&
         (Left.Length == Right.Length || Left.Length == 1 || Right.Length == 1);
}

bool areWhole(const Column &Vector) {
  constexpr double Most = 1e9;
  return llvm::all_of(doublesOf(Vector.Data), [](double Each) {
    return std::isnan(Each) || (Each == std::floor(Each) && std::fabs(Each) < Most);
  });
}

/// Some versions of R keep the order of the attributes, where others put the class first.
bool hasClassFirst(const Column &Vector) {
  SEXP First = nullptr;
  allAttributes(Vector.Data, [&](SEXP Name, SEXP) { return !(First = Name); });
  return First == R_ClassSymbol;
}

/// `difftime(Left, Right)`, in units of R's choice if there are none.
SEXP difference(const Column &Left, const Column &Right, const Unit *In) {
  auto Scale = [](const Column &Each) {
    return Each.Is == Column::Time                     ? 1
           : Each.Is == Column::Date && areWhole(Each) ? SecondsInDay
                                                       : 0;
  };
  const double LeftScale = Scale(Left), RightScale = Scale(Right);
  if (LeftScale == 0 || RightScale == 0 || !conform(Left, Right) ||
      (Left.Is == Column::Time && Left.Type != REALSXP))
    return nullptr;
  const llvm::ArrayRef<double> First = doublesOf(Left.Data), Second = doublesOf(Right.Data);
  const int Length = std::max(Left.Length, Right.Length);
  SEXP Result = PROTECT(Rf_allocVector(REALSXP, Length));
  const llvm::MutableArrayRef<double> Seconds(REAL(Result), Length);
  double Least = INFINITY;
  for (int I = 0; I < Length; ++I) {
    const double A = First[Left.Length == 1 ? 0 : I], B = Second[Right.Length == 1 ? 0 : I];
    if (std::isnan(A) && std::isnan(B) && R_IsNA(A) != R_IsNA(B))
      return nullptr;
    Seconds[I] = A * LeftScale - B * RightScale;
    Least = std::fabs(Seconds[I]) < Least ? std::fabs(Seconds[I]) : Least;
  }
  if (!In)
    for (In = std::isfinite(Least) ? Days : Units; In != Units && Least < In->Seconds;)
      --In;
  for (double &Each : Seconds)
    Each /= In->Seconds;
  return asSpan(Result, *In);
}

} // namespace

SEXP asDates(SEXP Numbers) {
  PROTECT(Numbers);
  static SEXP Class = constantStrings({"Date"});
  UNPROTECT(1);
  return dressed(Numbers, {.Is = Column::Date, .Class = Class}, Order::ClassFirst);
}

bool isUniversal(const Column &Time) {
  const auto Zone = Time.Is == Column::Time ? asciiTextOf(Time.Detail) : std::nullopt;
  return Zone == "UTC" || Zone == "GMT";
}

SEXP compareTimes(const Call &C) {
  Column Left = Column::of(C[0]), Right = Column::of(C[1]);
  if (Left.Is == Column::Date && Right.isText() && Right.Length == 1)
    if (SEXP Parsed = asDate({.Given = Operand{C[1]}}))
      Right = Column::of(PROTECT(Parsed));
  const bool Fit = Left.isTemporal() ? Right.isNumbers() || Right.isLike(Left)
                                     : Left.isNumbers() && Right.isTemporal();
  // R compares two differences in seconds, which may round them alike.
  const bool AreExact = Left.Is != Column::Span || Right.Is != Column::Span ||
                        (unitNamed(Left.Detail) && areWhole(Left) && areWhole(Right));
  return Fit && AreExact && conform(Left, Right) ? onBare(C.Function, {{Left.Data}, {Right.Data}})
                                                 : nullptr;
}

SEXP operateOnTimes(const Call &C) {
  const Column Left = Column::of(C[0]), Right = Column::of(C[1]);
  if (!conform(Left, Right))
    return nullptr;
  const bool Adds = C.Name == "+", Shifts = Adds || C.Name == "-";
  if (C.Name == "-" && Left.Is == Right.Is && (Left.Is == Column::Date || Left.Is == Column::Time))
    return difference(Left, Right, Left.Is == Column::Date ? Days : nullptr);
  const Column &Timed = Left.isTemporal() ? Left : Right,
               &Another = Left.isTemporal() ? Right : Left;
  const bool IsFirst = &Timed == &Left;
  if (Timed.Is == Column::Span) {
    if (Shifts && hasClassFirst(Timed) &&
        (Another.isNumbers() || (Another.isLike(Timed) && hasClassFirst(Another))))
      return dressed(onBare(C.Function, C.Given), Timed, Order::ClassFirst);
    const bool Scales = C.Name == "*" || (C.Name == "/" && IsFirst);
    // Whether NA or NaN wins depends on the order in which R's method multiplies.
    return Scales && Another.isNumbers() && Timed.Length >= Another.Length &&
                   llvm::none_of(doublesOf(Another.Data),
                                 [](double Each) { return std::isnan(Each); })
               ? dressed(onBare(C.Function, C.Given), Timed, Order::ClassLast)
               : nullptr;
  }
  const bool IsDays = Timed.Is == Column::Date && Another.Is == Column::Span &&
                      Another.Type == REALSXP && unitNamed(Another.Detail) == Days &&
                      areWhole(Another);
  if (!Timed.isTemporal() || (!Another.isNumbers() && !IsDays) || !Shifts || !(Adds || IsFirst) ||
      (Timed.Is == Column::Time && Timed.Length < Another.Length))
    return nullptr;
  return dressed(onBare(C.Function, C.Given), Adds ? withNamedZone(Timed) : Timed,
                 Order::ClassLast);
}

SEXP difftime(const Call &C) {
  const auto Given = C.match({"time1", "time2", "units"}, 2);
  const Unit *In = Given ? unitNamed((*Given)[2]) : nullptr;
  return Given && (In || !(*Given)[2])
             ? difference(Column::of((*Given)[0]), Column::of((*Given)[1]), In)
             : nullptr;
}

SEXP numbersOfTimes(const Call &C) {
  const auto Given = C.match({"x", "units"}, 1);
  const Column From = Given ? Column::of(C[0]) : Column();
  if (!From.hasClass())
    return nullptr;
  SEXP Numbers = PROTECT(Rf_allocVector(REALSXP, From.Length));
  copyInto(Numbers, 0, From.Data);
  if (!(*Given)[1])
    return Numbers;
  const Unit *Old = From.Is == Column::Span ? unitNamed(From.Detail) : nullptr;
  const Unit *New = unitNamed((*Given)[1]);
  for (int I = 0; Old && New && Old != New && I < From.Length; ++I)
    REAL(Numbers)[I] *= Old->Seconds / New->Seconds;
  return Old && New ? Numbers : nullptr;
}

SEXP differences(const Call &C) {
  const Column From = Column::of(C.only());
  if (From.Length < 2 || From.Type != REALSXP ||
      (From.Is != Column::Date && From.Is != Column::Time))
    return nullptr;
  auto Part = [&](int First) {
    return Column::of(PROTECT(picked(From, consecutive(First, From.Length - 1))));
  };
  return difference(Part(1), Part(0), From.Is == Column::Date ? Days : nullptr);
}

SEXP summariseTimes(const Call &C) {
  const bool HasOption = C.size() > 1 && C.Given.back().Name == "na.rm";
  const Column First = Column::of(C.size() > 0 ? C[0] : nullptr);
  const llvm::ArrayRef<Operand> Vectors = C.Given.drop_back(HasOption);
  auto IsAlike = [&](const Operand &Each) {
    const Column Vector = Column::of(Each.Value);
    return Each.Name.empty() && Vector.isLike(First) && Vector.Length > 0;
  };
  if (!First.isTemporal() || !llvm::all_of(Vectors, IsAlike) || C.Name == "prod" ||
      (HasOption && !flagOf(C.Given.back().Value, false)) ||
      (First.Is == Column::Span ? First.Type != REALSXP : C.Name == "sum"))
    return nullptr;
  return dressed(onBare(C.Function, C.Given), withNamedZone(First), Order::ClassFirst);
}

SEXP meanOfTimes(const Call &C) {
  static SEXP Mean = baseFunction("mean.default");
  const Column From = C.match({"x", "na.rm"}, 1) ? Column::of(C[0]) : Column();
  return From.isTemporal() ? dressed(onBare(Mean, C.Given), From, Order::ClassFirst) : nullptr;
}

SEXP combine(const Call &C) {
  const Column First = Column::of(C.size() > 0 && !C.hasNames() ? C[0] : nullptr);
  auto IsAlike = [&](const Operand &Each) { return Column::of(Each.Value).isLike(First); };
  if (!First.isTemporal() || !llvm::all_of(C.Given, IsAlike) ||
      (First.Is == Column::Span && First.Type != REALSXP))
    return nullptr;
  return dressed(onBare(C.Function, C.Given), First, Order::ClassFirst);
}

SEXP repeat(const Call &C) {
  const Column From =
      C.match({"x", "times", "each", "length.out"}, 2) ? Column::of(C[0]) : Column();
  auto IsPlain = [](const Operand &Each) { return Column::of(Each.Value).isNumbers(); };
  return From.hasClass() && From.Length > 0 && llvm::all_of(C.Given.drop_front(), IsPlain)
             ? dressed(onBare(C.Function, C.Given), From, Order::ClassFirst)
             : nullptr;
}

} // namespace rcc::classes
