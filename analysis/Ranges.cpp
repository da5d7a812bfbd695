#include "analysis/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc::analysis {

Ranges::Ranges(std::int64_t Low, std::int64_t High) { append(Low, High); }

void Ranges::append(std::int64_t Low, std::int64_t High) {
  if (Low > High)
    return;
  if (!empty() && Low - 1 <= high())
    Parts.back().second = High;
  else
    Parts.emplace_back(Low, High);
}

Ranges Ranges::of(std::vector<std::int64_t> Numbers) {
  llvm::sort(Numbers);
  Ranges Result;
  for (std::int64_t Number : Numbers)
    Result.append(Number, Number);
  return Result;
}

Ranges Ranges::ofTypes(TypeSet Types) {
  Ranges Result;
  for (; Types != 0; Types &= Types - 1)
    Result.append(std::countr_zero(Types), std::countr_zero(Types));
  return Result;
}

TypeSet Ranges::types() const {
  TypeSet Types = 0;
  for (auto [Low, High] : (*this & Ranges(0, TypeNames.size() - 1)).Parts)
    Types |= (2U << High) - (1U << Low);
  return Types & type::Any;
}

Ranges Ranges::operator~() const {
  Ranges Result;
  std::int64_t Next = Lowest;
  for (auto [Low, High] : Parts) {
    if (Low != Lowest)
      Result.append(Next, Low - 1);
    if (High == Highest)
      return Result;
    Next = High + 1;
  }
  Result.append(Next, Highest);
  return Result;
}

Ranges Ranges::operator&(const Ranges &Other) const {
  Ranges Result;
  const auto *A = Parts.begin(), *B = Other.Parts.begin();
  while (A != Parts.end() && B != Other.Parts.end()) {
    Result.append(std::max(A->first, B->first), std::min(A->second, B->second));
    ++(A->second < B->second ? A : B);
  }
  return Result;
}

Ranges Ranges::shifted(std::int64_t Step) const {
  const Ranges Safe = Step < 0 ? from(Lowest - Step) : Ranges(Lowest, Highest - Step);
  Ranges Result;
  for (auto [Low, High] : (*this & Safe).Parts)
    Result.append(Low + Step, High + Step);
  return Result;
}

Ranges Ranges::coarsened() const {
  constexpr std::size_t MostParts = 16;
  return Parts.size() <= MostParts ? *this : Ranges(low(), high());
}

} // namespace rcc::analysis
