test_that("a list of parameters is read by name, in callees too", {
  rate <- function(p, y) if (is.null(p$cap)) p$rate * y else min(p[["rate"]] * y, p$cap)
  f <- function(p, n) {
    y <- 1
    for (i in seq_len(n)) y <- y + rate(p, y)
    y
  }
  expect_fast(f, list(list(rate = 0.1), 20L), list(list(label = "a", cap = 2L, rate = 0.3), 20L))
  expect_same(f, list(list(rates = 0.1), 5L), list(list(rate = 1, capacity = 2), 5L),
              list(list(), 5L))
})

test_that("the items of a list are read in a loop", {
  f <- function(x) {
    s <- 0
    for (i in seq_along(x)) s <- s + max(x[[i]]) * length(x)
    s
  }
  expect_fast(f, list(as.list(wave(50L))), list(lapply(2:30, seq_len)))
  expect_same(f, list(list(1, 2:3, c(a = 4), TRUE, NULL)), list(list(1, c(1, 2), "a")),
              list(list()))
  expect_same(function(x, i) x[[i]] + 1, list(list(1, 2), 3L), list(list(1, 2), -1L),
              list(list(1, 2), 0), list(list(a = 1), NA_integer_))
})

test_that("a list is filled, and grows, without leaving the loop", {
  fill <- function(out, n) {
    before <- out
    for (i in seq_len(n)) out[[i]] <- if (i > 2L) out[[i - 1L]] * 2 else c(i, 0.5)
    list(before, out)
  }
  grow <- function(n) {
    out <- list()
    for (i in seq_len(n)) {
      out[[length(out) + 1L]] <- matrix(seq_len(2L * i), 2L)
      if (i == 3L) early <- out
    }
    list(out, early)
  }
  expect_same(fill, list(vector("list", 9L), 9L), list(list(a = 1, b = 2), 5L))
  expect_same(grow, list(6L))
  expect_same(function(out) {
    for (i in 1:3) out[[i]] <- if (i == 2L) NULL else i > 1L
    out
  }, list(list(1, 2, 3, 4)))

  g <- jit(function(n) {
    out <- vector("list", n)
    for (i in seq_len(n)) out[[i]] <- i * 1:3
    out
  })
  expect_identical(g(500L), lapply(1:500, function(i) i * 1:3))
  expect_false(any(grepl("out[[", slow_parts(g), fixed = TRUE)))
})

test_that("the columns of a data frame are read in a loop", {
  f <- function(d) {
    s <- 0
    for (i in seq_along(d$x)) s <- s + d$x[i] * d$k[i]
    s
  }
  d <- data.frame(x = wave(40L), k = 1:40, label = "a")
  expect_fast(f, list(d))
  expect_same(f, list(transform(d, k = factor(k))))
  `$.data.frame` <- function(x, name) 1:2 # nolint: object_name_linter.
  expect_same(f, list(d))
})

test_that("the fields of a list with a class are read in compiled code, unless `$` has a method", {
  f <- function(fit) {
    total <- 0
    for (i in seq_along(fit$x)) total <- total + fit$x[i]
    total
  }
  fit <- structure(list(x = wave(40L)), class = c("newer", "older"))
  expect_fast(f, list(fit))
  `$.older` <- function(x, name) 1:3
  expect_same(f, list(fit))
})

test_that("lapply() and Map() keep their results as a list", {
  uses <- alist(
    lapply(x, function(v) c(v, 1)), lapply(x, function(v) if (v > 0) seq_len(floor(v))),
    lapply(seq_along(x), function(i) list(id = i, at = x[i], text = "a", m = diag(2L) * i)),
    Map(function(a, b) c(low = a, high = b), as.vector(x), 2L),
    unname(unlist(lapply(x, function(v) if (v > 0) rep(v, floor(v)))))
  )
  named <- stats::setNames(wave(20L), letters[1:20])
  expect_uses(uses[1:4], list(list(wave(40L)), list(named)), list(list(numeric()), list(c(NA, 1))))
  expect_uses(uses[5L], list(list(wave(40L))), list(list(-1), list(numeric()), list(named)))
})

test_that("loops and apply functions go over a list", {
  uses <- alist(
    sapply(x, max), lapply(x, function(v) v * 2L), Reduce(function(s, v) s + sum(v), x, 0),
    {
      s <- 0
      for (v in x) s <- s + sum(v)
      s
    }
  )
  items <- lapply(2:30, wave)
  expect_uses(uses, list(list(items), list(stats::setNames(items, paste0("v", 2:30)))), list(
    list(list()), list(list(1, 2L, c(a = 1), diag(2L))), list(list(1, "a")), list(list(diag(2L), 1))
  ))
})

