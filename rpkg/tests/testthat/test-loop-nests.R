# The passes that restructure loops. Each test shows that its pass ran, then tries to break it.

code_of <- function(f, ...) {
  g <- jit(f, strict = TRUE)
  do.call(g, list(...))
  as.character(jit_inspect(g))
}

convolution <- function(x, w) {
  out <- numeric(length(x) + length(w) - 1)
  for (i in seq_along(x)) for (k in seq_along(w)) out[i + k - 1] <- out[i + k - 1] + x[i] * w[k]
  out
}

test_that("a blocked nest adds each element's terms in the order written", {
  is_blocked <- function(...) grepl("rcc_low_bits", code_of(...))
  expect_true(is_blocked(convolution, wave(40L), wave(20L)))
  sizes <- list(c(40, 20), c(41, 17), c(43, 100), c(18, 0), c(40, 3), c(0, 20), c(3, 20), c(4, 19))
  calls <- lapply(sizes, function(n) list(exp(wave(n[[1L]])), wave(n[[2L]])))
  on_each(expect_same, convolution, calls, times = 1L)

  product <- function(a, b) {
    out <- matrix(1, nrow(a), ncol(b))
    for (j in seq_len(ncol(b))) for (k in seq_len(ncol(a))) for (i in seq_len(nrow(a))) {
      out[i, j] <- a[i, k] * b[k, j] - out[i, j] / 3
    }
    out
  }
  a <- matrix(wave(21L * 7L), 21L)
  expect_true(is_blocked(product, a, t(a)))
  expect_fast(product, list(a, t(a)))
})

test_that("a nest that reads other elements of its vector is not blocked", {
  expect_fast(function(x, w) {
    for (i in 1:20) for (k in seq_along(w)) x[i + k] <- x[i + k] + x[i] * w[k]
    for (i in 1:20) for (k in seq_along(w)) x[i + k] <- x[i + k - 1] + w[k]
    x
  }, list(wave(60L), wave(30L) / 50))
})

test_that("a nest that moves on by two, or is a triangle, is not blocked", {
  expect_fast(function(x, w) {
    for (i in 1:9) for (k in seq_along(w)) x[2 * i + k] <- x[2 * i + k] / 3 + w[k]
    for (i in 1:20) for (k in 1:i) x[k] <- x[k] / 3 + w[k]
    x
  }, list(wave(60L), wave(30L) / 50))
})

records <- function(starts) { # nolint: cyclocomp_linter.
  found <- c()
  longest <- -1
  for (start in starts) {
    x <- start
    steps <- 0
    while (x != 1) {
      x <- if (x %% 2 == 0) x / 2 else 3 * x + 1
      steps <- steps + 1
    }
    if (steps > longest) {
      longest <- steps
      found <- c(found, start, x)
    }
  }
  found
}

test_that("the independent head of a serial loop is a kernel", {
  expect_match(code_of(records, 1:300), "batch_end")
  expect_fast(records, list(1:300), list(as.double(300:1)), list(integer()))
  expect_same(records, list(c(1:200, NA, 1:50)), list(c(1:100, 2^52 + 1, 7)), times = 2L)
  totals <- function(n, x) {
    total <- 0
    for (i in seq_len(n)) {
      k <- i * 1e9
      s <- 0L
      for (v in x) s <- s + (v > i %% 7)
      total <- total * 0.5 + sqrt(s - 3 * (i == 77)) + k + runif(1)
    }
    total
  }
  expect_match(code_of(totals, 50, wave(20L)), "batch_end")
  expect_same(totals, list(200, wave(20L)), list(100, c(wave(20L), NA)), list(100, rep(0, 20)))
})

test_that("a head that R would never have run cannot hang the loop", {
  expect_same(function(starts, limits) {
    total <- 0
    for (i in seq_along(starts)) {
      x <- starts[i]
      while (x != 1) x <- x - 1
      if (total + x > limits[i]) total <- total + 1
    }
    total
  }, list(c(1:20, -1), c(1:19, NA, 1)), list(c(1:19, 1.2e6), numeric(20)), times = 1L)
})

