# The gain of jit_source() on a program that is rewritten as a script, beside that of jit() on its
# `f`.
#
#   utils/run bench/programs/scripts.R [SCALE [FILE...]]

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
script <- gsub("~+~", " ", script, fixed = TRUE)
arguments <- commandArgs(trailingOnly = TRUE)

# The program's other definitions, and then the statements of `f`, with its defaults.
as_script <- function(file, f, given) {
  is_f <- function(code) is.call(code) && length(code) == 3L && identical(code[[2L]], quote(f))
  defaults <- formals(f)[setdiff(names(formals(f)), c(given, "..."))]
  statements <- if (identical(body(f)[[1L]], quote(`{`))) as.list(body(f))[-1L] else list(body(f))
  code <- c(Filter(Negate(is_f), as.list(parse(file))),
            Map(function(name, value) call("<-", as.name(name), value), names(defaults), defaults),
            statements)
  path <- tempfile(fileext = ".R")
  writeLines(unlist(lapply(code, deparse, control = c("keepInteger", "keepNA", "digits17"))), path)
  path
}

timed <- function(run) {
  gc()
  set.seed(1)
  start <- Sys.time()
  output <- utils::capture.output(value <- run())
  list(seconds = as.numeric(Sys.time() - start, units = "secs"),
       seen = list(value, output, globalenv()$.Random.seed))
}

# The gains of a first and of a warm run.
measure <- function(file, scale, form) {
  rccjit::set_threads(1L)
  sys.source(file, globalenv())
  f <- globalenv()$f
  given <- globalenv()$inputs(scale)
  names(given) <- names(as.list(match.call(f, as.call(c(quote(f), given)))))[-1L]
  path <- as_script(file, f, names(given))
  run_script <- function(reader) {
    list2env(given, globalenv())
    reader(path)$value
  }
  expected <- timed(function() if (form == "script") run_script(source) else do.call(f, given))
  sys.source(file, globalenv())
  g <- rccjit::jit(globalenv()$f)
  compiled <- function() if (form == "script") run_script(rccjit::jit_source) else do.call(g, given)
  gains <- replicate(6L, {
    actual <- timed(compiled)
    if (!identical(actual$seen, expected$seen, num.eq = FALSE)) stop("The results differ.")
    expected$seconds / actual$seconds
  })
  c(gains[[1L]], stats::median(gains[4:6]))
}

in_fresh_process <- function(form, file, scale) {
  printed <- system2(
    file.path(R.home("bin"), "Rscript"), shQuote(c(script, "--child", file, scale, form)),
    stdout = TRUE, env = paste0("R_USER_CACHE_DIR=", shQuote(tempfile()))
  )
  if (is.null(attr(printed, "status"))) as.numeric(utils::tail(printed, 2L)) else c(NA, NA)
}

if (identical(arguments[1L], "--child")) {
  # A program is given the global environment, and may use any name there.
  local({
    own <- list2env(mget(c("as_script", "timed", "measure"), globalenv()), parent = baseenv())
    for (name in names(own)) environment(own[[name]]) <- own
    given <- arguments
    rm(list = ls(globalenv()), envir = globalenv())
    cat(own$measure(given[[2L]], as.numeric(given[[3L]]), given[[4L]]), sep = "\n")
  })
} else {
  files <- arguments[-1L]
  if (length(files) == 0L) files <- Sys.glob(file.path(dirname(script), "unseen", "*.R"))
  gains <- t(vapply(files, function(file) {
    c(vapply(c("function", "script"), in_fresh_process, c(0, 0), file, c(arguments, "1")[[1L]]))
  }, numeric(4L)))
  dimnames(gains) <- list(basename(files), c("jit first", "warm", "script first", "warm"))
  gains <- cbind(gains, `kept first` = gains[, 3L] / gains[, 1L], warm = gains[, 4L] / gains[, 2L])
  print(round(rbind(gains, `geometric mean` = exp(colMeans(log(gains), na.rm = TRUE))), 2L))
}
