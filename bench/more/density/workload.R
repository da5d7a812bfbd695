# A Gaussian kernel density estimate on a grid: sapply over whole-vector maths.
f <- function(x, grid, bandwidth) {
  sapply(grid, function(at) mean(exp(-0.5 * ((at - x) / bandwidth)^2))) / (bandwidth * sqrt(2 * pi))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(x = rnorm(4000), grid = seq(-4, 4, length.out = round(512 * scale)), bandwidth = 0.3)
}

independent <- TRUE
