# Each row of the table of reasons that has a remedy has a program that earns it, under its id, and
# the program that following the remedy gives. A program is the body of a loop over `i`, with the
# variables below. Further calls get past a rare case that the first has learnt to compile.

program_of <- function(step, before = NULL, after = NULL) {
  f <- function(x, y = numeric(length(x)), m = matrix(x, 20L), n = length(x), s = 0, z, ...,
                unforced = n + 1) {
    NULL
  }
  delayedAssign("lazy", sum(nchar(format(pi))))
  body(f) <- as.call(c(quote(`{`), quote(list(y, m, n)), before,
                       bquote(for (i in seq_len(n)) .(step)), after, quote(list(s, y))))
  f
}

# `before` and `after` stand around the loop that has been remedied. The dots are arguments.
remedy <- function(mistake, remedied, ..., before = NULL, after = NULL, then = NULL, calls = 1L) {
  list(
    mistake = program_of(substitute(mistake), after = substitute(then)),
    remedied = program_of(substitute(remedied), substitute(before), substitute(after)),
    arguments = list(abs(wave(200L)), ...), calls = calls
  )
}

remedies <- list( # nolint: cyclocomp_linter.
  # ---- One thread
  Summed = remedy(s <- s + x[i]^2, terms[i] <- x[i]^2, before = terms <- numeric(n),
                  after = for (term in terms) s <- s + term),
  UsedAfterwards = remedy({
    term <- x[i]^2
    y[i] <- term
  }, y[i] <- square(x[i]), then = force(term), before = square <- function(v) {
    term <- v^2
    term
  }),
  SizeCarried = remedy(s <- c(s, x[i]), s[i + 1L] <- x[i], before = s <- numeric(n + 1L)),
  TypeCarried = remedy(if (x[i] > 5) z[i] <- 0.5, if (x[i] > 5) z[i] <- 0.5, z = integer(200L),
                       then = s <- z, before = z <- numeric(n), after = s <- z),
  SharesElement = remedy(y[i] <- y[min(i + 1L, n)] + x[i], y[i] <- old[min(i + 1L, n)] + x[i],
                         before = old <- y + 0),
  SuperAssigns = remedy(sapply(x[i], function(v) s <<- v), s <- sapply(x[i], function(v) v)),
  UpdatesInPlace = remedy(y[i] <- sqrt(y[i] + x[i]), new[i] <- sqrt(y[i] + x[i]),
                          before = new <- numeric(n), after = y <- new),
  IterationForces = remedy(y[i] <- if (x[i] < 0) z else 1, y[i] <- if (x[i] < 0) z else 1,
                           z = quote(Sys.getpid()), before = force(z)),

  # ---- Values
  BindKeepsName = remedy(s <- s + sum(cbind(m, i)), s <- s + sum(cbind(m, c(i)))),
  ResultLengthsDiffer = remedy(s <- sapply(1:2, function(k) x[x > k]),
                               s <- lapply(1:2, function(k) x[x > k]), calls = 3L),
  StructureDiffers = remedy(s <- if (i == 7L) m else x, if (i == 7L) table <- m else s <- x),
  StructureChanges = remedy(y[i] <- sapply(i, function(j) {
    for (k in seq_len(sum(j == 7L))) j <- m
    sum(j)
  }), y[i] <- sapply(i, function(j) {
    total <- sum(j) + 0
    for (k in seq_len(sum(j == 7L))) total <- sum(m)
    total
  })),
  RecyclesBadly = remedy(s <- c(1, 2, 3) + c(1, i), s <- c(1, 2, 3) + rep_len(c(1, i), 3L)),
  OutsideDomain = remedy(y[i] <- log(x[i] - 1), y[i] <- if (x[i] < 1) NaN else log(x[i] - 1)),

  # ---- Names
  ComparesNamed = remedy(y[i] <- identical(z, x[i]), y[i] <- identical(z, x[i]), z = c(a = 1),
                         before = z <- unname(z)),
  AppliesToNamed = remedy(s <- mapply(max, z, 1), s <- mapply(max, z, 1), z = c(a = 1, b = 2),
                          then = s <- sum(s), before = z <- unname(z), after = s <- sum(s),
                          calls = 3L),
  CombinesNamed = remedy(s <- c(s, z), s <- c(s, z), z = cbind(a = 1, b = 2),
                         before = z <- unname(z), calls = 3L),
  HoldsNamed = remedy(y[i] <- sum(rev(z) + Sys.getpid()), y[i] <- sum(rev(z) + Sys.getpid()),
                      z = c(a = 1, b = 2), before = z <- unname(z)),

  # ---- Subscripts
  DropsDimension = remedy(s <- z[, 1:i], s <- z[, 1:i, drop = FALSE], z = diag(200L)),
  SometimesDrops = remedy(y[i] <- NCOL(m[, 1:(i %% 2 + 1)]) + length(dim(m[, 1:(i %% 2 + 1)])) * 0,
                          y[i] <- NCOL(m[, 1:(i %% 2 + 1), drop = FALSE]), calls = 2L),
  DropsArrayDimension = remedy(s <- z[, , 1:i], s <- z[, , 1:i, drop = FALSE],
                               z = array(0, c(2L, 2L, 200L))),
  StorePastEnd = remedy(y[i + (i == n)] <- i, y[i + (i == n)] <- i, before = y <- numeric(n + 1L)),
  StoreLeavesGap = remedy(z[600L + 2L * i] <- "b", z[600L + 2L * i] <- "b", z = rep("a", 600L),
                          then = s <- z, before = z <- c(z, rep(NA, 400L)), after = s <- z,
                          calls = 6L),
  MaskHasNA = remedy(y[i] <- sum(x[z > i], na.rm = TRUE),
                     y[i] <- sum(x[which(z > i)], na.rm = TRUE), z = c(NA, 1:199)),

  # ---- Calls and arguments
  ForcesLate = remedy(y[i] <- runif(1L) + z, y[i] <- runif(1L) + z, z = quote(Sys.getpid()),
                      before = force(z)),
  ForcesArgument = remedy(y[i] <- pi + z, y[i] <- pi + z, z = quote(Sys.getpid()),
                          before = force(z)),
  InputLazy = remedy(y[i] <- lazy, y[i] <- lazy, before = force(lazy)),
  InputLazyDefault = remedy(if (i > n) eval(x) else y[i] <- unforced,
                            if (i > n) eval(x) else y[i] <- unforced, before = force(unforced)),
  AppliesNameInVariable = remedy(for (k in 1:2) y[i] <- sapply(k, z),
                                 for (k in 1:2) y[i] <- sapply(k, sqrt), z = "sqrt"),
  AppliesByName = remedy(y[i] <- sapply(i, "z"), y[i] <- sapply(i, sqrt),
                         z = quote(match.fun("sqrt"))),
  CallsNameless = remedy(y[i] <- z[[1L]](i), y[i] <- first(i), z = quote(list(sqrt)),
                         before = first <- z[[1L]]),
  Prints = remedy(cat(i, ""), kept[i] <- i, before = kept <- integer(n), after = cat(kept, "")),
  OnlyRCanCall = remedy(y[i] <- nchar(deparse(m[1L])) + i, y[i] <- width + i,
                        before = width <- nchar(deparse(m[1L])))
)

