walk <- function(n) {
  x <- numeric(n)
  for (i in 2:n) {
    proposal <- x[i - 1] + rnorm(1, sd = 0.5)
    x[i] <- if (runif(1) < dnorm(proposal) / dnorm(x[i - 1])) proposal else x[i - 1]
  }
  c(x, sample(10), rexp(2), rpois(2, 30), rgamma(2, 0.5), rbinom(2, 100, 0.4))
}

test_that("draws come in R's order", {
  expect_fast(walk, list(2000))
  expect_fast(function(n) runif(n) - rnorm(n) * runif(n), list(1), list(3), list(1000))
  expect_fast(function(n) sapply(seq_len(n), function(i) mean(runif(i))), list(40))
})

test_that("draws that are never used are still made", {
  expect_fast(function(n) {
    runif(n)
    unused <- rnorm(n)
    c(length(rexp(n)), runif(n)[1], any(runif(n) > 0))
  }, list(3), list(100))
})

test_that("a vector of draws is drawn once", {
  expect_fast(function(n) {
    u <- runif(n)
    list(u - u, rev(u), rep(rnorm(n), 2), u)
  }, list(3), list(100))
})

test_that("a statement that has drawn, and then leaves, draws once", {
  expect_same(function(n) {
    x <- numeric(n)
    for (i in seq_len(n)) x[i] <- runif(1) + sqrt(rnorm(1, 2)) + rexp(1)
    x
  }, list(700))
  expect_same(function(n) sum(log(rnorm(n, 3))) + runif(1), list(3), list(5000))
  expect_same(function(x) x[sample(length(x) + 2, 5) - 1] + runif(1), list(1:6))
  expect_same(function(sd) rnorm(length(sd), 0, sd), list(c(1, -1, 1)), list(c(1:39, NA)))
  expect_same(function(n) {
    for (i in seq_len(n)) if (runif(1) < 0.01) stop("at ", i)
  }, list(1000))
})

test_that("draws mix with those that R makes", {
  expect_same(function(n) {
    before <- runif(1)
    set.seed(n)
    x <- numeric(n)
    for (i in seq_len(n)) x[i] <- runif(1) + if (i %% 5 == 0) sort(rnorm(3))[1] else 0
    c(before, x)
  }, list(20), times = 2L)
})

test_that("every kind of generator is followed", {
  old <- RNGkind()
  on.exit(RNGkind(old[[1L]], old[[2L]], old[[3L]]))
  exits <- function(n) {
    x <- numeric(n)
    for (i in seq_len(n)) x[i] <- sqrt(rnorm(1, 1))
    x
  }
  kinds <- list(
    list("L'Ecuyer-CMRG", "Inversion", "Rejection"), list("Wichmann-Hill", "Ahrens-Dieter"),
    list("Mersenne-Twister", "Box-Muller"), list("Knuth-TAOCP-2002", "Kinderman-Ramage"),
    list("Mersenne-Twister", "Inversion", "Rounding")
  )
  for (kind in kinds) {
    suppressWarnings(do.call(RNGkind, kind))
    expect_same(walk, list(50), times = 1L)
    expect_same(exits, list(50), times = 2L)
  }
})

test_that("the common distributions give R's bits, whatever their parameters", {
  expect_fast(function(n, a, b) {
    list(runif(n, -a, b), rnorm(n, a, b), rgamma(n, a, b), rnorm(n), rpois(n, a), runif(n))
  }, list(5000, 1, 0.7), list(700, 2.5, 3.1))
  expect_same(
    function(a, b) c(runif(20, a, b), rnorm(20, a, b), rgamma(20, a, b), runif(1)),
    list(1.5, 1.5), list(1.5, 0), list(-Inf, 1.5), list(1.5, Inf), list(-1e308, 1e308), times = 1L
  )
})

test_that("long vectors of draws are R's, wherever a batch or a block of the generator ends", {
  sizes <- c(17, 255, 256, 257, 311, 312, 313, 4097, 3e5)
  on_each(expect_fast, function(n) list(rnorm(n), runif(1), rnorm(n, 3, 0.1), runif(n, -1, 7)),
          lapply(sizes, list))
})

test_that("indices are R's on both sides of each power of two", {
  limits <- c(1, 2, 3, 400, 2^15, 2^15 + 1, 2^16, 2^16 + 1, 2^30 + 1, 1.9e9)
  on_each(
    expect_fast, function(n) c(sample.int(n, 5000, TRUE), sample.int(n, 1, TRUE), runif(1)),
    lapply(limits, list)
  )
})

weighted <- function(size, replace, prob) {
  c(sample.int(length(prob), size, replace, prob), runif(1))
}

