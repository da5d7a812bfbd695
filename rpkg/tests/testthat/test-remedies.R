# Each remedy has a program that earns it, so that a reason cannot be reworded and lose its advice.
# A program is the body of a loop over `i`, with the variables below.

reasons_for <- function(step, ..., options = list()) {
  f <- function(x, y = numeric(length(x)), m = matrix(x, 20L), n = length(x), s = 0, z, ...) NULL
  body(f) <- bquote({
    list(y, m, n)
    for (i in seq_len(n)) .(step)
    list(s, y)
  })
  g <- do.call(jit, c(list(f), options))
  x <- abs(wave(200L))
  utils::capture.output(suppressWarnings(try(g(x, ...), silent = TRUE)))
  jit_explain(g)$reason
}

mistake <- function(step, ...) list(substitute(step), ...)

mistakes <- list(
  mistake(s <- s + x[i]),
  mistake(s <- c(s, x[i])),
  mistake(y[i %/% 2 + 1] <- x[i]),
  mistake(y[i] <- rnorm(1L)),
  mistake(if (x[i] > 20) break else y[i] <- 1),
  mistake(sapply(x[i], function(v) s <<- v)),
  mistake(while (y[i] < x[i]) y[i] <- y[i] + 1),
  mistake(y[i] <- sqrt(y[i] + x[i])),
  mistake(y[i] <- exp(x[i]), options = list(parallel = FALSE)),
  mistake(s <- s + tanh(x[i])),
  mistake(y[i] <- z[i], z = ts(1:200)),
  mistake(y[i] <- z[i, "u"], z = data.frame(u = 1:200)),
  mistake(y[i] <- identical(z, 1), z = c(a = 1)),
  mistake(s <- rbind(s, x)),
  mistake(s <- sapply(1:2, function(k) x[x > k])),
  mistake(y[i] <- i * 20000000L),
  mistake(s <- if (x[i] > 5) m else x),
  mistake(s <- m[, 1:i]),
  mistake(y[i] <- sum(x[2:i])),
  mistake(y[i + (i == n)] <- i),
  mistake(y[i] <- sum(x[i - 1L])),
  mistake(y[i] <- length(x[z > i]), z = c(NA, 1:199)),
  mistake(s <- c(1, 2, 3) + c(1, i)),
  mistake(y[i] <- log(x[i] - 1)),
  mistake(y[i] <- runif(1L) + z, z = quote(Sys.getpid())),
  mistake(y[i] <- ifelse(x[i] > 1, runif(1L), 0)),
  mistake(for (k in nchar(z)) y[i] <- sapply(k, z), z = "sqrt"),
  mistake(y[i] <- z[[1L]](i), z = list(sqrt)),
  mistake(y[i] <- mean(x, trim = 0.1)),
  mistake(cat(i)),
  mistake(Sys.getpid())
)

test_that("every remedy is given for some program", {
  local_threads(1L)
  reasons <- unlist(lapply(mistakes, function(each) do.call(reasons_for, each, quote = TRUE)))
  parts <- unlist(strsplit(reasons, "; (?=scalar: )", perl = TRUE))
  patterns <- vapply(remedies, `[[`, "", "reason")
  first_match <- function(part) Find(function(each) grepl(each, part, perl = TRUE), patterns)
  advised <- grep("try: |line", parts, value = TRUE)
  given <- unlist(lapply(sub("; try: .*", "", advised), first_match))
  # Whether a loop is given back to R for being short depends on the clock.
  expect_identical(setdiff(patterns, given), "is entered too often for so little work")
})

explained <- function(..., argument = wave(200L)) {
  g <- jit(with_source(...))
  g(argument)
  jit_explain(g)
}

test_that("the line that keeps a loop on one thread is named", {
  rows <- explained(
    "function(x) {", "total <- 0", "for (i in seq_along(x)) {", "term <- x[i]^2",
    "total <- total + term", "}", "total", "}"
  )
  expect_match(rows$reason, "^one thread: `total` is carried.*[(]line 5[)]; try: if `total`")
  expect_output(print(rows), "\n  >   try: if `total` only adds up")
})

test_that("a loop that keeps leaving compiled code points to where it does", {
  rows <- explained(
    "function(x) {", "for (i in seq_along(x)) {", "x[i] <- 0", "m <- rbind(i, x)", "}", "m", "}"
  )
  expect_match(rows$reason[rows$line == 2L], "line 4")
  expect_match(rows$reason[rows$line == 4L], "try: rbind(..., c(i))", fixed = TRUE)
})

test_that("what does no harm gets no advice", {
  rows <- explained("function(x) {", "nargs()", "x * 2", "}")
  expect_match(rows$reason, "each loop is compiled by itself$")
  rows <- explained("function(x) {", "for (i in 1:300) x[i] <- 1", "x", "}")
  expect_match(rows$reason[rows$mode == "generic"], "from now on that is compiled too$")
})
