# Travel times from each depot over a matrix of link times (Inf where there is no link), by Dijkstra's algorithm.
f <- function(W, depots) {
  n <- nrow(W)
  travel <- matrix(0, n, length(depots))
  for (s in seq_along(depots)) {
    dist <- rep(Inf, n)
    dist[depots[s]] <- 0
    done <- rep(FALSE, n)
    while (!all(done)) {
      open <- which(!done)
      u <- open[which.min(dist[open])]
      done[u] <- TRUE
      via <- dist[u] + W[u, ]
      better <- !done & via < dist
      dist[better] <- via[better]
    }
    travel[, s] <- dist
  }
  list(nearest = apply(travel, 1, which.min), mean_time = colMeans(travel))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(20, round(400 * sqrt(scale)))
  W <- matrix(runif(n * n, 1, 60), n, n)
  W[runif(n * n) > 0.15] <- Inf
  W[cbind(1:n, c(2:n, 1))] <- runif(n, 30, 60)
  diag(W) <- 0
  list(W = W, depots = sample(n, 16))
}

independent <- TRUE
