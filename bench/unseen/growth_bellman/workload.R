# The stochastic growth model by value function iteration on a grid of capital and productivity.
f <- function(k, z, P, alpha, beta, delta, tol) {
  nk <- length(k)
  nz <- length(z)
  wealth <- as.vector(outer(k^alpha, z) + (1 - delta) * k)
  cons <- outer(wealth, k, "-")
  U <- log(pmax(cons, 1e-10))
  U[cons <= 0] <- -Inf
  V <- matrix(0, nk, nz)
  policy <- matrix(0, nk, nz)
  iter <- 0
  repeat {
    old <- V
    EV <- old %*% t(P)
    for (s in 1:nz) {
      total <- sweep(U[(s - 1) * nk + 1:nk, ], 2, beta * EV[, s], "+")
      V[, s] <- apply(total, 1, max)
      policy[, s] <- k[apply(total, 1, which.max)]
    }
    iter <- iter + 1
    if (max(abs(V - old)) < tol) break
  }
  list(value = V, policy = policy, iterations = iter)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  P <- rbind(c(0.8, 0.15, 0.05), c(0.1, 0.8, 0.1), c(0.05, 0.15, 0.8))
  list(k = seq(0.5, 5, length.out = max(5, round(150 * sqrt(scale)))),
       z = exp(c(-1, 0, 1) * runif(1, 0.08, 0.12)), P = P, alpha = 0.36, beta = 0.9,
       delta = 0.1, tol = 1e-6)
}

independent <- FALSE
