# For functions that make objects in R, and then work on them in a loop.

# What R ran of the loops in the latest call of `g`. Here a test makes its frames, and lists
# attributes or variables, only outside them.
left_to_r <- function(g) {
  rows <- jit_explain(g)
  is_loop <- grepl("^(for|while|repeat)", rows$code)
  is_slow <- rows$mode != "compiled" & (is_loop | rows$mode != "interpreted")
  is_slow <- is_slow & !grepl("^(data.frame|ordered|attributes|as.list\\(e)", rows$code)
  c(
    if (!"compiled" %in% rows$mode) "nothing ran",
    sprintf("`%s` is %s: %s", rows$code, rows$mode, rows$reason)[is_slow]
  )
}

# Each call gives what R gives. With `is_native`, the last needs no part of R in its loops.
expect_like_r <- function(f, ..., is_native = FALSE, times = 6L) {
  g <- jit_anew(f)
  args <- list(...)
  found <- unlist(lapply(seq_len(times), function(k) differences(f, g, args, seed = k)))
  report(c(found, if (is_native) left_to_r(g)), body(f))
}

expect_native <- function(f, ...) expect_like_r(f, ..., is_native = TRUE)

# A function that runs `setup`, and collects the cases for each `i` up to 12, and then `result`.
looping <- function(setup, cases, result = NULL, home = parent.frame()) {
  as.function(list(bquote({
    .(setup)
    out <- vector("list", 12L)
    for (i in 1:12) out[[i]] <- .(as.call(c(quote(list), cases)))
    list(out, .(result))
  })), home)
}

# The same, with statements for the loop's body.
repeating <- function(setup, statements, result, home = parent.frame()) {
  as.function(list(bquote({
    .(setup)
    for (i in 1:12) .(as.call(c(quote(`{`), statements)))
    .(result)
  })), home)
}
