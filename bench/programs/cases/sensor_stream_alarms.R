# Monitors interleaved sensor readings with per-sensor running statistics and CUSUM closures.
running_stats <- function() {
  n <- 0
  centre <- 0
  ss <- 0
  list(
    add = function(x) {
      n <<- n + 1
      delta <- x - centre
      centre <<- centre + delta / n
      ss <<- ss + delta * (x - centre)
    },
    z_score = function(x) if (n < 20) 0 else (x - centre) / sqrt(ss / (n - 1)),
    summary = function() c(n = n, mean = centre, sd = sqrt(ss / (n - 1)))
  )
}

cusum <- function(slack, threshold) {
  sums <- c(high = 0, low = 0)
  function(z) {
    sums <<- pmax(sums + c(z, -z) - slack, 0)
    if (all(sums < threshold)) return(NULL)
    side <- names(which.max(sums))
    sums[] <<- 0
    side
  }
}

f <- function(sensor, reading, settings) {
  monitors <- new.env()
  alarms <- local({
    entries <- character()
    list(raise = function(...) entries <<- c(entries, paste(...)), all = function() entries)
  })
  for (i in seq_along(reading)) {
    if (is.na(reading[i])) next
    id <- sensor[i]
    if (is.null(monitors[[id]])) {
      monitors[[id]] <- list(stats = running_stats(), check = with(settings, cusum(k, h)))
    }
    monitor <- monitors[[id]]
    side <- monitor$check(monitor$stats$z_score(reading[i]))
    if (!is.null(side)) alarms$raise(id, side, "at", i)
    monitor$stats$add(reading[i])
  }
  summaries <- sapply(mget(ls(monitors), envir = monitors), function(m) m$stats$summary())
  list(alarms = alarms$all(), sensors = t(summaries))
}

inputs <- function(scale) {
  set.seed(303)
  n <- ceiling(30000 * scale)
  reading <- rnorm(n, 4, 0.5) + 0.6 * (seq_len(n) %% 5000 > 4500)
  reading[runif(n) < 0.01] <- NA
  list(sensor = sample(paste0("fridge_", 1:25), n, TRUE), reading = reading,
       settings = list(k = 0.5, h = 5))
}
