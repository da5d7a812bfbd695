#include "runtime/Numerics.h"

#include "rt_headers/rcc_array.h"
#include "rt_headers/rcc_modulo.h"
#include "rt_headers/rcc_routines.h"
#include "runtime/Searching.h"
#include "runtime/maths/Symbols.h"
#include "support/Clones.h"

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <cmath>
#include <cstring>

namespace rcc {
namespace {

RCC_CLONED rcc_index findLeast(const double *X, rcc_index Length, bool TakesLast) {
  constexpr rcc_index Lanes = 16;
  using Numbers = double __attribute__((vector_size(Lanes * sizeof(double))));
  const rcc_index Whole = Length / Lanes * Lanes;
  Numbers Lowest = Numbers{} + RCC_INF;
  for (rcc_index I = 0; I < Whole; I += Lanes) {
    Numbers Some;
    std::memcpy(&Some, X + I, sizeof Some);
    Lowest = Some < Lowest ? Some : Lowest;
  }
  double Least = RCC_INF;
  for (rcc_index Lane = 0; Lane < Lanes; ++Lane)
    Least = std::min(Least, Lowest[Lane]);
  for (rcc_index I = Whole; I < Length; ++I)
    Least = std::min(Least, X[I]);
  rcc_index Found = TakesLast ? Length - 1 : 0;
  for (; !TakesLast && Found < Whole; Found += Lanes) {
    rcc_index Equal = 0;
    for (rcc_index Lane = 0; Lane < Lanes; ++Lane)
      Equal += X[Found + Lane] == Least;
    if (Equal > 0)
      break;
  }
  while (X[Found] != Least)
    Found += TakesLast ? -1 : 1;
  return Found;
}

/// In tiles, so that each cache line is used in full.
template <typename Item>
void transpose(Item *Out, const Item *X, rcc_index Rows, rcc_index Columns) {
  constexpr rcc_index Tile = 16;
  for (rcc_index Left = 0; Left < Columns; Left += Tile)
    for (rcc_index Row = 0; Row < Rows; ++Row)
      for (rcc_index Column = Left; Column < std::min(Left + Tile, Columns); ++Column)
        Out[Column + Row * Columns] = X[Row + Column * Rows];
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
                                     RCC_HOST_SYMBOL(rcc_find_least),
                                     RCC_HOST_SYMBOL(rcc_select_positions),
                                     RCC_HOST_SYMBOL(rcc_transpose_doubles),
                                     RCC_HOST_SYMBOL(rcc_transpose_integers),
                                     hostSymbol("rcc_fractional_modulo", rcc_extended_modulo),
                                     hostSymbol("rcc_fractional_quotient", rcc_extended_quotient)};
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

void rcc_transpose_doubles(double *Out, const double *X, rcc_index Rows, rcc_index Columns) {
  rcc::transpose(Out, X, Rows, Columns);
}

void rcc_transpose_integers(int *Out, const int *X, rcc_index Rows, rcc_index Columns) {
  rcc::transpose(Out, X, Rows, Columns);
}

rcc_index rcc_find_least(const double *X, rcc_index Length, rcc_bool TakesLast) {
  return rcc::findLeast(X, Length, TakesLast);
}
