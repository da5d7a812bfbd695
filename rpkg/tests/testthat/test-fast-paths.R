# Each fast path against R's own function, on the random arguments of helper-classes.R.

describe_problems <- function(problems) {
  vapply(problems, function(one) {
    sprintf("%s gives %s for %s", one$name, show_value(one$actual), show_value(one$args))
  }, "")
}

for (group in names(argument_makers)) {
  test_that(paste("fast paths agree with R:", group), {
    set.seed(1L)
    for (name in strsplit(group, " ")[[1L]]) {
      tried <- try_fast_path(name, argument_makers[[group]], 200L)
      report(describe_problems(tried$problems), name)
      expect_gt(tried$taken, 10L, label = paste("the calls taken by", name))
    }
  })
}

test_that("fast paths protect what they make", {
  tortured <- function(code) {
    gctorture(TRUE)
    on.exit(gctorture(FALSE))
    code
  }
  set.seed(2L)
  for (group in names(argument_makers)) {
    name <- strsplit(group, " ")[[1L]][1L]
    report(describe_problems(try_fast_path(name, argument_makers[[group]], 2L, tortured)$problems),
           name)
  }
})

by_fast_path <- function(name, ...) .Call(C_try_fast_path, name, get(name), list(...))[[1L]]

test_that("long frames get R's row names", {
  set.seed(3L)
  d <- data.frame(x = seq_len(120000L))
  for (rows in list(sample.int(5000L, 30000L, replace = TRUE), c(1e5, 1e5, 7), -1)) {
    expect_identical(by_fast_path("[", d, rows, 1L, drop = FALSE), d[rows, 1L, drop = FALSE])
  }
})

test_that("every day of some centuries is spelled and read as R does", {
  days <- as.Date("1890-01-01") + seq(0, 80000, by = 3)
  for (pattern in c("%F", "%j %u %w %y", "%U %W %V", "%a %b")) {
    expect_identical(by_fast_path("format", days, pattern), format(days, pattern))
  }
  expect_identical(by_fast_path("as.Date", format(days)), days)
})

test_that("what is remembered of R's answers follows its options", {
  for (mark in c(".", ",")) {
    local_options(OutDec = mark)
    expect_identical(by_fast_path("cut", 1:2, c(0.5, 1.5, 2.5)), cut(1:2, c(0.5, 1.5, 2.5)))
  }
  for (penalty in c(0, -5)) {
    local_options(scipen = penalty)
    expect_identical(by_fast_path("factor", c(10, 2000)), factor(c(10, 2000)))
  }
})
