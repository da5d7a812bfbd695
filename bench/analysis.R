# Compares the CPU time of `rcc analyze` on R's stats package with that of compiling it at -O2.
# Usage: Rscript bench/analysis.R R_SOURCES, where R_SOURCES is R's unpacked source tree. It need
# not have been configured. Set RCC to use another command than build/bin/rcc.

sources <- normalizePath(commandArgs(trailingOnly = TRUE)[1L], mustWork = FALSE)
folder <- file.path(sources, "src", "library", "stats", "src")
if (!dir.exists(folder)) stop("usage: analysis.R R_SOURCES")

# What `configure` would find on Linux, as far as stats and R's private headers ask.
include <- tempfile()
dir.create(include)
features <- c("LONG_DOUBLE", "STDINT_H", "INTTYPES_H", "SYS_TYPES_H", "UNISTD_H", "POSIX_SETJMP",
              "UINTPTR_T", paste0("DECL_", c("SIZE_MAX", "STRDUP", "STRNCASECMP", "PUTENV",
                                             "VASPRINTF", "REALPATH", "MKDTEMP")))
writeLines(c("#include <Rconfig.h>", "#define SIZEOF_DOUBLE 8", "#define SIZEOF_LONG_DOUBLE 16",
             sprintf("#define HAVE_%s 1", features)), file.path(include, "config.h"))
flags <- c("-DNDEBUG", "-DHAVE_CONFIG_H",
           paste0("-I", c(include, file.path(sources, "src", "include"), R.home("include"))))
files <- setdiff(list.files(folder, "[.]c$", full.names = TRUE),
                 file.path(folder, "Trunmed.c")) # Another file includes it.

cpu_seconds <- function(command, arguments) {
  min(replicate(3L, {
    times <- system.time(status <- system2(command, shQuote(arguments), stdout = FALSE))
    stopifnot(status == 0L)
    times[["user.child"]] + times[["sys.child"]]
  }))
}

analysing <- cpu_seconds(Sys.getenv("RCC", "build/bin/rcc"), c("analyze", files, "--", flags))
setwd(include) # For the object files.
compiling <- cpu_seconds("clang-22", c("-O2", "-w", "-c", flags, files))
cat(sprintf("%d files: rcc analyze %.1f s, clang -O2 %.1f s\n",
            length(files), analysing, compiling))
