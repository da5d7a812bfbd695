# Betweenness centrality of an undirected network given as an edge list, by Brandes' algorithm.
f <- function(from, to, n) {
  ends <- c(from, to)
  neighbours <- c(to, from)[order(ends)]
  start <- cumsum(c(1, tabulate(ends, n)))
  centrality <- numeric(n)
  for (s in 1:n) {
    depth <- rep(-1, n)
    paths <- numeric(n)
    queue <- integer(n)
    depth[s] <- 0
    paths[s] <- 1
    queue[1] <- s
    first <- last <- 1
    while (first <= last) {
      v <- queue[first]
      first <- first + 1
      for (w in neighbours[start[v]:(start[v + 1] - 1)]) {
        if (depth[w] < 0) {
          depth[w] <- depth[v] + 1
          last <- last + 1
          queue[last] <- w
        }
        if (depth[w] == depth[v] + 1) paths[w] <- paths[w] + paths[v]
      }
    }
    delta <- numeric(n)
    for (w in rev(queue[2:last])) {
      for (v in neighbours[start[w]:(start[w + 1] - 1)]) {
        if (depth[v] == depth[w] - 1) delta[v] <- delta[v] + paths[v] / paths[w] * (1 + delta[w])
      }
      centrality[w] <- centrality[w] + delta[w]
    }
  }
  centrality / 2
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(10, round(340 * sqrt(scale)))
  from <- rep(1:n, 3)
  jump <- c(rep(1, n), rep(2, n), sample(3:(n - 3), n, replace = TRUE))
  list(from = from, to = as.integer((from + jump - 1) %% n + 1), n = n)
}

independent <- TRUE
