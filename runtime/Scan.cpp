// Scan.cpp: rcc_scan_extremes(), eight elements at a time.
//
// Within a group, an element meets those 1, 2 and 4 places before it, which by then have met
// theirs. The last element of the group before comes in at the end, so only that is serial.
#include "rt_headers/rcc_array.h"
#include "support/Clones.h"

#include <algorithm>
#include <cstring>

namespace {

using Group = int __attribute__((vector_size(32)));
constexpr int Width = sizeof(Group) / sizeof(int);

template <bool IsMax> [[gnu::always_inline]] inline void scan(int *X, rcc_index Count, int Step) {
  auto Meet = [](Group &Best, const Group &Other) __attribute__((always_inline)) {
    Best = (IsMax ? Other > Best : Other < Best) ? Other : Best;
  };
  Group Last = Group{} + X[0];
  rcc_index Done = 0;
  for (; Done + Width <= Count; Done += Width) {
    // An element may meet itself: a step only ever makes a number worse.
    Group V;
    std::memcpy(&V, X + Done + 1, sizeof V);
    Meet(V, __builtin_shufflevector(V, V, 0, 0, 1, 2, 4, 4, 5, 6) + Step);
    Meet(V, __builtin_shufflevector(V, V, 0, 1, 0, 1, 4, 5, 4, 5) + 2 * Step);
    Meet(V, __builtin_shufflevector(V, V, 0, 1, 2, 3, 3, 3, 3, 3) +
                Group{0, 0, 0, 0, 1, 2, 3, 4} * Step);
    Group Next = __builtin_shufflevector(V, V, 7, 7, 7, 7, 7, 7, 7, 7);
    Meet(V, Last + Group{1, 2, 3, 4, 5, 6, 7, 8} * Step);
    std::memcpy(X + Done + 1, &V, sizeof V);
    Meet(Next, Last + Width * Step);
    Last = Next;
  }
  for (; Done < Count; ++Done)
    X[Done + 1] =
        IsMax ? std::max(X[Done + 1], X[Done] + Step) : std::min(X[Done + 1], X[Done] + Step);
}

RCC_CLONED void scanEither(int *X, rcc_index Count, int Step, bool IsMax) {
  IsMax ? scan<true>(X, Count, Step) : scan<false>(X, Count, Step);
}

} // namespace

rcc_bool rcc_scan_extremes(int *X, rcc_index Count, int Step, rcc_bool IsMax) {
  constexpr int LargestStep = 1 << 26;
  if (IsMax ? Step > 0 || Step < -LargestStep : Step < 0 || Step > LargestStep)
    return false;
  scanEither(X, Count, Step, IsMax);
  return true;
}
