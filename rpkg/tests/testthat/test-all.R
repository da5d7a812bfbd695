# Replacing the functions of environments and packages.

workspace <- function() {
  local(envir = new.env(), {
    total <- function(x) {
      s <- 0
      for (v in x) s <- s + square(v)
      s
    }
    square <- .hidden <- function(v) v^2
    average <- mean
    limit <- 3
    delayedAssign("lazy", stop("it was evaluated"))
    makeActiveBinding("active", function() stop("it was read"), environment())
    environment()
  })
}

which_jitted <- function(where) {
  Filter(function(name) is_jitted(where[[name]]), c("total", "square", ".hidden", "average"))
}

test_that("it replaces the closures of an environment, and puts them back", {
  where <- workspace()
  undo <- expect_invisible(jit_all(where))
  expect_identical(which_jitted(where), c("total", "square", ".hidden"))
  expect_identical(where$total(1:3), 14)
  expect_identical(slow_parts(where$total), character())
  where$square <- since <- jit(function(v) v)
  expect_null(undo())
  expect_identical(which_jitted(where), "square")
  expect_identical(where$square, since)
})

test_that("a function that is compiled already is left with its options", {
  where <- workspace()
  where$total <- jit(where$total, math = "fast")
  jit_all(where)()
  expect_identical(which_jitted(where), "total")
})

test_that("what is locked or unknown is named, and nothing is replaced", {
  where <- workspace()
  lockBinding("total", where)
  expect_error(jit_all(where), "`where`: `total` is locked", class = "rcc_locked_error")
  unlockBinding("total", where)
  expect_error(jit_all(where, when = "soon"), class = "rcc_argument_error")
  lockEnvironment(where)
  expect_error(jit_all(where), "`where`: it is locked", class = "rcc_locked_error")
  expect_identical(which_jitted(where), character())
  expect_error(jit_all("no.such.package"), "no.such.package", class = "rcc_package_error")
  expect_error(jit_all("base"), "`base`", class = "rcc_package_error")
  expect_error(jit_all(list()), class = "rcc_argument_error")
})

# Installs a package with these files into `library`.
install_sample <- function(library, name, fields, namespace, code) {
  folder <- file.path(tempfile(), name)
  dir.create(file.path(folder, "R"), recursive = TRUE)
  usual <- list(Package = name, Version = "1.0", Title = name, Description = name, Author = "A",
                Maintainer = "A <a@example.org>", License = "MIT")
  write.dcf(data.frame(c(usual, fields)), file.path(folder, "DESCRIPTION"))
  writeLines(namespace, file.path(folder, "NAMESPACE"))
  writeLines(code, file.path(folder, "R", "code.R"))
  libraries <- paste0("R_LIBS=", shQuote(paste(c(library, .libPaths()), collapse = ":")))
  status <- system2(file.path(R.home("bin"), "R"), stdout = FALSE, stderr = FALSE,
                    c("CMD INSTALL --no-test-load -l", shQuote(c(library, folder))),
                    env = c("R_TESTS=", libraries))
  stopifnot(status == 0L)
}

test_that("a package's functions are replaced wherever they are found", {
  library <- tempfile()
  dir.create(library)
  code <- c("tally <- function(x) { s <- 0; for (v in x) s <- s + v",
            "structure(s, class = 'tally') }",
            "format.tally <- function(x, ...) 'a tally'", "inner <- function() 1")
  exports <- c("export(tally)", "S3method(format, tally)")
  install_sample(library, "counts", list(), exports, code)
  install_sample(library, "reports", list(Imports = "counts"), "import(counts)", "x <- 1")
  install_sample(library, "eager", list(Suggests = "rccjit"), exports, c(
    code, ".onLoad <- function(libname, pkgname) {",
    "if (requireNamespace('rccjit', quietly = TRUE)) rccjit::jit_all(pkgname) }"
  ))
  seen <- in_new_process(input = library, {
    .libPaths(c(input, .libPaths()))
    library("counts")
    loadNamespace("reports")
    found <- function(package) {
      home <- asNamespace(package)
      vapply(list(get("tally"), home$inner, getExportedValue(package, "tally"),
                  .BaseNamespaceEnv$.__S3MethodsTable__.$format.tally), rccjit::is_jitted, NA)
    }
    is_imported <- function() rccjit::is_jitted(get("tally", asNamespace("reports")))
    undo <- rccjit::jit_all("counts")
    during <- c(found("counts"), is_imported(), bindingIsLocked("tally", asNamespace("counts")))
    result <- c(format(get("tally")(1:3)), rccjit::jit_explain(get("tally"))$mode)
    undo()
    after <- c(found("counts"), is_imported())
    suppressMessages(library("eager"))
    list(during, result, after, found("eager"))
  })
  expect_identical(seen, list(rep(TRUE, 6L), c("a tally", "compiled"), logical(5L), rep(TRUE, 4L)))
})
