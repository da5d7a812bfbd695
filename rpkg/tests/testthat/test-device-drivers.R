# What a real GPU's driver may do, by way of a loader that wraps PoCL: see fixtures/loader.c.

loader <- build_c(readLines(test_path("fixtures", "loader.c")), "-shared", "-fPIC", "-ldl",
                  "-Wl,-Bsymbolic,--no-as-needed", "-l:libOpenCL.so.1")

# Runs `code` in a new process, with `figures()`, `on_device()` and `why_cpu()`.
with_loader <- function(code, env = character()) {
  given <- list(code = substitute(code), loader = loader)
  in_new_process(input = given, env = c(env, paste0("RCC_OPENCL_LIBRARY=", shQuote(loader))), {
    library(rccjit)
    dyn.load(input$loader)
    figures <- function() {
      names <- c("reads", "buffers", "kernels", "contexts", "commands", "longest", "local", "share",
                 "largest")
      as.list(stats::setNames(.C("take_figures", double(9L))[[1L]], names))
    }
    on_device <- function(f) jit(f, strict = TRUE, device = "opencl")
    why_cpu <- function(g) {
      paste(grep("^on the CPU", jit_explain(g)$reason, value = TRUE), collapse = " ")
    }
    eval(input$code)
  })
}

test_that("a device whose arithmetic is not R's is left out, with the reason", {
  tried <- function(env) {
    with_loader(env = env, {
      g <- on_device(function(x) floor(x * x - (1 + 2^-29)))
      list(g(c(rep(1 + 2^-30, 99L), NA)), why_cpu(g))
    })
  }
  prefix <- function(text) paste0("SOURCE_PREFIX=", shQuote(paste("#define", text)))
  faults <- c("NA into NaN" = prefix("fabs(x) (isnan(x) ? (double)NAN : x)"), fuses = "FUSES=1",
              "powers of two" = prefix("ldexp(x, n) (exp2((double)(n)) * (1 + 1e-15))"))
  for (reason in names(faults)) {
    seen <- tried(faults[[reason]])
    expect_identical(seen[[1L]], c(rep(0, 99L), NA))
    expect_match(seen[[2L]], reason)
  }
})

test_that("powers of two are exact, and too many arguments stay on the CPU", {
  inexact <- shQuote(paste0("#define pow(x, y) (exp(y * log(x)) * (1 + 4e-16))\n",
                            "#define exp2(y) pow(2., y)"))
  seen <- with_loader(env = c(paste0("SOURCE_PREFIX=", inexact), "ARGUMENT_BYTES=300"), {
    powers <- on_device(function(x, y) x^y)
    wide <- on_device(function(a, b, c, d, e, f, g, h) a + b + c + d + e + f + g + h)
    list(powers(rep(c(2, 0.25), each = 2201L), rep(-1100:1100 + 0, 2L)), why_cpu(powers),
         do.call(wide, rep(list(1:99 / 2), 8L)), why_cpu(wide))
  })
  expect_identical(seen[1:3], list(c(2^(-1100:1100), 0.25^(-1100:1100)), "", 1:99 * 4))
  expect_match(seen[[4L]], "the device allows 300")
})

test_that("guarded time steps make few round trips, and a late failure is still R's", {
  seen <- with_loader({
    f <- function(u, steps, loss) {
      for (s in seq_len(steps)) u <- sqrt(u - loss)^1.99
      u
    }
    g <- on_device(f)
    u <- 2 + sin(1:5000)
    agrees <- function(loss) {
      run <- function(h) {
        list(tryCatch(h(u, 100, loss), warning = toString), suppressWarnings(h(u, 100, loss)))
      }
      isTRUE(all.equal(run(g), run(f), tolerance = 1e-10))
    }
    g(u, 100, 0)
    list(first = figures(), why = why_cpu(g), agrees = c(agrees(0), agrees(0.02), agrees(0)))
  })
  expect_identical(seen[-1L], list(why = "", agrees = rep(TRUE, 3L)))
  expect_gte(seen$first$kernels, 100)
  expect_lte(seen$first$reads, 10)
  expect_lte(seen$first$buffers, 4)
})

