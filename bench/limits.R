# How compile time grows with a function's size, and whether memory stays flat in a long process.
#
#   utils/run bench/limits.R

Sys.setenv(RCC_CACHE_MB = 0)

# A function that repeats `piece` with different constants in place of `K`, inside `frame`.
repeated <- function(count, piece, frame) {
  pieces <- vapply(seq_len(count), function(k) gsub("K", k, piece, fixed = TRUE), "")
  eval(str2lang(sprintf("function(x) { s <- 0; %s; s }",
                        sprintf(frame, paste(pieces, collapse = "; ")))))
}

shapes <- list(
  `statements in one loop` = list(
    piece = "s <- s / 2 + x[i] * K", frame = "for (i in seq_along(x)) { %s }", usual = 30
  ),
  `branches in one loop` = list(
    piece = "if (x[i] > s + K) s <- s / K else s <- s + 1",
    frame = "for (i in seq_along(x)) { %s }", usual = 15
  ),
  loops = list(piece = "for (i in seq_along(x)) s <- s / 2 + x[i] * K", frame = "%s", usual = 5),
  `vector statements` = list(
    piece = "x <- x / 2 + K; s <- s + sum(x * s) / 1e9", frame = "%s", usual = 5
  )
)

compile_ms <- function(shape, times) {
  f <- repeated(shape$usual * times, shape$piece, shape$frame)
  min(replicate(3L, {
    g <- rccjit::jit(f, strict = TRUE)
    seconds <- system.time(g(sin(1:100)), gcFirst = FALSE)[["elapsed"]]
    stopifnot(rccjit::jit_explain(g)$mode == "compiled")
    1000 * seconds
  }))
}

times <- t(vapply(shapes, function(shape) c(compile_ms(shape, 1), compile_ms(shape, 10)), c(0, 0)))
print(data.frame(usual_ms = times[, 1L], tenfold_ms = times[, 2L],
                 ratio = round(times[, 2L] / times[, 1L], 1L)))

resident_mb <- function() {
  for (k in 1:3) gc()
  line <- grep("^VmRSS", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}

# A tenth as many runs come first, so that R's heap and the allocator have settled.
growth <- function(title, count, action) {
  for (k in seq_len(count / 10)) action(-k)
  before <- resident_mb()
  for (k in seq_len(count)) action(k)
  cat(sprintf("%7d %-20s %+.1f MB, from %.0f\n", count, title, resident_mb() - before, before))
}

x <- sin(1:1000)
g <- rccjit::jit(strict = TRUE, function(x, limit) {
  sums <- cumsum(x * 2)
  for (i in seq_along(x)) if (sums[i] + i > limit) stop("over the limit at ", i)
  rev(sums)
})
growth("calls", 1e5, function(k) g(x, Inf))
growth("errors", 1e4, function(k) stopifnot(is.character(tryCatch(g(x, 500), error = toString))))
growth("discarded functions", 2000, function(k) {
  f <- eval(bquote(function(x) max(x * .(k + 0.5))), globalenv())
  rccjit::jit(f, strict = TRUE)(x)
})
