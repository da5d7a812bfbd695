# Where R is linear and frugal, so is compiled code. Nothing here is timed.

address <- function(x) sub(" .*", "", utils::capture.output(.Internal(inspect(x)))[[1L]])

# The bytes of the long vectors that R allocates meanwhile.
allocated <- function(code) {
  skip_if_not(capabilities("profmem"))
  log <- tempfile()
  on.exit(unlink(log))
  utils::Rprofmem(log, threshold = 2000)
  tryCatch(code, finally = utils::Rprofmem(NULL))
  sum(as.numeric(sub(" ?:.*", "", grep("^[0-9]+ ?:", readLines(log), value = TRUE))))
}

# `drive` calls its argument, to build a vector of about `n` elements. A copy at each hand-over
# would take hundreds of times as much memory as that has.
expect_amortised <- function(f, drive, n, strict = TRUE) {
  g <- jit(f, strict = strict)
  expected <- suppressWarnings(drive(f))
  for (k in 1:3) expect_identical(suppressWarnings(drive(g)), expected)
  expect_lt(allocated(suppressWarnings(drive(g))), 40 * 8 * n)
  expect_compiled(g)
}

count_in <- function(code, text) sum(grepl(text, unlist(strsplit(code, "\n")), fixed = TRUE))

# ---- Growth

test_that("appending through `<<-` does not copy the vector at each call", {
  for (item in list(1.5, 2L, TRUE, "a", 1i, as.raw(3L))) {
    stack <- NULL
    expect_amortised(function(v) stack[length(stack) + 1] <<- v, function(h) {
      stack <<- item[0L]
      for (k in 1:5000) h(item)
      stack
    }, 5000 * if (is.complex(item)) 2 else 1)
  }
})

test_that("appending does not copy the vector at each exit", {
  x <- rep(c(1:19, -1), 1000L)
  for (code in alist(
    out[length(out) + 1] <- sqrt(v), out <- c(out, sqrt(abs(v))),
    out[[length(out) + 1]] <- sqrt(v)
  )) {
    f <- function_of_x(bquote({
      out <- c()
      for (v in x) {
        .(code)
        if (is.nan(log(v))) next
      }
      out
    }))
    expect_amortised(f, function(h) h(x), length(x))
  }
})

test_that("appending does not copy the vector at each callback", {
  for (item in list(1.5, "a")) {
    expect_amortised(function(item) {
      out <- item[0L]
      for (i in 1:20000) {
        out[i] <- item
        if (i %% 20 == 0) Sys.getpid()
      }
      out
    }, function(h) h(item), 20000, strict = FALSE)
  }
})

test_that("appending to a list does not copy it at each exit", {
  expect_amortised(function(x) {
    out <- list()
    for (v in x) out[[length(out) + 1]] <- sqrt(v)
    out
  }, function(h) h(rep(c(1:19, -1), 1000L)), 20000)
})

test_that("a callee appends without a copy, and an exit takes that back", {
  f <- function(x) {
    stack <- x + 0
    push <- function(v) {
      for (j in seq_len(v %% 3 + 1)) stack[length(stack) + 1] <<- v
      stack[length(stack) - v %% 2] <<- -v
      v
    }
    total <- 0
    for (i in 1:300) total <- total + push(i) + is.nan(sqrt(i %% 50 - 0.5))
    list(total, stack)
  }
  expect_same(f, list(wave(100L)))
  code <- suppressWarnings(c_code_of(f, wave(100L)))
  expect_gt(count_in(code, "rcc_grow_aside("), 0L)
  expect_lte(count_in(code, "rcc_reserve("), 1L)
  local_failing_guards(30L)
  expect_same(f, list(wave(100L)))
})