test_that("whichever command fails, the CPU finishes the call, and the next has the device", {
  seen <- with_loader({
    writeLines(con = file <- tempfile(fileext = ".c"), c(
      "#pragma rcc version(1)", "#include <stdlib.h>", "double gain = 1;",
      "static double RCC_KERNEL step(double a, double b) { return gain * a + b / 2; }",
      "void run(rcc_index n, double u[n]) {", "  gain = 1;", "  for (int s = 0; s < 3; s++) {",
      "    double *v = malloc(n * sizeof *v);", "    rcc_foreach(step, n, v, u, u);",
      "    v[1] = u[2] + s;", "    gain += 1;", "    rcc_foreach(step, n, u, v, u);",
      "    free(v);", "  }", "}"
    ))
    steps <- function(u, w, draws) {
      for (s in 1:3) {
        u <- u / 2 + w
        u[1] <- u[2] + if (draws) runif(1) else s
      }
      u
    }
    quiet <- function(u, w) steps(u, w, FALSE)
    drawing <- function(u, w) steps(u, w, TRUE)
    u <- 1:5000 / 8
    w <- to_device(u)
    calls <- list(
      list(load_module(file, device = "opencl")$run, load_module(file)$run, list(u), list(u)),
      list(on_device(quiet), quiet, list(u, w), list(u, u)),
      list(on_device(drawing), drawing, list(u, w), list(u, u))
    )
    lapply(calls, function(call) {
      seeded <- function(side) list(set.seed(1), do.call(call[[side]], call[[side + 2L]]), runif(1))
      expected <- seeded(2L)
      seeded(1L)
      figures()
      seeded(1L)
      vapply(seq_len(figures()$commands), function(number) {
        Sys.setenv(FAIL_AT = number)
        failed <- seeded(1L)
        Sys.unsetenv("FAIL_AT")
        figures()
        after <- seeded(1L)
        later <- figures()
        identical(list(failed, after), list(expected, expected)) && later$contexts == 1 &&
          later$kernels >= 3
      }, NA)
    })
  })
  expect_true(all(lengths(seen) > 5L))
  expect_true(all(unlist(seen)))
})

test_that("a long launch is cut up, wherever its slow elements are, and can be interrupted", {
  seen <- with_loader({
    g <- on_device(function(work) {
      vapply(work, function(n) {
        x <- 0
        while (n > 0) {
          x <- sqrt(x + n)
          n <- n - 1
        }
        x
      }, 0)
    })
    g(rep(1, 1e4))
    work <- function(slow) c(rep(1, 3 * slow), rep(2e4, slow))
    Sys.setenv(TIMES = 1)
    figures()
    taken <- system.time(last <- g(work(2e4))[[8e4]])[["elapsed"]]
    result <- list(share = figures()$longest / taken, last = last, why = why_cpu(g))
    Sys.unsetenv("TIMES")
    system(sprintf("(sleep 0.3; kill -INT %d) &", Sys.getpid()))
    c(result, stopped = tryCatch(g(work(2e6))[[1L]], interrupt = function(condition) "interrupted"))
  })
  expect_lt(seen$share, 0.5)
  expect_equal(seen$last, Reduce(function(x, n) sqrt(x + n), 2e4:1, 0))
  expect_identical(seen[c("why", "stopped")], list(why = "", stopped = "interrupted"))
})

test_that("a card is preferred, and its neighbouring work-items use neighbouring memory", {
  seen <- with_loader(env = c("AS_GPU=1", "POCL_DEVICES='pthread pthread'"), {
    totals <- on_device(function(x) c(sum(x), max(x), which.max(x)))
    x <- rep(c(1:999, 5), 1000L) / 4
    totals(x)
    figures()
    reduced <- list(value = totals(x), why = why_cpu(totals), figures = figures())
    medians <- on_device(function(m) apply(m, 1, median))
    m <- matrix(1:300 + 0.5, 300L, 40L)
    right <- identical(medians(m), m[, 1L])
    scratch <- .C("read_largest", double(8192L), 8192L)[[1L]]
    figures()
    medians(m)
    list(id = attr(to_device(1), "device"), reduced = reduced, right = right, again = figures(),
         apart = match(2.5, scratch) - match(1.5, scratch), why = why_cpu(medians))
  })
  expect_identical(seen$id, "opencl:2")
  expect_identical(seen$reduced[1:2], list(value = c(124876250, 249.75, 999), why = ""))
  expect_lte(seen$reduced$figures$share, 4)
  expect_true(seen$reduced$figures$local %in% seq(64, 4096, 64))
  expect_identical(seen[c("right", "apart", "why")], list(right = TRUE, apart = 2L, why = ""))
  expect_lte(seen$again$largest, 8 * 300 * 40) # So it has not made scratch memory again.
})

test_that("short of memory, it goes on in smaller parts, or on the CPU", {
  seen <- with_loader(env = c("AS_GPU=1", "MOST_BYTES=400000"), {
    g <- on_device(function(m) apply(m, 1, median))
    agrees <- function(m) list(identical(g(m), apply(m, 1, median)), why_cpu(g))
    list(agrees(matrix(sin(1:40000), 1000L)), agrees(matrix(sin(1:80000), 2000L)))
  })
  expect_identical(seen[[1L]], list(TRUE, ""))
  expect_true(seen[[2L]][[1L]])
  expect_match(seen[[2L]][[2L]], "too little memory")
})
