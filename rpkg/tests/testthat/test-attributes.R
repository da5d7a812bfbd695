# Attributes other than names and dimensions travel with an input, as one.

noted <- function(x) structure(x, unit = "m", history = list(1, "a"))
scaled <- scale(matrix(wave(60L), 20L, dimnames = list(NULL, c("a", "b", "c"))))
noted_inputs <- list(
  noted(wave(40L)), noted(c(a = 1, b = 2, c = 3)), noted(1:2000), noted(2.5), scaled,
  noted(matrix(wave(6L), 2L)), noted(array(wave(24L), 2:4)), noted(letters),
  structure(wave(5L), srcref = list(1, 2, 3, 4, 5)), structure(1:3, levels = c("u", "v", "w"))
)

test_that("a loop reads and writes a vector that has other attributes", {
  rescale <- function(x) {
    for (j in seq_len(ncol(x))) for (i in seq_len(nrow(x))) x[i, j] <- x[i, j] / sum(x[, j]^2)
    list(x, attributes = NULL)
  }
  expect_fast(rescale, list(scaled), list(noted(matrix(wave(6L), 2L))))
  expect_fast(function(x, m) sum((x - m)^2), list(noted(wave(40L)), 2), list(scaled, 1))
  expect_fast(function(x) x %*% c(1, 2, 3), list(scaled))
  expect_fast(function(x) apply(x, 2L, max), list(scaled))
  expect_fast(function(x) sapply(x, function(v) v + 1), list(noted(c(a = 1, b = 2))))
})

test_that("each result has the attributes that R gives it, in R's order", {
  uses <- alist(
    x, x[], x[2L], x[-1L], x[c(TRUE, FALSE)], x[[1L]], x[x], x + 1, -x, x > 1, x + x[1L], sqrt(x),
    c(x, 1), rev(x), sort(x), as.vector(x), as.numeric(x), unname(x), unname(x * 2), unclass(x),
    is.vector(x), is.vector(x * 2), is.na(x), names(x), dim(x), t(x), drop(x), rep(x, 2L), sum(x),
    cumsum(x), ifelse(x > 1, x, 0), pmax(x, 1), matrix(x), cbind(x, x), round(x), list(x, x[1L]),
    identical(x, as.vector(x)), attr(x, "unit"), head(x, 2L), setNames(x, NULL), paste(x),
    lapply(1:2, function(k) x), sapply(x, identity), sapply(1:2, function(k) x), which.max(x),
    Reduce(function(a, b) a, 1:2, x), x[, 1L], x[1L, ], x[1:2, , drop = FALSE], unlist(x),
    `names<-`(x, NULL), `[<-`(x, 1L, x[2L]), replace(x, length(x) + 2L, x[1L]), invisible(x)
  )
  for (use in uses) {
    f <- function_of_x(bquote({
      for (k in 1:2) y <- .(use)
      list(y, attributes(y))
    }))
    on_each(expect_same, f, lapply(noted_inputs[c(1:2, 4:5, 8:9)], list),
            times = 2L, strict = FALSE)
  }
})

test_that("a store keeps them, wherever the loop is left", {
  f <- function(x, at) {
    for (k in at) {
      old <- x
      x[k] <- x[1L]
      if (k == 2L) x <- x[]
    }
    list(old, x, attributes(x))
  }
  on_each(expect_same, f, lapply(noted_inputs, list, c(3L, 1L, 2L, 2500L)), strict = FALSE)
  local_failing_guards(3L)
  on_each(expect_same, f, lapply(noted_inputs[c(1L, 5L)], list, 3:1), strict = FALSE)
})

test_that("the memory of such an input is used again without them", {
  expect_same(function(n) {
    x <- noted(wave(n))
    for (k in 1:3) {
      y <- x
      y[k] <- 0
      x <- as.vector(x) * 2
    }
    list(x, y)
  }, list(40L), strict = FALSE)
})

test_that("attributes that a loop sets and reads cost no call of R", {
  step <- function(x, k) structure(x * 0.5, steps = k, note = list("a", k))
  expect_fast(function(x) {
    total <- 0
    for (k in 1:5) {
      fit <- step(x, k)
      attr(fit, "steps") <- attr(fit, "steps") + 1L
      fit[1L] <- total
      total <- total + sum(fit * 2) * attr(fit, "steps") + length(attr(fit, "none"))
    }
    fit
  }, list(wave(40L)), list(c(a = 1, b = 2)), list(matrix(wave(6L), 2L)))
  expect_fast(function(n) {
    lapply(seq_len(n), function(k) {
      r <- structure(list(a = k), w = 2)
      r$b <- r$a * attr(r, "w")
      r
    })
  }, list(3L))
  expect_adapts(function(x, l) {
    sapply(1:3, function(k) attr(x, "scaled:scale")[[k]] + attr(l[[k]], "w"))
  }, list(scaled, rep(list(structure(list(), w = 1)), 3L)))
})

test_that("a value with attributes of the loop's making is what R would make", {
  uses <- alist(
    y, y[], y[2L], y[[1L]], y$a, y + 1, c(y, 1), rev(y), as.vector(y), unname(y), is.vector(y),
    names(y), length(y), is.list(y), is.null(y), unlist(y), list(y), identical(y, x), sum(y),
    attr(y, "w"), attr(y, "wei"), attr(y, "na"), attr(y, "unit"), attributes(y), lapply(y, c),
    sapply(1:2, function(k) y), if (k == 1L) y else x, `attr<-`(y, "weight", NULL),
    structure(y, weight = 3, class = "a"), structure(y, unit = y, unit = 2), `names<-`(y, NULL),
    Map(function(a, b) b, y, list(y)), Filter(is.numeric, y), Reduce(c, y), for (v in y) k <- v,
    y[[1L]] <- NULL, y[5L] <- 0, y$b <- y, attr(y, "weight")[2L] <- 1, x[1L] <- y, if (y) 1,
    setNames(y, rep("n", length(y))), switch(y, 1), seq_len(y), isTRUE(y), do.call(c, y)
  )
  inputs <- list(wave(20L), c(a = 1), noted(1:2), "a", NULL)
  for (use in uses) {
    f <- function_of_x(bquote({
      for (k in 1:2) {
        y <- structure(if (is.null(x)) list(a = k, 2) else x, weight = k)
        z <- .(use)
      }
      list(x, y, z, attributes(y), attributes(z))
    }))
    on_each(expect_same, f, lapply(inputs, list),
            times = 2L, strict = FALSE)
  }
})

test_that("a loop gives a matrix its dimnames", {
  f <- function(keys, x) {
    for (k in 1:3) {
      m <- matrix(k, 2L, 2L, dimnames = list(keys, NULL))
      colnames(m) <- c("a", "b")
      n <- m * m[keys[1L], "b"]
      rownames(n) <- names(x)
      dimnames(m) <- list(NULL, keys)
    }
    list(m, n)
  }
  expect_fast(f, list(c("u", "v"), c(p = 1, q = 2)))
  expect_same(f, list(c("u", "v"), 1:2), list(c(a = "u", b = "v"), c(p = 1, q = 2)), list(1:2, 1),
              list("u", 1:2), list(NULL, 1:2), list(noted(c("u", "v")), c(p = 1, q = 2)))
})
