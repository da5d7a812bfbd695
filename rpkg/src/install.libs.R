# CMake has built the package's library, and the compiler that it looks for beside itself: here, or
# where `RCC_BUILD_DIR` says.
folder <- Sys.getenv("RCC_BUILD_DIR")
built <- file.path(if (nzchar(folder)) folder else "build", c("lib/rccjit.so", "bin/rcc"))
if (!all(file.exists(built))) stop("there is no ", built[!file.exists(built)][[1L]], call. = FALSE)
libs <- file.path(R_PACKAGE_DIR, paste0("libs", R_ARCH))
dir.create(libs, recursive = TRUE, showWarnings = FALSE)
stopifnot(file.copy(built, libs, overwrite = TRUE))
