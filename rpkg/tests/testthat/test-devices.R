# These run on PoCL. It takes about a second to build a program, so each function does a lot.

test_that("devices() lists what the loader finds", {
  found <- devices()
  expect_named(found, c("id", "name", "type", "double", "memory"))
  expect_true(any(found$double & found$memory > 1e6))
})

test_that("a time-stepping loop copies its plate once each way", {
  heat <- function(u, steps) {
    i <- 2:(nrow(u) - 1)
    j <- 2:(ncol(u) - 1)
    for (s in seq_len(steps)) {
      u[i, j] <- u[i, j] +
        0.2 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * u[i, j])
    }
    u
  }
  plate <- matrix(abs(wave(70L * 41L)), 70L)
  expect_identical(copies(expect_on_device(heat, list(plate, 80), on_cpu = 1L)), c(1, 1))

  g <- jit(heat, device = "opencl")
  expect_identical(g(to_device(plate), 3), heat(plate, 3))
  expect_identical(copies(jit_explain(g)), c(0, 1))
  every_note <- structure(jit_explain(g), quiet = NULL) # Also if the call has taken long.
  expect_output(print(every_note), "compiled, on opencl:.*to the host: 1, of 22960 bytes")
  expect_match(jit_inspect(g, "opencl"), "__kernel void rcc_run_kernel_2", fixed = TRUE)
  expect_match(jit_inspect(g, "ptx"), ".entry rcc_run_kernel_2", fixed = TRUE)

  small <- matrix(wave(400L), 20L)
  expect_identical(g(small, 100), heat(small, 100))
  expect_match(jit_explain(g)$reason, "launched too often for so little work", all = FALSE)
})

test_that("a boundary and a test of convergence leave the array on the device", {
  relax <- function(u) {
    for (s in 1:30) {
      old <- u
      for (i in 2:(length(u) - 1)) u[i] <- (old[i - 1] + old[i + 1]) / 2
      u[1] <- s + u[2]
      if (max(abs(u - old)) < 1e-9) break
    }
    u
  }
  moved <- attr(expect_on_device(relax, list(wave(5000L)), on_cpu = 1L), "transfers")
  expect_identical(unname(moved["bytes", ]), rep(8 * (5000 + 30), 2L))
})

test_that("nests, products and an apply inside an apply get an element for each cell", {
  f <- function(a, b) {
    inner <- function(y) vapply(a[, 1], function(x) { while (x < y) x <- 2 * x + 1; x }, 0) # nolint
    sapply(b[, 1], inner) + tcrossprod(a, b) + a %*% t(b)
  }
  g <- jit(f, device = "opencl")
  args <- list(matrix(abs(wave(120L)), 40L), matrix(abs(wave(75L)), 25L))
  report(differences(f, g, args, tolerance = 1e-10), body(f))
  expect_match(jit_explain(g)$device, "^opencl")
  code <- jit_inspect(g)
  expect_identical(lengths(gregexpr("rcc_foreach\\(kernel_[0-9]+, rcc_grid2", code)), 4L)
})

test_that("NA, overflow, subscripts and domains behave as in R", {
  f <- function(x, k, at) {
    y <- numeric(length(x))
    for (i in seq_along(x)) y[i] <- (k[i] + 1L) * log(x[at[i]]) + x[i] %% 0.3 + 2^k[1]
    c(sum(y * y, na.rm = TRUE), y)
  }
  x <- abs(wave(3000L))
  k <- rep(1:3, 1000L)
  at <- 3000:1
  expect_on_device(f, list(x, k, at), list(replace(x, 7L, NA), k, at))
  g <- jit(f, strict = TRUE, device = "opencl")
  for (args in list(list(x, replace(k, 9L, .Machine$integer.max), at), list(-x, k, at),
                    list(x, k, replace(at, 2000L, 3001L)))) {
    report(differences(f, g, args, tolerance = 1e-10, blend = TRUE), body(f))
  }
})

