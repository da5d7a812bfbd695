# Settles insurance claims against a book of policies held as an S3 class hierarchy.
new_policy <- function(limit, deductible, ..., class = character()) {
  structure(list(limit = limit, deductible = deductible, paid = 0, ...),
            class = c(class, "policy"))
}

payout <- function(policy, loss, ...) UseMethod("payout")

payout.policy <- function(policy, loss, ...) {
  min(max(loss - policy$deductible, 0), policy$limit - policy$paid)
}

payout.motor <- function(policy, loss, at_fault = FALSE, ...) {
  amount <- NextMethod()
  if (at_fault) amount * (1 - policy$copay) else amount
}

payout.fleet <- function(policy, loss, ...) {
  if (loss < 50 * policy$n_vehicles) 0 else NextMethod()
}

payout.home <- function(policy, loss, ...) {
  NextMethod() * min(1, policy$limit / policy$rebuild_cost)
}

renew <- function(policy) UseMethod("renew")

renew.default <- function(policy) modifyList(policy, list(paid = 0))

renew.motor <- function(policy) {
  policy$deductible <- policy$deductible * if (policy$paid > 0) 1.02 else 0.97
  NextMethod()
}

f <- function(book, n_years) {
  paid <- matrix(0, n_years, 3, dimnames = list(NULL, c("motor", "fleet", "home")))
  for (year in seq_len(n_years)) {
    for (i in seq_along(book)) {
      line <- class(book[[i]])[1]
      n_claims <- rpois(1, if (inherits(book[[i]], "fleet")) 4 else 0.6)
      for (loss in rlnorm(n_claims, 7.5, 1.1)) {
        amount <- payout(book[[i]], loss, at_fault = runif(1) < 0.4)
        book[[i]]$paid <- book[[i]]$paid + amount
        paid[year, line] <- paid[year, line] + amount
      }
    }
    book <- lapply(book, renew)
  }
  list(mean_paid = colMeans(paid), var_95 = quantile(rowSums(paid), 0.95))
}

inputs <- function(scale) {
  set.seed(102)
  book <- replicate(300, simplify = FALSE, switch(sample(3, 1),
    new_policy(2e4, 300, copay = 0.2, class = "motor"),
    new_policy(1e5, 800, copay = 0.1, n_vehicles = sample(5:30, 1), class = c("fleet", "motor")),
    new_policy(2e5, 500, rebuild_cost = runif(1, 1.5e5, 3e5), class = "home")
  ))
  list(book = book, n_years = ceiling(40 * scale))
}
