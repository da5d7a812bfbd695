// PlainProduct.cpp: the lanes go to different elements of the product, never to the terms of one.
#include "bridge/algebra/PlainProduct.h"

#include "support/Clones.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace rcc {
namespace {

// ---- With a vector. The matrix is read once, four columns at a time.

RCC_CLONED void combineColumns(double *__restrict Product, const double *A, rcc_index Height,
                               rcc_index Width, const double *Vector) {
  for (rcc_index I = 0; I < Height; ++I)
    Product[I] = 0;
  for (; Width >= 4; Width -= 4, A += 4 * Height, Vector += 4)
    for (rcc_index I = 0; I < Height; ++I)
      Product[I] = Product[I] + A[I] * Vector[0] + A[I + Height] * Vector[1] +
                   A[I + 2 * Height] * Vector[2] + A[I + 3 * Height] * Vector[3];
  for (; Width > 0; --Width, A += Height, ++Vector)
    for (rcc_index I = 0; I < Height; ++I)
      Product[I] += A[I] * Vector[0];
}

void dotColumns(double *Product, const double *A, rcc_index Height, rcc_index Width,
                const double *Vector) {
  for (rcc_index First = 0; First < Width; First += 4) {
    auto Column = [&](rcc_index Next) { return A + std::min(First + Next, Width - 1) * Height; };
    const std::array Columns = {Column(0), Column(1), Column(2), Column(3)};
    std::array<double, 4> Totals{};
    for (rcc_index I = 0; I < Height; ++I)
      for (std::size_t Next = 0; Next < Totals.size(); ++Next)
        Totals[Next] += Columns[Next][I] * Vector[I];
    std::copy_n(Totals.begin(), std::min<rcc_index>(4, Width - First), Product + First);
  }
}

void multiplyByVector(double *Product, const Factor &A, bool IsTurned, const double *Vector) {
  (IsTurned ? dotColumns : combineColumns)(Product, A.Data, A.Height, A.Width, Vector);
}

// ---- With a matrix. A tile of the product stays in registers while it gets a run of its terms.

constexpr rcc_index TileRows = 8, TileColumns = 4, Run = 256;
using Lanes = double __attribute__((vector_size(TileRows * sizeof(double))));

/// Copies the left factors of one run, for one row of tiles. Rows past the last repeat it.
[[gnu::always_inline]] inline void pack(Lanes *Panel, const Factor &A, rcc_index Top,
                                        rcc_index First, rcc_index Terms) {
  const double *Column = A.Data + First * A.across();
  if (!A.IsTurned && Top + TileRows <= A.Rows)
    for (rcc_index K = 0; K < Terms; ++K, Column += A.across())
      std::memcpy(Panel + K, Column + Top, sizeof(Lanes));
  else
    for (rcc_index K = 0; K < Terms; ++K, Column += A.across())
#pragma unroll
      for (rcc_index Row = 0; Row < TileRows; ++Row)
        Panel[K][Row] = Column[std::min<rcc_index>(Top + Row, A.Rows - 1) * A.down()];
}

[[gnu::always_inline]] inline void addRun(double *Product, rcc_index Rows, const Lanes *Panel,
                                          const Factor &B, rcc_index Top, rcc_index Left,
                                          rcc_index First, rcc_index Terms) {
  const rcc_index Height = std::min(TileRows, Rows - Top), Step = B.down();
  auto Move = [&](void *To, const void *From) __attribute__((always_inline)) {
    Height == TileRows ? std::memcpy(To, From, sizeof(Lanes))
                       : std::memcpy(To, From, Height * sizeof(double));
  };
  Lanes Totals[TileColumns];
  const double *Right[TileColumns];
  double *Homes[TileColumns];
#pragma unroll
  for (rcc_index J = 0; J < TileColumns; ++J) {
    const rcc_index Column = std::min<rcc_index>(Left + J, B.Columns - 1);
    Right[J] = B.Data + Column * B.across() + First * Step;
    Homes[J] = Product + Top + Column * Rows;
    Lanes SoFar = {};
    if (First > 0)
      Move(&SoFar, Homes[J]);
    Totals[J] = SoFar;
  }
  for (rcc_index K = 0; K < Terms; ++K) {
#pragma unroll
    for (rcc_index J = 0; J < TileColumns; ++J)
      Totals[J] += Panel[K] * Right[J][K * Step];
  }
#pragma unroll
  for (rcc_index J = 0; J < TileColumns; ++J) {
    const Lanes Total = Totals[J];
    Move(Homes[J], &Total);
  }
}

/// Of a symmetric product, only the tiles that meet the upper triangle.
RCC_CLONED void multiplyInTiles(double *Product, const Factor &A, const Factor &B,
                                bool IsSymmetric) {
  Lanes Panel[Run];
  for (rcc_index First = 0; First == 0 || First < A.Columns; First += Run)
    for (rcc_index Top = 0; Top < A.Rows; Top += TileRows) {
      const rcc_index Terms = A.Columns - First < Run ? A.Columns - First : Run;
      pack(Panel, A, Top, First, Terms);
      for (rcc_index Left = IsSymmetric ? Top : 0; Left < B.Columns; Left += TileColumns)
        addRun(Product, A.Rows, Panel, B, Top, Left, First, Terms);
    }
}

} // namespace

void multiplyPlainly(double *Product, const Factor &A, const Factor &B) {
  if (B.Columns == 1)
    return multiplyByVector(Product, A, A.IsTurned, B.Data);
  if (A.Rows == 1)
    return multiplyByVector(Product, B, !B.IsTurned, A.Data);
  const bool IsSymmetric = A.Data == B.Data && A.Rows == B.Columns && A.IsTurned != B.IsTurned;
  multiplyInTiles(Product, A, B, IsSymmetric);
  for (rcc_index J = 0; IsSymmetric && J < A.Rows; ++J)
    for (rcc_index I = J + 1; I < A.Rows; ++I)
      Product[I + J * A.Rows] = Product[J + I * A.Rows];
}

} // namespace rcc
