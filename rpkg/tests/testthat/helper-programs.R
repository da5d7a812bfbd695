# Random programs, made by expanding the capitalised names of a grammar. The first three rules of
# each kind lead straight to an end. The variables are numbers `a`, `b` and `i`, vectors `x` and
# `y` of length `n`, and a square matrix `m` with `n` rows. A program is kept as the tree of the
# rules that made it, so that a smaller one still follows the grammar, and still comes to an end.

# nolint start: object_name_linter, cyclocomp_linter.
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

# Adds rules to a grammar. They count twice, so that they are not lost among the others.
extended <- function(grammar, ...) {
  more <- list(...)
  for (kind in names(more)) grammar[[kind]] <- c(grammar[[kind]], more[[kind]], more[[kind]])
  grammar
}

# A loop that keeps calling R is given back to it after 64 times, so `LONG` goes on for longer.
long_grammar <- with_rules(
  RARE = alist(k == 40L, k > 140L, k %% 32L == 0L, k %% 2L == 0L, k > 0L, k < 3L, TEST),
  ROUND = alist(BODY, if (RARE) BODY, `{`(STEP, if (RARE) JUMP, STEP), `{`(BODY, if (RARE) STEP)),
  LONG = alist(
    for (k in 1:150) `{`(i <- k %% n + 1L, ROUND), for (k in 150:1) ROUND,
    for (k in seq(1, 300, by = 2)) ROUND, while ((k <- k + 1L) < 150L) ROUND,
    repeat `{`(k <- k + 1L, if (k > 150L) break, ROUND),
    for (k in 1:150) `{`(Sys.getpid(), for (i in 1:2) STEP)
  ),
  STEP = alist(
    NAME <- NUMBER, VEC[AT] <- NUMBER, VEC <- VECTOR, NAME <- NAME + NUMBER, VEC[i] <- NUMBER,
    m[AT, AT] <- NUMBER, m[, AT] <- VECTOR, kept <- PART, kept[length(kept) + 1] <- NUMBER,
    if (TEST) STEP else STEP, if (RARE) STEP, for (i in 2:3) BODY, for (b in VEC) STEP, VEC <- VEC
  ),
  # What only R can run decides whether a program is compiled whole, or loop by loop.
  OPENING = alist(NULL, nargs(), how <- match.arg(how), Sys.getpid()),
  RESULT = alist(list(a, b, i, k, x, y, m, kept), list(a, x), invisible(VECTOR), NUMBER),
  PROGRAM = alist({
    i <- 1L
    k <- 0L
    kept <- NULL
    OPENING
    STEP
    LONG
    STEP
    RESULT
  })
)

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
  ),
  # The same programs as `mixed`, for arguments with names and dimnames.
  labels = extended(
    mixed_grammar,
    NUMBER = alist(VEC[[AT]], m[[AT, AT]], length(names(VECTOR)), which.min(VECTOR)),
    VECTOR = alist(unname(VECTOR), as.numeric(VECTOR), abs(VECTOR), -VECTOR),
    STEP = alist(VEC[[AT]] <- NUMBER, kept <- VECTOR, kept <- NUMBER)
  ),
  # Builtins that are written in R, and so are inlined like the user's own closures.
  preludes = extended(
    mixed_grammar,
    NUMBER = alist(
      median(VECTOR), quantile(VECTOR, 0.3, TRUE, FALSE), anyDuplicated(VECTOR), sum(diag(MATRIX)),
      sd(VECTOR), cov(VECTOR, VECTOR), colMeans(MATRIX)[AT], exp(NUMBER / 9),
      match(NUMBER, VECTOR, 0L), arrayInd(which.max(MATRIX), dim(m))[2L], rowSums(MATRIX)[AT]
    ),
    TEST = alist(
      identical(VECTOR, VECTOR), isTRUE(all.equal(VECTOR, VECTOR, tol = 0.3)), is.unsorted(PART),
      NUMBER %in% PART, identical(kept, PART)
    ),
    VECTOR = alist(diag(MATRIX), order(VECTOR), sample(VECTOR), replace(VECTOR, AT, NUMBER)),
    PART = alist(
      sort(VECTOR), unique(PART), rep(VECTOR, seq_len(n) %% 3L), tail(PART, 2L),
      append(PART, NUMBER)
    ),
    MATRIX = alist(diag(NUMBER, n, n), sweep(MATRIX, 2L, VECTOR), cbind(MATRIX[, -1L], +VECTOR)),
    STEP = alist(diag(m) <- VECTOR, diag(m) <- NUMBER, length(kept) <- AT, dim(VEC) <- NULL)
  ),
  # R code reads and writes the frame, around the loops and from inside them.
  frames = extended(
    long_grammar,
    NUMBER = alist(get("a"), look("b"), later, eval(quote(NUMBER)), nchar(how[1L])),
    TEST = alist(missing(later), exists("fresh", inherits = FALSE), how[1L] == "up"),
    STEP = alist(
      if (RARE) CALLBACK, if (RARE) CALLBACK, CALLBACK, fresh <- NUMBER, VEC[i] <- NUMBER,
      if (RARE) later <- NUMBER
    ),
    CALLBACK = alist(
      assign("a", NUMBER), put("x", VECTOR), kept <- mget(c("x", "m")), cat(NUMBER, ""),
      eval(quote(VEC[AT] <- NUMBER)), local(y[AT] <<- NUMBER), message(NUMBER), warning("odd"),
      if (RARE) stop("at ", k), tryCatch(if (RARE) JUMP, error = identity), set.seed(k),
      try(STEP, silent = TRUE), assign("abs", function(v) v + 1), delayedAssign("b", i + a),
      on.exit(cat(k, x), add = TRUE), if (exists("fresh", inherits = FALSE)) rm(fresh)
    ),
    LONG = alist(
      tryCatch(LONG, error = function(e) cat(conditionMessage(e), k, a, x), finally = STEP),
      withCallingHandlers(LONG, message = function(m) x[1L] <<- a <<- k),
      switch(how[1L], up = LONG, down = STEP), suppressWarnings(LONG), `{`(LONG, STEP, LONG)
    ),
    OPENING = alist(on.exit(cat(a, i, k, x)), if (missing(later)) b <- 2, reader <- function() a),
    RESULT = alist(mget(c("a", "i", "k", "y")), list(later, missing(later), missing(a), x), ls())
  ),
  # Most iterations call a function that only R can run.
  callbacks = extended(
    long_grammar,
    CALL = alist(
      same(NUMBER), noisy(NUMBER), look("a"), shout(NUMBER), grumble(NUMBER), fickle(k),
      fickle(k %/% 70L), thunk(), spelt(NUMBER), ignore(NUMBER), again(NUMBER), fails(k, NUMBER),
      same(VECTOR)[AT], look("x")[AT], nchar(paste(NUMBER)), sort.int(VECTOR)[1L], depth(),
      same(NAME <- NUMBER), do.call(max, list(VECTOR, NUMBER)), put("b", NUMBER)
    ),
    NUMBER = alist(CALL, CALL, CALL, CALL),
    VECTOR = alist(same(VECTOR), noisy(VECTOR), look("y"), sapply(VECTOR, same)),
    TEST = alist(same(TEST), is.null(CALL)),
    STEP = alist(
      CALL, NAME <- NAME + CALL, VEC[AT] <- CALL, kept <- CALL, thunk <- stash(NUMBER),
      put("kept", VEC), put("x", VECTOR), again(VEC[AT] <- NUMBER), VEC <- same(VEC), set.seed(k),
      if (RARE) put("abs", noisy), for (i in same(1:2)) BODY,
      if (k == 70L && n > 3L) kept <- sys.function()(a, b, 3L, x[1:3], y[1:3], m[1:3, 1:3])
    ),
    LONG = alist(
      tryCatch(LONG, error = function(e) cat(conditionMessage(e), k, a, x)),
      withCallingHandlers(LONG, warning = function(w) x[1L] <<- a <<- k)
    )
  ),
  # Functions are passed around, with `...`.
  functions = extended(
    long_grammar,
    FUNCTION = alist(
      g, h, abs, function(v, ...) v + NAME, scaler(NUMBER), function(v, ...) a <<- v,
      if (TEST) FUNCTION else FUNCTION, function(v, ...) FUNCTION(v), function(...) sum(...)
    ),
    NUMBER = alist(
      g(NUMBER), h(NUMBER, ...), twice(FUNCTION, NUMBER), relay(FUNCTION, NUMBER, ...),
      sum(NUMBER, ...), max(..., NUMBER), relay(h, NUMBER, NUMBER), length(c(...))
    ),
    VECTOR = alist(g(VECTOR), sapply(VECTOR, h, ...), vapply(VECTOR, FUNCTION, 0)),
    STEP = alist(NAME <- g(NUMBER), VEC[i] <- h(NUMBER, ...), if (RARE) h <- scaler(NUMBER)),
    OPENING = alist(g <- match.fun(g), h <- scaler(NAME), g <- function(v, ...) v - b)
  ),
  # `l` is a list of `n` items, `p` a list of settings and `d` a data frame with `n` rows.
  lists = extended(
    long_grammar,
    NUMBER = alist(
      l[[AT]][1L], sum(l[[AT]]), length(l[[AT]]), p$rate, p[["rate"]], p$inner$step, d$u[AT],
      d[["v"]][AT], d[AT, 2L], length(l), length(out), nrow(d), p$weights[[AT]], sum(p$absent)
    ),
    VECTOR = alist(d$u, d[[2L]], p$weights, p$w, sapply(l, length)),
    TEST = alist(is.null(l[[AT]]), is.null(p$absent), is.numeric(l[[AT]])),
    ITEM = alist(NUMBER, VECTOR, l[[AT]], PART, NULL, list(NUMBER, v = VECTOR), MATRIX, "text"),
    STEP = alist(
      out[[AT]] <- ITEM, out[[k + 1L]] <- ITEM, out[[length(out) + 1L]] <- ITEM, kept <- ITEM,
      l[[AT]] <- VECTOR, p$rate <- NUMBER, d$u[AT] <- NUMBER, p$weights[AT] <- NUMBER, kept <- out,
      for (i in seq_along(l)) BODY, for (item in l) NAME <- NAME + sum(item), l[[AT]][1L] <- NUMBER,
      if (RARE) l <- rev(l), kept <- out[[AT]], x <- p$weights
    ),
    RESULT = alist(list(out, l, p, d, kept, x), list(out, kept, a, b), out)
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
  },
  twice <- function(f, v) f(f(v)),
  relay <- function(f, v, ...) f(v, ...)
)

