# Installation saves what jit() returns. Machine code is made on each user's machine.

step <- function(bias) if (runif(1) < bias) 1 else -1

walk <- rccjit::jit(strict = TRUE, function(n, bias = 0.5) {
  path <- numeric(n)
  at <- 0
  for (i in seq_len(n)) {
    at <- at + step(bias)
    path[i] <- at
  }
  path
})

slow_farthest <- function(path, side = c("above", "below")) {
  side <- match.arg(side)
  direction <- if (side == "above") 1 else -1
  best <- 0
  for (at in path) if (direction * at > best) best <- direction * at
  structure(best, side = side)
}

farthest <- rccjit::jit(slow_farthest, when = "now")
