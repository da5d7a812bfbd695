# Abilities and item difficulties of a Rasch model by penalised joint maximum likelihood; not everyone sees every item.
f <- function(correct, seen, iterations) {
  ability <- numeric(nrow(correct))
  difficulty <- numeric(ncol(correct))
  for (it in 1:iterations) {
    P <- plogis(outer(ability, difficulty, "-"))
    ability <- ability + (rowSums((correct - P) * seen) - ability / 4) / (rowSums(P * (1 - P) * seen) + 1 / 4)
    P <- plogis(outer(ability, difficulty, "-"))
    information <- colSums(P * (1 - P) * seen)
    difficulty <- difficulty - colSums((correct - P) * seen) / information
    difficulty <- difficulty - mean(difficulty)
  }
  P <- plogis(outer(ability, difficulty, "-"))
  likelihood <- ifelse(correct == 1, P, 1 - P)
  list(ability = ability, difficulty = difficulty, se = 1 / sqrt(information), loglik = sum(log(likelihood[seen])))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(60, round(1000 * scale))
  m <- 40
  seen <- matrix(runif(n * m) < 0.85, n, m)
  right <- runif(n * m) < plogis(outer(rnorm(n), runif(m, -1.2, 1.2), "-"))
  list(correct = (right & seen) * 1, seen = seen, iterations = 8)
}

independent <- FALSE
