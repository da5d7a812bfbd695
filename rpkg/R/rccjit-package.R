#' @keywords internal
#' @useDynLib rccjit, .registration = TRUE, .fixes = "C_"
"_PACKAGE"

.onLoad <- function(libname, pkgname) {
  start_engine()
  share_cores()
  if (is_checked() && !nzchar(Sys.getenv("POCL_CACHE_DIR"))) Sys.setenv(POCL_CACHE_DIR = tempdir())
}

.onAttach <- function(libname, pkgname) {
  if (!engine$works) {
    packageStartupMessage("rccjit does not know this R's byte code, so jit() will change nothing.")
  }
}
