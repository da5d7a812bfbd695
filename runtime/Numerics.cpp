#include "runtime/Numerics.h"

#include "rt_headers/rcc_routines.h"
#include "runtime/Searching.h"
#include "runtime/maths/Symbols.h"

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <cmath>

namespace rcc {
namespace {

/// What is left of `A` after taking out `B` as often as their rounded quotient says.
long double residue(double A, double B) {
  return A - std::floor(A / B) * static_cast<long double>(B);
}

/// For a quotient below 2^52. It is several times as quick as the C library's floorl().
double floorOf(long double Quotient) {
  double Near = std::floor(static_cast<double>(Quotient));
  return Near > Quotient ? Near - 1 : Near;
}

double fractionalModulo(double A, double B) {
  if (std::isnan(A))
    return A;
  long double Left = residue(A, B);
  return static_cast<double>(Left - floorOf(Left / B) * static_cast<long double>(B));
}

double fractionalQuotient(double A, double B) {
  double Quotient = A / B;
  if (std::isnan(A))
    return A;
  if (std::fabs(Quotient) < 1)
    return Quotient < 0 || (A != 0 && (A < 0) != (B < 0)) ? -1 : 0;
  return std::floor(Quotient) + floorOf(residue(A, B) / B);
}

/// Several rows at once keep their totals in registers, and use more of each cache line.
template <std::size_t Count>
void totalRows(double *Totals, const double *X, rcc_index Rows, rcc_index Columns, bool Averages) {
  std::array<long double, Count> Sums{};
  for (rcc_index Column = 0; Column < Columns; ++Column, X += Rows)
    for (std::size_t Row = 0; Row < Count; ++Row)
      Sums[Row] += X[Row];
  for (std::size_t Row = 0; Row < Count; ++Row)
    Totals[Row] = static_cast<double>(Averages ? Sums[Row] / Columns : Sums[Row]);
}

} // namespace

std::vector<HostSymbol> numericSymbols() {
  std::vector<HostSymbol> Symbols = {RCC_HOST_SYMBOL(rcc_add_terms),
                                     RCC_HOST_SYMBOL(rcc_row_totals),
                                     hostSymbol("rcc_fractional_modulo", fractionalModulo),
                                     hostSymbol("rcc_fractional_quotient", fractionalQuotient)};
  llvm::append_range(Symbols, mathsSymbols());
  llvm::append_range(Symbols, searchingSymbols());
  return Symbols;
}

} // namespace rcc

void rcc_row_totals(double *Totals, const double *X, rcc_index Rows, rcc_index Columns,
                    rcc_bool Averages) {
  constexpr rcc_index Together = 4;
  rcc_index Row = 0;
  for (; Row + Together <= Rows; Row += Together)
    rcc::totalRows<Together>(Totals + Row, X + Row, Rows, Columns, Averages);
  for (; Row < Rows; ++Row)
    rcc::totalRows<1>(Totals + Row, X + Row, Rows, Columns, Averages);
}
