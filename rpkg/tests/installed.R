# Shows that an installation works, with base R alone. The full tests need the repository.
library(rccjit)
Sys.setenv(R_USER_CACHE_DIR = tempfile("cache"))

agrees <- function(f, ..., strict = TRUE) {
  g <- unserialize(serialize(jit(f, strict = strict, when = "now"), NULL))
  outcome <- function(h) {
    set.seed(1)
    tryCatch(h(...), condition = conditionMessage)
  }
  stopifnot(all.equal(outcome(g), outcome(f), tolerance = 1e-13))
  jit_explain(g)
}

x <- sin(seq_len(1e5))
vectorised <- agrees(function(x, ...) sum(exp(x) * x, ...), x, na.rm = TRUE)
drawn <- agrees(function(n) {
  draws <- numeric()
  for (i in seq_len(n)) draws[i] <- rgamma(1, 2) + runif(1)
  draws
}, 500)
overflowing <- agrees(function(k) for (i in 1:40) k <- k * 2L, 1L)
region <- agrees(strict = FALSE, function(x, how = c("plain", "squares")) {
  how <- match.arg(how)
  total <- 0
  for (each in x) total <- total + if (how == "squares") each^2 else each
  total
}, x, "squares")
stopifnot(vectorised$mode == "compiled", drawn$mode == "compiled", "compiled" %in% region$mode,
          "generic" %in% overflowing$mode)

file <- tempfile(fileext = ".c")
writeLines(c("#pragma rcc version(1)", "double RCC_KERNEL twice(double x) { return 2 * x; }"), file)
stopifnot(identical(load_module(file)$twice(x), 2 * x))

writeLines(c("#include <Rinternals.h>", "SEXP one(void) { return ScalarInteger(1); }"), file)
stopifnot(identical(routine_types(file)$types, "integer"))
