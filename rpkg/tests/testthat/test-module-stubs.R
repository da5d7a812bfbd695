# Compiles `source` beside itself, and returns the path of its stubs.
reflect <- function(source, ..., into = dirname(source)) {
  run_rcc(source, "-o", sub("c$", "bc", source), "--reflect", into, ...)
  file.path(into, sub("c$", "R", basename(source)))
}

sourced <- function(stubs, how = sys.source, ...) {
  home <- new.env(parent = baseenv())
  how(stubs, home, ...)
  home
}

in_folder <- function(folder, code) {
  old <- setwd(folder)
  on.exit(setwd(old))
  code
}

test_that("stubs call the exports, and their errors have the user's call", {
  stubs <- sourced(reflect(c_file(example_source)))
  expect_setequal(ls(stubs), c("gain", "amplify", "total", "axpy"))
  expect_invisible(stubs$gain(3))
  expect_identical(evalq(c(gain(), amplify(2L), total(1:4), axpy(1, 2, a = 3)), stubs),
                   c(3, 6, 10, 7))
  for (call in alist(axpy(1, 1:2, 3), gain("a"))) {
    expect_identical(conditionCall(expect_error(eval(call, stubs), class = "rcc_error")), call)
  }
})

test_that("stubs find their module from any working directory", {
  source <- c_file(example_source, name = "it's \"odd\" `100%`.c")
  stubs <- reflect(source, into = file.path(dirname(source), "R"))
  in_folder(dirname(source), {
    relative <- file.path("R", basename(stubs))
    for (how in list(base::source, sys.source)) {
      expect_identical(sourced(relative, how)$gain(), 2)
      expect_identical(sourced(relative, how, chdir = TRUE)$gain(), 2)
    }
  })
  bitcode <- sub("c$", "bc", source)
  beside <- file.path(dirname(stubs), basename(bitcode))
  file.rename(bitcode, beside)
  expect_identical(sourced(stubs)$gain(), 2)
  in_folder(dirname(stubs), eval(parse(stubs), new.env()))
  unlink(beside)
  expect_refused(sourced(stubs), "there is no such file", "rcc_module_error")
})

test_that("a module may be embedded, and exports may mask base R", {
  source <- c_file("int missing = 1;", "const int c = 2;", "void invisible(int list) {}",
                   "int _odd(int repeat, int repeat_) { return repeat - repeat_; }")
  path <- reflect(source, "--embed")
  unlink(sub("c$", "bc", source))
  stubs <- sourced(path)
  sys.source(path, stubs)
  stubs$missing(5)
  expect_identical(c(stubs$missing(), stubs$c(), stubs$`_odd`(repeat__ = 3, repeat_ = 1)),
                   c(5L, 2L, 2L))
  expect_invisible(stubs$invisible(1))
})

test_that("a comment reaches the help page as text", {
  skip_if_not_installed("roxygen2")
  text <- "100% {of `r stop('ran')` \\Sexpr{stop('ran')} a@b"
  source <- c_file("/** Title.", " *", paste(" *", text), " * @eval stop('ran')\rstop('ran')",
                   " * #ifdef windows", " * @param a In % of b. */", "int f(int a) { return a; }")
  package <- dirname(source)
  writeLines(c("Package: commented", "Version: 1.0", "Encoding: UTF-8",
               "Roxygen: list(markdown = TRUE)"),
             file.path(package, "DESCRIPTION"))
  reflect(source, into = file.path(package, "R"))
  log <- run(file.path(R.home("bin"), "Rscript"), "-e",
             "roxygen2::roxygenise(commandArgs(TRUE))", package)
  expect_false(any(grepl("Warning", log)))
  page <- capture.output(tools::Rd2txt(file.path(package, "man", "f.Rd"),
                                       stages = c("build", "install", "render")))
  page <- gsub(" +", " ", paste(page, collapse = " "))
  for (part in c(text, "@eval stop('ran') stop('ran') #ifdef windows", "a: In % of b. A whole")) {
    expect_match(page, part, fixed = TRUE)
  }
})

test_that("the example package installs, and works without its sources", {
  skip_if_not(R.version$arch == "x86_64")
  library <- tempfile("library")
  dir.create(library)
  run(file.path(R.home("bin"), "R"), "CMD", "INSTALL", "-l", library,
      in_repository("examples", "signals"))
  unlink(file.path(library, "signals", "signals.bc"))
  expect_identical(in_new_process({
    library(signals, lib.loc = input)
    gain(3)
    list(amplify(1:2), energy(3:4), moving_mean(numeric(2), 1:4), peak(c(1, -5, 2)))
  }, library), list(c(3, 6), 25, c(2, 3), list(position = 2, height = 5)))
})

test_that("a stored module of format 2 still runs, through its stored stubs", {
  skip_if_not(R.version$arch == "x86_64")
  stubs <- sourced(in_repository("test", "fixtures", "format-2.R"))
  stubs$gain(3)
  expect_identical(list(stubs$limits(), stubs$history()), list(c(-1L, 1L), c(0, 0)))
  expect_identical(stubs$moved(stubs$mark(1, 1:2), 3:4), list(position = 2, where = c(4, 6)))
  expect_identical(stubs$amplify(1:3, 1, .range = 2:3), c(0, 7, 10))
  expect_identical(stubs$place(c(2, 2)), cbind(0:1, 10:11))
  expect_identical(stubs$debt(1:1000), -500500)
  expect_identical(stubs$axpy(numeric(1e5), 1:1e5, 2), 2 * (1:1e5))
})
