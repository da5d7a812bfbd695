test_that("an R file becomes a module whose functions give R's answers", {
  folder <- tempfile("it's é ")
  dir.create(folder)
  file <- file.path(folder, "energy.R")
  writeLines(c(
    "scale <- 2",
    "square <- function(x) x * x # \"quoted\" \\ ??/",
    "#' The scaled squares.",
    "energy <- function(x, weight = 1) {",
    "  declare(type(x = double(n)))",
    "  scale * weight * square(x)",
    "}",
    "count.up <- function(n) {",
    "  declare(type(n = integer(1)))",
    "  s <- 0",
    "  for (i in seq_len(n)) s <- s + i",
    "  s",
    "}"
  ), file)
  stubs <- file.path(folder, "stubs")
  run_rcc(file, "-o", file.path(folder, "energy.bc"), "--reflect", stubs)
  m <- load_module(file.path(folder, "energy.bc"))
  expect_setequal(names(m), c("energy", "count.up"))

  x <- wave(100L)
  expect_identical(m$energy(x), 2 * (x * x))
  expect_true(any(jit_explain(m$energy)$simd))
  expect_identical(m$count.up(100L), 5050)
  expect_compiled(m$count.up)

  expect_identical(m$energy(c(a = 3L), 2), c(a = 36))
  expect_error(m$count.up(-1L), "non-negative")

  sourced <- new.env()
  sys.source(file.path(stubs, "energy.R"), sourced)
  expect_identical(sourced$count.up(4L), 10)
  expect_true("#' The scaled squares." %in% readLines(file.path(stubs, "energy.R")))
})

test_that("the driver accepts the C that jit() makes, without a warning", {
  fib <- function(n) if (n < 2) n else fib(n - 1) + fib(n - 2)
  functions <- list(
    function(x) sum(exp(x) * x), function(x) fib(length(x) %% 7), function(x) paste(x),
    function(x) sort(x) + runif(1)
  )
  for (f in functions) {
    g <- jit(f, strict = TRUE)
    g(wave(100L))
    file <- tempfile(fileext = ".c")
    cat(jit_inspect(g), file = file)
    run_rcc(file, "-Werror", "-o", paste0(file, ".bc"))
    expect_gt(file.size(paste0(file, ".bc")), 0)
  }
})

test_that("a function of a module calls back into R, in a new process", {
  file <- tempfile(fileext = ".R")
  writeLines(c(
    "middles <- function(x) {",
    "  declare(type(x = double(n)))",
    "  s <- 0",
    "  for (v in x) s <- s + rccjit::call_r(get('middle', globalenv())(v), double(1))",
    "  s",
    "}"
  ), file)
  run_rcc(file, "-o", paste0(file, ".bc"))
  found <- in_new_process(input = paste0(file, ".bc"), {
    middle <- function(v) median(c(v, 0, 10))
    m <- rccjit::load_module(input)
    list(m$middles(as.double(1:20)), grepl("rcc_call_back", rccjit::jit_inspect(m$middles)))
  })
  expect_identical(found, list(155, TRUE))
})

test_that("a module from R holds no code, and one with an earlier release's code still opens", {
  stored <- in_repository("test", "fixtures", "from-r.bc")
  file <- tempfile(fileext = ".bc")
  run_rcc(in_repository("test", "fixtures", "from-r.R"), "-o", file)
  has_code <- function(path) length(grepRaw("f1_region", readBin(path, "raw", 1e6))) > 0L
  expect_identical(c(has_code(stored), has_code(file)), c(TRUE, FALSE))
  for (m in list(load_module(stored), load_module(file))) {
    expect_identical(names(m), "energy")
    expect_identical(m$energy(1:40), 2 * sum((1:40)^2))
    expect_compiled(m$energy)
  }
})