test_that("a head does not read what a tail has yet to write", {
  expect_fast(function(x) {
    last <- 1
    for (i in 2:length(x)) {
      s <- 0
      for (k in 1:i) s <- s + x[k]
      x[i] <- s / i
    }
    for (i in seq_along(x)) {
      s <- last
      for (k in 1:i) s <- s + x[k]
      last <- s / 9
    }
    c(x, last)
  }, list(wave(40L)))
})

test_that("integers that the region made itself are not tested for NA", {
  count <- function(bins) {
    seen <- integer(20)
    for (b in bins) seen[b] <- seen[b] + 1L
    seen
  }
  expect_no_match(code_of(count, 1:20), "RCC_NA_INT")
  expect_fast(count, list(rep(1:20, 3)))
})

test_that("NA is followed through memory, swaps, growth and recursion", {
  with_na <- c(1:20, NA, 1:9)
  expect_same(function(x) {
    prev <- integer(length(x))
    for (i in 1:3) {
      cur <- integer(length(x))
      for (j in seq_along(x)) cur[j] <- max(prev[j] * 2L + 1L, 0L)
      if (i == 1) cur[21] <- x[21]
      prev <- cur
    }
    prev + 0.5
  }, list(with_na), list(1:30), list(c(1:20, .Machine$integer.max, 1:9)), times = 2L)
  expect_same(function(n) {
    x <- integer(n)
    x[n + 2] <- 1L
    s <- 0L
    for (v in x) s <- s + v
    c(s, is.na(x))
  }, list(20))
  expect_same(function(x) {
    own <- integer(length(x))
    fill <- function(i) {
      if (i == 0) return()
      own[i] <<- x[i]
      fill(i - 1)
    }
    fill(length(x))
    own + 1L
  }, list(with_na), times = 2L)
})

test_that("a vector in a serial loop is apart from all others, but inputs may be one", {
  f <- function(x, y) {
    z <- x
    for (i in 2:length(x)) z[i] <- z[i - 1] + x[i - 1] - y[2]
    z
  }
  expect_match(code_of(f, wave(40L), wave(40L)), "RCC_APART")
  x <- wave(40L)
  expect_identical(jit(f, strict = TRUE)(x, x), f(x, x))
})

test_that("a region that has no journal starts again when a guard fails after a store", {
  f <- function(x, at) {
    seen <- numeric(length(x))
    bump <- function(i) seen[i] <<- seen[i] + x[i]
    x[1] <- x[1] + 1
    total <- 0
    for (i in at) total <- total + bump(i) + sqrt(bump(i))
    c(seen, total)
  }
  expect_no_match(code_of(f, 1:30 / 7, 1:30), "rcc_remember")
  expect_same(f, list(1:30 / 7, 1:30), list(c(1:29, -1) / 7, c(1:30, 1:30)), times = 2L)
  draws <- function(n) {
    seen <- numeric(n)
    bump <- function(i) seen[i] <<- seen[i] + 1
    for (i in 1:n) seen[1] <- runif(1) + bump(i) + sqrt(30 - i)
    seen
  }
  expect_match(code_of(draws, 20), "rcc_remember")
  expect_same(draws, list(35), times = 1L)
})

test_that("prefetching reads nothing past the end, and takes any subscript", {
  roots <- function(from, parent) {
    for (e in seq_along(from)) {
      v <- from[e]
      while (parent[v] != v) v <- parent[v]
      parent[from[e]] <- v
    }
    parent
  }
  parent <- pmax(1:40 - 3L, 1L)
  expect_match(code_of(roots, 40:1, parent), "RCC_PREFETCH")
  expect_same(roots, list(40:1, parent), list(c(40:9, NA, 1e300, -5), parent), times = 1L)
})

