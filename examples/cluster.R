# Estimates the mean wait in a queue on a `future` cluster. Each replicate has its own random
# stream, so the answer depends on the seed alone, and not on the workers.
#
#   utils/run examples/cluster.R [WORKERS]    # needs r-cran-future

mean_wait <- function(customers, load) {
  wait <- 0
  total <- 0
  for (i in seq_len(customers)) {
    wait <- max(0, wait + rexp(1, 1 / load) - rexp(1))
    total <- total + wait
  }
  total / customers
}

streams_from <- function(seed, count) {
  set.seed(seed, kind = "L'Ecuyer-CMRG")
  streams <- list(get(".Random.seed", globalenv()))
  for (k in seq_len(count - 1L)) streams[[k + 1L]] <- parallel::nextRNGStream(streams[[k]])
  streams
}

replicate_on <- function(workers, simulation, streams) {
  if (workers > 1L) future::plan(future::multisession, workers = workers)
  on.exit(future::plan(future::sequential))
  jobs <- lapply(streams, function(stream) future::future(simulation(1e5, 0.8), seed = stream))
  unlist(future::value(jobs))
}

workers <- as.integer(c(commandArgs(trailingOnly = TRUE), 2L)[[1L]])
streams <- streams_from(2026, 6L)
waits <- replicate_on(workers, rccjit::jit(mean_wait, strict = TRUE), streams)
stopifnot(identical(waits, replicate_on(1L, mean_wait, streams)))
cat(sprintf("Mean wait %.3f on %d workers, as in the interpreter; theory gives 3.2\n",
            mean(waits), workers))
