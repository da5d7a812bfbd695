# Each test has a new R, since it ends or stops processes. That R gets these tools, and no cache.
tools <- quote({
  state_of <- function(pid) {
    stat <- suppressWarnings(tryCatch(readLines(sprintf("/proc/%d/stat", pid)), error = \(e) ""))
    fields <- strsplit(sub(".*[)] ", "", stat[[1L]]), " ")[[1L]]
    list(is_rcc = grepl("(rcc)", stat[[1L]], fixed = TRUE), state = fields[1L],
         parent = as.integer(fields[2L]), group = as.integer(fields[3L]))
  }
  # Zombies are included.
  compilers <- function(parent = Sys.getpid()) {
    pids <- as.integer(list.files("/proc", "^[0-9]+$"))
    Filter(function(pid) with(list(s = state_of(pid)), s$is_rcc && s$parent == parent), pids)
  }
  has_ended <- function(pid) state_of(pid)$state %in% c(NA, "Z")
  # It has a second thread only then.
  is_working <- function(pid) length(list.files(sprintf("/proc/%d/task", pid))) > 1L
  soon <- function(condition) {
    for (i in 1:3000) if (condition()) return(TRUE) else Sys.sleep(0.01)
    FALSE
  }
  source_of <- function(...) {
    file <- tempfile(fileext = ".c")
    writeLines(c("#pragma rcc version(1)", ...), file)
    file
  }
  # The compiler waits for ever in the middle of this file.
  endless_source <- function() {
    pipe <- tempfile()
    close(fifo(pipe, "w+"))
    source_of(sprintf('#include "%s"', pipe))
  }
  times <- function(k) {
    g <- rccjit::jit(eval(bquote(function(x) x * .(k))), strict = TRUE)
    g(1:20 / 2)[[2L]] == k && rccjit::jit_explain(g)$mode == "compiled"
  }
  failure_of <- function(code) tryCatch(force(code), error = conditionMessage)
})

with_tools <- function(code, input = NULL, env = "RCC_CACHE_MB=0") {
  do.call(in_new_process, list(call("{", tools, substitute(code)), input, env))
}

# A library with a copy of the package, which a test may damage.
copied_library <- function() {
  library <- tempfile("library")
  dir.create(library)
  stopifnot(file.copy(system.file(package = "rccjit"), library, recursive = TRUE))
  library
}

test_that("one process compiles everything, and R has neither Clang nor new signal handlers", {
  seen <- with_tools({
    handlers <- function() grep("^SigCgt", readLines("/proc/self/status"), value = TRUE)
    loadNamespace("rccjit")
    before <- compilers()
    stopifnot(times(2))
    first <- compilers()
    rccjit::load_module(source_of("int one(void) { return 1; }"))
    rccjit::routine_types(source_of("void two(int *x) { *x = 2; }"))
    stopifnot(identical(compilers(), first))
    # These are the handlers in the middle of a compilation.
    r <- Sys.getpid()
    watcher <- parallel::mcparallel({
      soon(\() is_working(first))
      status <- readLines(sprintf("/proc/%d/status", r))
      tools::pskill(first, tools::SIGKILL)
      grep("^SigCgt", status, value = TRUE)
    })
    handled <- handlers()
    try(rccjit::load_module(endless_source()), silent = TRUE)
    list(before = before, first = first, maps = readLines("/proc/self/maps"),
         handlers = c(handled, parallel::mccollect(watcher)[[1L]]))
  })
  expect_length(seen$before, 0L)
  expect_length(seen$first, 1L)
  expect_false(any(grepl("libclang", seen$maps)))
  expect_identical(seen$handlers[[2L]], seen$handlers[[1L]])
})

test_that("the compiler is reaped when R quits", {
  pid <- with_tools({
    stopifnot(times(2))
    compilers()
  })
  expect_false(dir.exists(file.path("/proc", pid)))
})

test_that("what is in the disk cache starts no process", {
  source <- c_file("#include <Rinternals.h>", "SEXP one(void) { return ScalarInteger(1); }")
  bitcode <- sub("c$", "bc", source)
  run_rcc(source, "-o", bitcode)
  cache <- c("RCC_CACHE_MB=", paste0("R_USER_CACHE_DIR=", tempfile()))
  runs <- lapply(1:2, function(run) {
    with_tools({
      stopifnot(times(2))
      list(printed = capture.output(print(rccjit::load_module(input))), pids = compilers())
    }, bitcode, cache)
  })
  expect_length(runs[[1L]]$pids, 1L)
  expect_length(runs[[2L]]$pids, 0L)
  expect_match(runs[[2L]]$printed[[2L]], "one() -> an integer", fixed = TRUE)
})

