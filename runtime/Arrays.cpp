// Arrays.cpp: the prefix sums, sorts and conversions of rt_headers/rcc_array.h.
#include "rt_headers/rcc_array.h"
#include "runtime/Launch.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace {

/// Splits the values at medians into parts, and sorts those on threads. The parts depend on the
/// count alone, so 0 and -0 come out in the same order on any number of threads.
template <typename Number> void sortInParts(Number *Values, rcc_index Count) {
  constexpr rcc_index ShortestPart = 1 << 16, MostParts = 32;
  if (Count < 2 * ShortestPart)
    return std::sort(Values, Values + Count);
  for (rcc_index Parts = 1;; Parts *= 2) {
    const bool IsLast = Parts == MostParts || Count / Parts < 2 * ShortestPart;
    auto Half = [&](rcc_index Position) { return Values + Count * Position / (2 * Parts); };
    auto Run = [&](rcc_index Begin, rcc_index End) {
      for (rcc_index Part = Begin; Part < End; ++Part)
        if (IsLast)
          std::sort(Half(2 * Part), Half(2 * Part + 2));
        else
          std::nth_element(Half(2 * Part), Half(2 * Part + 1), Half(2 * Part + 2));
      return 0;
    };
    rcc::launch(Parts, Run, {.MustFinish = true});
    if (IsLast)
      return;
  }
}

template <typename Number> void sort(rcc_index Count, Number *Values, bool (*IsPresent)(Number)) {
  if (Count > 0)
    sortInParts(Values, std::partition(Values, Values + Count, IsPresent) - Values);
}

template <typename Narrow, typename Wide> void widen(void *Data, rcc_index Count) {
  auto *Bytes = static_cast<char *>(Data);
  for (rcc_index I = Count - 1; I >= 0; --I) {
    Narrow Old{};
    std::memcpy(&Old, Bytes + I * sizeof Old, sizeof Old);
    Wide New = Old;
    std::memcpy(Bytes + I * sizeof New, &New, sizeof New);
  }
}

} // namespace

void rcc_widen_bytes(void *Data, rcc_index Count) { widen<unsigned char, int>(Data, Count); }
void rcc_widen_integers(void *Data, rcc_index Count) { widen<int, double>(Data, Count); }

void rcc_prefix_sum_doubles(rcc_index Count, double *Out, const double *In) {
  if (Count > 0)
    std::partial_sum(In, In + Count, Out);
}

void rcc_prefix_sum_integers(rcc_index Count, int *Out, const int *In) {
  if (Count > 0)
    std::partial_sum(In, In + Count, Out, [](unsigned A, unsigned B) { return A + B; });
}

void rcc_sort_doubles(rcc_index Count, double *Values) {
  sort<double>(Count, Values, [](double Value) { return !std::isnan(Value); });
}

void rcc_sort_integers(rcc_index Count, int *Values) {
  sort<int>(Count, Values, [](int Value) { return Value != RCC_NA_INT; });
}
