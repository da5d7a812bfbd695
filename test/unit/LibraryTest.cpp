// LibraryTest.cpp: the operations of rcc_vector.h and rcc_array.h.
#include "test/unit/DialectTest.h"

#include "rt_headers/rcc_array.h"

#include <algorithm>
#include <cmath>
#include <random>

using namespace rcc;

namespace {

class Library : public DialectTest {
protected:
  /// Each fact is a C expression, in which `one` is a 1 that the compiler cannot see.
  void expectAll(const std::string &Declarations, const std::vector<std::string> &Facts) {
    std::string Source = "void run(double one, int *holds) {" + Declarations;
    for (const std::string &Fact : Facts)
      Source += "*holds++ = " + Fact + ";\n";
    load(Source + "}");
    std::vector<int> Holds(Facts.size());
    find<void(double, int *)>("run")(1, Holds.data());
    for (std::size_t Position = 0; Position < Facts.size(); ++Position)
      EXPECT_TRUE(Holds[Position]) << Facts[Position];
  }
};

INSTANTIATE_TEST_SUITE_P(Level, Library, testing::Values(0U, 3U),
                         testing::PrintToStringParamName());

TEST_P(Library, Vectors) {
  expectAll("rcc_double3 a = {one, 2, 3}, b = {4, 5, 6}; rcc_float2 f = {3 * one, 4};"
            "rcc_int4 i = {one, -2, 3, -4}; int calls = 0;",
            {"rcc_dot(a, b) == 32", "rcc_dot(i, i) == 30", "rcc_norm(f) == 5",
             "rcc_normalize(f).y == 0.8f", "rcc_cross(a, b).y == 6",
             "rcc_dot(rcc_cross(a, rcc_cross(a, b)), a) == 0", "rcc_minimum(one, 2) == 1",
             "rcc_maximum(3, 2.5 + one) == 3.5", "rcc_maximum(i, 0).w == 0",
             "rcc_minimum(a, b.zyx - 2).z == 2", "rcc_clamp(f, 0, 3.5).y == 3.5",
             "rcc_is_na_real(rcc_minimum(one, RCC_NA_REAL))",
             "rcc_is_nan(rcc_maximum(RCC_NAN, one))", "rcc_clamp(++calls, 0, 5) == 1 && calls == 1",
             "rcc_convert(a * 1.5, rcc_uchar3).z == 4", "rcc_lanewise(abs, i).w == 4",
             "rcc_lanewise(pow, a, b).y == 32", "rcc_lanewise(exp, f - 3).x == 1"});
}

TEST_P(Library, Halves) {
  expectAll("rcc_half third = one / 3; rcc_half2 h = {3 * one, 4};",
            {"third == 0x1.554p-2", "(rcc_half)(float)(one * 2049) == 2048", "rcc_norm(h) == 5",
             "rcc_convert(h, rcc_double2).y == 4"});
}

TEST_P(Library, Matrices) {
  expectAll("double cells[] = {one, 2, 3, 4, 5, 6, 7, 8, 9}; float few[] = {one, 2, 3, 4};"
            "rcc_double3x3 m = rcc_load_matrix(cells, 3); rcc_float2x2 f = rcc_load_matrix(few, 2);"
            "const rcc_double3 v = {1, 10, 100};",
            {"m[0][1] == 4", "rcc_transpose(m)[0][1] == 2", "(f * f + f)[1][0] == 12",
             "rcc_transform(m, v).z == 963", "rcc_transform(f, ((rcc_float2){1, 10})).x == 31"});
}

TEST_P(Library, AtomicAddsAppend) {
  load(R"(
    static void RCC_KERNEL keep(double in, RCC_UNIFORM double *kept, RCC_UNIFORM int *count,
                                RCC_UNIFORM double *sum, RCC_UNIFORM float *ones) {
      rcc_atomic_add(sum, in);
      rcc_atomic_add(ones, 1);
      if ((int)in % 2 == 0)
        kept[rcc_atomic_add(count, 1)] = in / 2;
    }
    double run(rcc_index n, double *kept, const double *in) {
      int count = 0;
      double sum = 0;
      float ones = 0;
      rcc_foreach(keep, n, in, kept, &count, &sum, &ones);
      rcc_sort(count, kept);
      return sum + ones;
    })");
  std::vector<double> In = countFromZero(400000), Kept(200000);
  EXPECT_EQ(find<double(rcc_index, double *, double *)>("run")(400000, Kept.data(), In.data()),
            200000.0 * 400001);
  EXPECT_EQ(Kept, countFromZero(200000));
}

TEST_P(Library, PrefixSumsAndShortSorts) {
  expectAll("double d[] = {3, RCC_NAN, one}, sums[3]; int i[] = {RCC_NA_INT, 7, -one};"
            "rcc_sort(3, d); rcc_prefix_sum(2, sums, d); rcc_sort(3, i); rcc_prefix_sum(2, i, i);"
            "rcc_sort(-1, d); rcc_prefix_sum(-1, d, d);",
            {"d[0] == 1 && d[1] == 3 && rcc_is_nan(d[2])", "sums[0] == 1 && sums[1] == 4",
             "i[0] == -1 && i[1] == 6 && i[2] == RCC_NA_INT"});
}

TEST(Sort, LongArraysSortAlikeOnAnyNumberOfThreads) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  std::vector<double> Values(600011);
  for (double &Value : Values) // Zeros of both signs are among them.
    Value = static_cast<double>(Random() % 1000) * (Random() % 2 == 0 ? 1.0 : -1.0);
  std::vector<double> Wanted = Values, Threaded = Values;
  std::ranges::sort(Wanted);
  setThreadCount(1);
  rcc_sort_doubles(std::ssize(Values), Values.data());
  setThreadCount(4);
  rcc_sort_doubles(std::ssize(Threaded), Threaded.data());
  EXPECT_EQ(Values, Wanted);
  EXPECT_TRUE(std::ranges::equal(Values, Threaded, [](double A, double B) {
    return A == B && std::signbit(A) == std::signbit(B);
  }));
}

} // namespace
