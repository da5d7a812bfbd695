# Harrell's concordance index of a risk score against right-censored survival times.
f <- function(time, status, risk) {
  n <- length(time)
  agree <- disagree <- tied <- 0
  for (i in seq_len(n)) {
    if (status[i] == 0) next
    for (j in seq_len(n)) {
      if (time[j] > time[i] || (time[j] == time[i] && status[j] == 0)) {
        if (risk[i] > risk[j]) {
          agree <- agree + 1
        } else if (risk[i] < risk[j]) {
          disagree <- disagree + 1
        } else {
          tied <- tied + 1
        }
      }
    }
  }
  usable <- agree + disagree + tied
  list(c_index = (agree + tied / 2) / usable, usable = usable, tied = tied)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- round(3000 * sqrt(scale))
  lp <- rnorm(n)
  death <- ceiling(rexp(n, exp(0.8 * lp) / 400))
  censor <- ceiling(runif(n, 30, 1500))
  list(time = pmin(death, censor), status = as.integer(death <= censor), risk = round(lp + rnorm(n, 0, 0.5), 1))
}

independent <- TRUE
