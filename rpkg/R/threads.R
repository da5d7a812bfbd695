#' Set the number of threads
#'
#' Compiled code uses up to this many threads, for loops that are long enough to repay them.
#' Results never depend on the number. The default is the environment variable `RCC_NUM_THREADS`,
#' or else the number of cores that the process may use. A forked child of a process that has
#' loaded the package uses one thread.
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