test_that("R finds NA in the room that compiled code leaves", {
  for (item in list(1.5, 2L, "a", 1i, as.raw(3L))) {
    stack <- NULL
    f <- function(v, n) {
      for (i in seq_len(n)) stack[length(stack) + 1] <<- v
      0
    }
    g <- jit(f, strict = TRUE)
    with_gaps <- function(h) {
      stack <<- item[0L]
      for (n in c(200L, 3L, 3L)) {
        h(item, n)
        stack[length(stack) + 3L] <<- item
      }
      stack
    }
    expect_identical(with_gaps(g), with_gaps(f))
    expect_compiled(g)
  }
})

test_that("an append that is taken back leaves nothing in the room", {
  stack <- NULL
  f <- function(v) {
    push <- function() {
      stack[length(stack) + 1] <<- 7
      v
    }
    if (v < 0) sqrt(v + 0 * length(stack)) else sqrt(1 - push())
  }
  g <- jit(f, strict = TRUE)
  steps <- function(h) {
    stack <<- numeric()
    for (v in c(rep(0, 100L), 2, -1, 2)) suppressWarnings(h(v))
    h(0)
    stack[length(stack) + 3L] <<- 1
    stack
  }
  expect_identical(steps(g), steps(f))
  expect_compiled(g)
})

test_that("strings that are appended in place survive the collector", {
  stack <- character()
  g <- jit(function(k) stack[length(stack) + 1] <<- paste0("item ", k), strict = TRUE)
  for (k in 1:300) {
    g(k)
    if (k %% 30L == 0L) gc(full = k %% 90L == 0L)
  }
  expect_identical(stack, paste0("item ", 1:300))
  expect_compiled(g)
})

# ---- Copies

# `code` stores into `x` only where that is negative, or if `n` is more than 5.
expect_no_copy <- function(code) {
  x <- abs(wave(50000L))
  f <- as.function(c(formals(function(x, n) NULL), call("{", substitute(code), quote(x))),
                   parent.frame())
  g <- jit(f, strict = TRUE)
  for (k in 1:2) g(x, 5)
  expect_identical(address(g(x, 5)), address(x), label = deparse1(substitute(code)))
  expect_identical(slow_parts(g), character())
  expect_fast(f, list(x, 5), list(-x, 5), list(-x, 40), list(wave(50L), 7))
}

test_that("a store that never happens makes no copy", {
  expect_no_copy(if (x[1] < 0) x[1] <- 0)
  expect_no_copy(for (i in seq_len(n)) if (x[i] < 0) x[i] <- 0)
  expect_no_copy(for (i in seq_len(n - 5)) x[i] <- 0)
})

test_that("nor does one in a nest of loops", {
  expect_no_copy(for (j in seq_len(n)) for (i in seq_len(n)) if (x[i + j] < 0) x[i] <- 0)
})

test_that("nor does one in a loop that may end at once, or in a callee", {
  clamp <- function(v, i) {
    if (v[i] < 0) v[i] <- 0
    v
  }
  expect_no_copy(for (i in seq_along(x)) if (x[i] >= 0) break else x[i] <- 0)
  expect_no_copy(while (x[n] < 0) x[n] <- 0)
  expect_no_copy(for (i in seq_len(n)) x <- clamp(x, i))
})

test_that("a loop that has once been too short for its copy keeps its threads", {
  local_threads(2L)
  f <- function(x, n) {
    for (i in seq_len(n)) x[i] <- i / 3
    x
  }
  g <- jit(f, strict = TRUE)
  x <- wave(50000L)
  for (n in c(2, 2, 50000, 2)) expect_identical(g(x, n), f(x, n))
  expect_identical(slow_parts(g), character())
  expect_match(as.character(jit_inspect(g)), "RCC_KERNEL", all = FALSE)
})

test_that("only the path that stores makes a copy", {
  f <- function(x) {
    x <- x + 1
    s <- 0
    for (i in 1:30) {
      old <- x
      if (i %% 7 == 0) x[i] <- 0
      s <- s + old[i] + x[i]
    }
    list(s, x)
  }
  expect_fast(f, list(wave(40L)))
  expect_identical(count_in(c_code_of(f, wave(40L)), "rcc_reserve("), 2L)
  f <- function(x) {
    a <- x + 1
    b <- x + 2
    s <- 0
    for (i in 1:30) s <- s + (if (i %% 2 == 0) a else b)[i]
    s
  }
  expect_fast(f, list(wave(40L)))
  expect_identical(count_in(c_code_of(f, wave(40L)), "rcc_reserve("), 2L)
})