# What one call shows of R's answer, and the parts of the reasons that are given for it.
outcome_of <- function(f, case) {
  g <- jit(f)
  for (k in seq_len(case$calls)) seen <- observe(g, case$arguments)
  rows <- .Call(C_explain, g)$rows
  list(answer = seen[c("value", "error", "output", "seed")], rows = rows, shown = jit_explain(g))
}

remedies_in <- function(row) vapply(row$parts, `[[`, "", "remedy_of")

test_that("every row that has a remedy has a program", {
  reasons <- reason_table()
  expect_setequal(c(names(remedies), "EnteredTooOften"), reasons$id[nzchar(reasons$remedy)])
})

for (id in names(remedies)) {
  test_that(paste("following the remedy keeps the answer, and does away with the reason:", id), {
    case <- remedies[[id]]
    before <- outcome_of(case$mistake, case)
    row <- Find(function(row) id %in% remedies_in(row), before$rows)
    advice <- if (!is.null(row)) advice_of(row$parts[[match(id, remedies_in(row))]])
    expect(!is.null(row) && any(grepl(advice, before$shown$reason, fixed = TRUE)),
           paste(c("It is not earned. The reasons are:", before$shown$reason), collapse = "\n"))
    after <- outcome_of(case$remedied, case)
    expect_null(before$answer$error)
    expect_identical(after$answer, before$answer)
    # What has been moved out of the loop may keep its reason.
    loop <- Find(is_loop, as.list(body(case$remedied)))
    source <- source_of(case$remedied)
    lines <- lines_with(loop, source) + seq_along(deparse(loop)) - 1L
    inside <- Filter(function(row) line_of(row$location, source) %in% lines, after$rows)
    expect_true("compiled" %in% vapply(inside, `[[`, "", "mode"))
    expect_false(id %in% unlist(lapply(inside, remedies_in)))
  })
}

