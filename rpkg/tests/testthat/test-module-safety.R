serial_module <- function(...) {
  expect_warning(m <- module_of(...), "test.c:3:.*runs serially", class = "rcc_compile_warning")
  m
}

test_that("a kernel that writes to static storage gives the serial result", {
  local_threads(4L)
  n <- 2000000L
  m <- serial_module(
    "int seen;",
    "int RCC_KERNEL count(double in) { return seen += 1; }",
    "static int next(void) { static int calls; return ++calls; }",
    "int RCC_KERNEL number(rcc_index x, rcc_index y) { return next(); }",
    "void tiled(int n, int out[n]) {",
    "  rcc_foreach(number, rcc_ordered(rcc_grid2(1000, n / 1000), RCC_TILED), out);",
    "}",
    "void by_count(int n, int out[n], const double x[n]) { rcc_foreach(count, n, out, x); }",
    "static void add(double *sum, double in) { *sum += in * ++seen; }",
    "static void merge(double *sum, const double *later) { *sum += *later; }",
    "#pragma rcc reduce(total) accumulator(add) combiner(merge)"
  )
  x <- rep(1, n)
  expect_true(identical(m$count(x), seq_len(n)))
  expect_true(identical(m$by_count(integer(n), x), n + seq_len(n)))
  expect_true(identical(m$tiled(integer(n)), seq_len(n)))
  m$seen <- 0L
  expect_identical(c(m$total(x), m$seen), c(n * (n + 1) / 2, n))
})

test_that("R's maths may warn from a kernel, and a handler may leave the launch", {
  local_threads(4L)
  m <- serial_module(
    "static double ways(double k) {", "  return rcc_choose(5, k);", "}",
    "double RCC_KERNEL choose_from_5(double k) { return ways(k); }"
  )
  k <- replace(rep(2, 4e5), c(1e5, 2e5, 399999), c(1.25, 2.25, 3.25))
  expect_identical(observe(m$choose_from_5, list(k)), observe(function(k) choose(5, k), list(k)))
  expect_match(tryCatch(m$choose_from_5(k), warning = conditionMessage), "1.25", fixed = TRUE)
  expect_identical(m$choose_from_5(1:2), c(5, 10))
})

test_that("a module may not use what only a function from jit() can run", {
  calls <- c(rcc_begin_text = "rcc_begin_text(rcc_current_task())",
             rcc_save_generator = "rcc_commit_draws(rcc_current_task())")
  for (name in names(calls)) {
    failure <- expect_error(module_of("void poke(void) {", paste0(calls[[name]], ";"), "}"),
                            class = "rcc_module_error")
    expect_match(conditionMessage(failure),
                 sprintf("uses '%s' at .*test.c:3, which only code compiled from R may call", name))
  }
})

test_that("nor may C that is added to a module from R", {
  files <- file.path(tempdir(), c("half.R", "half.c"))
  writeLines("half <- function(x) { declare(type(x = double(n))); x / 2 }", files[[1L]])
  run_rcc(files[[1L]], "--emit=c", "-o", files[[2L]])
  write(c("void init(void) { rcc_begin_text(0); }",
          "void poke(void) { rcc_begin_text(rcc_current_task()); }"), files[[2L]], append = TRUE)
  m <- load_module(files[[2L]])
  expect_identical(m$half(4), 2)
  expect_identical(names(m), "half")
})