test_that("a vector that may still be another's is copied before either is written", {
  f <- function(x, k) {
    a <- x + 1
    b <- x + 2
    for (i in 1:6) {
      y <- if (i %% k == 0) a else b
      a[i] <- -i
      if (i %% 2 == 0) y[2:20] <- y[1:19] + b[2:20]
      old <- b
      if (i %% 3 == 0) b <- y
      j <- 0
      while ((j <- j + 1) < i %% k) b[j] <- old[j + 1] + y[j]
      x[i] <- sum(y) + sum(old)
    }
    list(a, b, x, y, old)
  }
  calls <- list(list(wave(40L), 2), list(wave(40L), 3), list(wave(9000L), 4))
  on_each(expect_fast, f, calls)
  local_failing_guards(20L)
  on_each(expect_same, f, calls)
})

# ---- Sharing

count_vectors <- function(items) length(unique(vapply(items, address, "")))

test_that("items that hold one vector share it, and others do not", {
  x <- wave(1000L)
  for (code in alist(
    `{`(y <- x - mean(x), lapply(1:20, function(i) list(id = i, data = y))),
    `{`(y <- numeric(length(x)), lapply(1:20, function(i) list(id = i, data = y))),
    `{`(y <- x[2:900], lapply(1:20, function(i) list(id = i, data = y))),
    `{`(y <- matrix(x * 2, 10L), lapply(1:20, function(i) list(id = i, data = y))),
    `{`(y <- x * 2, lapply(1:20, function(i) list(id = i, data = c(y)))),
    lapply(1:20, function(i) list(id = i, data = x * 2)),
    lapply(1:20, function(i) list(id = i, data = numeric(length(x)))),
    `{`(y <- cumsum(x), list(list(data = y), list(data = y), list(data = c(y)))),
    `{`(y <- x * 2, out <- list(), for (i in 1:20) {
      if (i %% 5 == 0) y[i] <- i
      out[[i]] <- list(data = y)
    }, out),
    `{`(y <- x * 2, out <- list(), for (i in 1:20) {
      if (i %% 5 == 0) y <- y + 1
      out[[i]] <- list(data = y)
    }, out)
  )) {
    f <- function_of_x(code)
    g <- jit(f, strict = TRUE)
    vectors <- function(h) count_vectors(lapply(h(x), `[[`, "data"))
    expect_identical(g(x), f(x))
    expect_identical(vectors(g), vectors(f), label = deparse1(code))
    expect_identical(slow_parts(g), character())
  }
})

test_that("one vector in two shapes is two items", {
  expect_fast(function(x) {
    y <- x * 2
    out <- list()
    for (i in 1:3) {
      m <- y
      dim(m) <- c(4L, 10L)
      out[[i]] <- list(y, m, y)
    }
    list(out, y)
  }, list(wave(40L)))
})

test_that("a store into one of the variables that share a vector leaves the other", {
  a <- b <- NULL
  g <- jit(function(x) {
    a <<- cumsum(x)
    b <<- a
    0
  }, strict = TRUE)
  g(wave(1000L))
  expect_identical(slow_parts(g), character())
  expect_identical(address(a), address(b))
  a[1L] <- 0
  expect_identical(b, cumsum(wave(1000L)))
})

# ---- Stopping early

