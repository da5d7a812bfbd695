numbers <- c(
  dbl = "double", flt = "float", half = "rcc_half", ldbl = "long double", i8 = "signed char",
  u8 = "unsigned char", i16 = "short", u16 = "unsigned short", i32 = "int", u32 = "unsigned",
  i64 = "rcc_index", u64 = "unsigned long", flag = "rcc_bool", cplx = "_Complex double",
  cflt = "_Complex float", level = "enum level", f3 = "rcc_float3", d4 = "rcc_double4",
  d2x2 = "rcc_double2x2", doubles = "rcc_doubles", integers = "rcc_integers"
)
m <- module_of(
  "#include <string.h>",
  "enum level { LOW, HIGH };",
  sprintf("%s same_%s(%s v) { return v; }", numbers, names(numbers), numbers),
  "rcc_index live(void) { return rcc_live_vectors(); }",
  "rcc_index odd(void) { return (1L << 53) + 1; }",
  "int bytes(const char *s) { return strlen(s); }",
  "const char *rest(const char *s) { return *s ? s + 1 : 0; }",
  "void invert(int n, unsigned char v[n]) { while (n--) v[n] = ~v[n]; }",
  "void halve(int n, rcc_float3 v[n]) { while (n--) v[n] /= 2; }",
  "int misalignment(const rcc_double4 *v) { return (rcc_index)v % _Alignof(rcc_double4); }",
  "double lower_left(rcc_double2x2 v) { return v[1][0]; }",
  "rcc_index address(const double *x) { return (rcc_index)x; }",
  "void cheat(const double *x) { *(double *)x = 0; }",
  "typedef struct { double x; int in; } point;",
  "struct body { point at; short tags[2]; rcc_doubles trail; rcc_bool is_on; };",
  "point shift(point p, double by) { p.x += by; return p; }",
  "void shift_one(point *p) { p->x++; }",
  "void shift_all(int n, point p[n]) { while (n--) p[n].x++; }",
  "void follow(int n, struct body b[n]) { b[0].trail = b[1].trail; }",
  "struct body current;",
  "int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};",
  "const char *label = \"first\";",
  "double *front, *back;",
  "void flip(void) { double *old = front; front = back; back = old; }",
  "void advance(void) { front++; }"
)

test_that("numbers keep their values, whatever R type they come as", {
  expect_identical(lapply(list(1.5, 2L, TRUE, NA_integer_, NaN), m$same_dbl),
                   list(1.5, 2, 1, NA_real_, NaN))
  expect_identical(lapply(list(2, TRUE, NA, NA_real_), m$same_i32),
                   list(2L, 1L, NA_integer_, NA_integer_))
  expect_identical(c(m$same_flt(0.25), m$same_half(-1.5), m$same_ldbl(0.1)), c(0.25, -1.5, 0.1))
  expect_identical(c(m$same_i8(-128), m$same_u8(255), m$same_i16(-32768), m$same_u16(65535)),
                   c(-128L, 255L, -32768L, 65535L))
  expect_identical(c(m$same_u32(2^32 - 1), m$same_i64(-2^63), m$same_u64(2^63)),
                   c(2^32 - 1, -2^63, 2^63))
  expect_identical(c(m$same_flag(TRUE), m$same_flag(0)), c(TRUE, FALSE))
  expect_identical(c(m$same_cplx(1 + 2i), m$same_cflt(1 - 2i), m$same_cplx(3L)),
                   c(1 + 2i, 1 - 2i, 3))
  expect_identical(m$same_level(1), 1L)
})

test_that("a number that would change is refused", {
  expect_refused(m$same_i32(1.5), "`v` must be a whole number in the range of an integer, not 1.5.")
  expect_refused(m$same_u8(256), "from 0 to 255, not 256")
  expect_refused(m$invert(c(1, -1)), "`v[2]` must be a whole number from 0 to 255, not -1.")
  expect_refused(m$same_flag(NA), "TRUE or FALSE, not NA")
  for (call in alist(m$same_i32(2^31), m$same_i32(-2^31), m$same_i64(2^63), m$same_u64(2^64),
                     m$same_i64(NA), m$same_i16(Inf), m$same_level(NA), m$same_flag(2),
                     m$same_dbl(1i), m$same_dbl("1"), m$same_dbl(NULL), m$same_dbl(1:2),
                     m$same_dbl(list(1)), m$same_i32(factor("a")), m$same_i32(as.raw(1)),
                     m$same_dbl(quote(a)), m$same_dbl(sum))) {
    expect_error(eval(call), class = "rcc_argument_error")
  }
  expect_refused(m$odd(), "9007199254740993", "rcc_range_error")
})

test_that("strings are UTF-8, and bytes may be raw", {
  expect_identical(m$bytes(iconv("\u00e9", "UTF-8", "latin1")), 2L)
  expect_identical(c(m$rest("a\u00e9"), m$rest("")), c("\u00e9", NA))
  expect_refused(m$bytes(NA_character_), "`s` must be a string")
  expect_identical(m$invert(as.raw(0:1)), as.raw(255:254))
  expect_identical(m$invert(0:1), 255:254)
})