# Every program can see these.
outer_functions <- list(
  look = function(name) get(name, parent.frame()),
  put = function(name, value) assign(name, value, parent.frame()),
  scaler = function(by) function(v, ...) v * by,
  same = function(v) get("v"),
  noisy = function(v) get("v") + stats::runif(1L),
  shout = function(v) print(v),
  grumble = function(v) if (isTRUE(get("v")[1L] > 3)) nchar(warning("large")) else v,
  fickle = function(k) switch(get("k") %% 6L + 1L, 1L, 2.5, TRUE, c(u = 1), NA, 3:4),
  fails = function(k, v) if (get("k") > 100L) stop("at ", k) else v,
  stash = function(v) function() get("v"),
  thunk = function() 1,
  spelt = function(v) nchar(deparse(substitute(v))[1L]),
  ignore = function(v) nargs(),
  again = function(v) v + eval(substitute(v), parent.frame()),
  depth = function() sys.nframe() - sys.parent()
)

# Replaces each capitalised name of `code`, from left to right, by what `fill` gives for it.
fill_in <- function(code, grammar, fill) {
  if (is.name(code) && as.character(code) %in% names(grammar)) return(fill(as.character(code)))
  if (!is.call(code)) return(code)
  parts <- as.list(code)
  for (k in which(vapply(parts, function(part) is.call(part) || is.name(part), NA))) {
    if (nzchar(parts[k])) parts[k] <- list(fill_in(parts[[k]], grammar, fill))
  }
  as.call(parts)
}

