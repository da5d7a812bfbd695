local_variables <- function(..., frame = parent.frame()) {
  restore <- as.call(c(quote(Sys.setenv), as.list(Sys.getenv(...names(), names = TRUE))))
  do.call(on.exit, list(restore, add = TRUE, after = FALSE), envir = frame)
  Sys.setenv(...)
}

# For a test that looks into the disk cache, which other processes may be sharing.
local_cache <- function(frame = parent.frame()) {
  local_variables(R_USER_CACHE_DIR = tempfile("cache é"), frame = frame)
}