test_that("an item can have vectors and matrices of its own", {
  item <- function(i, a, b) {
    row <- a[i, ]
    m <- t(b) %*% (b * row)
    c(rowSums(m), colSums(m[1:5, ]), sort(row, decreasing = TRUE), median(row),
      sum(c(1e20, row[1], -1e20)))
  }
  a <- matrix(abs(wave(90L * 30L)), 90L)
  b <- matrix(abs(wave(900L)), 30L)
  result <- jit_sapply(1:90, item, to_device(a), b = b, .device = "opencl")
  expect_true(is_close(result, sapply(1:90, item, a, b = b), 1e-10))
  expect_match(jit_explain(jit_sapply)$device, "^opencl")
})

test_that("sort() gives results of one length there, until it has met NA", {
  f <- function(m) apply(m, 1, sort)
  m <- matrix(wave(2000L), 100L)
  expect_on_device(f, list(m))
  g <- jit(function(x) sort(x), strict = TRUE, device = "opencl")
  for (k in 1:5) expect_identical(g(c(m, NA)), sort(m))
  expect_identical(slow_parts(g), character())
})

test_that("jit_sapply() gives what sapply() gives", {
  m <- matrix(wave(40L), 20L)
  expect_identical(jit_sapply(c(a = 1, b = 2), function(x) x^2), c(a = 1, b = 4))
  expect_identical(jit_sapply("a", toupper, USE.NAMES = FALSE), "A")
  expect_identical(jit_sapply(1:2, seq_len, simplify = FALSE), list(1L, 1:2))
  for (f in list(function(i) m * i, function(i) m[, 1] * i, function(i) matrix(i), function(i) i)) {
    expect_identical(jit_sapply(1:3, f, simplify = "array"), sapply(1:3, f, simplify = "array"))
    expect_identical(unique(jit_explain(jit_sapply)$mode), "compiled")
  }
  expect_identical(jit_sapply(numeric(), sqrt, .device = "opencl"), list())
  expect_refused(jit_sapply(1, sqrt, .math = "slow"), "`.math` must be")
})

test_that("several devices share X, even with our Clang in the way of PoCL's", {
  shared <- in_new_process(env = "POCL_DEVICES='pthread pthread'", {
    dyn.load(system.file("libs", "rccjit.so", package = "rccjit"), local = FALSE)
    ids <- c(rccjit::devices()$id[1:2], "cpu")
    m <- matrix(1:40 / 8, 20L)
    result <- rccjit::jit_sapply(1:101, function(i, m) m * i, m, .device = ids)
    list(identical(result, sapply(1:101, function(i) m * i)),
         unique(rccjit::jit_explain(rccjit::jit_sapply)$device))
  })
  expect_identical(shared, list(TRUE, "opencl:1, opencl:2, cpu"))
})

test_that("what a device cannot run stays on the CPU, with the reason", {
  reason_for <- function(f, ...) {
    g <- jit(f, device = "opencl", ...)
    report(differences(f, g, list(wave(100L))), body(f))
    rows <- jit_explain(g)
    paste(rows$reason[rows$device == "cpu"], collapse = " ")
  }
  expect_match(reason_for(function(x) sapply(x, function(v) v + runif(1))), "draws random numbers")
  calls_back <- function(x) {
    for (i in seq_along(x)) x[i] <- call_r(x[i] + 1, double(1))
    x
  }
  expect_match(reason_for(calls_back), "calls back into R")
  expect_match(reason_for(function(x) round(x, 2)), "on the CPU: it calls `round_digits`")
  expect_match(reason_for(function(x) exp(x), math = "exact"), "a device does not run")
  expect_match(reason_for(function(x) pnorm(x * 9, log.p = TRUE)), "only the CPU computes")
})

