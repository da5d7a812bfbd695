m <- module_of(
  "double RCC_KERNEL mix(double a, int b, RCC_UNIFORM double k) { return a + k * b; }",
  "int RCC_KERNEL place(rcc_index x, rcc_index y, rcc_index z) { return x + 10 * y + 100 * z; }",
  "int RCC_KERNEL column(double in, rcc_index y) { return y; }",
  "rcc_bool RCC_KERNEL positive(double in, rcc_context context) {",
  "  rcc_require(context, in != 0);",
  "  return in > 0;",
  "}",
  "float RCC_KERNEL sum3(rcc_float3 in) { return in.x + in.y + in.z; }",
  "rcc_double4 RCC_KERNEL spread(double in, RCC_UNIFORM rcc_double4 by) { return in * by; }",
  "struct pair { double low, high; };",
  "struct pair RCC_KERNEL flip(struct pair in) { return (struct pair){in.high, in.low}; }",
  "void RCC_KERNEL fill(RCC_UNIFORM int n, RCC_UNIFORM int to[n], rcc_index x) { to[x % n] = x; }",
  "typedef int bins[3];",
  "static void count(bins *b, int in) { (*b)[in % 3]++; }",
  "static void merge(bins *b, const bins *more) {",
  "  for (int i = 0; i < 3; i++) (*b)[i] += (*more)[i];",
  "}",
  "#pragma rcc reduce(histogram) accumulator(count) combiner(merge)",
  "static void add(double *sum, double in) { *sum += in; }",
  "static void bound(struct pair *p, const double *sum) { *p = (struct pair){-*sum, *sum}; }",
  "#pragma rcc reduce(bounds) accumulator(add) outconverter(bound)"
)

test_that("inputs agree in length and dim, and the result has their shape", {
  x <- matrix(1:6, 2, dimnames = list(c("a", "b"), NULL))
  expect_identical(m$mix(x, x, 2), 3 * x)
  expect_identical(m$mix(1:6, x, 2), 3 * x)
  expect_identical(m$mix(c(a = 1), 1, 2), c(a = 3))
  expect_identical(m$mix(numeric(), integer(), 2), numeric())
  expect_identical(m$mix(array(1, c(1, 1, 1, 2)), 1:2, 1), array(c(2, 3), c(1, 1, 1, 2)))
  expect_identical(m$mix(1:1e5, 1:1e5, 1), 2 * (1:1e5))
  expect_refused(m$mix(1:4, 1, 2), "`b` must be an integer vector of length 4 to match `a`")
  expect_refused(m$mix(x, t(x), 2), "with 2 rows and 3 columns to match `a`")
})

test_that("x, y and z are the row, the column and the slice", {
  expect_identical(m$place(3), 0:2)
  expect_identical(m$place(c(2, 2, 2)),
                   array(c(0L, 1L, 10L, 11L, 100L, 101L, 110L, 111L), rep(2, 3)))
  expect_identical(m$column(diag(3)), col(diag(3)) - 1L)
  expect_refused(m$column(array(0, rep(1, 4))), "`in_` has 4 dimensions")
  for (bad in list(-1, 1.5, NA, NULL, 1:4, "a", rep(2^31 - 1, 3))) {
    expect_error(m$place(bad), class = "rcc_argument_error")
  }
})

test_that("a range runs some elements, and the rest come from `.into`", {
  expect_identical(m$mix(1:4, 1:4, 1, .range = c(2, 3)), c(0, 4, 6, 0))
  expect_identical(m$mix(1:4, 1:4, 1, .range = 2:4, .into = rep(NA, 4)), c(NA, 4, 6, 8))
  into <- matrix(-1L, 2, 2)
  expect_identical(m$place(c(2, 2), .range = list(NULL, 2), .into = into), cbind(-1L, 10:11))
  expect_identical(into, matrix(-1L, 2, 2))
  expect_identical(m$bounds(diag(3), .range = list(2:3, NULL))$high, 2)
  for (bad in list(0:1, c(2, 5), c(3, 2), c(1, 2, 4), NA, list(1, 1))) {
    expect_error(m$place(4, .range = bad), class = "rcc_argument_error")
  }
  expect_refused(m$place(c(2, 2), .range = 1:2), "for each of 2 dimensions")
  expect_refused(m$place(4, .range = 1, .into = 1:3), "`.into` must be")
})

test_that("elements may be short vectors and structs, and uniforms arrays", {
  expect_identical(m$sum3(matrix(1:6, 3)), c(6, 15))
  expect_identical(m$spread(1:2, 1:4), outer(1:4, 1:2))
  expect_identical(m$flip(data.frame(low = 1:2, high = 0)), data.frame(low = 0, high = c(1, 2)))
  expect_identical(m$fill(integer(4), .dim = 3), c(0:2, 0L))
})

test_that("a reduction gives an array or a struct", {
  expect_identical(m$histogram(1:1000), c(333L, 334L, 333L))
  expect_identical(m$histogram(integer()), integer(3))
  expect_identical(m$bounds(1:100), list(low = -5050, high = 5050))
})

test_that("an abandoned launch is an error", {
  expect_identical(m$positive(c(-1, 1)), c(FALSE, TRUE))
  expect_refused(m$positive(c(1, 0)), "`positive` was abandoned", "rcc_launch_error")
})