test_that("a recursion gives the same wherever its base cases fall among the inlined levels", {
  paths <- function(i, j) {
    i <- i - 1
    if (i < 0) return(invisible(0.5))
    if (j == 0) sqrt(i - 1) else paths(i, j) / 3 + paths(i + 1, j - 1)
  }
  on_each(expect_same, paths, lapply(0:7, function(n) list(n, 7 - n)), times = 1L)
  count <- function(n) if (n <= 0) invisible(1L) else count(n - 1)
  on_each(expect_fast, count, lapply(0:11, list))
})

test_that("flags in bytes are whole logicals again after an exit", {
  sieve <- function(n, odd) {
    keep <- rep(TRUE, n)
    for (p in 2:9) {
      if (keep[p]) keep[seq(p * p, n, by = p)] <- FALSE
      keep[1] <- sqrt(odd - p) > 0 && FALSE
    }
    which(keep)
  }
  expect_match(code_of(sieve, 1000, 10), "rcc_widen_bytes")
  expect_same(sieve, list(1000, 10), list(1003, 5), list(50, 10), times = 2L)
  expect_fast(function(n) {
    keep <- logical(n)
    keep[seq(1, n, by = 3)] <- NA
    which(is.na(keep))
  }, list(100))
})

test_that("whole doubles that serve as subscripts are held as integers", {
  binned <- function(x, y) {
    bin <- floor(x) + 11
    sums <- numeric(21)
    for (i in seq_along(x)) sums[bin[i]] <- sums[bin[i]] + sqrt(y[i]) / bin[i]
    c(sums, tabulate(bin, 21))
  }
  x <- wave(50L)
  expect_match(code_of(binned, x, x^2), "rcc_widen_integers")
  expect_fast(binned, list(x, x^2))
  expect_same(
    binned, list(x, x + 9), list(c(x, -11), c(x^2, 1)), list(c(x, NA), c(x^2, 1)), list(x, x^2),
    times = 2L
  )
})

test_that("an extreme that is found in lanes is the first of its kind", {
  f <- function(x) {
    at <- integer(2 * length(x))
    for (n in seq_along(x)) {
      at[n] <- at[n] + which.max(x[1:n] + 0)
      at[n + length(x)] <- which.min(x[1:n])
    }
    at
  }
  expect_match(code_of(f, wave(40L)), "rcc_peak_four")
  awkward <- c(0, -0, NA, NaN, rep(c(1, NA, -1), 9), Inf, Inf)
  expect_fast(f, list(round(wave(40L) / 4)), list(awkward))
  expect_same(
    f, list(c(NA, wave(30L))), list(c(-Inf, NA, rep(-Inf, 20), 1)), list(c(5L, NA, 1:30)),
    times = 1L
  )
})

test_that("loops over vectors of one length become one, and their temporaries go", {
  pull <- function(x, y, m) {
    out <- matrix(0, length(x), 2)
    for (i in seq_along(x)) {
      r2 <- (x - x[i])^2 + (y - y[i])^2 + (x * y)^2 + 0.01
      w <- m / (r2 * sqrt(r2))
      out[i, ] <- c(sum(w * x), sum(w * y))
    }
    out
  }
  code <- code_of(pull, wave(41L), exp(wave(41L)), wave(41L) + 20)
  expect_false(grepl("r2_1 = rcc_reserve", code))
  expect_match(code, "rcc_sum_four\\([^\n]*\n([^\n{}]*\n)*[^\n]*rcc_sum_four\\(")
  calls <- lapply(17:21, function(n) list(wave(n) + 11, exp(wave(n)), wave(n) + 20))
  calls <- c(calls, list(list(c(NA, wave(20L)), wave(21L), 1:21), list(wave(20L), 1:20, 1:19)))
  on_each(expect_same, pull, calls, times = 1L, math = "accurate", tolerance = 1e-13)
})

