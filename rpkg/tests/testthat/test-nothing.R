# NULL and empty lists are ordinary values of a loop, and no reason to leave it.

records <- list(list(a = 2.5, ok = TRUE), list(b = 1), list(a = -1, ok = FALSE), list(ok = NA))

test_that("a field that is absent counts as empty", {
  uses <- alist(sum(r$a), prod(r$a), min(r$a, 3L), max(0, r$a), range(r$a, 1L), any(r$ok),
                all(r$ok), isTRUE(r$ok), isFALSE(r$ok), isTRUE(r$a), r$a %in% 2.5)
  for (use in uses) {
    expect_adapts(function_of_x(bquote(lapply(x, function(r) .(use)))), list(records))
  }
  expect_same(function(x) lapply(x, function(r) max(r$a)), list(records))
})

test_that("min() and max() pass over an empty argument", {
  expect_fast(function(x, y) list(min(x, y), max(y, x), range(x, y)), list(integer(), 3e9),
              list(numeric(), 2L), list(1:20, numeric()), list(logical(), NA))
})

test_that("isTRUE() takes any vector", {
  expect_fast(function(x) c(isTRUE(x), isFALSE(x)), list(NULL), list(logical()), list("TRUE"),
              list(rep(TRUE, 20L)), list(c(a = FALSE)), list(1L), list(matrix(TRUE)))
})

test_that("unlist() of no items is NULL", {
  f <- function(groups) lapply(groups, function(g) unlist(lapply(g, function(r) r$a)))
  expect_adapts(f, list(list(records[c(1L, 3L)], list(), records[1L])))
  expect_adapts(f, list(list(records, list(), records[2L])))
  expect_adapts(function(x) unlist(x[-1L]), list(list(1, NULL)), list(list(1, numeric())))
})

test_that("vectors of different lengths are not nearly equal", {
  expect_fast(function(x, y) isTRUE(all.equal(x, y)), list(0, wave(40L)), list(numeric(), 1))
  expect_same(function(x, y) all.equal(x, y), list(0, wave(40L)))
})