test_that("short vectors and matrices are vectors and matrices", {
  expect_identical(m$same_f3(1:3), c(1, 2, 3))
  expect_identical(m$same_d4(1:4), c(1, 2, 3, 4))
  expect_identical(m$same_d2x2(matrix(1:4, 2)), matrix(c(1, 2, 3, 4), 2))
  expect_identical(m$lower_left(matrix(1:4, 2)), 2)
  expect_identical(m$halve(matrix(1:6, 3)), matrix(1:6 / 2, 3))
  expect_identical(vapply(1:20, function(n) m$misalignment(matrix(0, 4, n)), 0L), integer(20))
  expect_refused(m$same_f3(1:4), "a numeric vector of length 3")
  expect_refused(m$halve(matrix(1:6, 2)), "with 3 rows and n columns, not a 2 x 3 numeric matrix")
})

test_that("an array that is only read is not copied, and no argument is modified", {
  x <- c(1, 2)
  other <- c(1, 2)
  expect_identical(m$address(x), m$address(x))
  expect_false(m$address(x) == m$address(other))
  expect_identical(m$cheat(x), c(0, 2))
  expect_identical(x, other)
  expect_refused(m$address(numeric()), "must not be empty")
})

test_that("a struct is a named list, and an array of them a data frame", {
  expect_identical(m$point(1L, 2), list(x = 1, in_ = 2L))
  expect_identical(m$shift(list(in_ = 2, x = 1), 0.5), list(x = 1.5, in_ = 2L))
  expect_identical(m$shift_one(m$point(1, 2)), m$point(2, 2))
  moved <- data.frame(x = c(2, 3), in_ = c(5L, NA))
  expect_identical(m$shift_all(data.frame(x = 1:2, in_ = c(5, NA))), moved)
  expect_identical(m$shift_all(list(m$point(1, 5), m$point(2, NA))), moved)
  expect_identical(m$shift_all(moved[0, ]), moved[0, ])
  expect_refused(m$shift(list(x = 1), 0), "but `in_` is missing")
  expect_refused(m$shift(list(x = 1, in_ = 1, z = 1), 0), "it also has `z`")
  expect_refused(m$shift(list(x = 1, x = 1), 0), "it has `x` twice")
  expect_refused(m$shift(list(1, 2), 0), "without a name")
  expect_refused(m$shift(moved, 0), "not a data frame with 2 rows")
  expect_refused(m$shift_all(list(m$point(1, 1), list(x = 1, in_ = 0.5))), "`p[[2]]$in_` must be")
  expect_refused(m$shift_all(data.frame(x = 1, in_ = factor(1))), "`p$in_` must be")
})

test_that("handles are vectors or NULL, and none is leaked", {
  gc()
  before <- m$live()
  expect_identical(list(m$same_doubles(1:2), m$same_integers(3), m$same_doubles(NULL)),
                   list(c(1, 2), 3L, NULL))
  body <- function(trail) m$body(m$point(1, 2), 3:4, trail, TRUE)
  bodies <- m$follow(list(body(NULL), body(1:3)))
  expect_identical(bodies$trail, list(c(1, 2, 3), c(1, 2, 3)))
  expect_identical(m$follow(bodies), bodies)
  expect_refused(m$same_integers(c(1, 1.5)), "`v[2]` must be")
  expect_refused(m$follow(list(body(1), replace(body(2), "is_on", NA))), "`b[[2]]$is_on`")
  m$current <- body(1)
  m$current$trail <- 5:6
  expect_refused(m$current$is_on <- NA, "`current$is_on`")
  expect_identical(m$current, body(5:6))
  expect_identical(m$live(), before + 1)
  m$current <- body(NULL)
  expect_identical(m$live(), before)
})

test_that("array variables have their size, and pointer variables hold a copy", {
  expect_identical(m$grid, matrix(1:6, 3))
  m$grid[2, 2] <- 0
  expect_identical(m$grid[, 2], c(4L, 0L, 6L))
  expect_refused(m$grid <- matrix(1:6, 2), "an integer matrix with 3 rows and 2 columns")
  expect_identical(m$label, "first")
  m$label <- "second"
  expect_null(m$front)
  m$front <- 1:3
  m$flip()
  m$front <- 4:5
  expect_identical(list(m$front, m$back, m$label), list(c(4, 5), c(1, 2, 3), "second"))
  m$advance()
  expect_refused(m$front, "its length is not known", "rcc_export_error")
})

test_that("conversions survive a collection at every allocation", {
  convert <- function() {
    body <- list(at = list(x = 1, in_ = 2), tags = 3:4, trail = 1:2, is_on = TRUE)
    list(m$follow(list(body, body)), m$invert(as.raw(1)), m$halve(matrix(1:6, 3)), m$rest("ab"))
  }
  expected <- convert()
  old <- compiler::enableJIT(0)
  on.exit(compiler::enableJIT(old))
  gctorture(TRUE)
  tortured <- tryCatch(convert(), finally = gctorture(FALSE))
  expect_identical(tortured, expected)
})
