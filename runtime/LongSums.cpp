// LongSums.cpp: adds doubles to a long double in order, as R does, but in SIMD lanes.
//
// While a total stays within one binade, its last place is fixed. Adding a term is then the same as
// rounding the term to that place and adding whole numbers, which can be done in any order. Only a
// tie depends on what came before, since it goes to the even total. Blocks in which the total might
// leave its binade are added one term at a time.
#include "rt_headers/rcc_array.h"
#include "support/Clones.h"

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace rcc {
namespace {

constexpr int Lanes = 4, Block = 64; // One bit of a word for each term.

using Doubles = double __attribute__((vector_size(Lanes * sizeof(double))));
using Words = std::uint64_t __attribute__((vector_size(sizeof(Doubles))));

constexpr std::uint64_t Sign = 1ULL << 63U, Exponent = 0x7ffULL << 52U;

/// Whether every partial sum of a block stays well within the binade that starts at `Floor`.
[[gnu::always_inline]] inline bool staysWithin(double Total, double Floor, const double *Terms) {
  Doubles Sum = {}, Least = {}, Most = {};
#pragma unroll
  for (int Next = 0; Next < Block; Next += Lanes) {
    Doubles Four;
    std::memcpy(&Four, Terms + Next, sizeof Four);
    Sum += Four;
    Least = Least < Sum ? Least : Sum; // Both end as NaN if the sum does.
    Most = Most > Sum ? Most : Sum;
  }
  // A partial sum is made of one from each lane.
  const double Low = Total + ((Least[0] + Least[2]) + (Least[1] + Least[3]));
  const double High = Total + ((Most[0] + Most[2]) + (Most[1] + Most[3]));
  const double Near = Total > 0 ? Low : -High, Far = Total > 0 ? High : -Low;
  return Near > (1 + 0x1p-40) * Floor && Far < (2 - 0x1p-40) * Floor && Floor > 1e-280 &&
         Floor < 1e300;
}

/// By how many last places the ties of a block differ from their terms' own rounding to even. That
/// is wrong where the total is odd; and after any tie it is even. Each word has a bit for each
/// term.
[[gnu::always_inline]] inline int correction(std::uint64_t Odd, std::uint64_t RoundedDown,
                                             std::uint64_t RoundedUp) {
  for (unsigned Shift = 1; Shift < Block; Shift *= 2) // Now: the parity of all so far.
    Odd ^= Odd << Shift;
  const std::uint64_t Ties = RoundedDown | RoundedUp;
  // A carry takes the parity at each tie on to the next.
  const std::uint64_t Wrong = Odd ^ (((Odd & Ties) << 1U) + ~Ties);
  return std::popcount(Wrong & RoundedDown) - std::popcount(Wrong & RoundedUp);
}

/// What a block adds to a total in that binade, in units of its last place. It may take all 64
/// bits.
[[gnu::always_inline]] inline std::uint64_t placesIn(const double *Terms, double Floor,
                                                     bool IsOdd) {
  // Adding one of these rounds to a multiple of 4096 last places, or of one.
  const double Coarse = 3 * Floor, Fine = 0x1.8p-11 * Floor, Half = 0x1p-64 * Floor;
  Words Large = {}, Small = {}, Odd = {}, Down = {}, Up = {};
#pragma unroll 4
  for (int Next = Block - Lanes; Next >= 0; Next -= Lanes) {
    Doubles Four;
    std::memcpy(&Four, Terms + Next, sizeof Four);
    const Doubles High = Four + Coarse, Rest = Four - (High - Coarse);
    const Doubles Low = Rest + Fine, Lost = Rest - (Low - Fine);
    Large += __builtin_bit_cast(Words, High);
    Small += __builtin_bit_cast(Words, Low);
    Odd = Odd << Lanes | (__builtin_bit_cast(Words, Low) & 1);
    Down = (Down << Lanes) - __builtin_bit_cast(Words, Lost == Half);
    Up = (Up << Lanes) - __builtin_bit_cast(Words, Lost == -Half);
  }
  const Words Positions = {0, 1, 2, 3};
  const Words Places = ((Large - Block / Lanes * std::bit_cast<std::uint64_t>(Coarse)) << 12U) +
                       (Small - Block / Lanes * std::bit_cast<std::uint64_t>(Fine));
  return __builtin_reduce_add(Places) +
         correction(__builtin_reduce_or(Odd << Positions) ^ std::uint64_t{IsOdd},
                    __builtin_reduce_or(Down << Positions), __builtin_reduce_or(Up << Positions));
}

long double addInOrder(long double Total, const double *Terms, rcc_index Count) {
  for (rcc_index Next = 0; Next < Count; ++Next)
    Total += Terms[Next];
  return Total;
}

RCC_CLONED long double addBlocks(long double Total, const double *Terms, rcc_index Blocks) {
  for (const double *const End = Terms + Blocks * Block; Terms != End;) {
    auto Near = static_cast<double>(Total);
    const auto Floor = std::bit_cast<double>(std::bit_cast<std::uint64_t>(Near) & Exponent);
    if (!staysWithin(Near, Floor, Terms)) {
      Total = addInOrder(Total, Terms, Block);
      Terms += Block;
      continue;
    }
    // The total's 64 digits come first in memory, and its sign and exponent stay as they are.
    std::uint64_t Digits = 0;
    std::memcpy(&Digits, &Total, sizeof Digits);
    const bool IsNegative = (std::bit_cast<std::uint64_t>(Near) & Sign) != 0;
    const double Unit = (IsNegative ? -0x1p-62 : 0x1p-62) * Floor;
    do {
      const std::uint64_t Places = placesIn(Terms, Floor, (Digits & 1U) != 0);
      Digits += IsNegative ? -Places : Places;
      Near = Unit * static_cast<double>(static_cast<std::int64_t>(Digits >> 1U));
      Terms += Block;
    } while (Terms != End && staysWithin(Near, Floor, Terms));
    std::memcpy(&Total, &Digits, sizeof Digits);
  }
  return Total;
}

} // namespace
} // namespace rcc

long double rcc_add_terms(long double Total, const double *Terms, rcc_index Count) {
  const rcc_index Blocks = LDBL_MANT_DIG == 64 ? Count / rcc::Block : 0, Done = Blocks * rcc::Block;
  return rcc::addInOrder(rcc::addBlocks(Total, Terms, Blocks), Terms + Done, Count - Done);
}
