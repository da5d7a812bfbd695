expect_both_sizes <- function(f, ...) on_each(expect_same, f, short_and_long(), times = 2L, ...)

test_that("a copy does not follow the original", {
  expect_both_sizes(fast = TRUE, function(x) {
    y <- x
    x[1] <- 0
    z <- x
    y[2] <- 0
    x[3] <- 0
    list(x, y, z)
  })
  expect_both_sizes(fast = TRUE, function(x) {
    x <- x + 1
    kept <- list(x = x)
    x[1] <- 0
    list(kept$x, x)
  })
})

test_that("slices and lazy expressions keep the values they were made from", {
  expect_both_sizes(fast = TRUE, function(x) {
    x[1] <- 5
    slice <- x[1:4]
    doubled <- x * 2
    backwards <- rev(x)
    for (i in seq_along(x)) x[i] <- i
    list(slice, doubled, backwards, x)
  })
  expect_fast(function(m) {
    for (i in 2:nrow(m)) {
      row <- m[i, ]
      m[i, ] <- m[i - 1, ]
      m[i - 1, ] <- row
      column <- m[, 1]
      m[, 1] <- m[, 2]
      m[, 2] <- column
    }
    m
  }, list(matrix(1:9, 3L)), list(matrix(wave(400L), 20L)))
})

test_that("the right side is read before the left is written", {
  expect_both_sizes(fast = TRUE, function(x) {
    n <- length(x)
    x[2:n] <- x[1:(n - 1)]
    x[n:1] <- x
    x[] <- x - x[1]
    x[x > x[2]] <- x[3]
    x[1:(n - 1)] <- x[2:n] + sum(x)
    x
  })
  expect_fast(function(p) {
    p[1] <- p[1]
    p[p] <- p + 0L
    p[p] <- seq_along(p)
    p
  }, list(c(2L, 3L, 1L)), list(c(2:40, 1L)))
  expect_fast(function(m) {
    m[1, 1] <- 0
    m[] <- t(m)
    for (k in 1:3) m <- t(m) + m[k, k]
    m
  }, list(matrix(wave(9L), 3L)), list(matrix(wave(100L), 10L)))
})

test_that("buffers that are reused by a loop do not overwrite live values", {
  expect_both_sizes(fast = TRUE, function(x) {
    previous <- older <- x
    for (k in 1:7) {
      oldest <- older
      older <- previous
      previous <- x
      x <- rev(x) + oldest * 0.5
    }
    list(oldest, older, previous, x)
  })
  expect_both_sizes(fast = TRUE, function(x) {
    y <- -x
    for (k in 1:5) {
      spare <- x
      x <- y
      y <- spare
      x[k] <- y[k + 1]
    }
    list(x, y)
  })
  expect_both_sizes(fast = TRUE, function(x) {
    best <- x
    for (k in 1:6) {
      x[k] <- x[k] * -2
      if (sum(x) > sum(best)) best <- x
    }
    list(best, x)
  })
  expect_both_sizes(function(x) {
    history <- x[1:2]
    while (length(x) > 1) {
      x <- x[-1] + history[1]
      history <- c(x[1], history)
    }
    list(x, history)
  })
})

test_that("a copy made at the end of an iteration is a copy in the next", {
  expect_both_sizes(fast = TRUE, function(x) {
    y <- -x
    for (i in 1:3) {
      for (j in 1:2) {
        y[1] <- j
        x[3] <- j
      }
      y <- x
    }
    x
  })
})

test_that("a variable that an inner loop overwrites does not write into its old value", {
  expect_same(function(x) {
    poke <- function(at, value) x[at] <<- value
    z <- x
    for (i in 1:3) {
      poke(2L, i)
      for (j in 1:2) z <- j
      (z <- list(v = x)$v)[3]
    }
    z
  }, list(c(3, 2.5, 4)), list(wave(40L)))
})

test_that("a right side that may be the target is read before it is written", {
  expect_same(function(y, n) {
    either <- function(test, yes, no) if (test) yes else no
    for (i in n) y[2:n] <- either(i == 0, n, y)[-n]
    y
  }, list(c(0.5, 4, -1), 3L), list(wave(40L), 40L))
})

test_that("a loop runs over the sequence as it was at the start", {
  expect_both_sizes(fast = TRUE, function(x) {
    x[1] <- 1
    total <- 0
    for (e in x) {
      x[] <- x + 1
      total <- total + e
    }
    list(total, x)
  })
})

test_that("a callee does not change its caller's vector", {
  zero_first <- function(v) {
    v[1] <- 0
    v
  }
  expect_both_sizes(fast = TRUE, function(x) {
    y <- x * 2
    y[2] <- 1
    for (k in 1:2) z <- zero_first(y) + y
    list(zero_first(x), x, y, z)
  })
})

test_that("an operand keeps its value when a later one assigns", {
  expect_both_sizes(function(x) {
    x[2] <- 1
    bump <- function() {
      x[1] <<- x[1] + 1
      x[1]
    }
    list(x + bump(), c(x, bump(), x), x[1] * bump(), x[bump() * 0 + 1], x - (x <- x * 2), x)
  })
})

test_that("results share nothing that a later call or store could change", {
  table <- wave(40L)
  g <- jit(function(k) {
    x <- table
    x[k] <- 0
    y <- x
    list(x, y)
  }, strict = TRUE)
  first <- g(1)
  g(2)
  first[[1L]][3L] <- 0
  expect_identical(first, list(replace(wave(40L), c(1, 3), 0), replace(wave(40L), 1, 0)))
  expect_identical(table, wave(40L))
})

test_that("`<<-` does not change other names for the same vector", {
  counts <- numeric(40L)
  g <- jit(function(k) {
    before <- counts
    counts[k] <<- counts[k] + 1
    before
  }, strict = TRUE)
  results <- list(g(1), g(2), counts, g(3))
  expect_identical(vapply(results, sum, 0), c(0, 1, 2, 2))
  add <- jit(function(x) {
    for (i in seq_along(x)) counts[i] <<- x[length(x) + 1 - i] + 1
    sum(x)
  }, strict = TRUE)
  expect_identical(add(counts), 3)
  expect_identical(counts, rep(c(1, 2), c(37L, 3L)))
})

# Packages such as data.table change a vector by reference, so it matters which object a result is.
test_that("a result is the argument itself only where R's is", {
  address <- function(x) sub(" .*", "", utils::capture.output(.Internal(inspect(x)))[[1L]])
  x <- wave(40L)
  for (code in alist(
    x, c(x), x[seq_along(x)], append(x, NULL), head(x, 99L), rep(x, 1L), as.numeric(x),
    invisible(x), if (x[1L] > 0) c(x) else x, list(c(x))[[1L]], as.vector(c(x)),
    `{`(y <- x, for (i in 1:30) if (i == 9L) y <- c(x), y)
  )) {
    f <- function_of_x(code)
    g <- jit(f, strict = TRUE)
    is_itself <- function(h) address(h(x)) == address(x)
    expect_identical(is_itself(g), is_itself(f), label = deparse1(code))
    expect_identical(slow_parts(g), character())
  }
})

test_that("`<<-` leaves alone an operand that waits in the caller's byte code", {
  x <- wave(40L)
  g <- jit(function() {
    x[1L] <<- x[1L] + 100
    0
  }, strict = TRUE)
  for (k in 1:3) {
    before <- x + 0
    expect_identical(compiler::cmpfun(function() x + g())(), before)
    expect_identical(slow_parts(g), character())
  }
})