test_that("the compiler has none of R's descriptors, and is out of a terminal's reach", {
  seen <- with_tools({
    held <- file(tempfile(), "w")
    stopifnot(times(2))
    pid <- compilers()
    list(files = Sys.readlink(list.files(sprintf("/proc/%d/fd", pid), full.names = TRUE)),
         leads_group = state_of(pid)$group == pid)
  })
  expect_identical(sub(":.*", "", seen$files), c(rep("/dev/null", 3L), "socket"))
  expect_true(seen$leads_group)
})

test_that("the compiler follows R's directory and environment", {
  expect_identical(with_tools({
    stopifnot(times(2))
    folder <- tempfile()
    dir.create(file.path(folder, "far"), recursive = TRUE)
    setwd(folder)
    writeLines("#define NEAR 5", "near.h")
    writeLines("#define FAR 6", "far/far.h")
    writeLines(c("#pragma rcc version(1)", '#include "near.h"', "int n = NEAR;"), "module.c")
    writeLines(c("#include <far.h>", "void set(int *x) { *x = FAR; }"), "routine.c")
    Sys.setenv(CPATH = file.path(folder, "far"))
    list(rccjit::load_module("module.c")$n, rccjit::routine_types("routine.c")$routine)
  }), list(5L, "set"))
})

test_that("a time limit or an interrupt ends the wait and the compiler, and the next call works", {
  seen <- with_tools({
    stopifnot(times(2))
    tools::pskill(compilers(), tools::SIGSTOP)
    limited <- failure_of({
      setTimeLimit(elapsed = 0.2, transient = TRUE)
      times(3)
    })
    setTimeLimit()
    left <- compilers()
    r <- Sys.getpid()
    sender <- parallel::mcparallel(soon(\() length(compilers(r)) > 0L) && tools::pskill(r, 2L))
    interrupted <- tryCatch(rccjit::load_module(endless_source()), interrupt = \(i) "interrupted")
    parallel::mccollect(sender)
    list(limited, interrupted, c(left, compilers()), times(3))
  })
  expect_match(seen[[1L]], "time limit")
  expect_identical(seen[-1L], list("interrupted", integer(), TRUE))
})

test_that("a handler that runs during the wait may compile, and the wait goes on", {
  expect_identical(with_tools({
    stopifnot(times(2))
    r <- Sys.getpid()
    busy <- compilers()
    tools::pskill(busy, tools::SIGSTOP)
    sender <- parallel::mcparallel({
      Sys.sleep(0.1)
      soon(\() state_of(r)$state == "S") # R sleeps only while it waits for the compiler.
      tools::pskill(r, tools::SIGINT)
    })
    inner <- NULL
    outer <- withCallingHandlers(times(3), interrupt = function(i) {
      inner <<- times(4)
      tools::pskill(busy, tools::SIGCONT)
      invokeRestart("resume")
    })
    list(inner, outer, length(compilers()))
  }), list(TRUE, TRUE, 1L))
})

test_that("a compiler that dies is replaced, and fails only the request that it had", {
  seen <- with_tools({
    stopifnot(times(2))
    tools::pskill(compilers(), tools::SIGKILL)
    after_idle <- times(3)
    r <- Sys.getpid()
    tools::pskill(compilers(), tools::SIGKILL)
    # It ends every compiler, until it is told to stop.
    done <- tempfile()
    killer <- parallel::mcparallel(while (!file.exists(done)) {
      tools::pskill(compilers(r), tools::SIGKILL)
    })
    failure <- failure_of(rccjit::load_module(endless_source()))
    file.create(done)
    parallel::mccollect(killer)
    list(failure, after_idle, compilers(), times(4))
  })
  expect_match(seen[[1L]], "the compiler's process was ended by signal 9")
  expect_identical(seen[-1L], list(TRUE, integer(), TRUE))
})

test_that("a crash in Clang is an error, and costs only that process", {
  seen <- with_tools(list(
    failure_of(rccjit::load_module(source_of("#pragma clang __debug crash"))), compilers(), times(2)
  ))
  expect_match(seen[[1L]], "the compiler failed: it crashed")
  expect_identical(seen[-1L], list(integer(), TRUE))
})

