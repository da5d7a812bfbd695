# Net premiums and reserves for a mixed life portfolio, with one S3 class per product.
qx <- function(age, smoker = FALSE) {
  mu <- 0.00022 + 2.7e-6 * 1.124^age
  if (smoker) mu <- mu * 1.8
  1 - exp(-mu)
}

policy <- function(type, age, term, sum_assured, smoker) {
  stopifnot(age >= 18, term > 0)
  structure(list(age = age, term = term, sa = sum_assured, smoker = smoker),
            class = c(type, "policy"))
}

death_benefit <- function(p, t, ...) UseMethod("death_benefit")
death_benefit.policy <- function(p, t, ...) p$sa
death_benefit.mortgage <- function(p, t, ...) NextMethod() * (1 - (t - 1) / p$term)
death_benefit.with_profits <- function(p, t, bonus = 0.015, ...) p$sa * (1 + bonus)^(t - 1)

maturity <- function(p) UseMethod("maturity")
maturity.default <- function(p) 0
maturity.endowment <- function(p) death_benefit(p, p$term)

epv <- function(p, from, i) {
  v <- 1 / (1 + i)
  surv <- 1; ben <- 0; ann <- 0
  for (t in (from + 1):p$term) {
    q <- qx(p$age + t - 1, p$smoker)
    ann <- ann + surv * v^(t - from - 1)
    ben <- ben + surv * q * v^(t - from) * death_benefit(p, t)
    surv <- surv * (1 - q)
  }
  c(benefits = ben + surv * v^(p$term - from) * maturity(p), annuity = ann)
}

f <- function(book, interest) {
  total <- numeric(max(sapply(book, `[[`, "term")))
  premium <- numeric(length(book))
  for (k in seq_along(book)) {
    p <- book[[k]]
    e0 <- epv(p, 0, interest)
    premium[k] <- e0["benefits"] / e0["annuity"]
    for (t in seq_len(p$term - 1)) {
      e <- epv(p, t, interest)
      total[t] <- total[t] + e[["benefits"]] - premium[k] * e[["annuity"]]
    }
  }
  list(reserve = total,
       mean_premium = tapply(premium, sapply(book, function(p) class(p)[1]), mean))
}

inputs <- function(scale) {
  set.seed(101)
  types <- list("term", "mortgage", "endowment", c("with_profits", "endowment"))
  book <- lapply(seq_len(450 * scale), function(k) {
    policy(types[[sample(4, 1)]], sample(25:55, 1), sample(10:30, 1),
           1000 * sample(50:400, 1), runif(1) < 0.2)
  })
  list(book = book, interest = 0.035)
}
