# Loops inside a frame that R runs.

loop_modes <- function(g) {
  rows <- jit_explain(g)
  rows$mode[grepl("^(for|while|repeat) ", rows$code)]
}

# Every loop that is reached must be compiled, once the guards have settled.
expect_regions <- function(f, ..., outer = list()) {
  g <- jit(f, math = "exact")
  for (args in list(...)) {
    problems <- unlist(lapply(1:4, function(k) differences(f, g, args, outer, seed = k)))
    if (!identical(unique(loop_modes(g)), "compiled")) problems <- c(problems, slow_parts(g))
    report(problems, body(f))
  }
}

test_that("what stands around a loop does not stop it from compiling", {
  expect_regions(function(x, how = c("sum", "squares"), scale) {
    how <- match.arg(how)
    if (missing(scale)) scale <- 1
    s <- 0
    for (v in x) s <- s + scale * (if (how == "sum") v else v^2)
    structure(list(total = s, call = sys.call()[-1L], given = nargs()), class = "tally")
  }, list(wave(50L)), list(wave(50L), "sq", 2))
  expect_regions(function(x, ...) {
    s <- 0
    on.exit(cat(s, i, ...length(), "\n"))
    for (i in seq_along(x)) s <- s + x[i]
    eval(quote(s * i))
  }, list(wave(50L), 1, b = 2))
  expect_regions(function(x, kind) {
    y <- x
    switch(kind, up = for (i in seq_along(y)) y[i] <- y[i] + i, down = {
      k <- length(y)
      while (k > 0) k <- k - 1
    })
    mget(sort(ls()))
  }, list(wave(50L), "up"), list(wave(50L), "down"))
})

test_that("a handler sees the progress that a loop had made", {
  f <- function(x) {
    done <- 0L
    why <- tryCatch({
      for (i in seq_along(x)) {
        if (x[i] > 9.99) stop("too large")
        x[i] <- -x[i]
        done <- done + 1L
      }
      "finished"
    }, error = conditionMessage)
    list(why, done, i, x)
  }
  expect_regions(f, list(wave(500L)), list(wave(500L) / 2))
})

test_that("return, break and next cross the edges of regions", { # nolint: cyclocomp_linter.
  f <- function(m, limit, quietly) {
    force(environment())
    found <- 0
    for (j in seq_len(ncol(m))) {
      Sys.getpid()
      if (j == 2L) next
      for (i in seq_len(nrow(m))) {
        if (m[i, j] < 0) next
        if (m[i, j] > limit) if (quietly) return(invisible(c(i, j))) else return(found)
        if (found > 100) break
        found <- found + m[i, j]
      }
      if (found > 100) break
    }
    -found
  }
  m <- matrix(wave(120L), 30L)
  expect_same(f, list(m, 9.9, TRUE), list(m, 9.9, FALSE), list(m, 11, TRUE), strict = FALSE)
  g <- jit(f)
  g(m, 11, TRUE)
  expect_identical(loop_modes(g), c("compiled", "compiled"))
  expect_match(jit_explain(g)$reason, "`Sys.getpid`.*in line", all = FALSE)

  jumps_from_arguments <- function(n) {
    s <- 0
    for (i in seq_len(n)) {
      tryCatch(if (i == 2L) next else if (i == 7L) break, error = identity)
      s <- s + i
    }
    for (i in seq_len(n)) if (i > 8L) suppressWarnings(return(s + i))
    s
  }
  expect_same(jumps_from_arguments, list(5L), list(20L), strict = FALSE)
})

test_that("a callback sees and changes the frame as R would have left it", {
  peek <- function() get("temporary", parent.frame())
  bump <- function() assign("s", 1000, parent.frame())
  f <- function(x) {
    s <- 0
    for (i in seq_along(x)) {
      temporary <- x[i] * 2
      if (i %% 20L == 0L) cat(peek(), "\n")
      if (i == 30L) bump()
      s <- s + x[i]
    }
    s
  }
  expect_regions(f, list(wave(70L)))
  g <- jit(f)
  utils::capture.output(g(wave(70L)))
  expect_true("callback" %in% jit_explain(g)$mode)

  made_by_name <- function(n) {
    assign("pi", 3)
    assign("sqrt", function(x) -x)
    s <- 0
    for (i in seq_len(n)) s <- s + sqrt(pi)
    s
  }
  expect_same(made_by_name, list(10L), strict = FALSE)
  special_bindings <- function(n, lock) {
    writes <- 0
    # Reads are not counted, since the byte code of R 4.6 makes each twice.
    ticker <- function(value) if (missing(value)) s + i else writes <<- writes + value
    makeActiveBinding("tick", ticker, environment())
    s <- 0
    if (lock) lockBinding("s", environment())
    for (i in seq_len(n)) s <- s + tick
    for (i in seq_len(n)) tick <- i
    c(s, writes)
  }
  expect_same(special_bindings, list(5L, FALSE), list(5L, TRUE), strict = FALSE)
})

