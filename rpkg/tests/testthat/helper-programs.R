# Random programs, made by expanding the capitalised names of a grammar. The first three rules of
# each kind lead straight to an end. The variables are numbers `a`, `b` and `i`, vectors `x` and
# `y` of length `n`, and a square matrix `m` with `n` rows.

# nolint start: object_name_linter.
mixed_grammar <- list(
  NAME = alist(a, b, a),
  VEC = alist(x, y, x),
  CONSTANT = alist(1, 2L, 0.5, 0, 3, -1L, TRUE, 1L, -2, 7L),
  AT = alist(i, 1, n, 2L, i, n + 1 - i, i %% n + 1, max(i - 1L, 1L), which.max(VEC), n - 1L),
  NUMBER = alist(
    NAME, CONSTANT, i, VEC[AT], VEC[AT], m[AT, AT], NUMBER + NUMBER, NUMBER - NUMBER,
    NUMBER * NUMBER, NUMBER / 4, NUMBER %/% 2L, NUMBER %% 3, -NUMBER, abs(NUMBER), sum(VECTOR),
    max(VECTOR), min(NUMBER, NUMBER), if (TEST) NUMBER else NUMBER, length(PART), sum(PART),
    VECTOR[AT], floor(NUMBER), as.integer(NUMBER), bump(), poke(AT, NUMBER), runif(1),
    either(TEST, NUMBER, NUMBER), sqrt(NUMBER + 2), VEC[i + 1], sum(MATRIX), mean(VECTOR)
  ),
  TEST = alist(
    i > 1, i %% 2 == 0, isTRUE(NAME > 0), NUMBER < NUMBER, NUMBER == NUMBER, TEST && TEST,
    TEST || TEST, !TEST, any(VECTOR > NUMBER), is.na(NUMBER), is.integer(NUMBER)
  ),
  VECTOR = alist(
    VEC, VEC, seq_len(n), VECTOR + VECTOR, VECTOR * NUMBER, NUMBER - VECTOR, rev(VECTOR),
    m[AT, ], m[, AT], MATRIX[, AT], cumsum(VECTOR), ifelse(VECTOR > NUMBER, VECTOR, NUMBER),
    pmax(VECTOR, NUMBER), c(VECTOR[-1], NUMBER), VECTOR[n:1], rep(NUMBER, n), VECTOR > NUMBER,
    if (TEST) VECTOR else VECTOR, sapply(VECTOR, function(e) e + NUMBER), set(VECTOR, AT, NUMBER),
    either(TEST, VECTOR, VECTOR), runif(n), apply(MATRIX, 1, max), VECTOR %/% 2L, numeric(n)
  ),
  PART = alist(
    VEC[1:i], VEC[-i], VEC[i:n], VECTOR[VECTOR > NUMBER], which(VECTOR > 0), c(PART, NUMBER),
    diff(VECTOR), m[seq_len(i - 1), AT], PART * NUMBER
  ),
  MATRIX = alist(
    m, m, t(m), MATRIX + MATRIX, MATRIX * NUMBER, t(MATRIX), MATRIX - VECTOR, MATRIX[n:1, ],
    matrix(VECTOR, n, n)
  ),
  STEP = alist(
    NAME <- NUMBER, VEC[AT] <- NUMBER, VEC <- VECTOR, NAME <- NAME + NUMBER, VEC[i] <- NUMBER,
    m[AT, AT] <- NUMBER, m[AT, ] <- VECTOR, m[, AT] <- VECTOR, m <- MATRIX, VEC[] <- VECTOR,
    VEC[VECTOR > NUMBER] <- NUMBER, VEC[2:n] <- VECTOR[-n], kept <- c(kept, PART), kept <- PART,
    kept[length(kept) + 1] <- NUMBER, if (TEST) STEP, if (TEST) STEP else STEP, poke(AT, NUMBER),
    for (i in seq_len(n)) STEP, for (i in 2:n) BODY, for (i in n:1) BODY, for (b in VECTOR) BODY,
    for (i in 1:3) BODY, for (i in seq_len(n)) BODY
  ),
  BODY = alist(STEP, `{`(STEP, STEP), `{`(STEP, STEP, STEP), `{`(STEP, if (TEST) JUMP, STEP)),
  JUMP = alist(next, break, return(list(a, x, kept))),
  PROGRAM = alist({
    i <- 1L
    kept <- NULL
    STEP
    for (i in 2:n) BODY
    STEP
    list(a, b, i, x, y, m, kept)
  })
)

with_rules <- function(...) replace(mixed_grammar, names(list(...)), list(...))

