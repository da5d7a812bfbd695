named <- function(x) stats::setNames(x, paste0("v", seq_along(x)))
labelled <- function(rows, columns) {
  matrix(wave(30L), 5L, dimnames = list(if (rows) letters[1:5], if (columns) LETTERS[1:6]))
}

test_that("names cost nothing where they cannot be seen", {
  expect_fast(function(x) {
    y <- numeric(length(x))
    for (i in seq_along(x)) {
      twice <- 2 * x[i]
      y[i] <- if (twice > 0) twice else x[[i]]
    }
    y
  }, list(named(wave(40L))), list(named(1:3)))
  expect_fast(function(m) {
    s <- 0
    for (i in seq_len(nrow(m))) s <- s + max(m[i, ] - m[1L, ])
    s
  }, list(labelled(TRUE, TRUE)), list(labelled(TRUE, FALSE)), list(labelled(FALSE, TRUE)))
  expect_fast(function(m) m[2L, 3L] + 1, list(labelled(TRUE, TRUE)))
})

test_that("stores and arithmetic keep the labels of an input", {
  inputs <- list(list(named(wave(40L))), list(named(1:3)), list(labelled(TRUE, FALSE)))
  on_each(expect_fast, function(x) {
    for (i in seq_along(x)) x[i] <- x[i] / 2
    x
  }, inputs)
  on_each(expect_fast, function(x) list(-abs(x) + 1, as.numeric(x), x > 0, x), inputs)
})

test_that("every other use of labels gives R's own", {
  vectors <- list(list(named(wave(40L))), list(named(wave(4L))), list(c(only = 2)))
  matrices <- list(list(labelled(TRUE, TRUE)), list(labelled(TRUE, FALSE)))
  uses <- alist(
    x[2L], x[-1L], rev(x), c(x, 1), cumsum(x), which.max(x), 1:2 * x[1L], x[1L] * x, t(x),
    sapply(x, abs), ifelse(x > 0, 1, 0), as.numeric(x) + x, round(x), diff(x), rep(x, 2L),
    sapply(1:3, function(i) x), sapply(1:2, function(i) x[i]), replicate(2L, x), x[0L] + 1,
    matrix(x), as.vector(x), pmax(x, 0), seq_along(x)[x > 0], is.na(x), which(x > 0),
    {
      s <- 0
      for (i in seq_along(x)) s <- s + x[i]
      s
    },
    {
      x[length(x) + 2L] <- 1
      x
    },
    {
      y <- NULL
      for (i in 1:3) y <- c(y, x[i])
      y
    },
    {
      y <- 0
      for (i in 1:3) y <- if (i == 2L) x else y + 1
      y
    }
  )
  for (use in uses) {
    on_each(expect_same, as.function(c(alist(x = ), use)), c(vectors, matrices), times = 1L) # nolint
  }
  parts <- function(x) list(x[2L, 3L], x[2L, ], rowSums(x), apply(x, 1L, max))
  on_each(expect_same, parts, matrices)
})

test_that("a scalar, a run and a row keep their names in a loop", {
  expect_fast(function(x) {
    s <- 0
    best <- x[1L]
    for (i in seq_along(x)) {
      s <- s + sqrt(abs(x[i]))
      if (x[i] > best) best <- x[i]
    }
    list(s, best, names(best), which.max(x), x[2:3] * best)
  }, list(named(wave(40L))), list(named(1:3)), list(wave(40L)))
  expect_fast(function(m) {
    total <- 0 * seq_len(ncol(m))
    for (i in seq_len(nrow(m))) total <- total + m[i, ]
    list(total, m[2L, 3L])
  }, list(labelled(TRUE, TRUE)), list(labelled(TRUE, FALSE)), list(labelled(FALSE, TRUE)))
})

test_that("names that are written in the code are kept, and looked up", {
  step <- function(y, p) c(prey = y[["prey"]] * p[["a"]], hunter = -y[["hunter"]])
  expect_fast(function(p, n) {
    y <- c(prey = 1, hunter = 2L)
    for (i in seq_len(n)) y <- y + p["h"] * step(y, p)
    y
  }, list(c(h = 0.1, a = 2), 30L))
  expect_same(function(x) list(c(a = x, 1), c(a = 1, use = FALSE), c(a = NULL), c(a = 1, b = "z")),
              list(1), list(1:2), list(c(k = 1)), list(NULL))
})

test_that("names grow with a vector that a loop appends to", {
  keep_large <- function(x, start) {
    found <- start
    for (i in seq_along(x)) {
      if (x[i] > 0) found <- c(found, x[i]) else if (length(found) > 3L) found <- c(found, 0L)
    }
    list(found, names(found))
  }
  named <- stats::setNames(wave(40L), c(NA, "", iconv("\u00e9", "UTF-8", "latin1"), 4:40))
  calls <- list(list(named, NULL), list(named, c(a = 1)), list(named, 1:20), list(-abs(named), 2))
  on_each(expect_adapts, keep_large, calls)
  expect_adapts(function(x) {
    lapply(1:3, function(k) {
      words <- character()
      for (i in seq_len(k)) words <- append(words, x[i:(i + 1L)])
      words
    })
  }, list(c(a = "u", b = "v", c = "w", d = "x")))
  expect_same(function(x) {
    all <- NULL
    for (i in seq_along(x)) {
      before <- all
      all <- c(all, x[i])
      if (i == 9L) all[["5"]] <- sum(before)
    }
    list(before, all)
  }, list(named))
  local_failing_guards(5L)
  on_each(expect_same, keep_large, calls)
})
