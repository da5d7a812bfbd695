# How often the digits of each number must be multiplied together until one is left.
f <- function(from, to) {
  vapply(from:to, function(n) {
    rounds <- 0L
    while (n >= 10) {
      product <- 1
      while (n > 0) {
        product <- product * (n %% 10)
        n <- n %/% 10
      }
      n <- product
      rounds <- rounds + 1L
    }
    rounds
  }, integer(1))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  from <- 1e6 + sample.int(1000, 1)
  list(from = from, to = from + round(500000 * scale))
}

independent <- TRUE
