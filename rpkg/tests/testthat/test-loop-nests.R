# The passes that restructure loops. Each test shows that its pass ran, then tries to break it.

convolution <- function(x, w) {
  out <- numeric(length(x) + length(w) - 1)
  for (i in seq_along(x)) for (k in seq_along(w)) out[i + k - 1] <- out[i + k - 1] + x[i] * w[k]
  out
}

test_that("a blocked nest adds each element's terms in the order written", {
  is_blocked <- function(...) grepl("rcc_low_bits", c_code_of(...))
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
  expect_match(c_code_of(records, 1:300), "batch_end")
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
  expect_match(c_code_of(totals, 50, wave(20L)), "batch_end")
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
  expect_no_match(c_code_of(count, 1:20), "RCC_NA_INT")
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
  expect_match(c_code_of(f, wave(40L), wave(40L)), "RCC_APART")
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
  expect_no_match(c_code_of(f, 1:30 / 7, 1:30), "rcc_remember")
  expect_same(f, list(1:30 / 7, 1:30), list(c(1:29, -1) / 7, c(1:30, 1:30)), times = 2L)
  draws <- function(n) {
    seen <- numeric(n)
    bump <- function(i) seen[i] <<- seen[i] + 1
    for (i in 1:n) seen[1] <- runif(1) + bump(i) + sqrt(30 - i)
    seen
  }
  expect_match(c_code_of(draws, 20), "rcc_remember")
  expect_same(draws, list(35), times = 1L)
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
  expect_match(c_code_of(sieve, 1000, 10), "rcc_widen_bytes")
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
  expect_match(c_code_of(binned, x, x^2), "rcc_widen_integers")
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
  expect_match(c_code_of(f, wave(40L)), "rcc_peak_four")
  awkward <- c(0, -0, NA, NaN, rep(c(1, NA, -1), 9), Inf, Inf)
  expect_fast(f, list(round(wave(40L) / 4)), list(awkward))
  expect_same(
    f, list(c(NA, wave(30L))), list(c(-Inf, NA, rep(-Inf, 20), 1)), list(c(5L, NA, 1:30)),
    times = 1L
  )
})

test_that("a long signal gathers each element's terms in the order written", {
  local_threads(2L)
  expect_match(c_code_of(convolution, wave(40L), wave(20L)), "element_1")
  sizes <- list(c(816, 17), c(815, 17), c(1001, 20), c(3000, 33), c(2000, 0), c(100, 2), c(48, 1))
  calls <- lapply(sizes, function(n) list(exp(wave(n[[1L]])), wave(n[[2L]])))
  on_each(expect_same, convolution, calls, times = 1L)
  expect_fast(function(x, w, out) {
    for (i in 3:length(x)) for (k in seq_along(w)) out[i + k, 2] <- x[i] / k - out[i + k, 2] * w[k]
    out
  }, list(wave(1000L), wave(18L) / 11, matrix(wave(2040L), 1020L)))
})
