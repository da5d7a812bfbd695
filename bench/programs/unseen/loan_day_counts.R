# Build repayment schedules on business days and total the interest falling in each quarter.
is_business_day <- function(d, holidays) {
  !(as.POSIXlt(d)$wday %in% c(0, 6)) && !(d %in% holidays)
}

roll_forward <- function(d, holidays) {
  while (!is_business_day(d, holidays)) d <- d + 1
  d
}

year_fraction <- function(from, to, basis) {
  if (basis == "ACT/365") return(as.numeric(to - from) / 365)
  a <- as.POSIXlt(from)
  b <- as.POSIXlt(to)
  (360 * (b$year - a$year) + 30 * (b$mon - a$mon) + min(b$mday, 30) - min(a$mday, 30)) / 360
}

f <- function(loans, holidays) {
  income <- c()
  for (r in seq_len(nrow(loans))) {
    loan <- loans[r, ]
    due <- seq(loan$start, by = "month", length.out = loan$months + 1)[-1]
    balance <- loan$principal
    instalment <- with(loan, principal * (rate / 12) / (1 - (1 + rate / 12)^-months))
    previous <- loan$start
    for (k in seq_along(due)) {
      paid <- roll_forward(due[k], holidays)
      interest <- round(balance * loan$rate * year_fraction(previous, paid, loan$basis), 2)
      balance <- balance + interest - instalment
      key <- paste(format(paid, "%Y"), quarters(paid))
      income[key] <- if (key %in% names(income)) income[key] + interest else interest
      previous <- paid
    }
  }
  income[order(names(income))]
}

inputs <- function(scale) {
  set.seed(360)
  n <- round(260 * scale)
  loans <- data.frame(
    start = as.Date(sprintf("2021-%02d-%02d", sample(12, n, TRUE), sample(28, n, TRUE))),
    principal = 500 * sample(4:60, n, TRUE), rate = round(runif(n, 0.03, 0.12), 4),
    months = sample(c(12, 24, 36, 48), n, TRUE), basis = sample(c("ACT/365", "30/360"), n, TRUE))
  days <- c("01-01", "05-01", "12-25", "12-26")
  list(loans = loans, holidays = as.Date(paste(rep(2021:2026, each = 4), days, sep = "-")))
}
