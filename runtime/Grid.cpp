// Grid.cpp: numbers the elements of a grid's range, so that a launch can share them out as it
// does a count.
//
//    0  1  2 |  6  7       Planes come in order. A plane is cut into bands, a band into tiles
//    3  4  5 |  8  9       and a tile into rows. Index order is the case of one tile as large as
//   ---------+------       the plane.
//   10 11 12 | 13 14
#include "runtime/Grid.h"

#include "rt_headers/rcc_launch.h"

#include <algorithm>

namespace {

/// A tile of doubles takes 16 KiB, so an input's and the output's fit in a first-level cache.
constexpr rcc_index TileWidth = 64, TileHeight = 32;

} // namespace

std::optional<rcc_index> rcc::countElements(const rcc_grid &Grid) {
  rcc_index Whole = 1, Count = 1;
  for (int Axis = 0; Axis < 3; ++Axis) {
    if (Grid.begin[Axis] < 0 || Grid.begin[Axis] > Grid.end[Axis] ||
        Grid.end[Axis] > Grid.size[Axis] || __builtin_mul_overflow(Whole, Grid.size[Axis], &Whole))
      return std::nullopt;
    Count *= Grid.end[Axis] - Grid.begin[Axis];
  }
  return Count;
}

rcc_index rcc_next_block(const rcc_grid *Grid, int MayTile, rcc_index At, rcc_index End,
                         rcc_block *Block) {
  const rcc_index Width = Grid->end[0] - Grid->begin[0], Height = Grid->end[1] - Grid->begin[1];
  const bool IsTiled = MayTile && Grid->order == RCC_TILED;
  rcc_index Columns = IsTiled ? std::min(TileWidth, Width) : Width;
  rcc_index Rows = IsTiled ? std::min(TileHeight, Height) : Height;

  rcc_index Rest = At;
  auto Skip = [&Rest](rcc_index Size) { // Passes over whole pieces of that size, and counts them.
    rcc_index Pieces = Rest / Size;
    Rest %= Size;
    return Pieces;
  };
  const rcc_index Plane = Skip(Width * Height);
  const rcc_index Top = Rows * Skip(Width * Rows);
  Rows = std::min(Rows, Height - Top);
  const rcc_index Left = Columns * Skip(Columns * Rows);
  Columns = std::min(Columns, Width - Left);
  const rcc_index Row = Skip(Columns), Column = Rest;

  const rcc_index Across = std::min(Columns - Column, End - At);
  const rcc_index Down = Across == Columns ? std::min(Rows - Row, (End - At) / Columns) : 1;
  const rcc_index Deep = Across == Width && Down == Height ? (End - At) / (Width * Height) : 1;
  const rcc_index X = Grid->begin[0] + Left + Column, Y = Grid->begin[1] + Top + Row;
  const rcc_index Z = Grid->begin[2] + Plane;
  *Block = {{X, Y, Z}, {X + Across, Y + Down, Z + Deep}};
  return At + Across * Down * Deep;
}
