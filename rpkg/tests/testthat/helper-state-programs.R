# Grammars for the state that R keeps out of sight; see helper-programs.R.

# nolint start: object_name_linter, cyclocomp_linter.
# Rmath warns of a count that is not whole, so these warn in some iterations.
warning_numbers <- alist(
  dpois(NUMBER, 2), choose(5, VEC[AT]), dbinom(k / 2, 200, 0.5), sum(dpois(VEC, 3)),
  dpois(if (RARE) 0.5 else 1, 2), sqrt(100 - k), runif(1)
)

# Handlers read and write the frame, and draw.
grammars$handlers <- extended(
  replace(long_grammar, "RESULT", list(alist(list(a, b, i, k, x, y, m, kept)))),
  NUMBER = c(warning_numbers, warning_numbers),
  HANDLER = alist(cat(k, a, b, x, ""), a <<- k, x[1L] <<- runif(1), `{`(HANDLER, HANDLER)),
  CAUGHT = alist(
    tryCatch(LONG, warning = function(w) HANDLER),
    withCallingHandlers(LONG, warning = function(w) HANDLER),
    withCallingHandlers(LONG, warning = function(w) `{`(HANDLER, invokeRestart("muffleWarning"))),
    tryCatch(withCallingHandlers(LONG, warning = function(w) if (RARE) stop("enough")),
             error = function(e) HANDLER),
    tryCatch(LONG, condition = function(w) HANDLER, finally = STEP)
  )
)
grammars$handlers$PROGRAM[[1L]][[7L]] <- quote(CAUGHT)

# However the function is left, its exit code sees the frame.
grammars$on_exit <- extended(
  replace(long_grammar, "OPENING", list(alist(
    on.exit(cat(a, b, i, k, x, y, runif(1))), on.exit(return(list(a, k, x, m, kept))),
    on.exit(print(list(returnValue(), k, kept))), `{`(OPENING, on.exit(STEP, add = TRUE))
  ))),
  NUMBER = warning_numbers,
  JUMP = alist(stop("at ", k), x[[n + 1L]], invokeRestart("leave", k)),
  STEP = alist(if (RARE) on.exit(cat(k, y), add = TRUE, after = FALSE)),
  LONG = alist(withRestarts(LONG, leave = function(at) cat(at, x)))
)

# `.Random.seed` is read and assigned between draws.
grammars$seeds <- extended(
  replace(long_grammar, "OPENING", list(alist(
    saved <- .Random.seed, `{`(nargs(), saved <- .Random.seed), saved <- c(.Random.seed)
  ))),
  NUMBER = alist(
    runif(1), rnorm(1), sample.int(n, 1L), rexp(1), sum(runif(n)), if (RARE) .Random.seed[2L] else 1
  ),
  TEST = alist(runif(1) < 0.5, RARE && identical(saved, .Random.seed)),
  SEEDING = alist(
    saved <- .Random.seed, .Random.seed <<- saved, .Random.seed[2L] <<- n, set.seed(k),
    assign(".Random.seed", saved, globalenv()), kept <- sapply(1:2, function(e) .Random.seed[e])
  ),
  STEP = alist(if (RARE) SEEDING, if (RARE) SEEDING, SEEDING, NAME <- NAME + runif(1))
)

# The usual arguments are ALTREP wrappers. `l` is a long compact sequence, `p` a long wrapper, and
# `d` has strings that R has yet to make. max.col() makes a wrapper move its data.
grammars$altrep <- extended(
  long_grammar,
  FAR = alist(k + 1L, 1500L, AT, length(l) - k),
  NUMBER = alist(l[FAR], p[FAR], length(l), nchar(d[FAR]), sum(l) %% 7, max(p), l[[FAR]]),
  VECTOR = alist(l[seq_len(n)], p[n:1], rev(l)[seq_len(n)]),
  PART = alist(l[l %% 700 == 0], head(p, i), as.numeric(l)[1:i]),
  STEP = alist(
    if (RARE) l[FAR] <- NUMBER, if (RARE) p[FAR] <- NUMBER, if (RARE) l <- l[rev(seq_along(l))],
    kept <- l, kept <- c(p), if (RARE) for (b in l) a <- a + b, if (RARE) max.col(m, "first"),
    if (k == 40L) gc(), if (RARE) l <- 1:1600
  ),
  RESULT = alist(list(l, p, kept, x, m), list(a, d, kept))
)
# nolint end

wrapped <- function(value) .Internal(wrap_meta(value, NA_integer_, 0L))

random_altrep <- function(numbers) {
  list(
    l = pick(list(1:2000, 1700:-9, as.numeric(3:1800), 2^31:(2^31 + 1600)))[[1L]],
    p = wrapped(numbers(1600L)), d = as.character(1:2000)
  )
}