test_that("any(), all(), anyNA() and identical() find an element wherever it is", {
  n <- 30000L
  at <- c(1L, 256L, 257L, 1280L, 1281L, 5376L, 5377L, n)
  flags <- function(rest, ...) {
    lapply(at, function(k) list(replace(rep(rest, n), c(k, 300L), c(...))))
  }
  f <- function(x) list(any(x), all(x), any(x, na.rm = TRUE), all(x, na.rm = TRUE), anyNA(x))
  on_each(expect_fast, f, c(
    flags(FALSE, TRUE, FALSE), flags(FALSE, TRUE, NA), flags(FALSE, NA, FALSE),
    flags(TRUE, FALSE, NA), flags(TRUE, NA, TRUE), list(list(logical()))
  ))
  x <- replace(wave(n), c(2L, 3L, 4L), c(NA, NaN, 0))
  others <- c(
    lapply(at, function(k) replace(x, k, 99)),
    list(x + 0, replace(x, 2L, NaN), replace(x, 3L, NA), replace(x, 4L, -0))
  )
  on_each(expect_fast, function(x, y) c(identical(x, y), identical(y, y)),
          lapply(others, function(y) list(x, y)))
})

test_that("a scan stops early, and keeps its lanes", {
  for (code in alist(any(x > 0), all(x > 0), anyNA(x), identical(x, rev(x)))) {
    g <- jit(function_of_x(code), strict = TRUE)
    g(wave(6000L))
    expect_match(as.character(jit_inspect(g, "ir")), "serial=StopsEarly", all = FALSE)
    expect_true(any(jit_explain(g)$simd), label = deparse1(code))
  }
})

test_that("a scan that has its answer still warns of later elements", {
  expect_same(function(x) any(sqrt(x) > 1), list(c(4, rep(1, 3000L), -1)))
})

# ---- Builtins

test_that("anyDuplicated() finds the first, however early", {
  x <- wave(20000L)
  calls <- lapply(c(2L, 78L, 79L, 1250L, 1251L, 20000L), function(k) list(replace(x, k, x[1L])))
  on_each(expect_fast, function(x) anyDuplicated(x), c(calls, list(
    list(x), list(c(x, NA, NaN, 0, -0)), list(c(NaN, x, NA, NA)), list(c(30:1, NA, NA)),
    list(rep(c(TRUE, NA), 20L)), list(c(2, 1, 2)), list(numeric())
  )))
})

test_that("order() of whole numbers is stable, and puts NA last", {
  small <- as.integer(wave(500L))
  most <- .Machine$integer.max
  on_each(expect_fast, function(x) list(order(x), order(x, decreasing = TRUE), sort(x)), list(
    list(small), list(c(NA, small, NA)), list(c(NaN, small, NA, -0)), list(c(small, 0.5)),
    list(c(small > 0L, NA)), list(c(most, NA, small, -most)), list(most - abs(small)),
    list(c(small, Inf, -3e9)), list(rep(NA_integer_, 30L))
  ))
})

test_that("rep() by counts that vary needs no division", {
  f <- function(x, k) list(rep(x, k), rep(x, each = k), rep(x, times = k - 1, each = k))
  expect_fast(f, list(wave(40L), 3), list(1:3, 20), list(c("a", NA), 1), list(c(TRUE, NA), 2))
  expect_identical(count_in(c_code_of(f, wave(40L), 3), "rcc_natural_"), 0L)
})

test_that("whole doubles are spelt as R spells them", {
  x <- c(0, -0, 7, -12, 1e4, 99999, 1e5, 110000, 1200000, 123e5, 1e9, 2147483647, 2^31, 0.5, NA)
  for (penalty in c(0, -2, 5)) {
    local_options(scipen = penalty)
    expect_fast(function(x) list(paste0("a", x), as.character(x) == ""), list(x), list(-x))
  }
})

test_that("R spells many doubles, and collates many strings", {
  words <- paste0("w", 1:100)
  for (code in alist(paste0("a", x), as.character(x), words < "w5")) {
    f <- function_of_x(code)
    g <- jit(f, strict = TRUE)
    expect_identical(g(wave(100L)), f(wave(100L)))
    expect_match(slow_parts(g), "R itself does faster", all = FALSE)
  }
})

test_that("short strings that are made again and again are right", {
  expect_fast(function(x) list(substr(x, 1, 3), substr(x, 2, 9)), list(paste0("w", 1:3000, "é")))
})
