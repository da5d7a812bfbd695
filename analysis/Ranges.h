// Ranges.h: a set of integers, as sorted intervals. It holds what the tests on a path have shown of
// a number, such as "13 or 14", or "not 0".
#pragma once

#include "analysis/RTypes.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <vector>

namespace rcc::analysis {

class Ranges {
public:
  static constexpr std::int64_t Lowest = INT64_MIN, Highest = INT64_MAX;

  /// Empty.
  Ranges() = default;
  Ranges(std::int64_t Low, std::int64_t High);
  static Ranges all() { return {Lowest, Highest}; }
  static Ranges from(std::int64_t Low) { return {Low, Highest}; }
  static Ranges only(std::int64_t Number) { return {Number, Number}; }
  static Ranges of(std::vector<std::int64_t> Numbers);
  static Ranges ofTypes(TypeSet Types);

  Ranges operator~() const;
  Ranges operator&(const Ranges &Other) const;
  Ranges operator|(const Ranges &Other) const { return ~(~*this & ~Other); }
  bool operator==(const Ranges &) const = default;
  /// Each number plus `Step`, without those that overflow.
  Ranges shifted(std::int64_t Step) const;
  /// A superset of bounded size.
  Ranges coarsened() const;

  bool empty() const { return Parts.empty(); }
  bool has(std::int64_t Number) const { return !(*this & only(Number)).empty(); }
  bool isWithin(const Ranges &Other) const { return (*this & Other) == *this; }
  std::int64_t low() const { return empty() ? Highest : Parts.front().first; }
  std::int64_t high() const { return empty() ? Lowest : Parts.back().second; }
  std::optional<std::int64_t> single() const {
    return low() == high() ? std::optional(low()) : std::nullopt;
  }
  TypeSet types() const;

private:
  /// In ascending order.
  void append(std::int64_t Low, std::int64_t High);

  llvm::SmallVector<std::pair<std::int64_t, std::int64_t>, 1> Parts;
};

} // namespace rcc::analysis
