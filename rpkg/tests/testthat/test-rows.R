# The table of builtins, against what the running R says of its own functions.

rows <- local({
  table <- as.data.frame(t(.Call(C_builtins)[1:6, ]))
  names(table) <- c("name", "package", "formals", "kind", "note", "generics")
  table[nzchar(table$kind), ]
})
formals_of <- function(row) formals(eval(str2lang(sprintf("function(%s) NULL", row$formals))))

# Where the row's default is written otherwise than R's, and means the same.
other_defaults <- c(
  "crossprod y", "tcrossprod y", "quantile probs", "rgamma scale", "sample.int size",
  "norm type", "rank ties.method"
)
# These have no default in the row, which gives up if they are given.
later_formals <- c(Reduce = "simplify")

other_defaults_in <- function(row, ours, theirs) {
  Filter(function(name) {
    nzchar(deparse1(ours[[name]])) && !identical(ours[[name]], theirs[[name]]) &&
      !paste(row, name) %in% other_defaults
  }, intersect(names(ours), names(theirs)))
}

formal_problems <- function(row) {
  ours <- formals_of(row)
  theirs <- standard_formals(row$name, asNamespace(row$package))
  is_primitive <- is.primitive(get(row$name, asNamespace(row$package)))
  if (is.null(theirs) || identical(names(ours), "...")) return(NULL)
  # Up to the first `...`, arguments go by position. The names of a primitive's are not used.
  positional <- seq_len(min(match("...", names(theirs), length(theirs) + 1L) - 1L, length(ours)))
  moved <- !is_primitive && !identical(names(ours)[positional], names(theirs)[positional])
  unknown <- if (!is_primitive && !"..." %in% names(theirs)) {
    setdiff(names(ours), c(names(theirs), later_formals[row$name]))
  }
  differs <- other_defaults_in(row$name, ours, theirs)
  sprintf("%s: %s", row$name, c(if (moved) "order", unknown, sprintf("default of %s", differs)))
}

test_that("every row has R's formals, in R's order, with R's defaults", {
  expect_gt(nrow(rows), 100L)
  problems <- lapply(split(rows, rows$name), formal_problems)
  expect_identical(unlist(problems, use.names = FALSE), character())
  drifted <- list(name = "is.element", package = "base", formals = "el, table")
  expect_identical(formal_problems(drifted), c("is.element: order", "is.element: table"))
})

test_that("a name means what R's own formals make of it", {
  expect_fast(function(x) matrix(x, nc = 2L), list(1:40))
  expect_fast(function(x, y) is.element(set = y, x), list(1:40, 2L))
  expect_same(function(x) matrix(d = x, 2L, 2L), list(1), times = 1L)
  expect_same(function(x) array(x, di = 2:3), list(1), times = 1L)
  expect_same(function(x) is.element(x, table = 2L), list(1:3), times = 1L)
})

test_that("substring() ends where this version of R ends it", {
  expect_fast(function(x) nchar(substring(x, 2L)), list(c(strrep("a", 1.5e6), "abc")))
})

test_that("products start from +0, and outer() multiplies doubles", {
  signs <- list(c(0, 0), c(-1, -2))
  expect_fast(function(x, y) 1 / (x %*% y), signs)
  expect_fast(function(x, y) 1 / outer(x, y), signs)
  expect_fast(function(x, y) 1 / (matrix(x) %x% t(y)), signs)
  expect_fast(function(v) outer(v, v, "*"), list(c(1:9, 100000L)), list(TRUE))
  expect_fast(function(v) outer(v, v, `*`), list(1:9))
})

test_that("empty arguments give what R gives", {
  expect_same(function(x, p) quantile(x, p, names = FALSE), list(1:5, numeric()), times = 1L)
  for (f in list(function(x) dnorm(x), function(x) qnorm(x), function(x) round(x, 1L))) {
    expect_same(f, list(matrix(0, 0L, 2L)), times = 1L)
    expect_fast(f, list(matrix(0.5, 9L, 2L)))
  }
})

