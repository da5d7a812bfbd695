# Matrix products have the bits of whichever BLAS R uses.

# How the fast version differs from R, in words. It needs only helper-oracle.R.
faults_in_products <- function(short_shapes) {
  f <- function(a, b, ta, tb, v, w) {
    list(
      a %*% b, crossprod(ta, b), tcrossprod(a, tb), crossprod(ta), tcrossprod(a), crossprod(ta, ta),
      t(ta) %*% v, v %*% v, crossprod(v), crossprod(v, b), tcrossprod(w), outer(w, v)
    )
  }
  spoilers <- list(
    identity, function(x) replace(x, which.max(x), NA), function(x) replace(x, which.min(x), Inf),
    function(x) x * NaN, function(x) x * 0, function(x) -abs(x) * 0, function(x) x * 1e-200,
    # R takes two of these for an infinity only if they fall into one of its pairs.
    function(x) replace(x, seq_along(x) %in% 1:2, 1e308),
    function(x) replace(x, seq_along(x) %in% 2:3, 1e308),
    function(x) `storage.mode<-`(x, "integer")
  )
  faults <- function(f, g, args) {
    found <- differences(f, g, args)
    sprintf("%s for %s", c(found, slow_parts(g)), show_value(lapply(args, dim)))
  }
  faults_at <- function(shape, g, spoilers) {
    lapply(spoilers, function(spoil) {
      a <- spoil(matrix(wave(shape[[1L]] * shape[[2L]]), shape[[1L]], shape[[2L]]))
      b <- matrix(sqrt(abs(wave(shape[[2L]] * shape[[3L]]))) / 9, shape[[2L]], shape[[3L]])
      faults(f, g, list(a, b, t(a), t(b), wave(shape[[2L]]) / 7, spoil(wave(shape[[1L]]))))
    })
  }
  exact <- function(f) jit(f, strict = TRUE, math = "exact")
  # After the first of these, the extents are not known when it is compiled.
  shapes <- list(
    c(20, 31, 19), c(1, 40, 21), c(21, 40, 1), c(1, 700, 1), c(23, 1, 20), c(5, 19, 3), c(3, 3, 3),
    c(70, 90, 65), c(0, 20, 20), c(20, 0, 20), c(20, 20, 0)
  )
  kronecker_product <- function(a, b) a %x% b
  unlist(list(
    lapply(shapes, faults_at, exact(f), spoilers),
    lapply(short_shapes, function(shape) faults_at(shape, exact(f), utils::head(spoilers, -1L))),
    faults(kronecker_product, exact(kronecker_product), list(matrix(-9:10, 4L), matrix(-2:3, 2L)))
  ))
}

# Evaluates `code` in a process whose BLAS is fixtures/blas.c.
with_blas <- function(code, ...) {
  blas <- build_c(
    readLines(test_path("fixtures", "blas.c")), "-shared", "-fPIC", "-O1", "-ffp-contract=off",
    "-lm", ...
  )
  given <- list(
    helper = normalizePath(test_path("helper-oracle.R")), code = substitute(code),
    check = `environment<-`(faults_in_products, globalenv())
  )
  in_new_process({
    library(rccjit)
    source(input$helper)
    eval(input$code, list(faults_in_products = input$check))
  }, given, env = paste0("LD_PRELOAD=", shQuote(paste(Sys.getenv("LD_PRELOAD"), blas))))
}

test_that("products have the bits of the BLAS in use", {
  short_shapes <- list(c(3, 3, 3), c(2, 4, 1), c(1, 4, 3), c(4, 1, 2), c(2, 0, 2))
  expect_identical(faults_in_products(short_shapes), character())
})

test_that("vectors are taken for rows or columns as in R", {
  expect_fast(function(x, y) list(tcrossprod(x, y), x %o% y), list(wave(5L), 1:3), list(1:30, 2.5))
  expect_fast(function(x) crossprod(x, NULL), list(wave(5L)), list(matrix(wave(40L), 8L)))
  row <- matrix(wave(20L), 1L)
  expect_same(
    function(x, y) list(crossprod(x, y), x %*% y),
    list(2.5, wave(20L)), list(row, wave(20L)), list(2.5, row), list(wave(20L), row), times = 1L
  )
})

test_that("a BLAS with orders of its own gets the very calls that R makes", {
  seen <- with_blas({
    a <- matrix(wave(9L), 3L)
    rounded <- jit(function(a) a %*% a, strict = TRUE, math = "accurate")
    list(faults = faults_in_products(list(c(3, 3, 3))), is_plain = is_same(rounded(a), a %*% a))
  })
  expect_identical(seen, list(faults = character(), is_plain = FALSE))
})

test_that("a BLAS that fuses is matched in registers, until a factor is not finite", {
  seen <- with_blas({
    f <- function(a, x) {
      for (i in seq_along(x)) x[i] <- (a %*% (a + x[i]))[[2L]]
      x
    }
    g <- jit(f, strict = TRUE, math = "exact")
    outcome <- function(x) {
      faults <- unlist(replicate(2L, differences(f, g, list(matrix(wave(9L), 3L), x))))
      routines <- c("rcc_fma", "rcc_blas_product")
      c(faults, slow_parts(g), Filter(function(name) any(grepl(name, jit_inspect(g))), routines))
    }
    list(outcome(wave(50L)), outcome(c(wave(49L), NA)), faults_in_products(list(c(3, 3, 3))))
  }, "-DFUSED")
  expect_identical(seen, list("rcc_fma", "rcc_blas_product", character()))
})

test_that("a product has R's bits at every edge of a tile, and across runs of terms", {
  f <- function(a, b) list(a %*% b, crossprod(a), tcrossprod(a), crossprod(b, t(a)))
  for (size in list(c(17, 2, 5), c(8, 257, 4), c(23, 513, 18), c(3, 40, 9), c(19, 0, 2))) {
    a <- matrix(wave(size[[1L]] * size[[2L]]), size[[1L]], size[[2L]])
    expect_same(f, list(a, matrix(wave(size[[2L]] * size[[3L]])^3, size[[2L]], size[[3L]])),
                times = 1L)
  }
})

test_that("small systems have LAPACK's bits, and do not keep a loop off threads", {
  local_threads(2L)
  f <- function(a, times) {
    sapply(seq_len(times), function(k) {
      m <- a * k / 7
      c(solve(m), solve(m, m[, 2] + 1), det(m), chol(crossprod(m)))
    })
  }
  set.seed(1L)
  for (order in c(2L, 5L, 12L, 33L)) {
    a <- matrix(rnorm(order^2) * rbinom(order^2, 1L, 0.7) + 0, order) + diag(order)
    expect_same(f, list(a, 200), list(-a, 200), list(cbind(a[, -1L], a[, 2L]), 200),
                list(cbind(a[, -1L], a[, 2L] + 1e-13 * a[, 1L]), 3), times = 2L)
  }
  skip_if_not(grepl("/(blas|lib)/libR?blas", extSoftVersion()[["BLAS"]]), "not the reference BLAS")
  expect_in_ir("launch.*rcc_solve", f, diag(5L) + 0.1, 200)
})
