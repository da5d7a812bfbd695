// Select.cpp: rcc_select_positions(), eight flags at a time.
#include "rt_headers/rcc_routines.h"
#include "support/Clones.h"

#include <bit>
#include <cstdint>
#include <cstring>

namespace {

constexpr int Width = 8;
using Integers = int __attribute__((ext_vector_type(Width)));
using Bytes = std::uint8_t __attribute__((ext_vector_type(Width)));
using Bits = bool __attribute__((ext_vector_type(Width)));

/// For each pattern of flags, the places of those that are set.
constexpr struct Table {
  constexpr Table() {
    for (unsigned Pattern = 0; Pattern < 1U << Width; ++Pattern)
      for (unsigned Left = Pattern, Count = 0; Left != 0; Left &= Left - 1)
        Places[Pattern][Count++] = std::countr_zero(Left);
  }

  std::uint8_t Places[1U << Width][Width] = {};
} Patterns;

RCC_CLONED rcc_index select(int *Positions, const int *Flags, rcc_index Count, int First) {
  rcc_index Kept = 0, Done = 0;
  for (; Done + Width <= Count; Done += Width) {
    Integers Some;
    std::memcpy(&Some, Flags + Done, sizeof Some);
    const auto Pattern = __builtin_bit_cast(std::uint8_t, __builtin_convertvector(Some, Bits));
    Bytes Places;
    std::memcpy(&Places, Patterns.Places[Pattern], sizeof Places);
    Some = __builtin_convertvector(Places, Integers) + static_cast<int>(First + Done);
    std::memcpy(Positions + Kept, &Some, sizeof Some);
    Kept += __builtin_popcount(Pattern);
  }
  for (; Done < Count; Kept += Flags[Done++] != 0)
    Positions[Kept] = static_cast<int>(First + Done);
  return Kept;
}

} // namespace

rcc_index rcc_select_positions(int *Positions, const int *Flags, rcc_index Count, rcc_index First) {
  return select(Positions, Flags, Count, static_cast<int>(First));
}
