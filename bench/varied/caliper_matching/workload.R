# Greedy nearest-neighbour matching of exposed to unexposed subjects of the same sex, within a caliper.
f <- function(ps, exposed, sex, y, width) {
  lp <- log(ps / (1 - ps))
  caliper <- width * sd(lp)
  cases <- which(exposed == 1)
  controls <- which(exposed == 0)
  used <- rep(FALSE, length(ps))
  partner <- rep(NA_integer_, length(cases))
  for (a in seq_along(cases)) {
    i <- cases[a]
    nearest <- Inf
    for (j in controls) {
      if (!used[j] && sex[j] == sex[i]) {
        d <- abs(lp[i] - lp[j])
        if (d < nearest && d <= caliper) {
          nearest <- d
          partner[a] <- j
        }
      }
    }
    if (!is.na(partner[a])) used[partner[a]] <- TRUE
  }
  ok <- !is.na(partner)
  list(partner = partner, pairs = sum(ok), effect = mean(y[cases[ok]] - y[partner[ok]]))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(100, round(4000 * sqrt(scale)))
  x <- rnorm(n)
  ps <- plogis(-1.3 + x)
  exposed <- rbinom(n, 1, ps)
  list(ps = ps, exposed = exposed, sex = sample(1:2, n, TRUE), y = x + 0.5 * exposed + rnorm(n), width = 0.2)
}

independent <- FALSE