test_that("a loop that is entered too often is compiled with its caller", {
  total <- function(n) {
    s <- 0
    for (i in n) s <- s + i
    s
  }
  g <- jit(total, when = "hot")
  for (k in 1:2000) g(k)
  skip_if_not(any(grepl("try: jit() the function", jit_explain(g)$reason, fixed = TRUE)),
              "The machine is too busy for so short a loop.")
  expect_fast(function(n) {
    s <- 0
    for (k in seq_len(n)) s <- s + total(k)
    s
  }, list(2000L))
})

test_that("no advice is given that would change the answer, or that the user has declined", {
  local_threads(1L)
  frame <- structure(data.frame(a = 1:200), class = c("\u00e9", "data.frame"))
  programs <- list(
    program_of(quote(y[i] <- z$a[i])), program_of(quote(y[i] <- exp(x[i]))),
    program_of(quote(y[i] <- sample(x, 1L, prob = x, useHash = FALSE))),
    program_of(quote(y[i] <- mean(x, trim = 0.1))), program_of(quote(s <- s * x[i] %% 7 + 1)),
    program_of(quote(y[i] <- rnorm(1L) + rpois(1L, x[i]))), program_of(quote(y[i] <- Sys.getpid())),
    program_of(quote(y[i] <- nchar(deparse(x[i])))),
    function(x, z) for (i in 1:3) UseMethod("area")
  )
  for (f in programs) {
    g <- jit(f)
    observe(g, list(abs(wave(200L)), z = frame))
    expect_gt(nrow(jit_explain(g)), 0L)
    expect_false(any(grepl("try:", jit_explain(g)$reason, fixed = TRUE)), deparse1(body(f)))
  }
})

explained <- function(..., argument = wave(200L)) {
  g <- jit(with_source(...))
  g(argument)
  jit_explain(g)
}

test_that("the line that keeps a loop on one thread is named", {
  rows <- explained(
    "function(x) {", "total <- 0", "for (i in seq_along(x)) {", "term <- x[i]^2",
    "total <- total + term", "}", "total", "}"
  )
  expect_match(rows$reason, "^one thread: `total` is carried.*[(]line 5[)]; try: store the terms")
  expect_output(print(rows), "\n  >   try: store the terms of `total`")
})

test_that("each kind of code is blamed on its own line, and not on one that looks like it", {
  reason_with <- function(...) {
    rows <- explained(
      "function(x, s = 0) { y <- x + s", "for (i in seq_along(x)) {", ..., "}", "y + s", "}"
    )
    rows$reason[rows$line == 2L]
  }
  expect_match(reason_with("u <- 2", "y[i] <- rnorm(1L)"), "numbers (line 4)", fixed = TRUE)
  expect_match(reason_with("u <- x[i]", "s <- tanh(s + u)"), "at a time (line 4)", fixed = TRUE)
  expect_match(reason_with("for (k in 1:99) if (k > i) break", "if (x[i] > 99) break", "y[i] <- 0"),
               "early (line 4)", fixed = TRUE)
})

test_that("a name is never taken for a placeholder", {
  rows <- explained(
    "function(x) {", "`%1\\\\1` <- 0", "for (e in x) `%1\\\\1` <- `%1\\\\1` + e", "`%1\\\\1`", "}"
  )
  expect_match(rows$reason, "`%1\\1` is carried", fixed = TRUE)
  expect_match(rows$reason, "(line 3); try: store the terms of `%1\\1`", fixed = TRUE)
})

test_that("a loop that keeps leaving compiled code points to where it does", {
  rows <- explained(
    "function(x) {", "d <- structure(list(x = x), class = '\\u00e9')", "for (i in seq_along(x)) {",
    "d$x[i] <- 0", "}", "d", "}"
  )
  expect_match(rows$reason[rows$line == 3L], "line 4")
  expect_match(rows$reason[rows$line == 4L], "it reads `d`", fixed = TRUE)
})

test_that("what does no harm gets no advice", {
  rows <- explained("function(x) {", "nargs()", "x * 2", "}")
  expect_match(rows$reason, "each loop is compiled by itself$")
  rows <- explained("function(x) {", "for (i in 1:300) x[i] <- 1", "x", "}")
  expect_match(rows$reason[rows$mode == "generic"], "from now on that is compiled too$")
})
