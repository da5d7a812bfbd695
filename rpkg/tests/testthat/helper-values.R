# Grammars for random programs (see helper-programs.R) whose values are records, trees, and whatever
# a generic operation gives.

# nolint start: object_name_linter, cyclocomp_linter.
value_grammar <- with_rules(
  NUMBER = alist(NAME, i, VEC[AT], CONSTANT, NUMBER + NUMBER, NUMBER * 0.5, runif(1), sum(VECTOR)),
  VECTOR = alist(VEC, VEC, seq_len(n), VECTOR * NUMBER, rev(VECTOR)),
  TEST = alist(i > 1, k %% 2L == 0L, k == 9L, isTRUE(NUMBER > 2), !TEST),
  STEP = alist(
    NAME <- NUMBER, VEC[AT] <- NUMBER, VEC <- VECTOR, if (TEST) STEP, if (TEST) STEP else STEP,
    for (i in 2:3) BODY
  ),
  BODY = alist(STEP, `{`(STEP, STEP), `{`(STEP, STEP, STEP), `{`(STEP, if (TEST) next, STEP)),
  LOOP = alist(
    for (k in 1:12) `{`(i <- k %% n + 1L, BODY, BODY), while ((k <- k + 1L) < 12L) BODY,
    for (k in 1:12) `{`(Sys.getpid(), BODY)
  ),
  # With this, the variables of a loop are inputs of its region.
  OPENING = alist(NULL, NULL, nargs(), Sys.getpid(), environment()),
  PROGRAM = alist()
)

grammars$records <- extended(
  value_grammar,
  RECORD = alist(r, s, r, p),
  FIELD = alist("rate", "count", key),
  ANY = alist(NUMBER, VECTOR, RECORD, NULL, "text", RECORD$weights, list(step = NUMBER)),
  NUMBER = alist(
    RECORD$rate, RECORD$weights[AT], RECORD$inner$step, RECORD[[FIELD]], length(RECORD),
    sum(RECORD$extra), sum(unlist(RECORD)), RECORD$we[1L]
  ),
  VECTOR = alist(RECORD$weights, RECORD[["weights"]]),
  TEST = alist(is.null(RECORD$extra), is.list(RECORD$extra), "extra" %in% names(RECORD)),
  STEP = alist(
    RECORD$rate <- NUMBER, RECORD$weights[AT] <- NUMBER, RECORD$weights <- VECTOR,
    RECORD$weights[i] <- RECORD$weights[i] + NUMBER, RECORD$inner$step <- NUMBER,
    RECORD[[FIELD]] <- NUMBER, RECORD$extra <- ANY, RECORD$extra[[2L]] <- NUMBER, RECORD <- RECORD,
    RECORD <- updated(RECORD, AT, NUMBER), kept <- ANY, RECORD$weights[n + k] <- NUMBER,
    RECORD$inner$grid[1L, 2L] <- NUMBER, names(RECORD$weights)[AT] <- key, raise(NUMBER),
    first(RECORD$weights) <- NUMBER, first(RECORD)[1L] <- NUMBER, first(VEC) <- NUMBER,
    for (key in c("rate", "count")) STEP, for (item in RECORD) kept <- item
  ),
  PROGRAM = alist({
    i <- 1L
    k <- 0L
    kept <- NULL
    key <- "rate"
    p$count <- 1L
    p$inner$grid <- diag(2)
    r <- list(rate = a, weights = x + 0, count = 0L, inner = p$inner)
    s <- p
    OPENING
    STEP
    LOOP
    list(r, s, p, kept, a, b, x, y)
  })
)

