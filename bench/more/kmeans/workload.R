# Lloyd's algorithm for points in a plane: assign each to its nearest centre, then move the centres.
f <- function(x, y, k, rounds) {
  cx <- x[1:k]
  cy <- y[1:k]
  group <- integer(length(x))
  for (r in seq_len(rounds)) {
    for (i in seq_along(x)) group[i] <- which.min((cx - x[i])^2 + (cy - y[i])^2)
    size <- tabulate(group, k)
    cx <- cy <- numeric(k)
    for (i in seq_along(x)) {
      cx[group[i]] <- cx[group[i]] + x[i]
      cy[group[i]] <- cy[group[i]] + y[i]
    }
    cx <- cx / size
    cy <- cy / size
  }
  list(group = group, x = cx, y = cy)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- round(30000 * scale)
  list(x = rnorm(n), y = rnorm(n), k = 32, rounds = 10)
}

independent <- FALSE
