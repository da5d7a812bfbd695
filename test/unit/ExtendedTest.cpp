// The long double of devices against that of this CPU.
#include "rt_headers/rcc_extended.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

namespace {

long double valueOf(rcc_extended Number) {
  return Number.digits == 0 ? Number.unit
                            : Number.unit * std::ldexp(static_cast<long double>(Number.digits),
                                                       Number.exponent - 63);
}

bool isSame(long double A, long double B) {
  return (std::isnan(A) && std::isnan(B)) || (A == B && std::signbit(A) == std::signbit(B));
}

TEST(ExtendedTest, RoundsAsTheHardwareDoes) {
  if (std::numeric_limits<long double>::digits != 64)
    GTEST_SKIP() << "this CPU's long double is not x86's";
  std::mt19937_64 Random(1); // NOLINT(bugprone-random-generator-seed): a test must repeat.
  auto Draw = [&] {
    constexpr double Special[] = {0, -0.0, 1, -1, RCC_INF, -RCC_INF, RCC_NAN, 5e-324, 1.7e308};
    const auto Digits = static_cast<double>(static_cast<std::int64_t>(Random()) >> Random() % 64);
    return Random() % 16 == 0  ? Special[Random() % std::size(Special)]
           : Random() % 8 == 0 ? std::bit_cast<double>(Random())
                               : std::ldexp(Digits, static_cast<int>(Random() % 140) - 70);
  };
  for (int Round = 0; Round < 200000; ++Round) {
    const double Parts[] = {Draw(), Draw(), Draw(), Draw()};
    const rcc_extended A =
        rcc_extended_add(rcc_extended_from(Parts[0]), rcc_extended_from(Parts[1]));
    const rcc_extended B =
        rcc_extended_multiply(rcc_extended_from(Parts[2]), rcc_extended_from(Parts[3]));
    const long double X = static_cast<long double>(Parts[0]) + Parts[1];
    const long double Y = static_cast<long double>(Parts[2]) * Parts[3];
    ASSERT_TRUE(isSame(valueOf(A), X) && isSame(valueOf(B), Y)) << Round;
    ASSERT_TRUE(isSame(valueOf(rcc_extended_subtract(A, B)), X - Y)) << Round;
    ASSERT_TRUE(isSame(valueOf(rcc_extended_divide(A, B)), X / Y)) << Round;
    ASSERT_TRUE(isSame(rcc_extended_round(B), static_cast<double>(Y))) << Round;
    ASSERT_EQ(rcc_extended_compare(A, B) < 0, X < Y) << Round;
    ASSERT_EQ(rcc_extended_compare(A, B) == 0, X == Y) << Round;
  }
}

} // namespace