test_that("missing() and substitute() are not disturbed by a loop", {
  f <- function(n, step = 2, limit = n * 3, x) {
    for (i in seq_len(n)) if (i * step > limit) x <- i
    list(missing(step), missing(limit), missing(x), substitute(x), substitute(limit))
  }
  expect_same(f, list(5L), list(5L, 9), list(5L, x = quote(1 + 1)), strict = FALSE)
})

test_that("a frame is left as R would leave it", {
  expect_same(function(n, a = 2) {
    for (i in seq_len(n)) {
      z <- 1
      b <- 2
      if (i > 1000L) a <- 3
    }
    list(eval(quote(missing(a))), names(as.list(environment())))
  }, list(100L), list(2000L), strict = FALSE)
  expect_same(function(n) {
    s <- i <- 0
    lockEnvironment(environment())
    try(silent = TRUE, for (i in seq_len(n)) new <- s <- s + i)
    s
  }, list(100L), strict = FALSE)
})

test_that("methods and generics can be compiled", {
  area <- jit(function(shape, ...) UseMethod("area"))
  area.polygon <- jit(function(shape, ...) { # nolint: object_name_linter.
    x <- shape$x
    y <- shape$y
    s <- 0
    for (i in seq_along(x)) s <- s + x[i] * y[i %% length(x) + 1] - x[i %% length(x) + 1] * y[i]
    c(s / 2, NextMethod())
  })
  area.default <- function(shape, ...) -1 # nolint: object_name_linter.
  square <- structure(list(x = c(0, 2, 2, 0), y = c(0, 0, 2, 2)), class = "polygon")
  expect_identical(area(square), c(4, -1))
  expect_identical(loop_modes(area.polygon), "compiled")
})

test_that("a loop that gains nothing is given back to R part of the way through", {
  over_list <- function(items) {
    force(environment())
    total <- 0
    for (item in items) total <- total + if (is.character(item)) nchar(item) else 1
    list(total, item)
  }
  counting_down <- function(n, words) {
    force(environment())
    out <- character()
    for (i in n:1) if (i > 0) out[i] <- words[i %% 2 + 1]
    while (n > 0) if ((n <- n - 1) >= 0) out[n + 1] <- words[1]
    list(out, i, n)
  }
  expect_same(over_list, list(rep(list("ab", 1), 200L)), list(Sys.Date() + 1:300), strict = FALSE)
  expect_same(counting_down, list(300, noquote(c("a", "b"))), strict = FALSE)
  g <- jit(counting_down)
  g(5000, noquote(c("a", "b")))
  expect_identical(loop_modes(g), c("interpreted", "interpreted"))
})

test_that("an apply call is a region too", {
  f <- function(x, last) {
    force(sys.call())
    y <- sapply(x, function(v) v * 2)
    if (last) vapply(y, sqrt, 0) else z <- sapply(y, abs)
  }
  expect_same(f, list(abs(wave(40L)), TRUE), list(wave(40L), FALSE), strict = FALSE)
  g <- jit(f)
  g(abs(wave(40L)), TRUE)
  expect_identical(sum(jit_explain(g)$mode == "compiled"), 2L)
})

test_that("code that is quoted stays as it was written", {
  f <- function() list(quote(for (i in 1:2) i), deparse(function() repeat break), y ~ while (a) b)
  expect_identical(lapply(jit(f)(), deparse), lapply(f(), deparse))
})

test_that("regions survive saving", {
  g <- jit(function(x, how = c("a", "b")) {
    how <- match.arg(how)
    for (i in seq_along(x)) x[i] <- x[i] * i
    x
  })
  copy <- unserialize(serialize(g, NULL))
  expect_identical(copy(wave(40L)), wave(40L) * 1:40)
  expect_identical(loop_modes(copy), "compiled")
})

test_that("a negative subscript that is made before a region is used in it", {
  expect_regions(function(x, first) {
    ends <- -c(first, length(x))
    force(environment())
    s <- 0
    for (i in 1:5) s <- s + max(x[ends])
    s
  }, list(wave(40L), 1))
  expect_same(function(x, k) {
    kept <- -k
    force(environment())
    for (i in 1:5) y <- x[kept]
    y
  }, list(wave(40L), -2), list(wave(40L), c(0, 3)), strict = FALSE)
})

test_that("an argument that is assigned the value of its default is no longer missing", {
  expect_same(function(n, a = 2) {
    for (i in seq_len(n)) if (i == 50L) a <- 2
    eval(quote(missing(a)))
  }, list(10L), list(100L), strict = FALSE)
})
