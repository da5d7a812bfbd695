# What each pass of the front end gains: the workloads' times without it, over their times with it.
#
#   utils/run bench/passes.R [PASS,PASS,...] [DIR...]

script <- normalizePath(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1]))
arguments <- commandArgs(trailingOnly = TRUE)

# The best of some calls on one thread. A workload whose C is in `known` is not timed again.
measure <- function(folder, known) {
  work <- new.env(parent = globalenv())
  sys.source(file.path(folder, "workload.R"), work)
  given <- work$inputs(1)
  g <- rccjit::jit(work$f, strict = TRUE)
  timed <- function() {
    set.seed(1)
    start <- Sys.time()
    do.call(g, given)
    as.numeric(Sys.time() - start, units = "secs")
  }
  replicate(2, timed())
  # Guards are numbered anew when a pass adds some.
  code <- gsub("[0-9]+", "", paste(rccjit::jit_inspect(g, "c"), collapse = "\n"))
  seconds <- if (code %in% known) NA else min(replicate(9, timed()))
  data.frame(workload = basename(folder), code, seconds)
}

# Each setting has a process of its own, since a function keeps its versions.
without <- function(pass, folders, known = character()) {
  job <- tempfile()
  saveRDS(list(folders = folders, known = known), job)
  status <- system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, "--job", job)),
                    env = paste0("RCC_DISABLE_PASSES=", shQuote(pass)))
  if (status != 0) stop("the run without `", pass, "` failed", call. = FALSE)
  readRDS(job)
}

if (identical(arguments[1], "--job")) {
  job <- readRDS(arguments[2])
  rccjit::set_threads(1)
  saveRDS(do.call(rbind, lapply(job$folders, measure, job$known)), arguments[2])
  quit()
}

pipeline <- readLines(file.path(dirname(script), "..", "frontend", "passes", "Pipeline.cpp"))
rows <- grep('^ *\\{"[a-z-]+",', pipeline, value = TRUE)
passes <- unique(sub('^ *\\{"([a-z-]+)".*', "\\1", rows))
if (length(arguments) > 0) passes <- strsplit(arguments[1], ",")[[1]]
sets <- if (length(arguments) > 1) arguments[-1] else Sys.glob(file.path(dirname(script), "*"))
folders <- dirname(Sys.glob(file.path(sets, "*", "workload.R")))

whole <- without("", folders)
for (pass in passes) {
  gains <- setNames(without(pass, folders, whole$code)$seconds / whole$seconds, whole$workload)
  gains <- sort(gains, decreasing = TRUE)
  shown <- gains[abs(log(gains)) > log(1.08)]
  cat(sprintf("%-22s changes %2d of %d: %s\n", pass, length(gains), nrow(whole),
              paste(names(shown), sprintf("%.2f", shown), collapse = ", ")))
}
