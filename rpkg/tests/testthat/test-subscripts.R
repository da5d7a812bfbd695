subscripts <- list(
  2, 2L, 2.9, 0, 0.5, -0.5, -1, -1.9, -50, 7, 41, 60L, NA, NA_integer_, NaN, Inf, -Inf, TRUE, FALSE,
  NULL, integer(), c(3, 1, 3), c(1L, 0L, 2L), c(2L, NA), c(1L, 45L), -(1:3), c(-1, 0), c(-1, 1),
  c(-1L, NA), c(-2L, -2L), c(TRUE, FALSE), c(TRUE, NA, FALSE, TRUE, TRUE, FALSE), wave(40L) > 0,
  rep(TRUE, 42L), 40:1, "a", matrix(c(1, 2, 2, 1), 2L)
)
with_each <- function(x, ...) lapply(subscripts, function(i) list(x, i, ...))
grid <- matrix(wave(40L), 8L)

test_that("any subscript reads what R reads", {
  for (x in list(1:6, wave(40L))) on_each(expect_same, function(x, i) x[i], with_each(x))
  on_each(expect_same, function(x, i) x[i], with_each(grid), times = 2L)
  on_each(expect_same, function(x, i) x[-i], with_each(wave(40L)))
  on_each(expect_same, function(x, i) x[[i]], with_each(wave(40L)), times = 2L)
  on_each(expect_same, function(m, i) m[i, ], with_each(grid))
  on_each(expect_same, function(m, i) m[2:3, i, drop = FALSE], with_each(grid), times = 2L)
})

test_that("any subscript writes what R writes", {
  store <- function(x, i, value) {
    x[i] <- value
    x
  }
  on_each(expect_same, store, with_each(1:6, 0.5))
  on_each(expect_same, store, with_each(wave(40L), NA))
  on_each(expect_same, store, with_each(wave(40L), 1:3), times = 2L)
  on_each(expect_same, store, with_each(grid, 1L), times = 2L)
  on_each(expect_same, function(x, i) {
    x[[i]] <- 9L
    x
  }, with_each(wave(6L)), times = 2L)
  on_each(expect_same, function(m, i) {
    m[i, 2] <- 0
    m
  }, with_each(grid), times = 2L)
})

test_that("the usual reads stay in the fast version", {
  on_each(expect_fast, function(x, k) {
    n <- length(x)
    list(
      x[k], x[[n]], x[2:n], x[-1], x[-n], x[-k], x[-(1:2)], x[x > 0], x[c(3, 1, 3)], x[n:1], x[],
      x[seq(1, n, by = 2)], x[which(x < 0)], x[2:n][2:3], rev(x)[k], x[seq_len(0)]
    )
  }, short_and_long(3))
  expect_fast(function(m, k) {
    list(
      m[k, 2], m[[k, 2]], m[k, ], m[, k], m[-1, -k], m[2:3, c(3, 1)], m[m[, 1] > 0, 1], m[k],
      m[k, , drop = FALSE], t(m)[2, ], m[m > 0], m[, ], (m * 2)[k, 2:3]
    )
  }, list(grid, 2), list(matrix(1:9, 3L), 2L))
})

test_that("the usual writes stay in the fast version", {
  on_each(expect_fast, function(x, k) {
    x[k] <- 1
    x[[1]] <- NA
    x[2:3] <- c(5, -6)
    x[x < 0] <- 0
    x[c(4, 4)] <- 1:2
    x[-(1:4)] <- x[4]
    x
  }, short_and_long(3))
  expect_fast(function(m, k) {
    m[k, 1] <- 0.5
    m[, 2] <- m[, 1]
    m[3, ] <- 7L
    m[1:2, 2:3] <- m[2:3, 1:2]
    m[m > 8] <- NA
    m
  }, list(grid, 2), list(matrix(1:9, 3L), 2L))
})

test_that("ranges may run either way, or off either end", {
  x <- wave(40L)
  ends <- list(c(2, 5), c(5, 2), c(1, 0), c(0, 3), c(38, 43), c(-3, -1), c(-1, 1), c(1.5, 4), 3:3)
  calls <- lapply(ends, function(pair) list(x, pair[[1L]], pair[[length(pair)]]))
  on_each(expect_same, function(x, a, b) x[a:b], calls)
  on_each(expect_same, function(x, a, b) x[-(a:b)], calls)
  on_each(expect_same, function(x, a, b) {
    x[a:b] <- a:b
    x
  }, calls)
  expect_adapts(function(x, a, b) sum(x[a:b]), list(x, 9, 2))
  expect_adapts(function(x, k) x[k] + 1, list(x, 50), list(1:40, NA_integer_))
})

test_that("a dimension is dropped exactly when R drops it", {
  calls <- list(c(3, 3), c(1, 3), c(3, 1), c(1, 1), c(0, 1), c(0, 3), c(2, 2))
  on_each(expect_same, function(m, a, b) m[seq_len(a), seq_len(b)], lapply(calls, function(pair) {
    list(grid, pair[[1L]], pair[[2L]])
  }))
  expect_same(function(m, a) m[a, 6], list(grid, 1), list(1:3, 1), list(NULL, 1))
})

test_that("a store promotes the whole vector", {
  f <- function(x, value, at) {
    for (i in seq_along(x)) if (i == at) x[i] <- value
    x
  }
  expect_fast(f, list(c(1:39, NA), 0.5, 7), list(c(1:39, NA), 0.5, 0), list(c(NA, TRUE), 2L, 2))
  expect_same(f, list(1:40, "a", 7), list(1:40, NULL, 7), list(1:40, 1:2, 7), list(1:3, 1i, 2))
  expect_same(function(x) {
    x[x > 100] <- 0.5
    x
  }, list(1:3), list(1:40), list(integer()))
})

