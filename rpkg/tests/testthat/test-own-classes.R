# Generic operations on objects of R's own classes.

objects <- function() {
  list(
    d = data.frame(id = 1:6, x = wave(6L), g = factor(c("a", "b", "a", "c", "b", "a")),
                   day = as.Date("2020-02-27") + 0:5),
    day = as.Date("2020-02-27") + 0:5, g = factor(c("a", "b", "a", "c", "b", "a")),
    at = as.POSIXct("2020-01-01", tz = "UTC") + 4000 * 0:5, kept = I(diag(2L))
  )
}

# A function that collects the values of `code`, in which `l` is a list and `i` counts.
collecting <- function(code, home = parent.frame()) {
  as.function(c(alist(l = ), bquote({ # nolint: spaces_inside_linter.
    out <- list()
    for (i in 1:3) {
      v <- c(i, 2, 2)
      out[[i]] <- .(code)
    }
    out
  })), home)
}

fast_results <- function(code) {
  before <- .Call(C_count_fast_results)
  force(code)
  .Call(C_count_fast_results) - before
}

# Once `f` has settled, it agrees with R. Gives the compiled function.
settled <- function(f, l = unname(objects())) {
  g <- jit_anew(f)
  report(unlist(lapply(1:6, function(k) differences(f, g, list(l)))), body(f))
  seeded <- function(h) {
    set.seed(1L)
    anatomy(h(l))
  }
  expect_identical(seeded(g), seeded(f))
  g
}

is_operation <- function(g) all(jit_explain(g)$mode %in% c("compiled", "generic"))

local_function <- function(name, f, frame = parent.frame()) {
  assign(name, f, globalenv())
  do.call(on.exit, list(call("rm", list = name, envir = globalenv()), add = TRUE), envir = frame)
}

local_registered <- function(generic, class, f, frame = parent.frame()) {
  table <- .BaseNamespaceEnv$.__S3MethodsTable__.
  name <- paste(generic, class, sep = ".")
  restore <- if (exists(name, table, inherits = FALSE)) {
    call("assign", name, table[[name]], table)
  } else {
    call("rm", list = name, envir = table)
  }
  registerS3method(generic, class, f, baseenv())
  do.call(on.exit, list(restore, add = TRUE), envir = frame)
}

test_that("compiled code reaches the fast paths", {
  l <- unname(objects())
  for (code in alist(
    l[[1L]][v, ], rbind(l[[1L]], l[[1L]][i, ]), data.frame(v, day = l[[2L]][i], text = "a"),
    do.call(rbind, split(l[[1L]], l[[3L]])), table(v), format(l[[4L]][i], "%d %H"),
    tapply(c(v, v), l[[3L]], mean), stats::ave(v, v, FUN = cumsum), cbind(l[[1L]], v),
    rbind(data.frame(a = i, b = 1, c = 2), v), sort(table(v), decreasing = TRUE),
    data.frame(i, x = stats::runif(2L), y = stats::rnorm(2L), stringsAsFactors = FALSE)
  )) {
    g <- settled(collecting(code))
    expect_gte(fast_results(g(l)), 3, label = deparse1(code))
    expect_true(is_operation(g), label = deparse1(code))
  }
})

test_that("R's own methods run where there is no fast path", {
  for (code in alist(merge(l[[1L]], data.frame(id = i)), quarters(l[[2L]]), l[[1L]][c(i, NA), ])) {
    expect_true(is_operation(settled(collecting(code))), label = deparse1(code))
  }
})

test_that("a column that is named after its code keeps that name", {
  for (code in alist(data.frame(v * 2), data.frame(l[[3L]], x = v), cbind(l[[1L]], v + 1),
                     as.data.frame(v + 1), as.data.frame(v), as.data.frame(l[[2L]]), table(v + 1),
                     table(v + 1, deparse.level = 2), data.frame(matrix(v)),
                     data.frame(l[[5L]]))) {
    settled(collecting(code))
  }
})

test_that("arguments that draw do so in R's order", {
  settled(collecting(quote(data.frame(x = stats::runif(2L), row.names = sample(9L, 2L)))))
})

test_that("a function that R's own applies is given only what it can take", {
  twice <- function(x) 2 * sum(x)
  for (code in alist(tapply(v, v, twice), tapply(v, v, range), tapply(v, v, "max"), tapply(v, v),
                     tapply(v, v, sample), Position(is.na, v), kronecker(v, v, FUN = "+"))) {
    settled(collecting(code))
  }
})

