// rcc_grid.h: the extent of a launch in up to three dimensions. Valid as C and as C++.
//
//   rcc_foreach(blur, rcc_range_y(rcc_grid2(rows, columns), 1, columns - 1), out, image);
//
// x varies fastest, as the rows of an R array do. Element (x, y, z) of an input or an output is at
// x + size[0] * (y + size[1] * z), whatever part of the grid is run.
#pragma once

#include "rcc_types.h"

typedef enum rcc_order {
  RCC_ANY_ORDER,
  RCC_SERIAL, // In index order, on the launching thread.
  RCC_LINEAR, // Each thread takes runs of consecutive elements.
  RCC_TILED,  // Each thread takes rectangles in x and y. Reductions ignore this.
} rcc_order;

/// A launch runs the elements from `begin` up to `end`. It runs nothing and yields 1 unless
/// 0 <= begin <= end <= size in each dimension.
typedef struct rcc_grid {
  rcc_index size[3], begin[3], end[3];
  rcc_order order;
  rcc_index grain;      // If positive, the fewest elements in a group of a reduction.
  rcc_bool must_finish; // Neither an interrupt nor a lack of memory cuts the launch short.
} rcc_grid;

RCC_INLINE rcc_grid rcc_grid3(rcc_index nx, rcc_index ny, rcc_index nz) {
  rcc_grid grid = {{nx, ny, nz}, {0, 0, 0}, {nx, ny, nz}, RCC_ANY_ORDER, 0, 0};
  return grid;
}

#define rcc_grid2(nx, ny) rcc_grid3(nx, ny, 1)
#define rcc_grid1(nx) rcc_grid3(nx, 1, 1)

RCC_INLINE rcc_grid rcc_range_along(int axis, rcc_grid grid, rcc_index begin, rcc_index end) {
  grid.begin[axis] = begin;
  grid.end[axis] = end;
  return grid;
}

/// rcc_range_x(grid, begin, end) is `grid`, restricted to begin <= x < end.
#define rcc_range_x(...) rcc_range_along(0, __VA_ARGS__)
#define rcc_range_y(...) rcc_range_along(1, __VA_ARGS__)
#define rcc_range_z(...) rcc_range_along(2, __VA_ARGS__)

RCC_INLINE rcc_grid rcc_ordered(rcc_grid grid, rcc_order order) {
  grid.order = order;
  return grid;
}
