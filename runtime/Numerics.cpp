#include "runtime/Numerics.h"

#include "rt_headers/rcc_scalar.h"
#include "runtime/VectorMaths.h"

#include <cmath>
#include <cstring>

#ifdef __x86_64__
#define RCC_CLONES __attribute__((target_clones("avx2", "default")))
#else
#define RCC_CLONES
#endif

namespace rcc {
namespace {

using Lanes = double __attribute__((vector_size(4 * sizeof(double))));

long double sumInLongDouble(const double *X, rcc_index Count) {
  long double Total = 0;
  for (rcc_index I = 0; I < Count; ++I)
    Total += X[I];
  return Total;
}

/// Knuth's two-sum: adds `Value` to `Sum`, and the exact rounding error of that to `Error`.
template <typename Number>
__attribute__((always_inline)) inline void addExactly(Number &Sum, Number &Error,
                                                      const Number &Value) {
  Number Rounded = Sum + Value;
  Number Part = Rounded - Sum;
  Error += (Sum - (Rounded - Part)) + (Value - Part);
  Sum = Rounded;
}

/// Four compensated lanes, whatever the CPU, so that all CPUs give the same bits.
RCC_CLONES long double sumBlock(const double *X, rcc_index Count) {
  constexpr rcc_index Shortest = 12;
  if (Count < Shortest)
    return sumInLongDouble(X, Count);
  Lanes Sum, Error = {}, Next;
  std::memcpy(&Sum, X, sizeof Sum);
  rcc_index I = 4;
  for (; I + 4 <= Count; I += 4) {
    std::memcpy(&Next, X + I, sizeof Next);
    addExactly(Sum, Error, Next);
  }
  if (I < Count) { // The last four elements, less those already added.
    std::memcpy(&Next, X + Count - 4, sizeof Next);
    Next = Lanes{3, 2, 1, 0} < static_cast<double>(Count - I) ? Next : Lanes{};
    addExactly(Sum, Error, Next);
  }
  using Pair = double __attribute__((vector_size(2 * sizeof(double))));
  Pair PairSum = {Sum[0], Sum[1]}, PairError = Pair{Error[0], Error[1]} + Pair{Error[2], Error[3]};
  addExactly(PairSum, PairError, Pair{Sum[2], Sum[3]});
  double High = PairSum[0], Low = PairError[0] + PairError[1];
  addExactly<double>(High, Low, PairSum[1]);
  // Compensation turns an infinity into NaN, and cannot pass through an overflow.
  return rcc_is_finite(Low) ? static_cast<long double>(High) + Low : sumInLongDouble(X, Count);
}

/// What is left of `A` after taking out `B` as often as their rounded quotient says.
long double residue(double A, double B) {
  return A - std::floor(A / B) * static_cast<long double>(B);
}

double fractionalModulo(double A, double B) {
  if (std::isnan(A))
    return A;
  long double Left = residue(A, B);
  return static_cast<double>(Left - std::floor(static_cast<double>(Left / B)) *
                                        static_cast<long double>(B));
}

double fractionalQuotient(double A, double B) {
  double Quotient = A / B;
  if (std::isnan(A))
    return A;
  if (std::fabs(Quotient) < 1)
    return Quotient < 0 || (A != 0 && (A < 0) != (B < 0)) ? -1 : 0;
  return static_cast<double>(std::floor(Quotient) + std::floor(residue(A, B) / B));
}

template <double (*Scalar)(double)> double withoutLanes(double X, double /*Exact*/) {
  return Scalar(X);
}

#ifdef __x86_64__
#define RCC_SIMD_SYMBOLS(Name, Routines)                                                                     \
  hostSymbol("rcc_simd_" #Name "_x4", avx2::Routines.InLanes),                                         \
      hostSymbol("rcc_simd_" #Name,                                                                \
                 __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")                   \
                     ? avx2::Routines.InOneLane                                                        \
                     : withoutLanes<::Name>)
#else
#define RCC_SIMD_SYMBOLS(Name, Routines) hostSymbol("rcc_simd_" #Name, withoutLanes<::Name>)
#endif

} // namespace

std::vector<HostSymbol> numericSymbols() {
  return {hostSymbol("rcc_sum_block", sumBlock),
          hostSymbol("rcc_fractional_modulo", fractionalModulo),
          hostSymbol("rcc_fractional_quotient", fractionalQuotient),
          RCC_SIMD_SYMBOLS(exp, Exp),
          RCC_SIMD_SYMBOLS(log, Log),
          RCC_SIMD_SYMBOLS(sin, Sin),
          RCC_SIMD_SYMBOLS(cos, Cos)};
}

} // namespace rcc
