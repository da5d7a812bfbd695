cube <- function(...) array(wave(prod(...)), c(...))
with_dimnames <- function(a, which = seq_along(dim(a))) {
  labels <- function(d) if (d %in% which) letters[seq_len(dim(a)[d])]
  dimnames(a) <- lapply(seq_along(dim(a)), labels)
  a
}

test_that("the elements of an array are read and stored", {
  turn <- function(a) {
    d <- dim(a)
    b <- array(0, rev(d))
    for (k in seq_len(d[3L])) {
      for (j in seq_len(ncol(a))) for (i in seq_len(nrow(a))) b[k, j, i] <- a[i, j, k] * i
    }
    b
  }
  expect_fast(turn, list(cube(3L, 4L, 5L)), list(array(1:8, c(2L, 2L, 2L))), list(cube(1L, 1L, 1L)),
              list(with_dimnames(cube(3L, 4L, 5L))), list(with_dimnames(cube(3L, 4L, 5L), 2L)))
  expect_same(turn, list(cube(3L, 0L, 5L)), list(cube(3L, 4L)), list(cube(2L, 2L, 2L, 3L)))
  expect_same(function(a, i) {
    for (k in 1:3) a[i, 1L, k] <- a[[1L, i, k]] + k
    a
  }, list(cube(3L, 4L, 5L), 4L), list(cube(4L, 3L, 5L), 4L), list(cube(3L, 3L, 3L), NA),
  list(with_dimnames(cube(3L, 3L, 3L)), 2), list(cube(3L, 3L, 3L), 0L))
})

test_that("slices and arithmetic have R's shapes", {
  uses <- alist(
    list(x[, , 2L], x[2L, , ], x[, 2L, ], x[1L, 2L, ], x[, 2L, 3L], x[7L], x[[2L, 1L, 3L]]),
    list(x[-1L, 2:3, c(3L, 1L)], x[2L, , 1:2, drop = FALSE], x[x > 0], x[cbind(1:2, 2L, 3L)]),
    list(x * 2L + x, -x, x > 0, exp(x), x + seq_along(x), sum(x), c(x), ifelse(x > 0, x, 0)),
    list(dim(x), NCOL(x), is.array(x), is.matrix(x), is.vector(x), array(x, c(2L, 10L, 1L, 3L))),
    {
      for (k in 2:3) x[, , k] <- x[, , k - 1L] / 2
      x[1L, 2L, ] <- 0L
      x[2L, , ] <- x[1L, , ]
      x
    }
  )
  expect_uses(uses, list(list(cube(3L, 4L, 5L))), list(
    list(cube(2L, 3L, 3L)), list(cube(3L, 1L, 5L)), list(with_dimnames(cube(3L, 4L, 5L)))
  ))
  expect_same(function(x, y) x + y, list(cube(2L, 3L, 4L), cube(2L, 4L, 3L)),
              list(cube(2L, 3L, 1L), cube(2L, 3L)), list(cube(1L), 1:3), list(cube(3L), wave(6L)))
})

test_that("an array of one dimension keeps it where R does", {
  expect_uses(alist(list(x[2L], x[2:3], x[], x + 1, dim(x), ncol(x), NCOL(x))),
              list(list(cube(20L))), list(list(cube(2L)), list(with_dimnames(cube(5L)))))
  expect_fast(function(n) {
    v <- array(0, n)
    for (i in 2:n) v[i] <- v[i - 1L] + i
    v
  }, list(30L))
  expect_same(function(x, i) {
    for (k in 1:2) x[i] <- k
    list(x, x[seq_len(i)])
  }, list(cube(4L), 5L), list(cube(4L), 1L), list(cube(4L), 3L))
})

test_that("a table is read and updated, unless it has methods", {
  f <- function(counts) {
    s <- 0
    for (i in seq_along(counts)) {
      s <- s + counts[i] * counts[[i]]
      counts[i] <- 0L
    }
    list(s, counts)
  }
  counts <- table(letter = rep(letters, 1:26))
  expect_same(f, list(counts), list(table(1:2, 2:1)), list(table(1)))
  g <- jit(f)
  g(counts)
  expect_identical(grep("for", slow_parts(g), value = TRUE), character())
  expect_same(function(x) {
    for (i in 1:2) y <- list(x[1:2], x + 1L, is.object(x), x[])
    y
  }, list(counts))
  `[[.table` <- function(x, i) 7L # nolint: object_name_linter.
  expect_same(f, list(counts))
})

test_that("apply() goes over any margins", {
  uses <- alist(
    apply(x, 3L, function(m) m[1L, ] - m[2L, ]), apply(x, c(1L, 2L), max), apply(x, c(3, 1), range),
    apply(x, 1:3, abs)
  )
  expect_uses(uses, list(list(cube(3L, 4L, 5L))), list(list(cube(2L, 1L, 3L)), list(cube(3L, 4L))))
})

test_that("aperm() gives every order of the dimensions", {
  arrays <- list(
    cube(3L, 4L, 5L), cube(2L, 2L, 3L), cube(5L, 1L, 7L), cube(20L), cube(6L, 7L), cube(2L, 3L),
    cube(2L, 3L, 4L, 5L), matrix(0, 0L, 3L), array(1:60, 5:3), array(letters[1:24], 2:4),
    cube(3L, 4L, 5L) > 0, cube(3L, 4L, 2L) * 1i
  )
  on_each(expect_fast, function(a) aperm(a), lapply(arrays, list))
  set.seed(1L)
  shuffled <- lapply(rep(arrays[1:8], 4L), function(a) list(a, sample(length(dim(a)))))
  on_each(expect_fast, function(a, perm) aperm(a, perm), shuffled)
  expect_fast(function(a) {
    for (k in 1:2) a <- aperm(a * k, c(2, 3, 1))
    list(a, aperm(a, perm = NULL)[2L, , ], aperm(a, 1:3))
  }, list(cube(3L, 4L, 5L)))
})

test_that("aperm() leaves labels, methods and mistakes to R", {
  a <- cube(3L, 4L, 5L)
  perms <- list(c(1, 1, 2), 1:2, 1:4, 0:2, c(NA, 1, 2), c(1.9, 3, 2), integer(), "a", c(3, 2, -1))
  on_each(expect_same, function(a, perm) aperm(a, perm), lapply(perms, function(p) list(a, p)),
          times = 1L)
  expect_same(function(a) aperm(a), list(with_dimnames(a)), list(1:20), list(table(1:2, 2:1)),
              list(cube(2L, 0L, 2L)), times = 2L)
  expect_same(function(a) aperm(a, 3:1, resize = FALSE), list(a), times = 1L)
  aperm.array <- function(a, ...) "mine" # nolint: object_name_linter.
  expect_same(function(a) aperm(a), list(a), strict = FALSE, times = 1L)
})