test_that("a separator that is not used does not mark the result", {
  skip_if_not(l10n_info()$`UTF-8`)
  native <- rawToChar(as.raw(c(0xc3, 0xa9)))
  g <- jit(function(x) paste(x, sep = "\u00e9"), strict = TRUE)
  expect_identical(Encoding(g(native)), Encoding(paste(native, sep = "\u00e9")))
  expect_identical(slow_parts(g), character())
})

test_that("integers are rounded in the fast version", {
  expect_fast(function(x) list(round(x), signif(x, 1L)), list(1:40))
})

# `f` is compiled under the usual options, and then meets another.
expect_follows_option <- function(f, args, ...) {
  g <- jit(f, strict = TRUE)
  under_option <- function(h) {
    function(...) {
      old <- options(changed)
      on.exit(options(old))
      h(...)
    }
  }
  changed <- list(...)
  usual <- observe(g, args)
  expect_identical(slow_parts(g), character())
  expect_identical(differences(under_option(f), under_option(g), args), character())
  expect_false(identical(observe(under_option(g), args), usual))
}

test_that("options that change what R does are followed", {
  skewed <- list(c(1e16, rep(1, 40L), -1e16), rep(1, 42L))
  expect_follows_option(function(x, y) x %*% y, skewed, matprod = "internal")
  expect_follows_option(function(x, y) crossprod(matrix(x), y), skewed, matprod = "internal")
  expect_follows_option(function(n) seq(1, 2, length = n), list(3), warnPartialMatchArgs = TRUE)
  halve <- function(value) value / 2
  expect_follows_option(function(n) halve(val = n), list(3), warnPartialMatchArgs = TRUE)
  expect_follows_option(function(n) {
    x <- 1
    for (i in 1:n) x[i] <- i
    x
  }, list(3), check.bounds = TRUE)
  expect_follows_option(function(n) {
    x <- list()
    for (i in 1:n) x[[i]] <- i
    x
  }, list(3), check.bounds = TRUE)
  local_options(warnPartialMatchDollar = TRUE)
  expect_warning(jit(function(p) p$ra, strict = TRUE)(list(rate = 2)), "partial match")
  expect_warning(jit(function(v) list(rate = v)$ra, strict = TRUE)(2), "partial match")
})

test_that("an option that a callback sets is followed at once", {
  local_options(check.bounds = FALSE)
  turn_on <- function(i) do.call(options, list(check.bounds = i >= 20L))$check.bounds
  expect_same(function(n) {
    x <- 1
    for (i in 1:n) {
      turn_on(i)
      x[i] <- i
    }
    turn_on(0L)
    x
  }, list(22L), strict = FALSE)
})

test_that("a method for any implicit class displaces the row", {
  values <- list(character = letters, raw = as.raw(1:20), complex = 1:20 * 1i, `NULL` = NULL)
  calls <- alist(rev(x), head(x, 2L), tail(x, 2L), t(x), unique(x), duplicated(x), diff(x))
  for (class in names(values)) {
    for (code in calls) {
      f <- function_of_x(code, new.env())
      g <- jit(f)
      try(g(values[[class]]), silent = TRUE)
      environment(f)[[paste0(code[[1L]], ".", class)]] <- function(...) "mine"
      expect_identical(g(values[[class]]), "mine", label = paste(deparse(code), class))
    }
  }
  expect_fast(function(x) rev(unique(x)), list(letters))
})

test_that("maths keeps the dimensions and the names that its rows say it keeps", {
  every <- function(x) list(asin(x), acos(x), sinh(x), acosh(x + 1), atanh(x), trigamma(x))
  p <- 1:24 / 25
  expect_fast(every, list(array(p, 2:4)), list(stats::setNames(p, letters[1:24])))
  expect_fast(function(a) c(is.raw(a), is.object(a), is.factor(a)), list(array(p, 2:4)))
})
