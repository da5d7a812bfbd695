# Run each mortgage to its end: a fixed period, then yearly resets to a capped floating rate.
# Columns of loans: principal, rate, term in months, fixed months, monthly overpayment.
annuity <- function(balance, r, months) balance * r / (1 - (1 + r)^(-months))

f <- function(loans, base_rate, margin) {
  out <- matrix(0, nrow(loans), 3)
  for (i in 1:nrow(loans)) {
    balance <- loans[i, 1]
    r <- loans[i, 2] / 12
    payment <- annuity(balance, r, loans[i, 3])
    month <- 0
    paid_interest <- 0
    highest <- payment
    while (balance > 0.005 && month < loans[i, 3]) {
      if (month >= loans[i, 4] && month %% 12 == 0) {
        r <- min(base_rate[month %/% 12 + 1] + margin, loans[i, 2] + 0.03) / 12
        payment <- annuity(balance, r, loans[i, 3] - month)
        if (payment > highest) highest <- payment
      }
      interest <- balance * r
      balance <- balance - min(payment + loans[i, 5] - interest, balance)
      paid_interest <- paid_interest + interest
      month <- month + 1
    }
    out[i, ] <- c(month, paid_interest, highest)
  }
  out
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(2, round(5000 * scale))
  loans <- cbind(round(rlnorm(n, 12, 0.5), -2), runif(n, 0.02, 0.06), sample(c(180, 240, 300, 360), n, TRUE),
                 sample(c(24, 60, 120), n, TRUE), sample(c(0, 0, 100, 400), n, TRUE))
  list(loans = loans, base_rate = pmax(0.0025, 0.03 + cumsum(rnorm(30, 0, 0.005))), margin = 0.018)
}

independent <- TRUE
