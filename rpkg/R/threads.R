#' Set the number of threads
#'
#' Compiled code uses up to this many threads, for loops that are long enough to repay them.
#' Results never depend on the number.
#'
#' The default is the environment variable `RCC_NUM_THREADS`. Without it, it is one on a worker of
#' a cluster, whose fellows have the other cores. Elsewhere it is the number of cores that the
#' process may use: the least of what its CPU affinity, its control group's CPU quota,
#' `OMP_THREAD_LIMIT` and `_R_CHECK_LIMIT_CORES_` allow. A forked child of a process that has loaded
#' the package always uses one thread.
#'
#' @param n A whole number from 1 to 1024.
#' @return The previous number, invisibly.
#' @examples
#' old <- set_threads(1)
#' set_threads(old)
#' @export
set_threads <- function(n) {
  check_supplied(missing(n), "n")
  if (!is.numeric(n) || length(n) != 1L || !n %in% 1:1024) {
    stop_argument("n", "a whole number from 1 to 1024", n, sys.call())
  }
  invisible(.Call(C_set_threads, as.integer(n)))
}

# The socket workers of parallel, future and snow run a function with RSOCK in its name.
is_worker <- function() {
  is_forked <- isNamespaceLoaded("parallel") && get("isChild", asNamespace("parallel"))()
  entry_points <- "(work|slave)RSOCK|RSOCKnode|mirai::daemon"
  is_forked || any(grepl(entry_points, commandArgs(), useBytes = TRUE))
}

share_cores <- function() {
  if (!Sys.getenv("RCC_NUM_THREADS") %in% 1:1024 && is_worker()) set_threads(1L)
}
