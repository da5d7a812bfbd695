with_switches <- function(...) {
  getExportedValue("withr", "local_envvar")(..., .local_envir = parent.frame())
}

test_that("the tests verify the IR", {
  expect_identical(Sys.getenv("RCC_VERIFY_IR"), "1")
})

test_that("jit_inspect() shows the IR after the passes, with the user's names", {
  g <- jit(function(`x "in" cm`, a.b) `x "in" cm` * a.b)
  x <- wave(400L)
  g(x, 2.5)
  code <- jit_inspect(g, "ir")
  expect_match(code, '%"x \\22in\\22 cm": double* = input in[', fixed = TRUE)
  expect_match(code, 'launch %[0-9]+ < .*multiply %[0-9]+, %"a.b"')
})

test_that("the IR is that of the version which ran, whatever has changed since", {
  k <- 2.5
  g <- jit(function(x) x * k + c(a = 1)[["a"]])
  g(wave(400L))
  before <- jit_inspect(g, "ir")
  expect_match(before, "launch")
  k <- "no longer a number"
  with_switches(RCC_DISABLE_PASSES = "make-kernels")
  gc()
  expect_identical(jit_inspect(g, "ir"), before)
})

test_that("a pass can be switched off by its name", {
  with_switches(RCC_DISABLE_PASSES = "make-kernels")
  g <- jit(function(x) x * 3.5)
  expect_identical(g(wave(400L)), wave(400L) * 3.5)
  expect_match(jit_inspect(g, "ir"), "loop %")
  expect_no_match(jit_inspect(g, "c"), "RCC_KERNEL")
})

test_that("a switch that names no pass is an error, after which all is well", {
  g <- jit(function(x) x * 4.5)
  local({
    with_switches(RCC_DISABLE_PASSES = "make-colonels")
    expect_error(g(wave(400L)), "RCC_DISABLE_PASSES names `make-colonels`, which is not a pass")
  })
  expect_identical(g(wave(400L)), wave(400L) * 4.5)
  expect_identical(slow_parts(g), character())
})