grammars$trees <- extended(
  value_grammar,
  CROWD = alist(crowd, crowd, other),
  WHO = alist(1L, length(crowd), min(i, length(crowd))),
  MEMBER = alist(list(age = NUMBER, at = VECTOR), CROWD[[WHO]], list(at = x, age = 1L, tag = "t")),
  TREE = alist(tree, tree, inserted(tree, NUMBER), inserted(TREE, NUMBER), TREE$left, NULL),
  NUMBER = alist(
    CROWD[[WHO]]$age, CROWD[[WHO]]$at[AT], height(TREE), length(CROWD), sum(TREE$key),
    sum(sapply(CROWD, function(member) member$at)), nodes(forked(2L, NUMBER)),
    sum(sapply(CROWD, function(member) member$age)), leaves(forked(2L, NUMBER))
  ),
  TEST = alist(is.null(TREE), is.null(CROWD[[WHO]]$tag), is.integer(CROWD[[WHO]]$age)),
  STEP = alist(
    tree <- TREE, tree <- inserted(tree, NUMBER), CROWD[[WHO]]$age <- NUMBER,
    CROWD[[WHO]] <- MEMBER,
    CROWD[[WHO]]$at[AT] <- NUMBER, CROWD[[length(crowd) + 1L]] <- MEMBER, CROWD <- CROWD,
    CROWD[[WHO]]$tag <- if (TEST) "u", CROWD <- c(CROWD, list(MEMBER)), kept <- MEMBER,
    CROWD <- Filter(function(member) member$age < 4 || i > 1, CROWD), kept <- forked(2L, VECTOR),
    if (length(crowd) > 2L) crowd[[WHO]] <- NULL, CROWD <- lapply(CROWD, function(member) MEMBER),
    for (member in CROWD) NAME <- NAME + member$age, tree$right$key <- NUMBER,
    CROWD[[WHO]][["at"]][[AT]] <- NUMBER, kept <- CROWD[-1L], VEC <- CROWD[[WHO]]$at,
    CROWD[[WHO]]$at[c(1L, AT)] <- NUMBER, CROWD[[WHO]]$at[] <- VECTOR, CROWD[[WHO]]$at[-1L] <- i,
    if (length(crowd) > 2L) crowd[WHO] <- NULL, CROWD <- sample(CROWD), kept <- CROWD,
    kept <- lapply(CROWD, function(member) member$at), tree$note <- if (TEST) NUMBER,
    CROWD[[WHO]]$age <- CROWD[[WHO]]$age + 1L, CROWD[[WHO]]$at[i] <- CROWD[[WHO]]$at[1L] + 1
  ),
  PROGRAM = alist({
    i <- 1L
    k <- 0L
    kept <- tree <- NULL
    crowd <- other <- lapply(x, function(e) list(age = e, at = y))
    OPENING
    LOOP
    STEP
    list(crowd, other, tree, kept, a, b, x, y)
  })
)

# The arguments have names and dimnames.
grammars$operations <- extended(
  value_grammar,
  MATRIX = alist(
    m, m, t(m), t(MATRIX), MATRIX + MATRIX, MATRIX %*% MATRIX / 9, crossprod(MATRIX) / 9,
    tcrossprod(MATRIX, MATRIX) / 9, crossprod(MATRIX, MATRIX) / 9, MATRIX[n:1, ], unname(MATRIX),
    solve(crossprod(m) + diag(n)), solve(tcrossprod(m) + diag(n), MATRIX), toeplitz(VECTOR),
    sapply(VECTOR, function(e) VECTOR), both[[1L + k %% 2L]], if (TEST) MATRIX else MATRIX
  ),
  NUMBER = alist(
    besselJ(abs(NUMBER), 0), MATRIX[AT, AT], mean(VECTOR, trim = 0.2), nchar(toString(ANY)),
    length(ANY), rle(as.vector(VECTOR))$lengths[1L], as.numeric(sprintf("%.1f", NUMBER))
  ),
  VECTOR = alist(
    MATRIX[AT, ], MATRIX[, AT], rowSums(MATRIX), colMeans(MATRIX), sort(VECTOR, na.last = TRUE),
    setNames(VECTOR, names(y)), solve(crossprod(m) + diag(n), VECTOR), drop(MATRIX %*% VECTOR),
    c(VECTOR[-1L], last = NUMBER), cumsum(VECTOR)
  ),
  ANY = alist(
    NUMBER, VECTOR, MATRIX, cbind(x, y), rbind(VECTOR, i), cbind(k, u = 1), as.list(VECTOR), kept,
    drop(m[AT, , drop = FALSE]), drop(crossprod(m[, AT, drop = FALSE], VECTOR)), factor(VECTOR),
    drop(m[AT, AT, drop = FALSE]),
    structure(VECTOR, unit = "m"), strsplit(toString(NUMBER), ""), attributes(ANY), lengths(ANY),
    replicate(2L, c(u = NUMBER, v = NUMBER)), sapply(VECTOR, function(e) c(low = e, high = NUMBER)),
    vapply(VECTOR[TEST], function(e) c(u = e, v = 0.5), numeric(2L)),
    vapply(VECTOR[TEST], function(e) c(u = e + 0, v = 1), c(low = 0, high = 0), USE.NAMES = TEST),
    vapply(VECTOR[TEST], function(e) c(e + 0, 1), c(low = 0, high = 0)),
    apply(MATRIX, 1L, function(row) row[1L]), apply(MATRIX, 2L, function(column) column * NUMBER),
    apply(MATRIX, 1L, function(row) c(u = sum(row), v = NUMBER)), apply(MATRIX, 2L, names),
    sapply(VECTOR[TEST], function(e) ANY), lapply(VECTOR, function(e) ANY),
    mapply(function(u, v, w) c(u, v) * w, VECTOR, NUMBER, MoreArgs = list(w = NUMBER)),
    Map(function(u, v) ANY, VECTOR, VECTOR), Filter(function(e) isTRUE(e > NUMBER), VECTOR),
    Reduce(function(u, v) c(u, v), VECTOR, accumulate = TRUE), Reduce(`+`, VECTOR[TEST], VECTOR),
    replicate(2L, ANY, simplify = FALSE), replicate(expr = MATRIX, n = 2L), rmultinom(1L, i, 1:2),
    MATRIX[TEST, , drop = FALSE], MATRIX[, c(1L, AT)], rhyper(2L, 5, 4, i),
    quantile(VECTOR, na.rm = TRUE), as.integer(c("1", if (TEST) "one"))
  ),
  TEST = alist(is.null(names(ANY)), inherits(ANY, "matrix"), is.numeric(ANY)),
  STEP = alist(
    kept <- ANY, kept <- ANY, m <- MATRIX, both[[2L]] <- MATRIX, names(VEC) <- rev(names(VEC)),
    colnames(m)[AT] <- "new", attr(VEC, "step") <- k, VEC["more"] <- NUMBER, dimnames(m) <- NULL,
    kept <- c(kept[1L], NUMBER)
  ),
  PROGRAM = alist({
    i <- 1L
    k <- 0L
    kept <- NULL
    both <- list(m, t(m))
    OPENING
    LOOP
    list(kept, both, a, b, x, y, m)
  })
)

