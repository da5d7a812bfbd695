// Tables.h: the tables of the vector maths. A row is one number in two parts.
#pragma once

#include "runtime/maths/Lanes.h"

namespace rcc::maths {

/// One for each value of a byte.
constexpr unsigned TableRows = 256;

struct Table {
  alignas(64) double Rows[TableRows][2];
};

/// 2^(j / 256).
extern const Table PowersOfTwo;

/// sin(2 pi j / 256). Zeros are exact.
extern const Table Sines;

/// Row j serves the 2^44 doubles from the one with the bits `LeastMantissa + j 2^44` on. It has
/// -log(c), for the c of nine bits that is nearest to the inverse of their middle. The first part
/// is a multiple of 2^-42. The second ends in the first 20 bits of c, which saves a third
/// column and costs at most 2^-77. In the row that serves 1, the parts are tiny, and cancel.
extern const Table Logarithms;
constexpr unsigned long long LeastMantissa = 0x3fe6a80000000000; ///< About 1 / sqrt(2).
constexpr unsigned RowShift = 44;

/// `Count` rows side by side. Their numbers are 16 bytes apart, and count from `Ahead` rows on.
template <int Count>
[[gnu::always_inline]] static inline Doubles<2 * Count>
rowsAt(const Table &From, const unsigned char *Numbers, unsigned Ahead) {
  if constexpr (Count == 1) {
    return __builtin_bit_cast(Doubles<2>, From.Rows[(*Numbers + Ahead) % TableRows]);
  } else {
    auto First = rowsAt<Count / 2>(From, Numbers, Ahead);
    auto Second = rowsAt<Count / 2>(From, Numbers + Count * sizeof(double), Ahead);
    if constexpr (Count == 2)
      return __builtin_shufflevector(First, Second, 0, 1, 2, 3);
    else
      return __builtin_shufflevector(First, Second, 0, 1, 2, 3, 4, 5, 6, 7);
  }
}

/// For each lane, the row that is `Ahead` of the lowest byte of `Numbers`. On many CPUs, a load for
/// each row is quicker than gathering the columns.
template <typename V, typename Bits>
[[gnu::always_inline]] static inline Split<V> lookUp(const Table &From, Bits Numbers,
                                                     unsigned Ahead = 0) {
  __asm__("" : "+m"(Numbers)); // Loading the bytes leaves the vector units free.
  const auto *Bytes = reinterpret_cast<const unsigned char *>(&Numbers);
  V Even = rowsAt<LaneCount<V> / 2>(From, Bytes, Ahead);
  V Odd = rowsAt<LaneCount<V> / 2>(From, Bytes + sizeof(double), Ahead);
  if constexpr (LaneCount<V> == 4)
    return {__builtin_shufflevector(Even, Odd, 0, 4, 2, 6),
            __builtin_shufflevector(Even, Odd, 1, 5, 3, 7)};
  else
    return {__builtin_shufflevector(Even, Odd, 0, 8, 2, 10, 4, 12, 6, 14),
            __builtin_shufflevector(Even, Odd, 1, 9, 3, 11, 5, 13, 7, 15)};
}

} // namespace rcc::maths
