// GridTest.cpp: launches over grids, and kernels whose values are structs, vectors and arrays.
#include "test/unit/DialectTest.h"

#include "runtime/Task.h"

#include <array>

using namespace rcc;

namespace {

RCC_DIALECT_SUITE(Grids);

/// The positions in the arrays of the elements of a grid's range, in index order.
std::vector<rcc_index> positionsIn(const rcc_grid &Grid) {
  std::vector<rcc_index> Positions;
  for (rcc_index Z = Grid.begin[2]; Z < Grid.end[2]; ++Z)
    for (rcc_index Y = Grid.begin[1]; Y < Grid.end[1]; ++Y)
      for (rcc_index X = Grid.begin[0]; X < Grid.end[0]; ++X)
        Positions.push_back(X + Grid.size[0] * (Y + Grid.size[1] * Z));
  return Positions;
}

rcc_grid inner(const rcc_grid &Grid) {
  return rcc_range_z(rcc_range_y(rcc_range_x(Grid, 2, Grid.size[0] - 1), 1, Grid.size[1] - 3), 1,
                     Grid.size[2]);
}

TEST_P(Grids, EachElementOfTheRangeRunsOnceInAnyOrder) {
  load(R"(
    static double RCC_KERNEL place(double in, RCC_UNIFORM int *visits, rcc_context context,
                                   rcc_index x, rcc_index y, rcc_index z) {
      rcc_index at = x + rcc_dim_x(context) * (y + rcc_dim_y(context) * z);
      visits[at]++;
      return in + at + 0.5 * rcc_dim_z(context);
    }
    int run(const rcc_grid *grid, double *out, const double *in, int *visits) {
      return rcc_foreach(place, *grid, out, in, visits);
    })");
  auto *Run = find<int(const rcc_grid *, double *, const double *, int *)>("run");
  for (rcc_grid Grid :
       {rcc_grid1(7), rcc_grid2(1, 5000), rcc_grid2(0, 3), rcc_grid3(64, 32, 2),
        inner(rcc_grid3(5, 7, 900)), inner(rcc_grid3(4, 5, 2)), inner(rcc_grid3(203, 107, 5))})
    for (rcc_order Order : {RCC_ANY_ORDER, RCC_SERIAL, RCC_LINEAR, RCC_TILED}) {
      Grid.order = Order;
      const rcc_index Length = Grid.size[0] * Grid.size[1] * Grid.size[2];
      std::vector<double> In = countFromZero(Length), Out(Length, -1), Wanted = Out;
      std::vector<int> Visits(Length), Once = Visits;
      for (rcc_index At : positionsIn(Grid)) {
        Wanted[At] = 2.0 * At + 0.5 * Grid.size[2];
        Once[At] = 1;
      }
      EXPECT_EQ(Run(&Grid, Out.data(), In.data(), Visits.data()), 0);
      EXPECT_EQ(Out, Wanted) << Order;
      EXPECT_EQ(Visits, Once) << Order;
    }
}

TEST_P(Grids, TheOrderIsObeyed) {
  load(R"(
    RCC_UNCHECKED void await_helper(void);
    static int RCC_KERNEL stamp(RCC_UNIFORM int *clock, rcc_index x) {
      if (x == 0)
        await_helper();
      return rcc_atomic_add(clock, 1);
    }
    void run(int *out, rcc_order order) {
      int clock = 0;
      rcc_foreach(stamp, rcc_ordered(rcc_grid2(100, 40), order), out, &clock);
    })");
  auto *Run = find<void(int *, rcc_order)>("run");
  std::vector<int> Times(4000), InOrder(4000);
  std::iota(InOrder.begin(), InOrder.end(), 0);
  HelperHasRun = false;
  Run(Times.data(), RCC_SERIAL);
  EXPECT_EQ(Times, InOrder);
  EXPECT_FALSE(HelperHasRun);

  setThreadCount(1);
  Run(Times.data(), RCC_TILED);
  EXPECT_LT(Times[100], Times[99]) << "a tile's second row comes before the next tile";
}

TEST_P(Grids, AnInvalidRangeRunsNothing) {
  load(R"(
    static void RCC_KERNEL touch(RCC_UNIFORM int *touched, rcc_index x) { *touched = 1; }
    static void add(int *sum, rcc_index x) { ++*sum; }
    static void merge(int *sum, const int *other) { *sum += *other; }
    #pragma rcc reduce(count) accumulator(add) combiner(merge)
    int run(const rcc_grid *grid, int *touched, int *sum) {
      return rcc_foreach(touch, *grid, touched) + rcc_reduce(count, *grid, sum);
    })");
  auto *Run = find<int(const rcc_grid *, int *, int *)>("run");
  const rcc_grid Plane = rcc_grid2(3, 3);
  for (rcc_grid Grid : {rcc_range_x(Plane, -1, 2), rcc_range_y(Plane, 2, 1), rcc_grid1(-1),
                        rcc_range_z(Plane, 0, 2), rcc_grid3(1LL << 40, 1LL << 40, 1)}) {
    int Touched = 0, Sum = -1;
    EXPECT_EQ(Run(&Grid, &Touched, &Sum), 2);
    EXPECT_EQ(Touched + Sum, 0);
  }
}

TEST_P(Grids, ACountIsAGridOfOneRow) {
  load(R"(
    static int RCC_KERNEL shape(rcc_context context, rcc_index x, rcc_index z) {
      return 1000 * rcc_dim_x(context) + 100 * rcc_dim_y(context) + 10 * z + x;
    }
    int run(int n, int *out) { return rcc_foreach(shape, n, out); })");
  std::vector<int> Out(2);
  EXPECT_EQ(find<int(int, int *)>("run")(-1, nullptr), 0);
  EXPECT_EQ(find<int(int, int *)>("run")(2, Out.data()), 0);
  EXPECT_EQ(Out, (std::vector{2100, 2101}));
}

TEST_P(Grids, ReductionsKeepIndexOrder) {
  load(R"(
    // Composing maps x -> a * x + b is associative, and not commutative.
    typedef struct { unsigned a, b; } map;
    static void start(map *m) { *m = (map){1, 0}; }
    static void then(map *m, map next) { *m = (map){next.a * m->a, next.a * m->b + next.b}; }
    #pragma rcc reduce(compose) initializer(start) accumulator(then)
    unsigned run(const rcc_grid *grid, const map *in) {
      map whole;
      rcc_reduce(compose, *grid, &whole, in);
      return whole.b;
    })");
  rcc_grid Grid = rcc_ordered(inner(rcc_grid3(203, 107, 5)), RCC_TILED);
  std::vector<std::array<unsigned, 2>> Maps(Grid.size[0] * Grid.size[1] * Grid.size[2]);
  for (unsigned At = 0; At < Maps.size(); ++At)
    Maps[At] = {2 * At + 3, At};
  unsigned Wanted = 0;
  for (rcc_index At : positionsIn(Grid))
    Wanted = Maps[At][0] * Wanted + Maps[At][1];
  for (rcc_index Grain : {rcc_index{0}, rcc_index{1}, rcc_index{1000}, INT64_MAX}) {
    Grid.grain = Grain;
    EXPECT_EQ(find<unsigned(const rcc_grid *, const void *)>("run")(&Grid, Maps.data()), Wanted);
  }
}

TEST_P(Grids, TheGrainSetsTheGroups) {
  load(R"(
    static void enter(int *groups, rcc_index x) { *groups = 1; }
    static void merge(int *groups, const int *other) { *groups += *other; }
    #pragma rcc reduce(groups) accumulator(enter) combiner(merge)
    int run(rcc_index grain) {
      rcc_grid grid = rcc_grid1(640);
      grid.grain = grain;
      int count;
      rcc_reduce(groups, grid, &count);
      return count;
    })");
  for (auto [Grain, Groups] : {std::pair{0, 10}, {1, 640}, {300, 3}})
    EXPECT_EQ(find<int(rcc_index)>("run")(Grain), Groups);
}

TEST_P(Grids, AFailureAfterTheHaltDoesNotCount) {
  load(R"(
    RCC_UNCHECKED void await_helper(void);
    static void look(int *found, RCC_UNIFORM int at, RCC_UNIFORM int valid, rcc_context context,
                     rcc_index x) {
      if (x < valid && x % 8 == 0)
        await_helper();
      rcc_require(context, x < valid);
      *found |= x == at;
    }
    static void merge(int *found, const int *other) { *found |= *other; }
    static rcc_bool done(const int *found) { return *found; }
    #pragma rcc reduce(search) accumulator(look) combiner(merge) halter(done)
    int run(int at, int valid) {
      int found;
      return rcc_reduce(search, 60000, &found, at, valid) ? -1 : found;
    })");
  for (int Threads : {1, 2, 4}) {
    setThreadCount(Threads);
    HelperHasRun = false;
    EXPECT_EQ(find<int(int, int)>("run")(127, 128), 1) << Threads;
    EXPECT_EQ(find<int(int, int)>("run")(128, 128), -1) << Threads;
  }
}

TEST_P(Grids, AnInterruptWaitsForALaunchThatMustFinish) {
  struct Interrupted final : Embedder {
    Buffer allocate(rcc_type, rcc_index) override { return {}; }
    void release(void *) override {}
    bool poll() override { return false; }
  } Host;
  load(R"(
    static int RCC_KERNEL one(void) { return 1; }
    int run(int *out, rcc_bool must_finish) {
      rcc_grid grid = rcc_grid1(1000);
      grid.must_finish = must_finish;
      rcc_attention = 1;
      return rcc_foreach(one, grid, out);
    })");
  Task Caller(&Host);
  std::vector<int> Out(1000);
  EXPECT_EQ(find<int(int *, bool)>("run")(Out.data(), false), 1);
  EXPECT_EQ(find<int(int *, bool)>("run")(Out.data(), true), 0);
  EXPECT_EQ(Out, std::vector(1000, 1));
}

TEST_P(Grids, StructsAndVectorsAreInputsResultsAndUniforms) {
  load(R"(
    typedef struct { float x, y; } small;                    // Passed in one register.
    typedef struct { double scale; char name[40]; } large;   // Passed in memory.
    static rcc_double3 RCC_KERNEL lift(small p, RCC_UNIFORM large by, RCC_UNIFORM rcc_double3 shift,
                                       long double z, RCC_UNIFORM _Complex double turn) {
      return by.scale * (rcc_double3){p.x, p.y, z} + shift + __imag__ turn;
    }
    static small RCC_KERNEL drop(rcc_double3 p) { return (small){p.x + p.z, p.y}; }
    void run(small points[2]) {
      rcc_double3 lifted[2];
      const long double z[] = {100, 200};
      rcc_foreach(lift, 2, lifted, points, (large){2}, 1, z, __builtin_complex(0.0, 0.5));
      rcc_foreach(drop, rcc_grid2(1, 2), points, lifted);
    })");
  std::vector<float> Points = {1, 2, 3, 4};
  find<void(float *)>("run")(Points.data());
  EXPECT_EQ(Points, (std::vector<float>{205, 5.5, 409, 9.5}));
}

TEST_P(Grids, MatricesAreInputsResultsAndUniforms) {
  load(R"(
    static rcc_float2x2 RCC_KERNEL times(rcc_float2x2 in, RCC_UNIFORM rcc_float2x2 by) {
      return in * by;
    }
    int run(rcc_float2x2 m[2]) { return RCC_UNLIKELY(rcc_foreach(times, 2, m, m, m[0])); })");
  std::vector<float> Cells = {1, 2, 3, 4, 1, 0, 0, 1};
  EXPECT_EQ(find<int(float *)>("run")(Cells.data()), 0);
  EXPECT_EQ(Cells, (std::vector<float>{7, 10, 15, 22, 1, 2, 3, 4}));
}

TEST_P(Grids, UniformArraysHaveSizes) {
  load(R"(
    static double RCC_KERNEL corner(RCC_UNIFORM int k, RCC_UNIFORM const double m[k][k + 1],
                                    RCC_UNIFORM const double extra[k], RCC_UNIFORM rcc_int2 step,
                                    rcc_index x) {
      return m[x][x + step.y] + (extra ? extra[x] : 0);
    }
    void run(int k, double out[2 * k], double m[k][k + 1]) {
      rcc_foreach(corner, k, out, k, m, 0, (rcc_int2){0, 1});
      rcc_foreach(corner, k, out + k, k, m, m[0], 0);
    })");
  std::vector<double> Matrix = countFromZero(6), Out(4);
  find<void(int, double *, double *)>("run")(2, Out.data(), Matrix.data());
  EXPECT_EQ(Out, (std::vector<double>{1, 5, 0, 5}));
}

TEST_P(Grids, ArraysAccumulate) {
  for (int Bins : {8, 256, 1 << 22}) { // In registers, on the heap, and larger than the stack.
    load("enum { BINS = " + std::to_string(Bins) + R"( };
      typedef int histogram[BINS];
      static void add(histogram *counts, int in) { (*counts)[in]++; }
      static void merge(histogram *counts, const histogram *other) {
        for (int i = 0; i < BINS; i++)
          (*counts)[i] += (*other)[i];
      }
      static void last(int *out, const histogram *counts) { *out = (*counts)[BINS - 1]; }
      #pragma rcc reduce(tally) accumulator(add) combiner(merge)
      #pragma rcc reduce(tally_last) accumulator(add) combiner(merge) outconverter(last)
      int run(rcc_index n, int counts[BINS], const int *in) {
        int in_last;
        rcc_reduce(tally, n, counts, in);
        rcc_reduce(tally_last, n, &in_last, in);
        return in_last;
      })");
    std::vector<int> In(100003), Counts(Bins, -1), Wanted(Bins);
    for (int At = 0; At < std::ssize(In); ++At)
      ++Wanted[In[At] = Bins - 1 - At % 7];
    auto *Run = find<int(rcc_index, int *, const int *)>("run");
    EXPECT_EQ(Run(std::ssize(In), Counts.data(), In.data()), Wanted.back());
    EXPECT_EQ(Counts, Wanted);
  }
}

TEST_P(Grids, TheHostUsesGridAndFlatEntries) {
  load(R"(
    typedef struct { double value; int count; } pair;
    pair RCC_KERNEL bump(pair in, RCC_UNIFORM pair by, rcc_index y) {
      return (pair){in.value + by.value, in.count + by.count + y};
    }
    static void add(double *sum, double in, rcc_index y) { *sum += in * y; }
    static void merge(double *sum, const double *other) { *sum += *other; }
    #pragma rcc reduce(moment) accumulator(add) combiner(merge)
    float first(signed char k, rcc_float2 v) { return k * v.x; })");
  struct Pair {
    double Value;
    int Count;
  } In[] = {{1, 2}, {3, 4}}, By = {10, 20}, Out[2] = {};
  rcc_grid Grid = rcc_grid2(1, 2);
  rcc_cell Cells[] = {{.pointer = &Grid}, {.pointer = Out}, {.pointer = In}, {.pointer = &By}};
  EXPECT_EQ(rcc_run_foreach_grid(find<rcc_expanded>("bump.grid"), Cells, &Grid), 0);
  EXPECT_EQ(Out[1].Value, 13);
  EXPECT_EQ(Out[1].Count, 25);
  EXPECT_NE(failureOf(JIT->find(*Module, "bump.expand")), "");

  double Values[] = {5, 7}, Sum = 0;
  Cells[1].pointer = Values;
  EXPECT_EQ(rcc_run_reduce_grid(find<rcc_reducer>("moment.grid"), Cells, &Grid, &Sum), 0);
  EXPECT_EQ(Sum, 7);

  find<void(Pair *, Pair *, Pair *, rcc_index)>("bump.flat")(Out, In, &By, 3);
  EXPECT_EQ(Out[0].Count, 25);
  alignas(8) float Vector[] = {1.5, 0};
  EXPECT_EQ(find<float(signed char, float *)>("first.flat")(-2, Vector), -3);
}

} // namespace
