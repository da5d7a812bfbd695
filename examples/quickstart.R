# Speeds up three ordinary R functions, checks them against the interpreter, and shows what ran.
#
#   utils/run examples/quickstart.R

escape_times <- function(xs, ys, limit) {
  times <- matrix(0L, length(xs), length(ys))
  for (j in seq_along(ys)) {
    for (i in seq_along(xs)) {
      x <- 0
      y <- 0
      k <- 0L
      while (k < limit && x^2 + y^2 <= 4) {
        next_x <- x^2 - y^2 + xs[i]
        y <- 2 * x * y + ys[j]
        x <- next_x
        k <- k + 1L
      }
      times[i, j] <- k
    }
  }
  times
}

log_likelihood <- function(beta, x, y) {
  eta <- beta[1] + beta[2] * x
  sum(y * eta - log(1 + exp(eta)))
}

metropolis <- function(n, step) {
  chain <- numeric(n)
  current <- 0
  for (i in seq_len(n)) {
    proposal <- current + rnorm(1, sd = step)
    if (log(runif(1)) < (current^2 - proposal^2) / 2) current <- proposal
    chain[i] <- current
  }
  chain
}

# The fastest of three calls, each from the same random state.
timed <- function(f, arguments) {
  seconds <- Inf
  for (k in 1:3) {
    set.seed(1)
    start <- Sys.time()
    value <- do.call(f, arguments)
    seconds <- min(seconds, as.numeric(Sys.time() - start, units = "secs"))
  }
  list(value = value, seconds = seconds)
}

compare <- function(title, f, ...) {
  g <- rccjit::jit(f, strict = TRUE)
  plain <- timed(f, list(...))
  fast <- timed(g, list(...))
  stopifnot(all.equal(plain$value, fast$value, tolerance = 1e-13))
  cat(sprintf(
    "\n%s: R %.0f ms, rcc %.1f ms, %.0f times faster, same answer\n",
    title, 1000 * plain$seconds, 1000 * fast$seconds, plain$seconds / fast$seconds
  ))
  print(rccjit::jit_explain(g))
}

set.seed(1)
n <- 2e6
compare(
  "Mandelbrot set", escape_times,
  seq(-2, 0.6, length.out = 300), seq(-1.2, 1.2, length.out = 200), 200
)
compare("Logistic log-likelihood", log_likelihood, c(-0.3, 0.8), rnorm(n), rbinom(n, 1, 0.4))
compare("Metropolis sampler", metropolis, 200000, 2.4)
