# Scan both strands of a sequence (A, C, G, T coded 1 to 4) with a position weight matrix.
f <- function(dna, counts, min_fraction) {
  w <- ncol(counts)
  background <- tabulate(dna, 4) / length(dna)
  freq <- sweep(counts + 0.5, 2, colSums(counts) + 2, "/")
  pwm <- log2(freq / background)
  cutoff <- min_fraction * sum(apply(pwm, 2, max))
  score <- numeric(length(dna) - w + 1)
  for (i in seq_along(score)) {
    plus <- 0
    minus <- 0
    for (j in 1:w) {
      base <- dna[i + j - 1]
      plus <- plus + pwm[base, j]
      minus <- minus + pwm[5 - base, w - j + 1]
    }
    score[i] <- max(plus, minus)
  }
  hits <- which(score >= cutoff)
  list(start = hits, score = score[hits], mean_score = mean(score))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  counts <- replicate(12, as.numeric(rmultinom(1, 40, rgamma(4, 0.6))))
  dna <- sample(4, round(5e5 * scale), replace = TRUE, prob = c(0.3, 0.2, 0.2, 0.3))
  list(dna = dna, counts = counts, min_fraction = 0.5)
}

independent <- TRUE
