# Random programs, made by expanding the capitalised names of a grammar. The first three rules of
# each kind do not recurse. The variables are numbers `a`, `b` and `i`, vectors `x` and `y`, and a
# matrix `m`; `n` is the length of the vectors and the number of the matrix's rows and columns.
grammar <- list(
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
    bump <- function() a <<- a + 1L
    poke <- function(at, value) x[at] <<- value
    either <- function(test, yes, no) if (test) yes else no
    set <- function(into, at, value) {
      into[at] <- value
      into
    }
    STEP
    for (i in 2:n) BODY
    STEP
    list(a, b, i, x, y, m, kept)
  })
)

expand <- function(code, depth) {
  if (is.call(code)) {
    parts <- as.list(code)
    for (k in seq_along(parts)[-1L]) {
      is_empty <- is.name(parts[[k]]) && !nzchar(parts[[k]])
      if (!is_empty) parts[k] <- list(expand(parts[[k]], depth))
    }
    return(as.call(parts))
  }
  rules <- if (is.name(code)) grammar[[as.character(code)]]
  if (is.null(rules)) return(code)
  expand(pick(if (depth > 0L) rules else rules[1:3])[[1L]], depth - 1L)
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

expect_random_program <- function(seed) {
  set.seed(seed)
  f <- function(a, b, n, x, y, m) NULL
  body(f) <- expand(quote(PROGRAM), pick(4:6))
  args <- random_arguments(pick(c(3L, 4L, 18L)), seed %% 4L == 0L)
  g <- jit(f, strict = TRUE, math = "exact")
  problems <- unlist(lapply(1:5, function(k) differences(f, g, args, seed = k)))
  testthat::expect(
    length(problems) == 0L,
    paste(c(paste("Program", seed), unique(problems), deparse(f)), collapse = "\n")
  )
}