test_that("lists inside lists are read, by number and by name", {
  f <- function(x, p) {
    s <- 0
    for (i in seq_along(x)) {
      if (is.null(x[[i]]$skip)) s <- s + x[[i]]$at[2L] * x[[i]][["id"]] * p$inner$step
      for (key in names(p$sizes)) s <- s + p$sizes[[key]] * nchar(x[[i]]$text)
    }
    s
  }
  records <- lapply(1:30, function(i) list(id = i, at = c(0, i / 3), text = strrep("a", i)))
  p <- list(inner = list(step = 0.5), sizes = list(a = 1, b = 2))
  expect_fast(f, list(records, p))
  odd <- list(list(id = 1L, at = 1:2, text = ""), list(skipped = TRUE, text = "a"), list(), 1)
  on_each(expect_same, f, lapply(odd, function(one) list(c(records, list(one)), p)))
})

test_that("a function builds a list, and reads it back", {
  build <- function(n) {
    rows <- list()
    rows[[1L]] <- 1
    for (i in seq_len(n)) rows[[i + 1L]] <- c(rows[[i]], 0) + c(0, rows[[i]])
    kept <- list()
    for (row in rows) if (length(row) %% 2L == 0L) kept <- c(kept, list(list(row = row)))
    list(kept, unlist(rows), length(kept))
  }
  expect_adapts(function(n) build(n), list(20L), list(0L))
  state <- function(s, n) {
    for (i in seq_len(n)) {
      s$x <- s$x + s$v * sqrt(9 - i)
      s[["v"]] <- s$v / 2
      s$text <- "moved"
    }
    s
  }
  expect_fast(function(n) state(list(x = 0, v = 1), n), list(0L))
  expect_same(state, list(list(x = 0, v = 1), 12L), list(list(xs = 0, v = 1L), 3L),
              list(data.frame(x = 1:2, v = 1), 3L))
  expect_same(function(out, keys) {
    for (key in keys) out[[key]] <- if (is.null(out[[key]])) 1 else out[[key]] + 1
    for (key in keys) out <- append(out, list(key))
    out
  }, list(list(), rep(c("a", "ab", "NA", NA), 9L)), list(structure(list(a = 2L), unit = 1), "a"))
})

test_that("items that only compiled code refers to survive the collector", {
  f <- function(old) {
    new <- lapply(1:3, function(i) list(text = paste0("new", i), at = c(first = i)))
    for (i in 2:3) {
      kept <- old[[i]]
      old[[i]] <- list(text = paste0("over", i))
      old[[i - 1L]] <- list(text = paste0(kept$text, "+"))
    }
    list(old, new)
  }
  fresh <- function() lapply(1:3, function(i) list(text = paste0("old", i)))
  g <- jit(f)
  g(fresh())
  old <- fresh()
  gctorture(TRUE)
  actual <- tryCatch(g(old), finally = gctorture(FALSE))
  expect_identical(actual, f(fresh()))
})

test_that("a list outside the function is changed with `<<-`", {
  f <- function(n) {
    push <- function(x) stack[[length(stack) + 1L]] <<- x
    for (i in seq_len(n)) {
      push(list(id = i))
      if (i %% 3L == 0L) stack[[length(stack)]] <<- NULL
    }
    stack[[1L]]$id
  }
  expect_adapts(f, list(20L), outer = list(stack = list(list(id = 0L))))
  collect <- function(n) {
    before <- out
    sapply(seq_len(n), function(i) length(out[[i]] <<- seq_len(i)))
    before
  }
  expect_adapts(collect, list(4L), outer = list(out = vector("list", 3L)))
  local_failing_guards(3L)
  expect_same(f, list(20L), outer = list(stack = list()))
  expect_same(collect, list(4L), outer = list(out = list(a = 1, 2)))
})

test_that("c() joins records and numbers", {
  f <- function(n) {
    for (i in seq_len(n)) r <- c(list(a = i, 2), b = "x", i / 2, list(c = list(i)))
    r
  }
  expect_fast(f, list(3L))
  expect_same(function(v) sum(sapply(1:3, function(i) length(c(list(a = i), v)$b))), list(c(b = 2)))
})
