# The tests, and the processes that they start, get an empty disk cache of their own. utils/test
# names one for all its processes to share.
local({
  old <- Sys.getenv(c("R_USER_CACHE_DIR", "RCC_CACHE_MB"))
  Sys.setenv(R_USER_CACHE_DIR = Sys.getenv("RCC_TEST_CACHE", tempfile("cache")), RCC_CACHE_MB = "")
  restore <- as.call(c(quote(Sys.setenv), as.list(old)))
  # testthat itself imports withr.
  getExportedValue("withr", "defer")(eval(restore), teardown_env())
})