test_that("a compiler that is missing or of another build is named, and tried again", {
  seen <- with_tools({
    loadNamespace("rccjit", lib.loc = input)
    rcc <- file.path(input, "rccjit", "libs", "rcc")
    kept <- paste0(rcc, ".kept")
    file.rename(rcc, kept)
    file <- source_of("int n = 1;")
    missing <- c(failure_of(rccjit::load_module(file)), failure_of(rccjit::routine_types(file)))
    writeLines(c("#!/bin/sh", paste("exec", shQuote(kept), '"$1" "$2" other')), rcc)
    Sys.chmod(rcc, "755")
    replaced <- failure_of(rccjit::load_module(file))
    file.rename(kept, rcc)
    list(missing, replaced, rccjit::load_module(file)$n)
  }, copied_library())
  expect_match(seen[[1L]], "the compiler's process could not be started from '.*rcc': No such file")
  expect_match(seen[[2L]], "is of another build.*restart R")
  expect_identical(seen[[3L]], 1L)
})

test_that("R runs the code while there is no compiler, and it is compiled once there is", {
  seen <- with_tools({
    loadNamespace("rccjit", lib.loc = input)
    rcc <- file.path(input, "rccjit", "libs", "rcc")
    g <- rccjit::jit(function(x) sum(x * x))
    Sys.chmod(rcc, "644")
    without <- list(g(1:40 / 2), rccjit::jit_explain(g)$reason)
    Sys.chmod(rcc, "755")
    c(without, soon(\() g(1:40 / 2) == 5535 && identical(rccjit::jit_explain(g)$mode, "compiled")))
  }, copied_library())
  expect_identical(seen[-2L], list(5535, TRUE))
  expect_match(seen[[2L]], "the compiler's process could not be started")
})

test_that("a fork has a compiler of its own, and leaves its parent's alone", {
  seen <- with_tools({
    stopifnot(times(2))
    own <- compilers()
    forks <- parallel::mclapply(3:4, function(k) if (times(k)) compilers(), mc.cores = 2L)
    list(pids = c(own, unlist(forks)), ended = soon(\() all(vapply(forks, has_ended, NA))),
         is_kept = times(5) && identical(compilers(), own))
  })
  expect_length(unique(seen$pids), 3L)
  expect_true(seen$ended)
  expect_true(seen$is_kept)
})

test_that("the compiler ends with an R that is killed in mid-compilation, though a fork lives on", {
  expect_true(with_tools({
    note <- tempfile()
    victim <- parallel::mcparallel({
      stopifnot(times(2))
      survivor <- parallel::mcparallel(Sys.sleep(60), detached = TRUE)
      file <- endless_source()
      saveRDS(c(survivor$pid, compilers()), paste0(note, "~"))
      file.rename(paste0(note, "~"), note)
      rccjit::load_module(file)
    }, detached = TRUE)
    stopifnot(soon(\() file.exists(note)))
    pids <- readRDS(note)
    is_busy <- soon(\() is_working(pids[[2L]]))
    tools::pskill(victim$pid, tools::SIGKILL)
    outcome <- is_busy && soon(\() has_ended(pids[[2L]])) && !has_ended(pids[[1L]])
    tools::pskill(pids[[1L]], tools::SIGKILL)
    outcome
  }))
})

test_that("R runs a function for which there is no compiler, until there is one again", {
  seen <- with_tools({
    loadNamespace("rccjit", lib.loc = input)
    rcc <- file.path(input, "rccjit", "libs", "rcc")
    file.rename(rcc, paste0(rcc, ".kept"))
    g <- rccjit::jit(function(n) {
      total <- 0.125
      for (i in seq_len(n)) total <- total + i
      total
    })
    without <- list(g(100), rccjit::jit_explain(g))
    file.rename(paste0(rcc, ".kept"), rcc)
    c(without, soon(\() g(100) == 5050.125 && all(rccjit::jit_explain(g)$mode == "compiled")))
  }, copied_library())
  expect_identical(seen[c(1L, 3L)], list(5050.125, TRUE))
  expect_identical(unique(seen[[2L]]$mode), "interpreted")
  expect_match(seen[[2L]]$reason, "could not be started", all = FALSE)
})
