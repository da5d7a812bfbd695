// KernelTest.cpp: hand-written dialect C, compiled, loaded into this process and run.
#include "test/unit/DialectTest.h"

#include <cmath>
#include <fstream>
#include <iterator>

using namespace rcc;

namespace {

RCC_DIALECT_SUITE(Kernels);

TEST_P(Kernels, ForeachPassesInputsUniformsAndTheCoordinate) {
  load(R"(
    static double RCC_KERNEL mix(double a, RCC_UNIFORM double k, int b, rcc_index x) {
      return k * a + b + x;
    }
    int run(rcc_index n, double *out, const double *a, const int *b) {
      return rcc_foreach(mix, n, out, a, 3, b);
    })");
  auto *Run = find<int(rcc_index, double *, const double *, const int *)>("run");
  for (rcc_index Length : {0, 1, 15, 16, 17, 300001}) {
    std::vector<double> A = countFromZero(Length), Out(Length + 1, -1), Wanted = Out;
    std::vector<int> B(Length, -5);
    for (rcc_index X = 0; X < Length; ++X)
      Wanted[X] = 4.0 * X - 5;
    EXPECT_EQ(Run(Length, Out.data(), A.data(), B.data()), 0);
    EXPECT_EQ(Out, Wanted);
  }
}

TEST_P(Kernels, NarrowNumbersKeepTheirValues) {
  load(R"(
    static rcc_bool RCC_KERNEL below(signed char in, rcc_bool wanted, RCC_UNIFORM short shift,
                                     RCC_UNIFORM float limit) {
      return wanted && in + shift < limit;
    }
    int run(rcc_bool *out) {
      const signed char in[] = {-100, -100, 0, 1};
      const rcc_bool wanted[] = {1, 0, 1, 1};
      return rcc_foreach(below, 4, out, in, wanted, -2, -1.5);
    })");
  bool Out[] = {false, true, false, true};
  EXPECT_EQ(find<int(bool *)>("run")(Out), 0);
  EXPECT_EQ(std::vector<bool>(Out, Out + 4), (std::vector{true, false, true, false}));
}

TEST_P(Kernels, EachElementRunsOnceOnThreads) {
  load(R"(
    RCC_UNCHECKED void await_helper(void);
    static void RCC_KERNEL visit(RCC_UNIFORM int *visits, rcc_index x) {
      await_helper();
      visits[x]++;
    }
    int run(rcc_index n, int *visits) { return rcc_foreach(visit, n, visits); })");
  std::vector<int> Visits(20011);
  HelperHasRun = false;
  EXPECT_EQ(find<int(rcc_index, int *)>("run")(std::ssize(Visits), Visits.data()), 0);
  EXPECT_TRUE(HelperHasRun);
  EXPECT_EQ(Visits, std::vector(Visits.size(), 1));
}

TEST_P(Kernels, AFailedRequirementAbandonsOneLaunch) {
  load(R"(
    static double RCC_KERNEL halve(double in, rcc_context context) {
      rcc_require(context, in >= 0);
      return in / 2;
    }
    static void add(double *sum, double in, rcc_context context) {
      rcc_require(context, in >= 0);
      *sum += in;
    }
    static void merge(double *sum, const double *other) { *sum += *other; }
    #pragma rcc reduce(total) accumulator(add) combiner(merge)
    int map(rcc_index n, double *out, const double *in) { return rcc_foreach(halve, n, out, in); }
    int fold(rcc_index n, double *out, const double *in) { return rcc_reduce(total, n, out, in); }
  )");
  constexpr rcc_index Length = 200000;
  std::vector<double> In(Length, 4), Out(Length);
  for (auto [Name, First] : {std::pair{"map", 2.0}, std::pair{"fold", 4.0 * Length}}) {
    auto *Run = find<int(rcc_index, double *, const double *)>(Name);
    for (rcc_index Bad : {rcc_index{0}, Length / 2, Length - 1}) {
      In[Bad] = -1;
      EXPECT_EQ(Run(Length, Out.data(), In.data()), 1) << Name << ' ' << Bad;
      In[Bad] = 4;
      EXPECT_EQ(Run(Length, Out.data(), In.data()), 0) << Name << ' ' << Bad;
      EXPECT_EQ(Out[0], First);
    }
  }
}

TEST_P(Kernels, ReduceUsesAllFiveParts) {
  load(R"(
    _Atomic rcc_index visited;
    typedef struct { rcc_index at; } hit;
    static void start(hit *found) { found->at = -1; }
    static void look(hit *found, double in, RCC_UNIFORM double limit, rcc_index x) {
      visited++;
      if (found->at < 0 && in >= limit)
        found->at = x;
    }
    static void merge(hit *found, const hit *later) {
      if (found->at < 0)
        *found = *later;
    }
    static void from_one(int *out, const hit *found) { *out = found->at + 1; }
    static rcc_bool done(const hit *found) { return found->at >= 0; }
    #pragma rcc reduce(first) initializer(start) accumulator(look) combiner(merge) \
        outconverter(from_one) halter(done)
    int run(rcc_index n, const double *in, double limit) {
      int out = -1;
      rcc_reduce(first, n, &out, in, limit);
      return out;
    })");
  auto *Run = find<int(rcc_index, const double *, double)>("run");
  constexpr rcc_index Length = 100000;
  std::vector<double> In = countFromZero(Length);
  EXPECT_EQ(Run(0, In.data(), 0), 0);
  EXPECT_EQ(Run(Length, In.data(), Length), 0);
  for (int At : {0, 63, 64, 5000, 99999})
    EXPECT_EQ(Run(Length, In.data(), At), At + 1);

  setThreadCount(1); // Other threads may run ahead of the one that halts.
  rcc_index &Visited = *find<rcc_index>("visited");
  Visited = 0;
  EXPECT_EQ(Run(Length, In.data(), 500), 501);
  EXPECT_LT(Visited, 1000);
}

TEST_P(Kernels, ReduceRoundsAlikeOnAnyNumberOfThreads) {
  load(R"(
    RCC_UNCHECKED void await_helper(void);
    static void add(double *sum, double in, rcc_index x) {
      if (x % 64 == 0)
        await_helper();
      *sum += in;
    }
    static void merge(double *sum, const double *other) { *sum += *other; }
    #pragma rcc reduce(total) accumulator(add) combiner(merge)
    double run(rcc_index n, const double *in) {
      double sum;
      rcc_reduce(total, n, &sum, in);
      return sum;
    })");
  auto *Run = find<double(rcc_index, const double *)>("run");
  std::vector<double> In = countFromZero(400003);
  for (double &Value : In)
    Value = std::sin(Value) * std::exp(std::fmod(Value, 20));
  double Forwards = std::accumulate(In.begin(), In.end(), 0.0);
  ASSERT_NE(Forwards, std::accumulate(In.rbegin(), In.rend(), 0.0)) << "the order must matter";

  setThreadCount(1);
  double Serial = Run(std::ssize(In), In.data());
  EXPECT_NEAR(Serial, Forwards, 1e-3);
  for (int Threads : {2, 4}) {
    setThreadCount(Threads);
    HelperHasRun = false;
    EXPECT_EQ(Run(std::ssize(In), In.data()), Serial) << Threads << " threads";
    EXPECT_TRUE(HelperHasRun);
  }
}

TEST_P(Kernels, LaunchesNestAndRepeat) {
  load(R"(
    static void add(double *sum, double in) { *sum += in; }
    #pragma rcc reduce(total) accumulator(add)
    static double RCC_KERNEL twice(double in) { return 2 * in; }
    static double RCC_KERNEL row(RCC_UNIFORM double *cells, RCC_UNIFORM int width, rcc_index x) {
      double sum, *own = cells + x * width;
      for (int i = 0; i < 3; i++) {
        rcc_foreach(twice, width, own, own);
        rcc_reduce(total, width, &sum, own);
      }
      return sum;
    }
    int run(rcc_index rows, int width, double *sums, double *cells) {
      return rcc_foreach(row, rows, sums, cells, width);
    })");
  auto *Run = find<int(rcc_index, int, double *, double *)>("run");
  constexpr rcc_index Rows = 500;
  for (int Width : {RCC_REDUCE_GRAIN + 0, RCC_REDUCE_GRAIN + 1, 1000}) {
    std::vector<double> Cells = countFromZero(Rows * Width), Sums(Rows), Wanted(Rows);
    for (rcc_index Cell = 0; Cell < Rows * Width; ++Cell)
      Wanted[Cell / Width] += 8 * Cells[Cell];
    EXPECT_EQ(Run(Rows, Width, Sums.data(), Cells.data()), 0);
    EXPECT_EQ(Sums, Wanted);
  }
}

TEST_P(Kernels, ExportsAreFoundFromTheMetadata) {
  load(R"(
    static int hidden(void) { return 40; }
    int answer(void) { return hidden() + 2; }
    double RCC_KERNEL shift(double in, RCC_UNIFORM double by) { return in + by; })");
  ASSERT_EQ(Module->Functions.size(), 1U);
  EXPECT_EQ(Module->Records.Functions[0].Name, "answer");
  EXPECT_EQ(reinterpret_cast<int (*)()>(Module->Functions[0])(), 42);
  EXPECT_NE(failureOf(JIT->find(*Module, "hidden")), "");

  ASSERT_EQ(Module->Records.Kernels.size(), 1U);
  const ExportedFunction &Shift = Module->Records.Kernels[0];
  ASSERT_EQ(Shift.Parameters.size(), 2U);
  EXPECT_EQ(Shift.Parameters[0].Use, Role::Input);
  EXPECT_EQ(Shift.Parameters[1].Use, Role::Uniform);
  std::vector<double> In = countFromZero(3), Out(3);
  rcc_cell Cells[] = {{.pointer = Out.data()}, {.pointer = In.data()}, {.real = 10}};
  auto *Expanded = find<rcc_expanded>(Shift.Name + ExpandSuffix.str());
  EXPECT_EQ(rcc_run_foreach(Expanded, Cells, 3, nullptr), 0);
  EXPECT_EQ(Out, (std::vector<double>{10, 11, 12}));
}

TEST_P(Kernels, TheLoaderSaysWhyItRefuses) {
  EXPECT_EQ(failureOf(loadInto(*JIT, "text", GetParam())), "not a bitcode file");
  std::string Bitcode = compile("int nowhere_defined(void);"
                                "int run(void) { return nowhere_defined(); }");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "nowhere_defined",
                      failureOf(loadInto(*JIT, Bitcode, GetParam())));
}

