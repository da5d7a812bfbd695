# Each row of the table of reasons that has a remedy has a program that earns it, under its id.
# A program is the body of a loop over `i`, with the variables below. A second call gets past a
# rare case that the first has learnt to compile.

compiled_with <- function(step, ..., options = list(), calls = 1L) {
  f <- function(x, y = numeric(length(x)), m = matrix(x, 20L), n = length(x), s = 0, z, ...,
                unforced = n + 1) {
    NULL
  }
  delayedAssign("lazy", Sys.getpid())
  body(f) <- bquote({
    list(y, m, n)
    for (i in seq_len(n)) .(step)
    list(s, y)
  })
  g <- do.call(jit, c(list(f), options))
  x <- abs(wave(200L))
  for (k in seq_len(calls)) utils::capture.output(suppressWarnings(try(g(x, ...), silent = TRUE)))
  g
}

mistake <- function(step, ...) list(substitute(step), ...)

mistakes <- list(
  # ---- One thread
  Carried = mistake(s <- s + x[i]),
  SizeCarried = mistake(s <- c(s, x[i])),
  TypeCarried = mistake(if (x[i] > 5) z <- 0.5 else if (x[i] < 1) z <- y[i] <- z, z = 1L),
  SharesElement = mistake(y[i %/% 2 + 1] <- x[i]),
  Draws = mistake(y[i] <- rnorm(1L)),
  StopsEarly = mistake(if (x[i] > 20) break else y[i] <- 1),
  SuperAssigns = mistake(sapply(x[i], function(v) s <<- v)),
  CountUnknown = mistake(while (y[i] < x[i]) y[i] <- y[i] + 1),
  UpdatesInPlace = mistake(y[i] <- sqrt(y[i] + x[i])),
  NotParallel = mistake(y[i] <- exp(x[i]), options = list(parallel = FALSE)),
  OneThread = mistake(y[i] <- exp(x[i])),
  IterationForces = mistake(y[i] <- if (x[i] < 0) z else 1, z = quote(Sys.getpid())),

  # ---- Values
  InputHasAttributes = mistake(y[i] <- z[i], z = structure(1:200, srcref = list())),
  BindKeepsName = mistake(s <- s + sum(cbind(m, i))),
  ResultLengthsDiffer = mistake(s <- sapply(1:2, function(k) x[x > k]), calls = 3L),
  Overflows = mistake(y[i] <- i * 20000000L),
  TooLargeForInteger = mistake(y[i] <- as.integer(i * 2e7)),
  DrawTooLarge = mistake(y[i] <- rpois(1L, i * 2e7)),
  StructureDiffers = mistake(s <- if (i == 7L) m else x),
  StructureChanges = mistake(y[i] <- sapply(i, function(j) {
    for (k in seq_len(sum(j == 7L))) j <- m
    sum(j)
  })),
  RecyclesBadly = mistake(s <- c(1, 2, 3) + c(1, i)),
  OutsideDomain = mistake(y[i] <- log(x[i] - 1)),

  # ---- Names
  ComparesNamed = mistake(y[i] <- identical(z, 1), z = c(a = 1)),
  AppliesToNamed = mistake(s <- mapply(max, z, 1), z = c(a = 1, b = 2), calls = 3L),
  CombinesNamed = mistake(s <- c(s, z), z = cbind(a = 1, b = 2), calls = 3L),
  CombinesList = mistake(s <- c(list(a = i), x)),
  HoldsNamed = mistake(y[i] <- sum(rev(z) + Sys.getpid()), z = c(a = 1, b = 2)),

  # ---- Subscripts
  DropsDimension = mistake(s <- m[, 1:i]),
  SometimesDrops = mistake(y[i] <- length(dim(m[, 1:(i %% 2 + 1)])), calls = 2L),
  DropsArrayDimension = mistake(s <- z[, , 1:i], z = array(0, c(2L, 2L, 200L))),
  RangeReversed = mistake(y[i] <- sum(x[2:i])),
  StorePastEnd = mistake(y[i + (i == n)] <- i),
  SubscriptOutOfRange = mistake(y[i] <- sum(x[i - 1L])),
  SubscriptNotPositive = mistake(y[i] <- sum(x[i %% 3L - 1L]), calls = 2L),
  StoreNotPositive = mistake(s[i %% 3L * 2L - 1L] <- 1),
  StoreLeavesGap = mistake(z[600L + 2L * i] <- "b", z = rep("a", 600L), calls = 6L),
  ListStoreNotPositive = mistake(z[[n - i]] <- i, z = list(1)),
  MaskHasNA = mistake(y[i] <- length(x[z > i]), z = c(NA, 1:199)),

  # ---- Calls and arguments
  ForcesLate = mistake(y[i] <- runif(1L) + z, z = quote(Sys.getpid())),
  ForcesArgument = mistake(y[i] <- pi + z, z = 1),
  InputLazy = mistake(y[i] <- lazy),
  InputLazyDefault = mistake(if (i > n) eval(x) else x[i] <- unforced),
  ArgumentOrderMatters = mistake(y[i] <- ifelse(x[i] > 1, runif(1L), 0)),
  AppliesNameInVariable = mistake(for (k in nchar(z)) y[i] <- sapply(k, z), z = "sqrt"),
  AppliesByName = mistake(y[i] <- sapply(i, "z"), z = sqrt),
  CallsNameless = mistake(y[i] <- z[[1L]](i), z = list(sqrt)),
  ArgumentsNotTaken = mistake(y[i] <- nchar("a", foo = 2)),
  PassesArgument = mistake(y[i] <- mean(x, trim = 0.1)),
  PassesNamedArgument = mistake(y[i] <- sum(a = i, 1)),
  ArgumentsForR = mistake(y[i] <- isTRUE(all.equal(x, x, tolerance = 2))),
  Prints = mistake(cat(i)),
  OnlyRCanCall = mistake(Sys.getpid())
)

test_that("every row that has a remedy has a program", {
  reasons <- reason_table()
  # Whether a loop is given back to R for being short depends on the clock.
  expect_setequal(c(names(mistakes), "EnteredTooOften"), reasons$id[nzchar(reasons$remedy)])
})

test_that("each program earns its remedy", {
  local_threads(1L)
  for (id in names(mistakes)) {
    g <- do.call(compiled_with, mistakes[[id]], quote = TRUE)
    parts <- unlist(lapply(.Call(C_explain, g), `[[`, "parts"), recursive = FALSE)
    earned <- Find(function(part) part$remedy_of == id, parts)
    shown <- jit_explain(g)$reason
    expect(!is.null(earned) && any(grepl(advice_of(earned), shown, fixed = TRUE)),
           paste(c(sprintf("%s is not earned. The reasons are:", id), shown), collapse = "\n"))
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
  expect_match(rows$reason, "^one thread: `total` is carried.*[(]line 5[)]; try: if `total`")
  expect_output(print(rows), "\n  >   try: if `total` only adds up")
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
  expect_match(rows$reason, "(line 3); try: if `%1\\1` only adds up", fixed = TRUE)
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
