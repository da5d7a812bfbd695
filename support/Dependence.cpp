// Dependence.cpp: the subscript test.
//
//   m[i, j] against m[i, j - 1]     different iterations of i differ in the first dimension
//   x[2 * i] against x[2 * i + 1]   the offsets differ by less than the stride
//
// One separating dimension is enough. Anything not understood may conflict.
#include "support/Dependence.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace rcc {
namespace {

bool accumulate(std::int64_t &Total, std::int64_t Value, std::int64_t Factor) {
  std::int64_t Product = 0;
  return !__builtin_mul_overflow(Value, Factor, &Product) &&
         !__builtin_add_overflow(Total, Product, &Total) && Total != INT64_MIN;
}

bool separates(const Subscript &A, const Subscript &B) {
  if (!A || !B)
    return false;
  std::optional<Affine> Gap = A->plus(*B, -1);
  if (!Gap || !Gap->Terms.empty())
    return false;
  std::int64_t Divisor = std::gcd(A->Stride, B->Stride);
  if (Divisor == 0)
    return Gap->Offset != 0;
  bool MeetOnlyInOneIteration = Gap->Stride == 0 && Gap->Offset == 0;
  return MeetOnlyInOneIteration || Gap->Offset % Divisor != 0;
}

} // namespace

std::optional<Affine> Affine::plus(const Affine &Other, std::int64_t Factor) const {
  Affine Sum = *this;
  if (!accumulate(Sum.Stride, Other.Stride, Factor) ||
      !accumulate(Sum.Offset, Other.Offset, Factor))
    return std::nullopt;
  for (auto [Value, Coefficient] : Other.Terms) {
    if (!accumulate(Sum.Terms[Value], Coefficient, Factor))
      return std::nullopt;
    if (Sum.Terms[Value] == 0)
      Sum.Terms.erase(Value);
  }
  return Sum;
}

bool mayConflict(llvm::ArrayRef<Subscript> A, llvm::ArrayRef<Subscript> B) {
  return A.size() != B.size() || llvm::none_of(llvm::zip(A, B), [](const auto &Pair) {
           return separates(std::get<0>(Pair), std::get<1>(Pair));
         });
}

} // namespace rcc