grammars <- list(
  mixed = mixed_grammar,
  # Vectors are copied, passed on and written, with little arithmetic in between.
  copies = with_rules(
    VEC = alist(x, y, z),
    NUMBER = alist(i + 0.5, VEC[AT] + 1, i * 2L, sum(VECTOR), poke(AT, NUMBER), VECTOR[AT]),
    TEST = alist(i > 2, i %% 2 == 0, a > 3, VEC[AT] > 2),
    VECTOR = alist(
      VEC, VEC, VEC, VECTOR + VECTOR, rev(VECTOR), VECTOR[1:n], m[, AT], set(VECTOR, AT, NUMBER),
      if (TEST) VECTOR else VECTOR, either(TEST, VECTOR, VECTOR), list(v = VECTOR)$v,
      (VEC <- VECTOR)
    ),
    STEP = alist(
      VEC[AT] <- NUMBER, VEC <- VEC, VEC <- VECTOR, VEC[AT] <- NUMBER, VEC <- VEC, VEC[] <- VECTOR,
      VEC[2:n] <- VECTOR[-n], m[, AT] <- VECTOR, if (TEST) STEP, if (TEST) STEP else STEP,
      for (i in 1:2) BODY, for (i in seq_len(n)) BODY, for (b in VEC) BODY, poke(AT, NUMBER),
      VEC[a %% 2] <- NUMBER, b <- b + NUMBER
    ),
    PROGRAM = alist({
      i <- 1L
      kept <- NULL
      z <- x
      STEP
      for (i in 1:3) BODY
      STEP
      list(b, x, y, z, m)
    })
  ),
  # Long loops that may be independent, in which a few iterations overflow or warn.
  kernels = with_rules(
    AT = alist(i, i, i, i, i, i, n + 1 - i, 1, i - 1L),
    JUMP = alist(next, next, break),
    NUMBER = alist(
      VEC[i], i, CONSTANT, VEC[AT], m[AT, 2], NUMBER + NUMBER, NUMBER * NUMBER, NUMBER %/% 2L,
      sqrt(NUMBER + 1), as.integer(NUMBER) * 250000000L, if (TEST) NUMBER else NUMBER, b,
      sum(m[i, 1:3]), max(NUMBER, NUMBER), sum(y[seq_len(i)]), peek(AT)
    ),
    TEST = alist(
      i > 5, is.na(NUMBER), isTRUE(NUMBER > 2), is.na(NUMBER), NUMBER > NUMBER, TEST && TEST, !TEST
    ),
    STEP = alist(
      VEC[i] <- NUMBER, out[i] <- NUMBER, if (TEST) out[i] <- NUMBER, b <- NUMBER,
      VEC[AT] <- NUMBER, m[i, 2] <- NUMBER, m[1:2, i] <- NUMBER, if (TEST) STEP else STEP,
      for (k in 1:2) STEP, if (TEST) STEP
    ),
    PROGRAM = alist({
      out <- numeric(n)
      y[1] <- 0L
      for (i in 2:n) BODY
      list(out, x, y, m)
    })
  )
)
# nolint end

# A program defines those of these that it calls.
inner_functions <- alist(
  bump <- function() a <<- a + 1L,
  poke <- function(at, value) x[at] <<- value,
  peek <- function(at) y[at],
  either <- function(test, yes, no) if (test) yes else no,
  set <- function(into, at, value) {
    into[at] <- value
    into
  }
)

expand <- function(code, grammar, depth) {
  if (is.call(code)) {
    parts <- as.list(code)
    for (k in seq_along(parts)[-1L]) {
      is_empty <- is.name(parts[[k]]) && !nzchar(parts[[k]])
      if (!is_empty) parts[k] <- list(expand(parts[[k]], grammar, depth))
    }
    return(as.call(parts))
  }
  rules <- if (is.name(code)) grammar[[as.character(code)]]
  if (is.null(rules)) return(code)
  expand(pick(if (depth > 0L) rules else utils::head(rules, 3L))[[1L]], grammar, depth - 1L)
}

random_arguments <- function(n, with_na) {
  numbers <- function(size) {
    values <- pick(-2:9, size)
    if (with_na && size > 1L) values[pick(seq_len(size))] <- NA
    if (stats::runif(1L) < 0.5) values else values / 2
  }
  list(
    a = numbers(1L), b = numbers(1L), n = n, x = numbers(n), y = numbers(n),
    m = matrix(numbers(n * n), n)
  )
}

random_program <- function(kind, seed) {
  set.seed(seed)
  code <- expand(quote(PROGRAM), grammars[[kind]], pick(4:6))
  is_called <- vapply(inner_functions, function(line) deparse(line[[2L]]), "") %in% all.names(code)
  f <- function(a, b, n, x, y, m) NULL
  body(f, globalenv()) <- as.call(append(as.list(code), inner_functions[is_called], 1L))
  n <- if (kind == "kernels") 70L else pick(c(3L, 4L, 18L))
  list(f = f, args = random_arguments(n, with_na = seed %% 4L == 0L))
}

expect_random_program <- function(kind, seed) {
  program <- random_program(kind, seed)
  g <- jit(program$f, strict = TRUE, math = "exact")
  problems <- unlist(lapply(1:5, function(k) differences(program$f, g, program$args, seed = k)))
  testthat::expect(
    length(problems) == 0L,
    paste(c(paste("Seed", seed), unique(problems), deparse(program$f)), collapse = "\n")
  )
}