# A tree has the `kind` that it stands for, the `rule` chosen, and `parts` for the names in that.
derive <- function(kind, grammar, depth, choose = pick) {
  rules <- grammar[[kind]]
  rule <- choose(if (depth > 0L) rules else utils::head(rules, 3L))[[1L]]
  parts <- list()
  fill_in(rule, grammar, function(inner) {
    parts[[length(parts) + 1L]] <<- derive(inner, grammar, depth - 1L, choose)
    NULL
  })
  list(kind = kind, rule = rule, parts = parts)
}

code_of <- function(tree, grammar) {
  used <- 0L
  fill_in(tree$rule, grammar, function(kind) code_of(tree$parts[[used <<- used + 1L]], grammar))
}

subtrees <- function(tree) c(list(tree), do.call(c, lapply(tree$parts, subtrees)))

# What could stand in the place of `tree` and is smaller, the smallest first.
replacements <- function(tree, grammar) {
  is_statement <- tree$kind %in% c("STEP", "BODY", "ROUND", "LONG", "LOOP", "CALLBACK", "OPENING")
  plainest <- if (is_statement) {
    list(kind = tree$kind, rule = NULL, parts = list())
  } else {
    derive(tree$kind, grammar, 0L, function(rules) rules[1L])
  }
  fits <- function(part) part$kind == tree$kind || (tree$kind == "BODY" && part$kind == "STEP")
  found <- c(list(plainest), Filter(fits, subtrees(tree)))
  size <- function(part) length(all.names(code_of(part, grammar)))
  sizes <- vapply(found, size, 0L)
  found[order(sizes)][sort(sizes) < size(tree)]
}

