# What the property test of test-builtins.R cannot reach: long inputs, loops, and how a call is
# written.

test_that("long vectors are sorted and searched as in R", {
  set.seed(1)
  inputs <- list(
    rnorm(3000), sample(20L, 3001L, TRUE), sample(c(NA, NaN, 0, -0, Inf, -Inf, 1), 900L, TRUE),
    1 + sample(700L) * 2^-52, 2^sample(-1070:1020), c(sample(1e9, 500L), NA), rev(seq_len(500L) + 0)
  )
  on_each(expect_fast, function(x) {
    list(order(x), sort(x, TRUE), order(x > 3, -x), unique(x), match(rev(x), x[1:300]), median(x))
  }, lapply(inputs, list))
  expect_fast(function(x, at) findInterval(x, at), list(wave(500L), sort(wave(70L))),
              list(sort(wave(500L)), sort(wave(70L))))
})

test_that("the type of a median follows the length", {
  expect_fast(function(x) sapply(seq_along(x), function(i) is.double(median(x[1:i]))), list(1:30))
  expect_same(function(x) median(x), list(c(0, -0, 0)), list(c(-0, -0)), list(c(-Inf, Inf)),
              list(c(1e308, 1.7e308)), list(integer()), list(NULL), times = 1L)
})

test_that("a method for plain numbers displaces the row", {
  median.numeric <- function(x, ...) "mine" # nolint: object_name_linter.
  expect_same(function(x) median(x), list(1:3), strict = FALSE, times = 1L)
})

test_that("so does a method of a generic that R's own version calls", {
  assign("unique.numeric", function(x, ...) rev(unique.default(x)), globalenv())
  on.exit(rm("unique.numeric", envir = globalenv()))
  expect_same(function(x) union(x, 2), list(1:3), strict = FALSE, times = 1L)
})

test_that("comparisons see names, and all.equal() words its differences", {
  expect_same(function(x, y) list(identical(x, y), all.equal(x, y)), list(c(a = 1), 1),
              list(c(a = 1), c(a = 1)), list(1, 1.1), list(1, 1 + 2^-26), list(1:2, 1), times = 1L)
})

test_that("names that are dropped at once are not made", {
  expect_fast(function(m) {
    for (j in seq_len(ncol(m))) {
      top <- which(m == max(m), arr.ind = TRUE)
      m[top[1L, 1L], top[1L, 2L]] <- quantile(m[, j], 0.3)
    }
    m
  }, list(matrix(wave(200L), 20L)))
  expect_same(function(m) list(quantile(m, 0.3), which(m > 0, arr.ind = TRUE)), list(diag(2)))
})

test_that("replacement functions change their variable alone", {
  expect_fast(function(x, n) {
    for (i in seq_len(n)) {
      m <- x
      dim(m) <- c(5L, 8L)
      value <- (diag(m) <- i)
      y <- as.vector(m)
      length(y) <- 45L
    }
    list(x, m, y, value)
  }, list(wave(40L), 3L))
})

test_that("a variable may be assigned by its name in quotes", {
  expect_fast(eval(str2lang('function(x) { "twice" <- function(v) 2 * v; "y" = twice(x); y }')),
              list(wave(40L)))
})

test_that("a store into an empty matrix is an error", {
  expect_same(function(n) {
    m <- if (n > 0) matrix(NA, 0, 0) else stop()
    m[n, n] <- -1
  }, list(2))
})

test_that("a matrix grows by binding", {
  expect_fast(function(n) {
    rows <- NULL
    columns <- matrix(0L, 2L, 0L)
    for (i in seq_len(n)) {
      rows <- rbind(rows, c(i, i / 2))
      columns <- cbind(columns, c(i, 1L))
    }
    list(rows, columns)
  }, list(0L), list(1L), list(30L))
})

test_that("binding keeps the names of variables", {
  expect_same(function(x, y) list(cbind(x, y), rbind(x, y + 1), cbind(first = x + 1)), list(1:3, 2))
  expect_same(function(x) Reduce(rbind, x), list(1:3))
  expect_same(function(x, y) x[cbind(y, y)], list(1:9, 2:3), list(diag(3), 2:3), list(diag(3), 0:1))
})

test_that("coordinates select and replace elements", {
  expect_fast(function(m, i, j) m[cbind(i, j)],
              list(matrix(wave(40L), 8L), rep(1:8, 5L), 5:44 %/% 9 + 1))
  expect_same(function(m, at) {
    m[at] <- seq_len(nrow(at))
    m
  }, list(diag(5), cbind(1:3, 3:1)), list(diag(5), cbind(c(1, 1), 6)), list(diag(5), cbind(0:1, 1)))
})

