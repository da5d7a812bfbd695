# Functions that were not written with a compiler in mind: R's own.

closures_of <- function(package) {
  Filter(function(f) typeof(f) == "closure", as.list(asNamespace(package), TRUE, sorted = TRUE))
}

# Set RCC_TEST_CLOSURES to Inf for all of them.
test_that("jit() accepts R's own closures in silence", {
  closures <- do.call(c, lapply(c("base", "stats", "utils"), closures_of))
  set.seed(as.integer(Sys.getenv("RCC_TEST_SEED", "0")))
  count <- min(as.numeric(Sys.getenv("RCC_TEST_CLOSURES", "100")), length(closures))
  for (name in sample(names(closures), count)) {
    expect_silent(g <- jit(closures[[name]]))
    expect_identical(formals(g), formals(closures[[name]]), label = name)
  }
})

test_that("R's own functions with loops give the same answers", {
  m <- matrix(wave(120L), 12L, dimnames = list(month.abb, NULL))
  cases <- list(
    list(diff.default, list(wave(100L), differences = 3L)),
    list(Reduce, list(`+`, wave(100L), accumulate = TRUE)),
    list(Position, list(function(v) v > 9.99, wave(500L))),
    list(apply, list(m, 1L, range)),
    list(stats::medpolish, list(m)),
    list(stats::polym, list(wave(20L), 1:20, degree = 2L, raw = TRUE)),
    list(stats::cmdscale, list(stats::dist(m))),
    list(stats::toeplitz, list(wave(10L)))
  )
  for (case in cases) expect_same(case[[1L]], case[[2L]], strict = FALSE, times = 2L)
})