# A tree for which `fails` is still true, made by one pass from the root to the leaves.
shrink <- function(tree, grammar, fails) {
  smaller <- Find(fails, replacements(tree, grammar))
  if (!is.null(smaller)) tree <- smaller
  for (k in seq_along(tree$parts)) {
    tree$parts[[k]] <- shrink(tree$parts[[k]], grammar, function(part) {
      tree$parts[[k]] <- part
      fails(tree)
    })
  }
  tree
}

random_numbers <- function(size, with_na) {
  values <- pick(-2:9, size)
  if (with_na && size > 1L) values[pick(seq_len(size))] <- NA
  if (stats::runif(1L) < 0.5) values else values / 2
}

# Gives names, or dimnames, more often than not.
labelled <- function(value) {
  labels <- function(size) if (stats::runif(1L) < 0.7) sprintf("%s%d", pick(letters), seq_len(size))
  if (!is.matrix(value)) return(stats::setNames(value, labels(length(value))))
  `dimnames<-`(value, list(labels(nrow(value)), labels(ncol(value))))
}

random_functions <- function(numbers) {
  scaler <- function() do.call(outer_functions$scaler, list(numbers(1L)))
  functions <- list(
    sum, max, function(v, ...) v / 2, function(v, w = 1, ...) v + w, function(...) sum(1L, ...),
    function(v, ...) if (isTRUE(v[1L] > 3)) 1L else v, scaler(), scaler(),
    function(v, ...) v + parent.frame()$n
  )
  dots <- list(
    list(), list(numbers(1L)), list(w = numbers(1L)), list(numbers(1L), na.rm = TRUE),
    list(quote(nchar(print("forced"))))
  )
  c(list(g = pick(c(functions, abs, floor))[[1L]], h = pick(functions)[[1L]]), pick(dots)[[1L]])
}