test_that("warnings and errors of methods come once, in their place", {
  for (code in alist(l[[3L]] + i, l[[1L]][, 3L + i], `[<-`(l[[3L]], i, value = "z"))) {
    expect_same(collecting(code), list(unname(objects())), strict = FALSE)
  }
})

test_that("any other class is left to R, also as a column", {
  calls <- 0
  local_function("[.counted", function(x, i) {
    calls <<- calls + 1
    structure(unclass(x)[i], class = "counted")
  })
  d <- objects()$d
  d$x <- structure(d$x, class = "counted")
  for (l in list(list(d), list(structure(objects()$d, class = c("mine", "data.frame"))))) {
    g <- settled(collecting(quote(l[[1L]][v, ])), l)
    calls <- 0
    expect_identical(fast_results(g(l)), 0)
    expect_identical(calls, if (inherits(l[[1L]], "mine")) 0 else 3)
  }
})

test_that("a method that is defined, registered or replaced later is honoured", {
  mine <- function(x, ...) paste("mine", parent.frame()$i)
  l <- unname(objects())
  # `define` is given the function's environment, and the frame whose end undoes it.
  expect_honoured <- function(define) {
    f <- collecting(quote(format(l[[2L]], "%m")), new.env())
    g <- settled(f)
    expect_identical(fast_results(g(l)), 3)
    define(environment(f), environment())
    expect_identical(fast_results(expect_identical(g(l), f(l))), 0)
  }
  expect_honoured(function(home, frame) assign("format.Date", mine, home))
  expect_honoured(function(home, frame) local_function("format.Date", mine, frame))
  expect_honoured(function(home, frame) local_registered("format", "Date", mine, frame))
  expect_honoured(function(home, frame) local_registered("length", "Date", function(x) 6L, frame))
})

test_that("so is one for a group of generics", {
  l <- unname(objects())
  f <- collecting(quote(l[[1L]][1:2] > 0))
  g <- settled(f)
  expect_gte(fast_results(g(l)), 3)
  local_registered("Ops", "data.frame", function(e1, e2) "mine")
  expect_identical(g(l), rep(list("mine"), 3L))
})

test_that("so is one that a function of utils would reach", {
  l <- unname(objects())
  f <- collecting(quote(utils::head(l[[2L]], 2L)))
  g <- settled(f)
  expect_identical(fast_results(g(l)), 3)
  local_registered("[", "Date", function(x, ...) "mine")
  expect_identical(g(l), f(l))
  expect_identical(g(l)[[1L]], "mine")
})

test_that("so is one that the function itself defines", {
  settled(function(l) {
    out <- list()
    format.Date <- function(x, ...) "mine" # nolint: object_name_linter.
    for (i in 1:3) out[[i]] <- format(l[[2L]], "%m")
    list(out, format.Date(1))
  })
})

test_that("a function that merely has such a name, or a method for printing, changes nothing", {
  local_function("my.data.frame", identity)
  local_function("print.data.frame", identity)
  local_function("format.Date", identity)
  d <- list(objects()$d[1:3])
  g <- settled(collecting(quote(l[[1L]][v, ])), d)
  expect_identical(fast_results(g(d)), 3)
})

test_that("a method that a callback defines is honoured from there on", {
  home <- environment()
  switch_at <- function(i) assign("format.Date", if (i == 2L) function(x, ...) "mine", home)
  g <- settled(function(l) {
    out <- list()
    for (i in 1:3) {
      switch_at(i)
      out[[i]] <- format(l[[2L]], "%m")
    }
    out
  })
  expect_identical(g(unname(objects()))[[2L]], "mine")
})

test_that("a frame whose columns are in buffers is read in place, and what is kept is a copy", {
  d <- data.frame(x = wave(2000L), s = "a", n = 1L, ok = TRUE, g = factor(c("p", "q")))
  g <- settled(function(d) {
    out <- list()
    for (i in 1:3) {
      d$x[i] <- i
      d$s[i] <- "b"
      d$n[i] <- 2L
      d$ok[i] <- FALSE
      out[[i]] <- list(d[c(i, i), ], d[c("x", "s")], utils::tail(d, 2L), utils::head(d$g, i))
    }
    out
  }, d)
  expect_gte(fast_results(g(d)), 9)
})