test_that("vectors grow by assignment", {
  expect_fast(function(n) {
    x <- numeric()
    for (i in seq_len(n)) x[i] <- i / 2
    x
  }, list(0), list(1), list(5000))
  expect_fast(function(n) {
    x <- c()
    for (i in seq_len(n)) if (i %% 3 == 0) x <- c(x, i, -i)
    x
  }, list(0), list(3), list(500))
  expect_fast(function(n) {
    x <- NULL
    while (length(x) < n) x[length(x) + 1] <- length(x) > 2
    x
  }, list(0), list(100))
  expect_adapts(function(x, n) {
    for (i in seq_len(n)) x[30 + 3 * i] <- i
    x
  }, list(1:40, 20L), list(wave(40L), 20L))
  expect_same(function(x, n) {
    for (i in seq_len(n)) x <- c(x, x[i] + 0.5, x[length(x)])
    x
  }, list(1:2, 40), list(matrix(1:4, 2L), 3), list(matrix(1:4, 2L), 0), list(c(a = 1), 2))
  expect_same(function(n) {
    x <- 1
    for (i in seq_len(n)) x <- c(x, rev(x))
    x
  }, list(8))
})

test_that("lists and other replacement functions work", {
  expect_fast(function(p) p$rate * p$x, list(list(rate = 2, x = wave(40L))))
  expect_same(function(p) p$rate, list(list(rates = 2)), list(list(x = 1)), list(NULL), list(1))
  expect_same(function(x) {
    out <- list()
    for (i in 1:3) out[[i]] <- x * i
    out$last <- x
    out$last[2] <- 0
    dim(x) <- c(2L, 3L)
    diag(x) <- 0L
    names(out)[1] <- "first"
    list(out, x)
  }, list(1:6))
})

test_that("a selection that is one column only in the last iteration stays a matrix", {
  f <- function(m) {
    total <- 0
    for (j in seq_len(ncol(m))) total <- total + sum(m[, j:ncol(m)])
    total
  }
  g <- jit(f, strict = TRUE)
  m <- matrix(as.double(1:600), 20L)
  for (k in 1:8) expect_identical(g(m), f(m))
  expect_identical(max(vapply(.Call(C_explain, g)$rows, `[[`, 0, "exits")), 1)
})

test_that("a zero that is written in the code selects nothing", {
  on_each(expect_fast, function(x, k) {
    read <- list(x[0], x[c(0, 2)], x[c(k, 0L, 1L)], x[0:k], x[c(-1, 0)], x[-seq_len(k - 3)])
    x[0] <- 1
    x[c(0, 2, 0, k)] <- c(5, 6)
    x[0:k] <- -seq_len(k)
    list(read, x)
  }, c(short_and_long(3), list(list(1:40, 3L))))
  expect_fast(function(m) {
    m[0, 2] <- 0
    m[c(0, 2), 0:1] <- 7
    list(m, m[0, ], m[, 0], m[0, 1], m[0, 0], m[0:2, c(3, 0)], m[0])
  }, list(grid))
})

test_that("code that keeps meeting zeros is compiled for them", {
  zeros <- list(0, 0L, 0.5, c(2, 0, 5), rep(c(0L, 3L), 20L), 0:30, 30:0, numeric(20L))
  for (i in zeros) {
    expect_adapts(function(x, i) list(x[i], NULL), list(wave(40L), i))
    expect_adapts(function(x, i) x[-i], list(wave(40L), i))
    expect_adapts(function(m, i) m[i, , drop = FALSE], list(matrix(1:80, 40L), i))
    expect_adapts(function(x, i) {
      x[i] <- 0.5
      x
    }, list(wave(40L), i))
  }
  expect_adapts(function(x) {
    s <- 0
    for (i in seq_along(x)) s <- s + sum(x[i %% 3L])
    s
  }, list(wave(40L)))
  for (start in list(NULL, 1:2, wave(40L))) {
    expect_adapts(function(x, k) {
      for (i in 0:60) x[i %/% k] <- i / 2
      x
    }, list(start, 2L))
  }
})

test_that("code that is compiled for zeros is right for any subscript", {
  after_zeros <- function(f, x, zero, others = with_each(x)) {
    calls <- c(rep(list(list(x, zero)), 4L), others)
    on_each(expect_same, f, calls, times = 2L)
  }
  named <- stats::setNames(1:6, letters[1:6])
  labelled <- matrix(1:40, 8L, dimnames = list(letters[1:8], NULL))
  for (x in list(wave(40L), named)) {
    after_zeros(function(x, i) x[i], x, 0)
    after_zeros(function(x, i) `[<-`(x, 1L, sum(x[-i])), x, c(0, 1))
    after_zeros(function(x, i) replace(x, i, 0.5), x, 0)
  }
  after_zeros(function(m, i) m[i, 2L], labelled, 0)
  # R 4.2 gives an error for m[[-1, 2]] on most calls, and an element on a few.
  is_negative <- function(call) is.numeric(call[[2L]]) && any(call[[2L]] < 0, na.rm = TRUE)
  after_zeros(function(m, i) m[[i, 2L]], grid, 0, Filter(Negate(is_negative), with_each(grid)))
  after_zeros(function(x, i) {
    x[[i]] <- 1
    x
  }, wave(40L), 0)
  expect_same(function(x) list(x[0], x[0:2], x[c(0, 1)]), list(named), list(array(1:3)), list(NULL))
  expect_same(function(m) list(m[0, 1], m[1, 0], m[0, ]), list(labelled))
  expect_same(function(x) {
    x[0] <- 0.5
    x
  }, list(NULL), list(integer()), list(named), list(letters), list(array(1:3)))
})