random_lists <- function(n, numbers) {
  l <- lapply(rep_len(pick(list(1L, 3L, 1:3, c(20L, 0L, 5L)))[[1L]], n), numbers)
  if (stats::runif(1L) < 0.6) l <- lapply(l, as.double)
  if (stats::runif(1L) < 0.3) l[n] <- pick(list(NULL, TRUE, c(z = 1), diag(2), factor("f")))
  p <- list(rate = numbers(1L), weights = numbers(n), inner = list(step = numbers(1L)))
  list(
    l = if (stats::runif(1L) < 0.3) labelled(l) else l, p = p[sample(3L)],
    d = data.frame(u = numbers(n), v = numbers(n)), out = vector("list", pick(c(0L, n, 302L)))
  )
}

random_arguments <- function(kind, with_na) {
  n <- if (kind == "kernels") 70L else pick(c(3L, 4L, 18L))
  numbers <- function(size) random_numbers(size, with_na)
  args <- list(
    a = numbers(1L), b = numbers(1L), x = numbers(n), y = numbers(n), m = matrix(numbers(n * n), n)
  )
  if (kind %in% c("labels", "operations", "attributes")) args <- lapply(args, labelled)
  if (kind == "altrep") args <- lapply(args, wrapped)
  c(args, n = n, switch(kind,
    frames = pick(list(list(), list(how = "down"), list(later = quote(nchar(print("now"))))))[[1L]],
    functions = random_functions(numbers),
    lists = , records = random_lists(n, numbers),
    altrep = random_altrep(numbers)
  ))
}

function_of <- function(code) {
  is_called <- vapply(inner_functions, function(line) deparse(line[[2L]]), "") %in% all.names(code)
  f <- function(a, b, n, x, y, m, ..., g, h, l, p, d, out, how = c("up", "down"), later = a + i) 0
  home <- list2env(outer_functions, parent = globalenv())
  body(f, home) <- as.call(append(as.list(code), inner_functions[is_called], 1L))
  f
}

random_program <- function(kind, seed) {
  set.seed(seed)
  is_long <- "OPENING" %in% names(grammars[[kind]])
  list(
    tree = derive("PROGRAM", grammars[[kind]], pick(4:6)),
    args = random_arguments(kind, with_na = seed %% 4L == 0L),
    # The other grammars have calls that `strict` would refuse.
    strict = !is_long && seed %% 3L != 0L
  )
}

# Nothing if the program agrees with R, and else a report on a small one that does not.
random_failure <- function(kind, seed, compile = jit, on_call = identity) {
  program <- random_program(kind, seed)
  grammar <- grammars[[kind]]
  problems_of <- function(tree) {
    f <- function_of(code_of(tree, grammar))
    g <- compile(f, strict = program$strict)
    for (k in 1:5) {
      found <- differences(f, g, program$args, seed = k)
      on_call(g)
      if (length(found) > 0L) return(paste0("Call ", k, ": ", found))
    }
  }
  if (is.null(problems_of(program$tree))) return(NULL)
  small <- shrink(program$tree, grammar, function(tree) !is.null(problems_of(tree)))
  code <- code_of(small, grammar)
  unused <- setdiff(names(formals(function_of(code))), all.names(code))
  used <- program$args[!names(program$args) %in% unused]
  c(
    sprintf("Seed %d of `%s`, with strict = %s", seed, kind, program$strict),
    problems_of(small), deparse(code),
    sprintf("%s = %s", names(used), vapply(used, show_value, ""))
  )
}

# Gives the share of the calls in which a loop or a vector expression ran compiled.
expect_random_program <- function(kind, seed) {
  compiled <- logical()
  failure <- random_failure(kind, seed, on_call = function(g) {
    modes <- if (length(compiled) == 0L && seed %% 4L == 0L) jit_explain(g)$mode else modes_of(g)
    compiled <<- c(compiled, "compiled" %in% modes)
  })
  testthat::expect(is.null(failure), paste(failure, collapse = "\n"))
  mean(compiled)
}