# Other attributes, and names and lists that grow. The arguments have names and dimnames.
grammars$attributes <- extended(
  value_grammar,
  KEY = alist("unit", "unit", "step", "un"),
  MARKED = alist(u, u, w, structure(VECTOR, unit = ANY), marked(VECTOR, NUMBER), MARKED * NUMBER),
  ANY = alist(
    NUMBER, VECTOR, MARKED, MARKED, attr(MARKED, KEY), structure(list(at = ANY), step = k), found,
    NULL, pile, unlist(pile), matrix(NUMBER, 2L, n, dimnames = list(1:2, NULL)),
    matrix(NUMBER, n, 2L, dimnames = list(names(x), c("p", "q")))
  ),
  NUMBER = alist(
    MARKED[AT], MARKED[[1L]], sum(MARKED), sum(attr(MARKED, "step")), length(found), sum(found),
    max(NUMBER, kept$at), length(pile), length(attr(kept, KEY))
  ),
  VECTOR = alist(MARKED[seq_len(n)], as.vector(MARKED), MARKED),
  TEST = alist(is.null(attr(MARKED, KEY)), is.vector(MARKED), isTRUE(attr(MARKED, "step") > 3)),
  STEP = alist(
    u <- MARKED, w <- MARKED, u[AT] <- NUMBER, w[i] <- w[i] + 1, attr(u, KEY) <- ANY,
    attr(w, "step") <- k, kept <- structure(list(at = NUMBER), unit = ANY), kept$at <- NUMBER,
    found <- c(found, VEC[AT]), found <- c(found, VEC[i]), found <- c(found, NUMBER, VEC),
    found <- NULL, push(ANY), push(NUMBER), if (length(pile) > 0L) pop(),
    colnames(m) <- names(VEC), rownames(m) <- names(VEC)
  ),
  PROGRAM = alist({
    i <- 1L
    k <- 0L
    kept <- found <- NULL
    pile <- list()
    u <- w <- structure(x, unit = "m")
    OPENING
    LOOP
    STEP
    list(u, w, kept, found, pile, a, b, x, y, m)
  })
)

