# Population viability from a stage-structured matrix model with good and bad years and crowding.
f <- function(n0, survival, growth, fecundity, K, years, reps, threshold) {
  k <- length(n0)
  project <- function() {
    n <- n0
    total <- numeric(years)
    for (t in 1:years) {
      s <- plogis(qlogis(survival) + rnorm(1, 0, 0.35))
      if (runif(1) < 0.04) s <- s / 2
      A <- diag(s * (1 - growth))
      A[cbind(2:k, 1:(k - 1))] <- (s * growth)[-k]
      A[1, ] <- A[1, ] + fecundity * rlnorm(1, 0, 0.4) / (1 + sum(n) / K)
      n <- as.vector(A %*% n)
      total[t] <- sum(n)
    }
    total
  }
  N <- replicate(reps, project())
  lowest <- apply(N, 2, cummin)
  list(risk = rowMeans(lowest < threshold), mean_log = rowMeans(log(N)),
       final = quantile(N[years, ], c(0.05, 0.5, 0.95), names = FALSE))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  list(n0 = round(runif(5, 20, 60)), survival = c(0.4, 0.62, 0.75, 0.84, 0.88),
       growth = c(0.9, 0.6, 0.45, 0.3, 0), fecundity = c(0, 0, 0.5, 1.3, 1.9), K = 600,
       years = 50, reps = max(2, round(600 * scale)), threshold = 60)
}

independent <- FALSE
