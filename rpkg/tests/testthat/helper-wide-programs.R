# Grammars for arrays, strings, complex numbers, raw bytes and lists; see helper-programs.R. A
# program makes such values from its numbers, as `u` and `v` of length `n` and a single `s`. It
# meets them as inputs whenever R has had to take over.

# nolint start: object_name_linter, cyclocomp_linter.
wide_grammar <- function(opening, one, several, test, ...) {
  extended(with_rules(
    WIDE = alist(u, v, u),
    NUMBER = alist(a, b, i, CONSTANT, VEC[AT], NUMBER + NUMBER, length(SOME), sqrt(a - i + 1)),
    VECTOR = alist(x, y, seq_len(n), VECTOR * NUMBER, rev(VECTOR)),
    TEST = c(alist(i > 1, i %% 2 == 0, isTRUE(NAME > 0), ONE == ONE, !TEST, any(ALL != ONE)), test),
    ONE = c(alist(
      s, WIDE[AT], WIDE[[AT]], ALL[AT], WIDE[i + 1], if (TEST) ONE else ONE, either(TEST, ONE, ONE)
    ), one, one),
    ALL = c(alist(
      WIDE, WIDE, rev(WIDE), rep(ONE, n), c(ALL[-1], ONE), ALL[n:1], set(ALL, AT, ONE),
      if (TEST) ALL else ALL, sapply(seq_len(n), function(k) ONE), matrix(ALL, n, 2L)[, 2L]
    ), several, several),
    SOME = alist(WIDE[1:i], WIDE[-i], ONE, ALL[ALL != ONE], c(SOME, ONE), NULL),
    STEP = alist(
      s <- ONE, WIDE[AT] <- ONE, WIDE <- ALL, WIDE[i] <- ONE, WIDE[2:n] <- ALL[-n], NAME <- NUMBER,
      WIDE[ALL == ONE] <- ONE, kept <- c(kept, SOME), kept[length(kept) + 1] <- ONE, kept <- SOME,
      if (TEST) STEP, if (TEST) STEP else STEP, for (i in seq_len(n)) BODY, for (s in ALL) BODY,
      for (i in 1:3) BODY, stash(AT, ONE), VEC[AT] <- NUMBER
    ),
    JUMP = alist(next, break, return(list(s, u, kept))),
    PROGRAM = list(bquote({
      i <- 1L
      kept <- NULL
      stash <- function(at, value) u[at] <<- value
      ..(lapply(opening[-1L], identity))
      STEP
      for (i in 2:n) BODY
      STEP
      list(a, b, x, y, s, u, v, kept)
    }, splice = TRUE))
  ), ...)
}

grammars$strings <- wide_grammar(
  quote({
    u <- c("", "a", "b\u00e9", "NA", "ab")[abs(x) %% 5 + 1]
    v <- paste0("a", y)
    s <- "a"
    counts <- c(a = 1, ab = 2, a1 = 3)
  }),
  one = alist(
    "a", "ab", NA_character_, paste0(ONE, "b"), paste(WIDE[AT], NUMBER), substr(ONE, AT, 2L),
    substr(paste(SOME, collapse = "+"), 1L, 9L), switch(ONE, a = , ab = ONE, `NA` = "b", ONE),
    as.character(NUMBER), names(counts)[2L]
  ),
  several = alist(substr(ALL, 2L, 5L), paste0(ALL, "c"), ifelse(VECTOR > 1, ALL, ONE)),
  test = alist(is.na(ONE), ONE %in% SOME, nzchar(ONE), ONE < ONE, is.character(kept)),
  NUMBER = alist(nchar(ONE), match(ONE, ALL), counts[ONE], sum(nchar(ALL)), length(unique(SOME))),
  STEP = alist(counts[ONE] <- NUMBER, kept <- names(counts))
)

grammars$complex <- wide_grammar(
  quote({
    u <- complex(real = x, imaginary = y)
    v <- y
    s <- 0L
  }),
  one = alist(
    1i, NUMBER, ONE + ONE, ONE * ONE, ONE / 2i, -ONE, ONE^2, Conj(ONE), sum(ALL), exp(ONE / 9),
    as.complex(NUMBER)
  ),
  several = alist(ALL * ONE, ALL - ALL, VECTOR, ALL^2L, as.complex(ALL)),
  test = alist(Mod(ONE) > 2, is.complex(ONE), is.double(ALL), is.na(ONE)),
  NUMBER = alist(Re(ONE), Im(ONE), abs(ONE))
)

