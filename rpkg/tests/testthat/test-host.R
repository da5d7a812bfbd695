# R as part of a larger program, or on a machine with little to spare.

test_that("launches do without the threads that cannot be started", {
  # It lets through as many threads as `THREADS_LEFT` says, once that is set.
  stingy <- build_c(c(
    "#define _GNU_SOURCE", "#include <dlfcn.h>", "#include <errno.h>", "#include <stdlib.h>",
    "int pthread_create(void *thread, void *attributes, void *run, void *argument) {",
    "  static int started;",
    '  const char *left = getenv("THREADS_LEFT");',
    "  if (left && started >= atoi(left)) return EAGAIN;",
    "  started += left != 0;",
    '  int (*real)(void *, void *, void *, void *) = dlsym(RTLD_NEXT, "pthread_create");',
    "  return real(thread, attributes, run, argument);",
    "}"
  ), "-shared", "-fPIC", "-w")
  seen <- in_new_process({
    f <- function(x) sqrt(x) / (x + 1)
    g <- rccjit::jit(f, strict = TRUE)
    x <- as.double(1:3e6) + 0.5
    rccjit::set_threads(1)
    g(x) # It is compiled while there is no limit.
    rccjit::set_threads(16)
    vapply(c(0, 3), function(left) {
      Sys.setenv(THREADS_LEFT = left)
      c(identical(g(x), f(x)), rccjit::jit_explain(g)$threads)
    }, c(NA, NA))
  }, env = paste0("LD_PRELOAD=", stingy))
  expect_identical(seen, cbind(c(TRUE, FALSE), c(TRUE, TRUE)))
})

test_that("compiled code finds R's maths in a host that has loaded R privately", {
  host <- build_c(c(
    "#include <dlfcn.h>",
    "int main(int count, char **words) {",
    "  void *r = dlopen(words[1], RTLD_NOW | RTLD_LOCAL);",
    '  ((int (*)(int, char **))dlsym(r, "Rf_initialize_R"))(count - 1, words + 1);',
    '  ((void (*)(void))dlsym(r, "Rf_mainloop"))();',
    "}"
  ), "-ldl")
  script <- tempfile()
  writeLines(c(
    "g <- rccjit::jit(function(x) gamma(x) + exp(x)^x, when = 'now')",
    "stopifnot(g(2.5) == gamma(2.5) + exp(2.5)^2.5)",
    "cat(rccjit::jit_explain(g)$mode, '\\n', sep = '')"
  ), script)
  log <- run(host, R.home("lib/libR.so"), "--vanilla", "--no-echo", paste0("--file=", script))
  expect_identical(log, "compiled")
})

test_that("an interrupt that C code has put off survives compiled code that runs meanwhile", {
  doubled <- jit(function(x) x * 2, strict = TRUE)
  x <- wave(5000L)
  doubled(x)
  m <- load_module(c_file(
    "static void RCC_KERNEL spin(rcc_index x) { for (volatile int i = 0; i < 1000; i++) {} }",
    'void go(void) { rcc_foreach(spin, 1000000000000); rcc_call_r(void, "y <<- doubled(x)"); }'
  ))
  y <- NULL
  on.exit(setTimeLimit())
  caught <- tryCatch({
    setTimeLimit(elapsed = 0.2, transient = TRUE)
    m$go()
  }, error = conditionMessage)
  setTimeLimit()
  expect_match(caught, "time limit")
  expect_identical(y, x * 2)
})
