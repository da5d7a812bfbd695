# The best local alignment score of two sequences (Smith and Waterman), in a full table.
f <- function(a, b, hit, miss, gap) {
  score <- matrix(0L, length(a) + 1, length(b) + 1)
  for (j in seq_along(b)) {
    for (i in seq_along(a)) {
      along <- score[i, j] + if (a[i] == b[j]) hit else miss
      score[i + 1, j + 1] <- max(0L, along, score[i, j + 1] - gap, score[i + 1, j] - gap)
    }
  }
  max(score)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(a = sample.int(4, 1500, replace = TRUE),
       b = sample.int(4, round(1500 * scale), replace = TRUE), hit = 2L, miss = -1L, gap = 2L)
}

independent <- FALSE