# Functions as values, and R's closures that are read from the running R.
grammars$functions <- extended(
  value_grammar,
  FUNCTION = alist(kit$half, kit[[WHICH]], kit[["root"]], own[[1L + k %% 2L]], held, abs),
  WHICH = alist(1L, 1L + k %% 3L, key),
  NUMBER = alist(
    kit$half(NUMBER), kit[[WHICH]](NUMBER), own[[1L + k %% 2L]](NUMBER), held(NUMBER),
    kit$draw(NUMBER), applied(FUNCTION, NUMBER), do.call(FUNCTION, list(NUMBER)),
    do.call(max, as.list(VECTOR)), do.call("min", list(NUMBER, VECTOR)), identity(NUMBER),
    sum(sapply(VECTOR, kit$half)), sum(sapply(kit, function(each) each(NUMBER))),
    perhaps(NUMBER, TEST), perhaps(runif(1L), TEST), halved(VECTOR + runif(1L), to = i),
    stepped(NUMBER), stepped(NUMBER, HOW), halved(VECTOR), nchar(toupper(HOW)),
    tryCatch(log(NUMBER), warning = function(w) NAME), suppressWarnings(sqrt(NUMBER)),
    tryCatch(`{`(STEP, if (TEST) stop("no"), NUMBER), error = function(e) -1),
    setNames(VECTOR[1:2], c("u", "v"))[["v"]], nlevels(VECTOR), sum(same(sapply(VECTOR, held)))
  ),
  HOW = alist("up", "down", "d", c("up", "down")[1L + k %% 2L]),
  TEST = alist(is.element(i, VECTOR), startsWith(HOW, "d"), inherits(NUMBER, "numeric")),
  STEP = alist(
    held <- FUNCTION, for (held in kit) NAME <- held(NAME), kit$half <- FUNCTION,
    for (key in c("half", "root")) STEP, names(VEC) <- names(VEC), kept <- setNames(VECTOR, NULL),
    kept <- setNames(list(NUMBER, VECTOR), c("u", "v"))
  ),
  PROGRAM = alist({
    i <- 1L
    k <- 0L
    kept <- NULL
    key <- "half"
    kit <- make_kit(2)
    own <- list(function(v) v + a, function(v) b <<- v)
    held <- kit$half
    OPENING
    LOOP
    list(kept, a, b, x, y)
  })
)

outer_functions <- c(outer_functions, list(
  make_kit = function(by) {
    force(by)
    list(half = function(v) v / by, root = abs, draw = function(v) v + stats::runif(1L))
  },
  perhaps = function(v, wanted) {
    total <- if (wanted) v else 0
    for (k in 1:2) if (stats::runif(1L) < 0.5) total <- total + v
    total
  },
  applied = function(action, v) action(v),
  stepped = function(v, how = c("up", "down")) if (match.arg(how) == "up") v + 1 else v - 1
))

inner_functions <- c(inner_functions, alist(
  raise <- function(by) s$weights[1L] <<- s$weights[1L] + by,
  marked <- function(v, step) {
    attr(v, "step") <- step
    v
  },
  push <- function(item) pile[[length(pile) + 1L]] <<- item,
  pop <- function() pile[[length(pile)]] <<- NULL,
  updated <- function(record, at, value) {
    record$weights[at] <- value
    record$count <- record$count + 1L
    record
  },
  inserted <- function(node, key) {
    if (is.null(node)) return(list(key = key, left = NULL, right = NULL))
    if (key < node$key) node$left <- inserted(node$left, key)
    else node$right <- inserted(node$right, key)
    node
  },
  height <- function(node) {
    if (is.null(node)) 0L else 1L + max(height(node$left), height(node$right))
  },
  forked <- function(depth, leaf) {
    if (depth == 0L) leaf else list(forked(depth - 1L, leaf), forked(depth - 1L, leaf))
  },
  halved <- function(v, from = 1L, to = length(v)) {
    if (from >= to) v[from] else halved(v, to = (from + to) %/% 2L, from) + v[to]
  },
  nodes <- function(node) 1 + sum(unlist(lapply(if (is.list(node)) node else list(), nodes))),
  leaves <- function(node) if (is.list(node)) leaves(node[[1L]]) + leaves(node[[2L]]) else node
))

outer_functions$first <- function(x) x[[1L]]
outer_functions$`first<-` <- function(x, value) {
  x[[1L]] <- value
  x
}
# nolint end
