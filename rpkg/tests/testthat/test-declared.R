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
  expect_match(jit_inspect(m$energy), "int f1_region(", fixed = TRUE) # The stored code ran.
  expect_true(any(jit_explain(m$energy)$simd))
  expect_identical(m$count.up(100L), 5050)
  expect_match(jit_inspect(m$count.up), "int f2_region(", fixed = TRUE)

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

test_that("the stored code of a module calls back into R, in a new process", {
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
    list(m$middles(as.double(1:20)), grepl("f1_region", rccjit::jit_inspect(m$middles)))
  })
  expect_identical(found, list(155, TRUE))
})
