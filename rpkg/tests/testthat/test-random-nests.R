# Random programs of the shapes that the loop passes look for.

nests <- seq_len(as.integer(Sys.getenv("RCC_TEST_PROGRAMS", "30")) %/% 5L)

# Its values are positive, so no sum cancels, unless a square root is NaN.
vector_code <- function(names, depth) {
  if (depth == 0L) return(any_of(names, names, "x", "y", "rev(x)", "total", "i"))
  form <- any_of("(%s + %s)", "(%s * %s)", "(%s / (%s + 1))", "(sqrt(%s) + %s)", "(%s^2 + %s)",
                 "(sqrt(%s - 0.4) + %s)", "(%s + exp(-%s))", "(rev(%s + x) + %s)")
  sprintf(form, vector_code(names, depth - 1L), vector_code(names, sample(depth, 1L) - 1L))
}

vector_program <- function() {
  names <- character()
  statement <- function(name) {
    code <- sprintf("x * %s", vector_code(names, sample(3L, 1L)))
    old <- any_of(names, name)
    form <- if (old == name) "@ <- %s" else any_of(
      "@ <- %s", "@[] <- %s", "@[i] <- mean(%s)", "total <- mean(%s) / (total + mean(@))",
      "out[i] <- out[i] + sum(%s) + sum(@ * y)", "if (total > 1) out[i] <- sum(%s)"
    )
    names <<- union(names, old)
    gsub("@", old, sprintf(form, code))
  }
  body <- vapply(letters[1:5], statement, "")
  with_source("function(x, y) { out <- numeric(2); total <- 1",
              any_of("for (i in 1:2) {", "{ i <- 2"), any_of("total <- 1", "total <- 1 / i"), body,
              sprintf("out[i] <- out[i] + sum(%s * x) + sum(%s)", any_of(names), any_of(names)),
              "}; out }")
}

integer_program <- function() {
  term <- function() {
    paste(any_of("d[i, j]", "d[i + 1, j]", "d[i, j + 1]", "d[i, j + 1]", "a[i]", "d[k[j], j]"),
          any_of("", "+ 1L", "- step", "+ step", "+ (a[i] == k[j])", "+ a[i]", "+ d[k[j] + 1, 1]"))
  }
  terms <- c(term(), term(), any_of(term(), "0L", "-i"), paste("d[i, j + 1]", any_of("", "+ step")))
  value <- sprintf("%s(%s)", any_of("min", "max"), toString(sample(terms, sample(2:4, 1L))))
  with_source("function(a, k, step) { d <- matrix(1L, length(a) + 1, length(k) + 1); s <- 0L",
              "for (j in seq_along(k)) for (i in seq_along(a)) {",
              paste("d[i + 1, j + 1] <-", value), any_of("", "", "", "s <- s + a[i] - step"),
              "}; list(d, s) }")
}

test_that("random runs of vector statements give R's sums", {
  for (seed in nests) {
    set.seed(seed)
    n <- sample(c(17:20, 300L), 1L)
    expect_same(vector_program(), list(runif(n, 0.5, 1), runif(n, 0.5, 1)),
                list(runif(n, 0.2, 1), runif(n)),
                times = 1L, math = "accurate", tolerance = 1e-11)
  }
})

test_that("random integer recurrences give R's tables", {
  for (seed in nests) {
    set.seed(seed)
    a <- sample(-9:9, sample(17:40, 1L), TRUE)
    k <- sample(4L, 17L, TRUE)
    rare <- any_of(NA, 2L^26L, -2000000000L, 100000000L)
    calls <- list(list(a, k, 2L), list(a, k, any_of(0L, -1L, 60000000L)),
                  list(replace(a, 9L, as.integer(rare)), k, 1L))
    on_each(expect_same, integer_program(), calls, times = 1L)
  }
})

# Stores whose value reads the matrix or the vector that they write.
slice_program <- function() {
  row <- function() sprintf("m[%s, %s]", any_of("i", "k"), any_of("2:n", "2:n", "1:(n - 1)", "n:2"))
  column <- function() sprintf("m[%s, %s]", any_of("2:n", "2:n", "1:(n - 1)"), any_of("i", "k"))
  run <- function() any_of("v[2:n]", "v[2:n]", "v[1:(n - 1)]", "v[n:2]", "m[2:n]")
  statement <- function(k) {
    own <- sample(c(row, row, column, column, run), 1L)[[1L]]
    other <- sample(c(own, own, own, row, column), 1L)[[1L]]
    form <- any_of("%s <- %s / 2 - %s * m[i, k] / 99", "%s <- w <- %s / 3 + %s / 2",
                   "%s <- %s / 2 + rev(%s) / 4", "{ w <- %2$s / 2; %1$s <- w + %3$s / 3 }")
    sprintf(form, own(), own(), other())
  }
  with_source("function(m, v) { n <- nrow(m); w <- 0; for (k in 1:3) for (i in 2:3) {",
              vapply(1:3, statement, ""), "}; list(m, v, w) }")
}

test_that("a slice that is stored where its value reads has R's elements", {
  for (seed in c(nests, nests + 100L)) {
    set.seed(seed)
    f <- slice_program()
    expect_same(f, list(matrix(wave(400L), 20L), wave(60L)), times = 2L)
  }
})

test_that("a row or a column is updated without a temporary", {
  f <- function(m, i, k) {
    m[i, ] <- m[i, ] - 2 * m[k, ]
    m[, i] <- m[, i] / m[1, k]
    m
  }
  expect_no_match(c_code_of(f, matrix(wave(400L), 20L), 2, 3), "RCC_SCRATCH")
})