test_that("a product takes a selection that is sometimes one column", {
  expect_fast(function(m, w) {
    total <- 0
    for (j in 1:5) total <- total + m[, 1:j] %*% as.matrix(w[1:j])
    total
  }, list(matrix(1:100, 20L), 1:20), math = "accurate")
  expect_same(function(m, j, w) m[, 1:j] %*% w, list(matrix(1:100, 20L), 1L, 2),
              list(matrix(1:100, 20L), 1L, 1:20), list(matrix(1:100, 20L), 2L, 1:2),
              math = "accurate")
})

test_that("large products agree with R's", {
  whole <- function(rows, columns) matrix(round(wave(rows * columns)), rows)
  expect_fast(function(a, b) {
    list(crossprod(a), tcrossprod(a), crossprod(a, b), tcrossprod(t(b), t(a)), t(a) %*% b,
         crossprod(a, a[, 1:3]), crossprod(a, b[, 1L]), rowMeans(a))
  }, list(whole(90L, 70L), whole(90L, 30L)),
  list(replace(whole(90L, 70L), 5L, Inf), whole(90L, 30L)), math = "accurate")
})

test_that("sampling by weight follows R's stream", {
  expect_fast(function(w) list(sample(length(w), 500L, TRUE, w), sample(length(w), 20L, prob = w)),
              list(rep(1:3, 20L)), list(c(0, abs(wave(199L)))))
  expect_same(function(w, k) sample(length(w), k, prob = w), list(abs(wave(300L)), 1L),
              list(abs(wave(300L)), 300L), list(c(1, 0, 0), 2L), times = 1L)
})

test_that("replicate() gives its expression a frame of its own", {
  expect_fast(function(n) {
    replicate(n, {
      draws <- rnorm(20L)
      draws[1L] <- 0
      range(draws)
    })
  }, list(30L))
  expect_same(function(x) list(replicate(3L, x <- x + 1), x), list(1))
  expect_same(function(x) list(replicate(3L, x <<- x + 1), x), list(1))
  expect_same(function(n) replicate(n, diag(2)), list(0L), list(2L))
})

test_that("a function that is applied may change what it is applied to", {
  expect_same(function(x) {
    step <- function(a, b) {
      x[3L] <<- x[3L] + a
      a + b
    }
    list(Reduce(step, x), mapply(step, x, x), Filter(function(e) step(e, 0) > 0, x), x)
  }, list(wave(6L)), list(wave(40L)))
})

test_that("the results of an applied function keep their names", {
  cases <- alist(
    sapply(1:2, function(i) x[i]), unlist(lapply(1:2, function(i) x[i])), replicate(2L, x[1:2]),
    mapply(function(i) x[i], 1:2), Reduce(function(s, i) s + x[i], 1:2, 0),
    apply(diag(2), 1L, function(r) r * x), Reduce(function(s, i) x[i], 1:2, accumulate = TRUE)
  )
  for (code in cases) {
    expect_same(as.function(c(list(x = NULL), code)), list(c(a = 1, b = 2)), times = 1L)
  }
})

test_that("further arguments reach the function of outer() and sweep()", {
  blend <- function(a, b, share = 0) a + share * b
  expect_same(function(x) outer(x, x, blend, share = 2), list(1:3), math = "accurate", times = 1L)
  expect_same(function(m) sweep(m, 1L, 1:2, blend, share = 2), list(diag(2)), times = 1L)
})

test_that("rows that R runs keep their attributes and their errors", {
  expect_same(function(m, labels) {
    colnames(m) <- labels
    attr(m, "unit") <- toupper(labels[1L])
    storage.mode(m) <- "integer"
    structure(list(m, rank(m), table(labels), qr.solve(m + 0)), class = paste0("a", nchar(labels)))
  }, list(diag(2), c("x", "yy")), list(diag(2), "x"), times = 1L)
})

test_that("the parameters of a draw are recycled, and seq() counts along a vector", {
  expect_adapts(function(shape) rgamma(60L, shape), list(1:20), list(1:70))
  expect_fast(function(x) seq(x), list(wave(40L)), list(1:3), list(3))
})

test_that("a string hides a function from sapply(), also from further out", {
  h <- function(v) v
  f <- local({
    h <- "sqrt"
    function(x) sapply(x, h)
  })
  expect_same(f, list(1:3), strict = FALSE)
})
