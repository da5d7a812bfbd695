# Carry measurement uncertainty through a pipe head loss calculation with overloaded operators.
meas <- function(value, sd = 0) {
  obj <- list(value = value, sd = sd)
  class(obj) <- "meas"
  obj
}
as_meas <- function(x) if (inherits(x, "meas")) x else meas(x)

Ops.meas <- function(e1, e2) {
  a <- as_meas(e1)
  b <- as_meas(e2)
  switch(.Generic,
    "+" = meas(a$value + b$value, sqrt(a$sd^2 + b$sd^2)),
    "-" = meas(a$value - b$value, sqrt(a$sd^2 + b$sd^2)),
    "*" = meas(a$value * b$value, sqrt((a$sd * b$value)^2 + (b$sd * a$value)^2)),
    "/" = meas(a$value / b$value, sqrt((a$sd / b$value)^2 + (b$sd * a$value / b$value^2)^2)),
    "^" = meas(a$value^b$value, abs(b$value * a$value^(b$value - 1)) * a$sd),
    "<" = ,
    ">" = get(.Generic)(a$value, b$value),
    stop("operator ", .Generic, " not supported")
  )
}
log10.meas <- function(x) meas(log10(x$value), x$sd / (x$value * log(10)))
format.meas <- function(x, ...) sprintf("%.3f +/- %.3f", x$value, x$sd)

head_loss <- function(Q, D, L, rough) {
  vel <- Q / (pi / 4 * D^2)
  Re <- vel * D / 1.004e-6
  fric <- if (Re < 2300) 64 / Re else 0.25 / log10(rough / (3.7 * D) + 5.74 / Re^0.9)^2
  fric * L / D * vel^2 / (2 * 9.81)
}

f <- function(flows, pipes) {
  out <- character(length(flows))
  worst <- meas(0)
  for (i in 1:length(flows)) {
    Q <- meas(flows[i], 0.02 * flows[i])
    h <- meas(0)
    for (p in pipes) h <- h + head_loss(Q, p$D, p$L, p$rough)
    if (h > worst) worst <- h
    out[i] <- format(h)
  }
  list(report = out, worst = worst)
}

inputs <- function(scale) {
  set.seed(7)
  pipes <- replicate(6, list(D = meas(runif(1, 0.08, 0.3), 0.001),
                             L = meas(runif(1, 20, 200), 0.5),
                             rough = meas(4.5e-5, 1e-5)), simplify = FALSE)
  list(flows = rlnorm(700 * scale, -5, 1.3), pipes = pipes)
}
