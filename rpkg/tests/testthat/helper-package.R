# Packages for compile_package() to work on.

# `code` is the text of its one R file. The other arguments are more files, by their paths.
new_package <- function(code, ..., name = basename(tempfile("made"))) {
  files <- utils::modifyList(list(
    DESCRIPTION = c(paste("Package:", name), "Version: 1.0", "Encoding: UTF-8", "Imports: stats"),
    NAMESPACE = "import(stats)", "R/code.R" = code
  ), list(...))
  path <- file.path(tempfile(), name)
  for (file in names(files)) {
    dir.create(dirname(file.path(path, file)), recursive = TRUE, showWarnings = FALSE)
    writeLines(files[[file]], file.path(path, file), useBytes = TRUE)
  }
  path
}

# The namespace. Warnings of the compiler are errors.
install_package <- function(path, flags = "-O2") {
  makevars <- tempfile()
  writeLines(paste("CFLAGS = -Wall -pedantic -Werror", flags), makevars)
  dir.create(library <- tempfile())
  log <- suppressWarnings(system2(
    file.path(R.home("bin"), "R"),
    c("CMD INSTALL --preclean --no-test-load --no-byte-compile -l", shQuote(c(library, path))),
    stdout = TRUE, stderr = TRUE, env = c("R_TESTS=", paste0("R_MAKEVARS_USER=", shQuote(makevars)))
  ))
  if (!is.null(attr(log, "status"))) stop(paste(log, collapse = "\n"))
  if (isNamespaceLoaded(basename(path))) unloadNamespace(basename(path))
  loadNamespace(basename(path), library)
}

# The functions of some code as R alone runs them, `plain`, and as its package does, `built`.
both_ways <- function(code, ..., flags = "-O2") {
  path <- new_package(code, ...)
  suppressMessages(compile_package(path))
  plain <- list2env(list(declare = function(...) NULL), parent = asNamespace("stats"))
  eval(parse(text = code, encoding = "UTF-8"), plain)
  list(plain = plain, built = install_package(path, flags), path = path)
}

# "C", or "R, because" and the reason, for the last call of a declared function in `code`.
who_runs <- function(code) {
  Sys.setenv(RCC_EXPLAIN = "true")
  on.exit(Sys.unsetenv("RCC_EXPLAIN"))
  said <- utils::capture.output(type = "message", invisible(utils::capture.output(
    try(suppressMessages(suppressWarnings(code)), silent = TRUE)
  )))
  sub("^[^:]*: ", "", utils::tail(c("", said), 1L))
}

# `who` is a pattern for who_runs().
expect_built <- function(.ways, .name, ..., who = "^C$") {
  found <- differences(.ways$plain[[.name]], .ways$built[[.name]], list(...))
  testthat::expect(length(found) == 0L, paste(c(.name, found), collapse = "\n"))
  testthat::expect_match(who_runs(.ways$built[[.name]](...)), who, label = .name)
}

source_text <- function(code) deparse(code, control = c("keepInteger", "keepNA", "digits17"))

# The text that defines `name` as `f`, declared with the types of `args`.
declared_as <- function(name, f, args) {
  types <- lapply(args, function(value) {
    sizes <- if (is.matrix(value)) alist(n, m) else if (length(value) == 1L) 1 else quote(n)
    as.call(c(as.name(typeof(value)), sizes))
  })
  body <- call("{", call("declare", as.call(c(quote(type), types))), body(f))
  source_text(call("<-", as.name(name), call("function", formals(f), body)))
}

is_accepted <- function(code) {
  tryCatch(is.character(suppressMessages(compile_package(new_package(code)))),
           rcc_source_error = function(refusal) FALSE)
}

# Builds one package of the random programs that are accepted, and gives who has run each.
expect_random_package <- function(kind, seeds) {
  helpers <- unlist(Map(function(name, f) {
    source_text(call("<-", as.name(name), call("function", formals(f), body(f))))
  }, names(outer_functions), outer_functions))
  programs <- lapply(stats::setNames(seeds, paste0(kind, seeds)), function(seed) {
    program <- random_program(kind, seed)
    f <- function_of(code_of(program$tree, grammars[[kind]]))
    args <- Filter(function(value) is.numeric(value) && !is.object(value), program$args)
    formals(f) <- formals(f)[names(args)]
    list(args = args, code = declared_as(paste0(kind, seed), f, args))
  })
  programs <- Filter(function(program) is_accepted(c(helpers, program$code)), programs)
  if (length(programs) == 0L) return(character())
  ways <- both_ways(c(helpers, unlist(lapply(programs, `[[`, "code"))), flags = "-O1")
  vapply(names(programs), function(name) {
    do.call(expect_built, c(list(ways, name), programs[[name]]$args, who = "^[CR]"))
    who_runs(do.call(ways$built[[name]], programs[[name]]$args))
  }, "")
}
