# Apply calls whose results R's own function puts together, and generic operations that draw.

# Its loops are compiled, and R is called for no more than single operations.
expect_replayed <- function(f, ...) {
  g <- jit_anew(f)
  problems <- unlist(lapply(1:12, function(seed) differences(f, g, list(...), seed = seed)))
  rows <- jit_explain(g)
  is_slow <- rows$mode != "compiled" & !grepl("R makes only that call", rows$reason, fixed = TRUE)
  report(c(problems, rows$reason[is_slow], if (!any(rows$mode == "compiled")) "nothing ran"),
         body(f))
}

test_that("results may differ in length, type and names", {
  expect_replayed(function(x) sapply(x, function(v) seq_len(v)), c(a = 2, b = 3, c = 0))
  expect_replayed(function(x) sapply(x, function(v) if (v > 1) "many" else v), 0:20)
  expect_replayed(function(x) sapply(x, function(v) v$at), rep(list(list(at = wave(7L))), 20L))
  expect_replayed(function(x) replicate(20L, outer(x, stats::runif(2L))), wave(3L))
  expect_replayed(function(x) Reduce(function(u, v) c(v, u), x, accumulate = TRUE), wave(20L))
  expect_replayed(function(x) Filter(function(v) v > 0, x), stats::setNames(wave(20L), 1:20))
  expect_replayed(function(x, y) {
    mapply(function(u, v, by) rep(u, v) * by, x, y, MoreArgs = list(by = 2), SIMPLIFY = FALSE)
  }, c(a = 1, b = 2), 2:3)
})

test_that("a loop goes on when an apply call is given nothing", {
  expect_replayed(function(x) {
    out <- vector("list", length(x))
    for (i in seq_along(x)) out[[i]] <- sapply(x[x > x[i] + 3], function(v) v / 2)
    out
  }, wave(40L))
})

test_that("R's own error comes of a result that does not fit", {
  expect_same(function(x) vapply(x, function(v) seq_len(v), 1L), list(c(rep(1, 20L), 2)))
})

test_that("apply() passes on the labels of a matrix, and labels its result", {
  m <- matrix(wave(24L), 8L, dimnames = list(letters[1:8], c("u", "v", "w")))
  inputs <- list(list(m), list(`rownames<-`(m, NULL)))
  do.call(expect_fast, c(function(m) apply(m, 1L, function(row) row["u"] * 2), inputs))
  do.call(expect_fast, c(function(m) apply(m, 2L, function(v) c(low = min(v), high = 1)), inputs))
})

test_that("a recursion may end where it applies itself to nothing", {
  size <- function(node) 1 + sum(unlist(lapply(node$children, size)))
  grown <- function(depth) list(children = lapply(seq_len(depth), function(k) grown(depth - 1L)))
  expect_replayed(function(tree) size(tree), grown(4L))
})

test_that("an operation's draws are taken back with those around it", {
  f <- function(crowd, n) {
    total <- 0
    for (i in seq_len(n)) {
      total <- total + stats::runif(1L) + sample(crowd, 1L)[[1L]] + stats::rhyper(1L, 5, 4, 3)
      total <- total + stats::rnorm(1L) + suppressWarnings(sqrt(n / 2 - i))
    }
    total
  }
  expect_replayed(function(crowd) {
    for (i in 1:30) crowd <- sample(crowd)
    crowd
  }, as.list(1:5))
  expect_same(f, list(as.list(1:5), 40L), strict = FALSE)
})

test_that("an argument that only some paths force is forced once, and in its turn", {
  perhaps <- function(v, wanted) {
    total <- if (wanted) v else 0
    for (k in 1:3) if (stats::runif(1L) < 0.3) total <- total + v
    total
  }
  expect_fast(function(x) {
    for (i in seq_along(x)) x[i] <- perhaps(stats::rnorm(1L), x[i] > 0)
    x
  }, list(wave(50L)))
})
