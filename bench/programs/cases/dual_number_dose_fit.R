# Fits Emax dose-response curves by gradient descent, with gradients from S3 dual numbers.
dual <- function(value, grad = 0) {
  structure(list(value = value, grad = grad), class = "dual")
}

as_dual <- function(x) if (inherits(x, "dual")) x else dual(x)

Ops.dual <- function(e1, e2) {
  if (missing(e2)) {
    return(if (.Generic == "-") dual(-e1$value, -e1$grad) else e1)
  }
  a <- as_dual(e1)
  b <- as_dual(e2)
  switch(.Generic,
    "+" = dual(a$value + b$value, a$grad + b$grad),
    "-" = dual(a$value - b$value, a$grad - b$grad),
    "*" = dual(a$value * b$value, a$grad * b$value + a$value * b$grad),
    "/" = dual(a$value / b$value, (a$grad * b$value - a$value * b$grad) / b$value^2),
    "^" = dual(a$value^b$value, b$value * a$value^(b$value - 1) * a$grad),
    get(.Generic)(a$value, b$value)
  )
}

Math.dual <- function(x, ...) {
  slope <- switch(.Generic,
    exp = exp(x$value),
    log = 1 / x$value,
    sqrt = 0.5 / sqrt(x$value),
    stop(.Generic, " is not implemented for dual numbers")
  )
  dual(get(.Generic)(x$value), slope * x$grad)
}

f <- function(dose, response, n_steps, rate = 0.05) {
  theta <- c(e0 = 0, emax = 1, log_ed50 = 1)
  history <- numeric(n_steps)
  for (step in seq_len(n_steps)) {
    p <- lapply(seq_along(theta), function(k) dual(theta[[k]], diag(3)[k, ]))
    loss <- 0
    for (i in seq_along(dose)) {
      resid <- response[i] - (p[[1]] + p[[2]] * dose[i] / (exp(p[[3]]) + dose[i]))
      loss <- loss + sqrt(1 + resid^2) - 1
    }
    theta <- theta - rate * loss$grad
    history[step] <- loss$value
  }
  list(estimate = theta, ed50 = exp(theta[["log_ed50"]]), loss = history)
}

inputs <- function(scale) {
  set.seed(101)
  dose <- rep(c(0, 2.5, 5, 10, 25, 50), each = 4)
  list(dose = dose, response = 0.5 + 3 * dose / (8 + dose) + rnorm(24, sd = 0.3),
       n_steps = ceiling(140 * scale))
}