grammars$raw <- wide_grammar(
  quote({
    u <- as.raw(abs(x) * 28)
    v <- raw(n)
    s <- as.raw(7L)
  }),
  one = alist(as.raw(NUMBER), xor(ONE, ONE), !ONE, ONE & ONE),
  several = alist(ALL | ONE, xor(ALL, ALL), !ALL),
  test = alist(ONE < NUMBER, as.logical(ONE)),
  NUMBER = alist(as.integer(ONE), bitwAnd(as.integer(ONE), 15L), sum(as.numeric(SOME)))
)

grammars$arrays <- extended(
  replace(mixed_grammar, "PROGRAM", list(alist({
    i <- 1L
    kept <- NULL
    cube <- array(m, c(n, n, 3L))
    line <- array(x, n)
    STEP
    for (i in 2:n) BODY
    STEP
    list(a, b, x, y, m, cube, line, kept)
  }))),
  LAYER = alist(1L, 3, i %% 3 + 1, i),
  CUBE = alist(
    cube, cube, -cube, CUBE + CUBE, CUBE * NUMBER, CUBE[n:1, , ], CUBE[, , 3:1], CUBE - VECTOR
  ),
  NUMBER = alist(cube[AT, AT, LAYER], CUBE[[AT, AT, LAYER]], line[AT], sum(CUBE), dim(CUBE)[LAYER]),
  VECTOR = alist(cube[, AT, LAYER], CUBE[AT, , LAYER], line, line[n:1]),
  MATRIX = alist(cube[, , LAYER], CUBE[, , LAYER]),
  PART = alist(cube[AT, , ], cube[1:i, AT, ], cube[AT, AT, -1], line[1:i], cube[-1, 1:i, 2:3]),
  STEP = alist(
    cube[AT, AT, LAYER] <- NUMBER, cube[, , LAYER] <- MATRIX, cube[AT, , LAYER] <- VECTOR,
    cube[AT, , ] <- NUMBER, cube <- CUBE, line[AT] <- NUMBER, cube[CUBE > NUMBER] <- NUMBER,
    cube[, 2:n, ] <- CUBE[, -n, ]
  )
)

grammars$items <- extended(
  replace(mixed_grammar, "PROGRAM", list(alist({
    i <- 1L
    kept <- NULL
    rows <- lapply(x, function(e) c(e, a))
    records <- lapply(seq_len(n), function(k) list(id = k, v = y))
    state <- list(a = a, v = x)
    named <- c(p = a, q = b)
    STEP
    for (i in 2:n) BODY
    STEP
    list(a, b, x, y, rows, records, state, named, kept)
  }))),
  KEY = alist("p", "q", c("p", "q", "r")[i %% 3 + 1]),
  ITEM = alist(NUMBER, VECTOR, PART, rows[[AT]], named, MATRIX, if (TEST) NUMBER),
  NUMBER = alist(
    rows[[AT]][1L], records[[AT]]$id, records[[AT]]$v[AT], state$a, length(rows), named[KEY],
    named[[KEY]], sum(unlist(rows))
  ),
  VECTOR = alist(state$v, records[[AT]][["v"]], sapply(records, function(r) r$id + NUMBER)),
  PART = alist(rows[[AT]], unlist(lapply(VECTOR, function(e) ITEM)), named * NUMBER),
  STEP = alist(
    rows[[AT]] <- ITEM, rows[[length(rows) + 1L]] <- ITEM, rows <- c(rows, list(ITEM)),
    rows <- lapply(VECTOR, function(e) ITEM), rows <- Map(function(r, e) r + e, rows, NUMBER),
    records[[AT]] <- list(id = NUMBER, v = VECTOR), state$a <- NUMBER, state$v <- VECTOR,
    for (r in records) NAME <- NAME + r$id, for (b in rows) i <- 1L, named[KEY] <- NUMBER,
    named <- named + c(p = NUMBER, q = 1), kept <- names(NUMBER)
  )
)
# nolint end
