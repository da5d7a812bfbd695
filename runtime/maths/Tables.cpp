// Tables.cpp: the compiler works the tables out, from series in numbers of 113 bits.
#ifdef __x86_64__
#include "runtime/maths/Tables.h"

#include <bit>

namespace rcc::maths {
namespace {

using Quad = __float128;

/// The sum of Z^n / n over odd n, with signs that alternate if `Sign` is -1: atanh(Z) or atan(Z).
constexpr Quad inverseTangent(Quad Z, int Sign) {
  Quad Sum = 0, Power = Z;
  for (int N = 1; Sum + Power != Sum; N += 2, Power *= Sign * Z * Z)
    Sum += Power / N;
  return Sum;
}

constexpr Quad logarithm(Quad X) { return 2 * inverseTangent((X - 1) / (X + 1), 1); }

constexpr Quad Pi = 4 * (inverseTangent(Quad(1) / 2, -1) + inverseTangent(Quad(1) / 3, -1));
constexpr Quad Ln2 = logarithm(2);

constexpr Quad exponential(Quad X) {
  Quad Sum = 0, Term = 1;
  for (int N = 1; Sum + Term != Sum; Term *= X / N, ++N)
    Sum += Term;
  return Sum;
}

constexpr Quad sine(Quad X) {
  Quad Sum = 0, Term = X;
  for (int N = 2; Sum + Term != Sum; Term *= -X * X / (N * (N + 1)), N += 2)
    Sum += Term;
  return Sum;
}

struct Row {
  double High, Low;
};

constexpr Row split(Quad X) {
  const auto High = static_cast<double>(X);
  return {High, static_cast<double>(X - High)};
}

constexpr Row powerRow(unsigned Index) { return split(exponential(Ln2 * Index / TableRows)); }

constexpr Row sineRow(unsigned Index) {
  constexpr unsigned Half = TableRows / 2;
  const unsigned Within = Index % Half;
  const Quad Height = sine(Pi * (Within < Half / 2 ? Within : Half - Within) / Half);
  return split(Index < Half ? Height : -Height);
}

constexpr Row logarithmRow(unsigned Index) {
  using Bits = unsigned long long;
  constexpr Bits HalfRow = 1ULL << (RowShift - 1), Borrowed = 1ULL << (64 - RowShift);
  const auto Middle = std::bit_cast<double>(LeastMantissa + (2 * Index + 1) * HalfRow);
  const auto Inverse =
      std::bit_cast<double>((std::bit_cast<Bits>(1 / Middle) + HalfRow) >> RowShift << RowShift);
  const Bits Ending = std::bit_cast<Bits>(Inverse) >> RowShift;
  auto WithEnding = [&](double Number) {
    return std::bit_cast<double>(
        ((std::bit_cast<Bits>(Number) - Ending + Borrowed / 2) & -Borrowed) + Ending);
  };
  if (Inverse == 1)
    return {-WithEnding(0x1p-200), WithEnding(0x1p-200)};
  const Quad Log = -logarithm(Inverse);
  const double High = (static_cast<double>(Log) + 0x1.8p10) - 0x1.8p10;
  return {High, WithEnding(static_cast<double>(Log - High))};
}

constexpr Table tabulate(Row (*RowAt)(unsigned)) {
  Table Made{};
  for (unsigned Index = 0; Index < TableRows; ++Index) {
    const auto [High, Low] = RowAt(Index);
    Made.Rows[Index][0] = High;
    Made.Rows[Index][1] = Low;
  }
  return Made;
}

} // namespace

constexpr Table PowersOfTwo = tabulate(powerRow);
constexpr Table Sines = tabulate(sineRow);
constexpr Table Logarithms = tabulate(logarithmRow);

} // namespace rcc::maths
#endif