TEST_P(Kernels, AStoredModuleOfFormat1StillRuns) {
#ifndef __x86_64__
  GTEST_SKIP() << "the module is for x86-64";
#endif
  std::ifstream File(RCC_FIXTURES "/format-1.bc", std::ios::binary);
  Module =
      require(loadInto(*JIT, std::string(std::istreambuf_iterator<char>(File), {}), GetParam()));
  EXPECT_EQ(Module->Records.Version, 1U);

  constexpr rcc_index Length = 1001;
  std::vector<double> In = countFromZero(Length), Out(Length);
  auto *AmplifiedMean = find<double(rcc_index, double *, const double *)>("amplified_mean");
  EXPECT_EQ(AmplifiedMean(Length, Out.data(), In.data()), 1001);
  *find<double>("gain") = 3;
  EXPECT_EQ(AmplifiedMean(Length, Out.data(), In.data()), 1501);

  ASSERT_EQ(Module->Records.Reductions.size(), 2U);
  const ExportedReduction &Mean = Module->Records.Reductions[1];
  const auto *Reducer = find<rcc_reducer>(Mean.Signature.Name + ReducerSuffix.str());
  std::vector<rcc_cell> Accumulator(Reducer->accumulator_size / sizeof(rcc_cell));
  Reducer->initialize(Accumulator.data());
  rcc_cell Argument = {.pointer = In.data()};
  EXPECT_EQ(rcc_run_reduce(Reducer, &Argument, Length, Accumulator.data()), 0);
  double Result = 0;
  find<void(double *, const void *)>(Mean.OutConverter)(&Result, Accumulator.data());
  EXPECT_EQ(Result, 500);
}

} // namespace
