# Replay vital signs through stateful smoothers and alarm rules and log every alarm raised.
make_ewma <- function(lambda) {
  level <- NULL
  function(x) {
    if (is.na(x)) return(if (is.null(level)) NA_real_ else level)
    level <<- if (is.null(level)) x else lambda * x + (1 - lambda) * level
    level
  }
}

make_alarm <- function(low, high, delay, on_fire) {
  run <- 0
  worst <- 0
  list(
    feed = function(value, t) {
      excess <- max(low - value, value - high)
      if (!is.na(excess) && excess > 0) {
        run <<- run + 1
        worst <<- max(worst, excess)
        if (run == delay) on_fire(t, if (value < low) "low" else "high")
      } else {
        run <<- 0
      }
    },
    worst = function() worst
  )
}

f <- function(vitals, limits, delay) {
  log <- new.env()
  log$time <- integer(0)
  log$what <- character(0)
  smoothers <- lapply(limits, function(l) make_ewma(0.3))
  alarms <- Map(function(name, l) {
    make_alarm(l[1], l[2], delay, function(t, side) {
      log$time <- c(log$time, t)
      log$what <- c(log$what, paste(name, side))
    })
  }, names(limits), limits)

  for (t in seq_len(nrow(vitals))) {
    for (ch in names(limits)) {
      alarms[[ch]]$feed(smoothers[[ch]](vitals[t, ch]), t)
    }
  }
  list(counts = table(log$what), times = log$time, worst = sapply(alarms, function(a) a$worst()))
}

inputs <- function(scale) {
  set.seed(112)
  n <- round(42000 * scale)
  wander <- function(m, s) m + s * as.numeric(arima.sim(list(ar = 0.97), n, sd = 0.25))
  vitals <- cbind(hr = wander(82, 15), spo2 = pmin(100, wander(95, 2.5)), map = wander(80, 9),
                  rr = wander(17, 4))
  vitals[sample(length(vitals), n %/% 20)] <- NA
  list(vitals = vitals, delay = 5,
       limits = list(hr = c(50, 115), spo2 = c(90, 101), map = c(62, 105), rr = c(8, 26)))
}
