# CMake builds the package's library once, for this and for the tests; `utils/setup` says where.
built <- file.path(Sys.getenv("RCC_BUILD_DIR", "../../build"), "lib", "rccjit.so")
if (!file.exists(built)) {
  stop("there is no ", built, "; run utils/setup to build it", call. = FALSE)
}
libs <- file.path(R_PACKAGE_DIR, paste0("libs", R_ARCH))
dir.create(libs, recursive = TRUE, showWarnings = FALSE)
stopifnot(file.copy(built, libs, overwrite = TRUE))
