# Simulates computerised adaptive testing under a 3PL model, with MAP and EAP ability estimates.
library(purrr)

p_correct <- function(theta, item) {
  item$guess + (1 - item$guess) * plogis(item$a * (theta - item$b))
}

information <- function(item, theta) {
  p <- p_correct(theta, item)
  item$a^2 * (1 - p) / p * ((p - item$guess) / (1 - item$guess))^2
}

log_posterior <- function(theta, items, answers) {
  terms <- map2_dbl(items, answers, ~ dbinom(.y, 1, p_correct(theta, .x), log = TRUE))
  sum(terms) + dnorm(theta, log = TRUE)
}

sit_test <- function(ability, bank, test_length) {
  used <- integer()
  answers <- integer()
  theta <- 0
  for (k in seq_len(test_length)) {
    info <- map_dbl(bank, information, theta = theta)
    info[used] <- -Inf
    used <- c(used, which.max(info))
    answers <- c(answers, rbinom(1, 1, p_correct(ability, bank[[used[k]]])))
    theta <- optimize(log_posterior, c(-4, 4), items = bank[used], answers = answers,
                      maximum = TRUE, tol = 0.01)$maximum
  }
  density <- Vectorize(function(x) exp(log_posterior(x, bank[used], answers)))
  mass <- integrate(density, -4, 4)$value
  eap <- integrate(function(x) x * density(x), -4, 4)$value / mass
  list(map = theta, eap = eap, items = used)
}

f <- function(abilities, bank, test_length = 10) {
  tests <- map(abilities, sit_test, bank = bank, test_length = test_length)
  scores <- data.frame(true = abilities, map = map_dbl(tests, "map"), eap = map_dbl(tests, "eap"))
  exposure <- tests |> map("items") |> unlist() |> tabulate(nbins = length(bank))
  list(scores = scores, rmse = map_dbl(scores[-1], \(x) sqrt(mean((x - abilities)^2))),
       exposure = exposure / length(abilities))
}

inputs <- function(scale) {
  set.seed(504)
  bank <- pmap(list(a = rlnorm(60, 0.2, 0.3), b = rnorm(60), guess = runif(60, 0.1, 0.25)), list)
  list(abilities = rnorm(ceiling(18 * scale)), bank = bank)
}