test_that("a loop does not pass what it depends on, or what it would change", {
  on_each(expect_same, function(x, y) {
    out <- numeric(3)
    for (i in 1:3) {
      a <- sqrt(x + i) / (y + 30)
      total <- sum(a * a)
      b <- (a - total) / (a + rev(a) + 1)
      a[] <- b * b
      out[i] <- sum(a * x) + sum(b * y) + sum(b / a) + sum(y * y)
    }
    out
  }, list(list(wave(30L) + 10, wave(30L)), list(wave(30L), wave(30L))),
  times = 1L, math = "accurate", tolerance = 1e-12)
})

test_that("long sums of one length share a pass, and their threads", {
  local_threads(2L)
  moments <- function(x, y) c(sum(x * y), sum(x^2), sum(exp(y)), mean(y + 1))
  expect_identical(lengths(gregexpr("rcc_reduce\\(", code_of(moments, wave(40L), wave(40L)))), 1L)
  expect_fast(moments, list(wave(100003L), wave(100003L) / 3), list(c(Inf, wave(40L)), wave(41L)),
              math = "accurate", tolerance = 1e-13)
})

test_that("sums along rows are chains in the lanes of the loop around them", {
  by_row <- function(m) apply(m, 1, function(row) c(mean(row), sum((row - 1)^2)))
  m <- matrix(wave(37L * 23L), 37L)
  expect_match(code_of(by_row, m), "rcc_lost_in_sum.*rcc_lost_in_sizes")
  expect_false(grepl("rcc_lost_in", code_of(function(m) apply(m, 2, sum), m)))
  m[3L, 1:3] <- c(1e17, 1, -1e17)
  m[9L, 5L] <- NA
  m[20L, 7L] <- -Inf
  expect_fast(by_row, list(m), list(m[1:3, ]), math = "accurate", tolerance = 1e-13)
  expect_fast(by_row, list(matrix(0.1, 19L, 30L)), math = "accurate")
})

edit_distance <- function(a, b, step) {
  above <- 0:length(b)
  for (i in seq_along(a)) {
    row <- rep(i, length(above))
    for (j in seq_along(b)) {
      row[j + 1] <- min(above[j + 1] + step, row[j] + step, above[j] + (a[i] != b[j]))
    }
    above <- row
  }
  above
}

test_that("small integers are added without tests, and others as before", {
  a <- as.integer(wave(30L))
  code <- code_of(edit_distance, a, rev(a), 1L)
  expect_match(code, "rcc_is_small")
  expect_false(grepl("_fits", code))
  for (step in c(1L, -3L, 4000000L, 200000000L, -200000000L, NA)) {
    expect_same(edit_distance, list(a, rev(a), step), times = 2L)
  }
  expect_same(edit_distance, list(a, c(a, NA), 1L), times = 2L)
})

test_that("large integers cost a stencil neither its answer nor its kernel", {
  spread <- function(m, steps) {
    i <- 2:(nrow(m) - 1)
    for (s in seq_len(steps)) m[i, ] <- m[i - 1, ] + m[i, ] - m[i + 1, ] + m[i, ]
    m
  }
  m <- matrix(as.integer(wave(600L)), 30L)
  expect_match(code_of(spread, m, 2), "rcc_is_small")
  for (steps in c(3, 20, 40)) expect_same(spread, list(m, steps), times = 2L)
  g <- jit(spread, strict = TRUE)
  expect_identical(g(replace(m, 5L, NA), 2), spread(replace(m, 5L, NA), 2))
  expect_match(as.character(jit_inspect(g)), "rcc_foreach.*rcc_foreach")
})

test_that("a subscript that mixes a stored integer with a double is checked before the loop", {
  pack <- function(weight, room, first) {
    best <- numeric(room + 1)
    for (i in seq_along(weight)) {
      for (r in seq_len(room - first) + first) best[r + 1] <- best[r + 1 - weight[i]] + i
    }
    best
  }
  weight <- rep(1:5, 4L)
  expect_false(grepl("for \\(.*for \\([^}]*rcc_within", code_of(pack, weight, 40, 5)))
  expect_same(pack, list(weight, 40, 5), list(weight, 40, 2), list(c(weight, NA), 40, 5),
              list(weight, 40, 40), times = 2L)
})
