# Label the connected patches of suitable habitat on a raster by flood fill and measure their areas.
f <- function(cover, threshold) {
  nr <- nrow(cover); nc <- ncol(cover)
  patch <- matrix(0, nr, nc)
  dr <- c(-1, 1, 0, 0); dc <- c(0, 0, -1, 1)
  qr <- qc <- numeric(nr * nc)
  area <- c()
  id <- 0
  for (i in 1:nr) for (j in 1:nc) {
    if (cover[i, j] < threshold || patch[i, j] > 0) next
    id <- id + 1
    patch[i, j] <- id
    qr[1] <- i; qc[1] <- j
    first <- 1; last <- 1
    while (first <= last) {
      for (d in 1:4) {
        r <- qr[first] + dr[d]; s <- qc[first] + dc[d]
        if (r >= 1 && r <= nr && s >= 1 && s <= nc && cover[r, s] >= threshold && patch[r, s] == 0) {
          patch[r, s] <- id
          last <- last + 1
          qr[last] <- r; qc[last] <- s
        }
      }
      first <- first + 1
    }
    area[id] <- last
  }
  list(patch = patch, area = area, mesh = sum(area^2) / (nr * nc))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(10, round(480 * sqrt(scale)))
  list(cover = 0.2 * outer(sin(1:n / 11), cos(1:n / 17)) + matrix(runif(n * n), n, n), threshold = 0.42)
}

independent <- FALSE
