entries <- function() list.files(cache_dir(), full.names = TRUE)
bytes_of <- function(file) readBin(file, "raw", file.size(file))

# A hit leaves the file where it is, and a miss puts another in its place.
is_hit <- function(file, code) {
  link <- tempfile()
  stopifnot(file.link(file, link))
  Sys.setFileTime(link, "2001-01-01")
  force(code)
  file.mtime(link) > as.POSIXct("2002-01-01")
}

twice <- function(x) x * 2
run <- function(f = twice) expect_identical(jit_anew(f, strict = TRUE)(wave(40L)), f(wave(40L)))

test_that("the cache is where R keeps a package's cache, and is private", {
  local_cache()
  expect_identical(cache_dir(), tools::R_user_dir("rccjit", "cache"))
  expect_false(dir.exists(cache_dir()))
  expect_identical(cache_clear(), 0L)
  run()
  expect_identical(format(file.mode(c(cache_dir(), entries()))), c("700", "600"))
  Sys.chmod(cache_dir(), "777", use_umask = FALSE)
  cache_clear()
  run()
  expect_identical(format(file.mode(cache_dir())), "700")
})

test_that("another process finds the code, and reports on it in the same words", {
  local_cache()
  g <- jit_anew(twice, strict = TRUE)
  here <- list(g(wave(40L)), jit_explain(g), jit_inspect(g, "asm"))
  expect_true(here[[2L]]$simd)
  expect_true(is_hit(entries(), there <- in_new_process(
    list(input$g(input$x), rccjit::jit_explain(input$g), rccjit::jit_inspect(input$g, "asm")),
    list(g = g, x = wave(40L))
  )))
  untimed <- function(seen) replace(seen, 2L, list(c(seen[[2L]][names(seen[[2L]]) != "share"])))
  expect_identical(untimed(there), untimed(here))
  expect_length(entries(), 1L)
})

test_that("other code, types or options are other entries", {
  local_cache()
  run()
  run(function(x) x * 3)
  expect_identical(jit_anew(twice)(1:40), twice(1:40))
  expect_identical(jit_anew(twice, math = "fast")(wave(40L)), twice(wave(40L)))
  expect_length(entries(), 4L)
})

test_that("a damaged, misplaced or exposed entry is compiled again", {
  local_cache()
  run(function(x) x * 3)
  other <- bytes_of(entries())
  cache_clear()
  run()
  file <- entries()
  good <- bytes_of(file)
  flipped <- replace(good, length(good) %/% 2L, !good[length(good) %/% 2L])
  for (bad in list(raw(), good[1:100], flipped, c(good, good), other)) {
    writeBin(bad, file)
    expect_false(is_hit(file, expect_silent(run())))
    expect_identical(bytes_of(file), good)
  }
  Sys.chmod(file, "666", use_umask = FALSE)
  expect_false(is_hit(file, run()))
  expect_true(is_hit(file, run()))
})

test_that("a cache that cannot be written costs nothing else", {
  local_cache()
  run()
  file <- entries()
  unlink(file)
  dir.create(file)
  expect_silent(run())
  expect_identical(entries(), file)
  local_variables(R_USER_CACHE_DIR = file.path(file, "plain"), HOME = file.path(file, "none"))
  file.create(file.path(file, "plain"))
  expect_silent(run())
  expect_identical(cache_clear(), 0L)
})

test_that("the entries that were used longest ago make room, and other files are left alone", {
  local_cache()
  run()
  file <- entries()
  cache_clear()
  # These share a sixteenth of the limit with it.
  names <- paste0(substr(basename(file), 1L, 1L), strrep(1:3, 39L), ".rcc")
  old <- file.path(cache_dir(), c(names, "notes.txt"))
  for (i in seq_along(old)) {
    writeBin(raw(40000), old[[i]])
    Sys.setFileTime(old[[i]], Sys.time() - 1000 * i)
  }
  local_variables(RCC_CACHE_MB = 1.6)
  run()
  expect_setequal(entries(), c(file, old[-3L]))
  expect_identical(cache_clear(), 3L)
  local_variables(RCC_CACHE_MB = 0)
  run()
  expect_identical(entries(), old[[4L]])
})

test_that("processes may store the same entry at once", {
  local_cache()
  results <- parallel::mclapply(1:2, function(i) jit_anew(twice, strict = TRUE)(wave(40L)),
                                mc.cores = 2)
  expect_identical(results, rep(list(twice(wave(40L))), 2L))
  expect_length(entries(), 1L)
  expect_true(is_hit(entries(), run()))
})

test_that("modules are cached, and follow the files that they include", {
  local_cache()
  header <- tempfile(fileext = ".h")
  file <- tempfile(fileext = ".c")
  writeLines("#define START 2", header)
  writeLines(c(
    "#pragma rcc version(1)", sprintf('#include "%s"', header), "double gain;",
    "void init(void) { gain = START; }",
    "double RCC_KERNEL amplify(double in) { return gain * in; }"
  ), file)
  first <- load_module(file)
  first$gain <- 5
  expect_true(is_hit(entries(), second <- load_module(file)))
  expect_identical(second$amplify(1:2), c(2, 4))
  expect_identical(capture.output(print(second)), capture.output(print(load_module(file))))
  writeLines("#define START 3", header)
  expect_identical(load_module(file)$amplify(1:2), c(3, 6))
})