test_that("a device array acts as its values, and is freed by the collector", {
  gc()
  before <- .Call(C_device_array_count)
  m <- matrix(c(1:5, NA), 2L, dimnames = list(c("a", "b"), NULL))
  d <- to_device(m)
  gc()
  reused <- lapply(1:1000, rep, 6L) # They would take its place, had it been freed.
  for (f in list(dim, length, as.vector, as.matrix, function(x) x[2, ], function(x) x[-1],
                 function(x) x[, 2, drop = FALSE], function(x) -x * 2, function(x) sum(sqrt(x)))) {
    expect_identical(f(d), f(m))
  }
  expect_identical(jit(function(x) list(class(x), x))(d), list(class(m), m))
  expect_output(print(d), "<rcc_device_array> 2 x 3 integer on opencl:.*NA")
  expect_identical(length(to_device(numeric())), 0L)
  expect_identical(as.vector(to_device(1:1000)), 1:1000)
  rm(d, reused)
  gc()
  expect_identical(.Call(C_device_array_count), before)
  expect_refused(to_device("a"), "`x` must be a logical, integer or double vector")
  expect_refused(to_device(1, "cpu"), "`device` must be")
})

test_that("after a fork or a reload, an array is an error and a function still works", {
  d <- to_device(wave(100L))
  g <- jit(function(x) x + 1, device = "opencl")
  expect_identical(g(d), wave(100L) + 1)
  child <- parallel::mcparallel(list(
    class(tryCatch(g(d), error = identity)), class(tryCatch(to_device(1), error = identity)),
    g(wave(100L)), jit_explain(g)$reason
  ))
  seen <- parallel::mccollect(child, wait = FALSE, timeout = 60)[[1L]]
  expect_identical(c(seen[[1L]][[1L]], seen[[2L]][[1L]]), rep("rcc_device_fork_error", 2L))
  expect_identical(seen[[3L]], wave(100L) + 1)
  expect_match(seen[[4L]], "this process is a fork")

  reloaded <- unserialize(serialize(list(d = d, g = g), NULL))
  expect_refused(reloaded$d[1], "does not survive being saved", "rcc_device_reload_error")
  expect_error(g(reloaded$d), class = "rcc_device_reload_error")
  expect_identical(reloaded$g(d), wave(100L) + 1)
  expect_match(jit_explain(reloaded$g)$device, "^opencl")
})

test_that("no loader, no device, an unknown id and too little memory are named", {
  expect_refused(jit(function() 1, device = "opencl:99"), "has opencl:1", "rcc_device_id_error")
  expect_refused(jit(function() 1, device = 99), "'opencl:99'", "rcc_device_id_error")
  expect_refused(jit_sapply(1, sqrt, .device = NA), "`.device` must be")
  without <- function(env) {
    in_new_process(env = env, input = jit(function(x) x + 1, device = "opencl"), {
      cause <- function(code) class(tryCatch(code, error = identity))[[1L]]
      list(nrow(rccjit::devices()), rccjit::jit(function(x) x + 1)(1),
           unique(c(cause(rccjit::to_device(1)), cause(input(1:100)))))
    })
  }
  expect_identical(without("RCC_OPENCL_LIBRARY=none.so"), list(0L, 2, "rcc_device_loader_error"))
  dir.create(empty <- tempfile("vendors"))
  expect_identical(without(paste0("OCL_ICD_VENDORS=", empty)),
                   list(0L, 2, "rcc_device_missing_error"))

  pocl <- shQuote(file.path(Sys.getenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"), "pocl.icd"))
  messages <- in_new_process(env = c("POCL_MEMORY_LIMIT=1", paste0("OCL_ICD_VENDORS=", pocl)), {
    failure <- function(code) tryCatch(code, rcc_device_memory_error = conditionMessage)
    g <- rccjit::jit(function(n) sqrt(seq_len(n)), device = "opencl")
    list(failure(rccjit::to_device(1:3e8)), g(100)[[100L]])
  })
  expect_match(messages[[1L]], "has too little memory: an array needs 1200 MB")
  expect_identical(messages[[2L]], 10)
})
