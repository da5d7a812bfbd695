# Vectors whose elements R computes on demand, or keeps in another object.

is_compact <- function(x) any(grepl("compact", utils::capture.output(.Internal(inspect(x)))))

test_that("a long compact sequence stays compact", {
  g <- jit(function(x) {
    total <- 0
    for (v in x) total <- total + v
    list(total, x[2L], typeof = is.integer(x), x)
  }, strict = TRUE)
  for (x in list(1:50000, 50000:-3, as.numeric(7:50000))) {
    seen <- g(x)
    expect_identical(slow_parts(g), character())
    expect_true(is_compact(x))
    expect_identical(seen, list(sum(as.numeric(x)), x[2L], typeof = is.integer(x), x))
  }
})

test_that("strings that R has yet to make are made only for a loop that reads them", {
  is_deferred <- function(x) {
    grepl("deferred string", utils::capture.output(.Internal(inspect(x)))[[1L]])
  }
  x <- as.character(1:50000)
  expect_identical(jit(function(x) nchar(x[20L]) + length(x))(x), 50002L)
  expect_true(is_deferred(x))
  g <- jit(function(x) sum(nchar(x)), strict = TRUE)
  expect_identical(g(x), 238894L)
  expect_identical(slow_parts(g), character())
})

test_that("a vector that refuses a pointer to its data is left to R", {
  file <- tempfile()
  writeBin(as.numeric(1:1000), file)
  g <- jit(function(x) {
    total <- 0
    for (i in seq_along(x)) total <- total + x[i]
    total
  })
  expect_identical(g(.Internal(mmap_file(file, "double", FALSE, FALSE, FALSE))), 500500)
  expect_identical(g(.Internal(mmap_file(file, "double", TRUE, FALSE, FALSE))), 500500)
  expect_compiled(g)
})

test_that("a wrapper's data outlives a callback that moves it", {
  f <- function(x) {
    total <- 0
    for (pass in 1:4) {
      max.col(x, "first")
      litter()
      for (i in seq_along(x)) total <- total + x[i]
    }
    total
  }
  litter <- function() {
    gc()
    lapply(1:4, function(k) rep(-1, 1e5))
    nargs()
  }
  make <- function() {
    holder <- list(matrix(seq_len(1e5) + 0.5, ncol = 100L))
    wrapped(holder[[1L]])
  }
  g <- jit(f, strict = TRUE, callbacks = list(litter = 0L))
  expect_identical(g(make()), f(make()))
  expect_true(all(c("compiled", "callback") %in% jit_explain(g)$mode))
})

test_that("a loop over a sequence that could never be allocated goes back and forth", {
  g <- jit(function(most, how = c("a", "b")) {
    how <- match.arg(how)
    x <- 1
    for (i in 1:most) {
      x <- x * 0.999
      if (x < 1e-3) break
    }
    i
  })
  expect_identical(g(1e9), 6905L)
  expect_compiled(g)
  expect_identical(g(1e12), 6905)
})
