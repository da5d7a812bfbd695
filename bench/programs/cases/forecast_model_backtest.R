# Rolling-origin backtest of simple demand forecasters sharing S3 update and predict methods.
forecaster <- function(type, ...) {
  model <- list(n_seen = 0L, ...)
  class(model) <- c(type, "forecaster")
  model
}

update.forecaster <- function(object, y, ...) {
  object$n_seen <- object$n_seen + 1L
  object$last <- y
  object
}

update.ses <- function(object, y, ...) {
  object <- NextMethod()
  object$level <- object$alpha * y + (1 - object$alpha) * object$level
  object
}

update.holt <- function(object, y, ...) {
  out <- NextMethod()
  out$level <- out$level + (1 - out$alpha) * out$trend
  out$trend <- out$beta * (out$level - object$level) + (1 - out$beta) * out$trend
  out
}

update.seasonal <- function(object, y, ...) {
  object <- NextMethod()
  object$cycle <- c(object$cycle[-1], y)
  object
}

predict.forecaster <- function(object, h = 1, ...) rep(object$last, h)
predict.ses <- function(object, h = 1, ...) rep(object$level, h)
predict.holt <- function(object, h = 1, ...) NextMethod() + object$trend * seq_len(h)
predict.seasonal <- function(object, h = 1, ...) rep_len(object$cycle, h)

f <- function(y, horizon = 7) {
  models <- list(
    naive = forecaster("naive"),
    ses = forecaster("ses", alpha = 0.2, level = y[1]),
    holt = forecaster(c("holt", "ses"), alpha = 0.2, beta = 0.05, level = y[1], trend = 0),
    weekly = forecaster("seasonal", cycle = rep(y[1], 7))
  )
  origins <- seq_len(length(y) - horizon)
  mae <- matrix(NA_real_, length(origins), length(models), dimnames = list(NULL, names(models)))
  for (t in origins) {
    for (name in names(models)) {
      models[[name]] <- update(models[[name]], y[t])
      mae[t, name] <- mean(abs(y[t + seq_len(horizon)] - predict(models[[name]], h = horizon)))
    }
  }
  list(mae = sort(colMeans(mae)), wins = tabulate(apply(mae, 1, which.min), length(models)))
}

inputs <- function(scale) {
  set.seed(104)
  n <- ceiling(5000 * scale)
  list(y = 200 + cumsum(rnorm(n)) + 8 * sin(2 * pi * seq_len(n) / 7) + rnorm(n, sd = 5))
}
