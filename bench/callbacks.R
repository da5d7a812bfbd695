# What a callback costs: loops that call R in every iteration, under jit() and in byte code.
# The callee does nothing, which is the worst case. A ratio is jit()'s time over the byte code's.
library(rccjit)

h <- compiler::cmpfun(function(v) v)
opaque <- compiler::cmpfun(function(v) if (sys.nframe() > 0L) v)

loops <- list(
  "sum, declared" = function(x) {
    s <- 0
    for (i in seq_along(x)) s <- s + h(x[i])
    s
  },
  "fill, declared" = function(x) {
    out <- numeric(length(x))
    for (i in seq_along(x)) out[i] <- h(x[i])
    out
  },
  "grow, declared" = function(x) {
    out <- NULL
    for (i in seq_along(x)) out[i] <- h(x[i])
    out
  },
  "sum, found" = function(x) {
    s <- 0
    for (i in seq_along(x)) s <- s + opaque(x[i])
    s
  },
  "sum, generic operation" = function(x) {
    s <- 0
    for (i in seq_along(x)) s <- s + besselJ(x[i], 0)
    s
  }
)

x <- runif(1e5)
seconds <- function(f) {
  start <- Sys.time()
  f(x)
  as.numeric(Sys.time() - start, units = "secs")
}
rows <- lapply(names(loops), function(name) {
  byte_code <- compiler::cmpfun(loops[[name]])
  compiled <- jit(loops[[name]], callbacks = list(h = double(1)), when = "now")
  mode <- if (grepl("generic", name)) "generic" else "callback"
  stopifnot(identical(compiled(x), byte_code(x)),
            c("compiled", mode) %in% jit_explain(compiled)$mode)
  times <- apply(replicate(40L, c(seconds(byte_code), seconds(compiled))), 1L, min) / length(x)
  data.frame(
    loop = name, byte_code_ns = 1e9 * times[[1L]], jit_ns = 1e9 * times[[2L]],
    ratio = times[[2L]] / times[[1L]]
  )
})
print(do.call(rbind, rows), digits = 3L, row.names = FALSE)
