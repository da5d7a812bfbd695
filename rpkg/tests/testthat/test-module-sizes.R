m <- module_of(
  "int plus_one(int n, const double x[n + 1]) { return n; }",
  "int square(int n, const double x[n * n]) { return n; }",
  "int packed(int n, const double x[n * (n + 1) / 2]) { return n; }",
  "int halved(int n, const double x[n / 2]) { return n; }",
  "int narrow(signed char n, const double x[n]) { return n; }",
  "int ratio(int n, int k, const double x[n * k], const double w[k]) { return n; }",
  "int at(int a, int b, const int v[a][b], int i, int j) { return v[i][j]; }",
  "void product(int m, int n, int k, const double a[m * k], const double b[k * n],",
  "             double c[m * n]) {",
  "  for (int i = 0; i < m; i++)",
  "    for (int j = 0; j < n; j++)",
  "      for (int l = 0; l < k; l++) c[i + m * j] += a[i + m * l] * b[l + k * j];",
  "}",
  "double split(int n, double value[n], int function[n], double read[n]) {",
  "  function[0] = value[0] = read[0];",
  "  return n;",
  "}"
)

test_that("sizes are worked out from the arrays", {
  expect_identical(c(m$plus_one(1), m$square(diag(3)), m$packed(1:10), m$ratio(1:6, 1:2)),
                   c(0L, 3L, 4L, 3L))
  expect_refused(m$plus_one(numeric()), "of length n + 1 for exactly one `n`")
  expect_refused(m$square(1:8), "of length n * n")
  expect_refused(m$ratio(numeric(), numeric()), "for exactly one `n`")
  expect_identical(m$narrow(1:127), 127L)
  expect_refused(m$narrow(1:128), "`x` is too long: it makes `n` 128")
})

test_that("a size that cannot be worked out is an argument, and is checked", {
  expect_identical(m$halved(5, 1:2), 5L)
  expect_refused(m$halved(6, 1:2), "`x` must be a numeric vector of length 3 to match `n`")
  expect_refused(m$halved(NA, 1:2), "`x` has no valid size")
})

test_that("the last subscript in C is the row in R", {
  v <- matrix(1:6, 3)
  expect_identical(m$at(v, 1, 0), v[1, 2])
  expect_refused(m$at(1:6, 0, 0), "an integer matrix with b rows and a columns")
})

test_that("a product of unknown sizes comes from dim(), and the result keeps its dimnames", {
  a <- matrix(1:6, 2, dimnames = list(c("p", "q"), NULL))
  b <- matrix(1:12, 3)
  expect_identical(m$product(a, b, 0 * a %*% b), a %*% b)
  expect_identical(m$product(a, b, numeric(8)), c(a %*% b))
  expect_refused(m$product(a, t(b), numeric(8)), "`b` must be a numeric matrix with 3 rows")
})

test_that("several results come as a list of the value and the written arrays", {
  expect_identical(m$split(0, 0L, 7), list(value_ = 1, value = 7, function_ = 7L))
})