# Weights that are even, skewed, tied, partly zero, or dominated by one.
random_weights <- function(n) {
  list(
    runif(n), rexp(n)^3, rep(1, n), as.double(rpois(n, 1)), exp(rnorm(n, sd = 4)),
    c(runif(n - 1), n / 2), sort(runif(n)), 2^-sample(0:3, n, TRUE)
  )
}

test_that("any number of weights gives R's picks", {
  set.seed(1)
  weights <- unlist(lapply(c(17, 200, 201, 256, 500, 3001), random_weights), recursive = FALSE)
  on_each(expect_fast, weighted, lapply(weights, function(prob) list(3000, TRUE, prob)))
  on_each(expect_fast, weighted, lapply(weights, function(prob) list(1, TRUE, prob)))
  on_each(expect_fast, weighted, lapply(weights, function(prob) list(1, FALSE, prob)))
  on_each(expect_fast, weighted, lapply(weights, function(prob) list(5, FALSE, prob)))
  expect_fast(weighted, list(9000, TRUE, runif(70000)), list(0, TRUE, runif(500)))
  expect_fast(function(x, k) sample(x, 900, TRUE, k), list(wave(300L), 1:300))
})

test_that("the method changes where R's does", {
  # With 1,000 weights that add up to 10,000, a weight of 1 is on the border of being likely.
  near_border <- function(likely, weight) {
    light <- rep(weight, likely - 1)
    list(50, TRUE, c(light, 10000 - sum(light), numeric(1000 - likely)))
  }
  cases <- expand.grid(likely = 200:202, weight = c(0.999, 1 - 2^-52, 1, 1 + 2^-52, 1.001))
  on_each(expect_fast, weighted, Map(near_border, cases$likely, cases$weight))
})

test_that("picks by weight follow every kind of generator", {
  old <- RNGkind()
  on.exit(RNGkind(old[[1L]], old[[2L]], old[[3L]]))
  for (kind in c("Mersenne-Twister", "L'Ecuyer-CMRG")) {
    for (sampler in c("Rounding", "Rejection")) {
      suppressWarnings(RNGkind(kind, sample.kind = sampler))
      expect_fast(weighted, list(2000, TRUE, abs(wave(700L))), list(2000, TRUE, abs(wave(70L))))
    }
  }
})

test_that("bad weights are left to R, and picks by weight can be taken back", {
  good <- abs(wave(300L))
  bad <- c(lapply(c(NA, NaN, -1, Inf), replace, x = good, list = 7L), list(good * 0, good * 1e307))
  on_each(expect_same, weighted, lapply(bad, function(prob) list(20, TRUE, prob)), times = 1L)
  expect_same(weighted, list(20, FALSE, replace(good, 20:300, 0)), times = 1L)
  expect_same(function(prob) {
    x <- numeric(400)
    for (i in seq_along(x)) x[i] <- sum(sample(prob, 40, TRUE, prob)) + sqrt(rnorm(1, 2))
    x
  }, list(good), times = 2L)
})

test_that("draws can be taken back wherever the state is held", {
  expect_same(function(n, every) {
    x <- numeric(n)
    for (i in seq_len(n)) {
      if (i %% every == 0) x[1] <- x[1] + rpois(1, 4)
      x[i] <- sum(sample.int(9, 30, TRUE)) + sqrt(rnorm(1, 2.8))
      for (k in 1:70) x[i] <- x[i] + runif(1)
    }
    x
  }, list(600, 3), times = 2L)
})

test_that("unusual seeds are read as R reads them", {
  f <- function(n) c(runif(n), rexp(n), rnorm(n))
  g <- jit(f, strict = TRUE)
  from <- function(h, seed) {
    assign(".Random.seed", seed, globalenv()) # nolint: object_name_linter.
    list(h(700), get(".Random.seed", globalenv()))
  }
  set.seed(1)
  usual <- get(".Random.seed", globalenv())
  # A position that is out of range; and words that give 0, and NA as an integer.
  seeds <- lapply(c(0L, 1L, 623L, 625L), function(position) replace(usual, 2L, position))
  for (seed in c(seeds, list(replace(usual, 2:6, c(1L, 0L, 0L, NA, 0L))))) {
    expect_identical(from(g, seed), from(f, seed))
  }
})

test_that("the generator is seeded only when something is drawn", {
  g <- jit(function(n) if (n > 0) runif(n) else 0, strict = TRUE)
  set.seed(1)
  rm(".Random.seed", envir = globalenv())
  g(0)
  expect_false(exists(".Random.seed", globalenv()))
  g(1)
  expect_true(exists(".Random.seed", globalenv()))
})

test_that("a saved seed is left alone, and can be restored", {
  g <- jit(function(n) runif(n), strict = TRUE)
  set.seed(1)
  saved <- get(".Random.seed", globalenv())
  first <- g(700)
  assign(".Random.seed", saved, globalenv()) # nolint: object_name_linter.
  expect_identical(runif(700), first)
})
