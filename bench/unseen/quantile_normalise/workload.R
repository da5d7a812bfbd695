# Quantile-normalise an expression matrix, then a Welch t statistic for each gene.
f <- function(intensity, treated) {
  x <- log2(intensity + 1)
  reference <- rowMeans(apply(x, 2, sort))
  x <- apply(x, 2, function(column) reference[rank(column, ties.method = "min")])
  a <- x[, treated]
  b <- x[, !treated]
  log_fc <- rowMeans(a) - rowMeans(b)
  se <- sqrt(apply(a, 1, var) / ncol(a) + apply(b, 1, var) / ncol(b))
  list(normalised = x, log_fc = log_fc, t = log_fc / se)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  genes <- max(20, round(5000 * scale))
  treated <- rep(c(FALSE, TRUE), each = 6)
  level <- outer(rnorm(genes, 7, 1), rnorm(12, 0, 0.3), "+") + rnorm(genes * 12, 0, 0.5)
  level <- level + outer(rnorm(genes) * (runif(genes) < 0.1), treated)
  list(intensity = round(exp(level), 1), treated = treated)
}

independent <- TRUE
