#' The disk cache
#'
#' Machine code from [jit()] and [load_module()] is kept on disk, so that a later R session need not
#' compile it again. `cache_dir()` says where, and `cache_clear()` removes it.
#'
#' The cache never changes a result. Code is found by a hash of its source, of the builds of rccjit
#' and LLVM, and of the processor. If the cache is damaged, full or read-only, the code is compiled
#' again, silently. Any number of processes may use it at once, and only its owner may read or write
#' it.
#'
#' It takes at most 64 MB, and drops what was used longest ago. The environment variable
#' `RCC_CACHE_MB` sets another limit, and 0 turns the cache off. `R_USER_CACHE_DIR` moves it: see
#' [tools::R_user_dir()]. Unless that is set, `R CMD check` gets a temporary cache.
#'
#' @return `cache_dir()` returns the path of a directory, which need not exist yet. `cache_clear()`
#'   returns the number of files that it removed, invisibly.
#' @examples
#' cache_dir()
#' @importFrom tools R_user_dir
#' @export
cache_dir <- function() {
  if (is_checked() && Sys.getenv("R_USER_CACHE_DIR") == "") return(file.path(tempdir(), "rccjit"))
  # It warns of a home directory that does not exist, even if the cache is elsewhere.
  suppressWarnings(R_user_dir("rccjit", "cache"))
}

# R CMD check, of any package, must leave nothing in the user's home. It sets the variable only
# once it has installed the package.
is_checked <- function() {
  nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_")) ||
    grepl(".Rcheck/", Sys.getenv("R_PACKAGE_DIR"), fixed = TRUE, useBytes = TRUE)
}

#' @rdname cache_dir
#' @export
cache_clear <- function() {
  files <- list.files(cache_dir(), "^[0-9a-f]{40}[.]rcc", full.names = TRUE)
  unlink(files, recursive = TRUE, expand = FALSE)
  invisible(sum(!file.exists(files)))
}

# The directory and the limit in bytes, which the bridge asks for before it compiles.
cache_settings <- function() {
  megabytes <- suppressWarnings(as.numeric(Sys.getenv("RCC_CACHE_MB")))
  if (is.na(megabytes) || megabytes < 0) megabytes <- 64
  list(enc2native(path.expand(cache_dir())), min(megabytes, 1e9) * 1e6)
}
