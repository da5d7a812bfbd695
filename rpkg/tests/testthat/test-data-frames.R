# Data frames, factors and dates in a loop.

people <- quote(d <- data.frame(
  id = 1:12, age = wave(12L), name = letters[1:12], sex = factor(rep(c("f", "m"), 6L)),
  born = as.Date("2000-01-01") + 40 * (1:12),
  seen = as.POSIXct("2020-01-01", tz = "UTC") + 5000 * (1:12)
))

test_that("cells, rows and columns are read natively", {
  expect_native(looping(people, alist(
    d$age[i], d[i, "name"], d[i, 1], d[["age"]][i], d[[2]][[i]], d[[i, "id"]], nrow(d), ncol(d),
    dim(d), d[i, ]$age, d$absent, length(d), names(d), is.data.frame(d), d[, "id"]
  )))
  expect_native(looping(people, alist(
    d[i, ], d[c(i, 1L, i), ], d[d$id > i, c("age", "sex")], d[-i, ], subset(d, age > 0 & id > i)
  )))
  expect_native(looping(quote(d <- data.frame(a = wave(12L), b = wave(12L) / 2)), alist(
    d[i, i %% 2L + 1L], d[[i %% 2L + 1L]][i], with(d, a[i] + b[i])
  )))
})

test_that("stores are made in place, and leave the caller's frame as it was", {
  f <- repeating(NULL, alist(
    d$age[i] <- d$age[i] + i, d[i, "id"] <- 13L - i, d[["name"]][i] <- "z", d[i, 2] <- d[i, 2] / 2,
    d$sex[i] <- "f", d$born[i] <- d$born[i] + 1, d$id[c(1L, i)] <- 0L
  ), quote(list(d, attributes(d), attributes(d$sex))))
  formals(f) <- formals(function(d) NULL)
  expect_native(f, eval(people))
  expect_native(repeating(people, alist(
    d$age <- d$age + 1, d$id <- i, d[d$age > 0, "age"] <- 0
  ), quote(d)))
})

test_that("a row is stored from a list, a vector or another row", {
  expect_native(repeating(people, alist(
    d[i, c("age", "name")] <- list(i / 2, "z"), d[i, 1:2] <- c(i, 3L), d[13L - i, ] <- d[i, ]
  ), quote(list(d, attributes(d)))))
})

test_that("stores that change a frame's form are R's", {
  for (statement in alist(
    d$id[i] <- i / 2, d[i + 6L, "age"] <- 1, d$age[i + 6L] <- 1, d[i, "sex"] <- "x", d$name <- NULL,
    d[i, ] <- d[1L, ], d[i, "new"] <- i, d$age <- 1:5, d[i, "born"] <- "2001-02-03",
    d[d$id > i, "age"] <- 0, d <- d[-1L, ], d <- rbind(d, d[i, ]), d[i, "age"] <- "text",
    d[i, ] <- NA, d[i, 1:2] <- list(1:2, 3), d[i, 1:3] <- 1:2, d[i, 1:2] <- list(NULL, 1)
  )) {
    expect_like_r(repeating(people, list(statement), quote(list(d, attributes(d)))), times = 4L)
  }
})

test_that("odd subscripts give what R gives", {
  expect_like_r(looping(people, alist(
    d[i + 6L, ], d[i + 6L, "age"], d[0L, ], d[NA, ], d$ag[i], d[i, "id", drop = FALSE], d["3", ],
    d[i, -1L], d[c(TRUE, NA), "sex"], attributes(d[i, ]), d[i, ][1L, ], d[2L]
  )))
  expect_like_r(looping(quote(d <- data.frame(a = 1:12, b = 0, row.names = LETTERS[1:12])), alist(
    d[i, ], d[c(i, i), ], rownames(d[i, ]), d[LETTERS[i], "a"]
  )))
})

test_that("factors, dates and times are compared and added natively", {
  expect_native(looping(people, alist(
    d$sex[i], d$sex[i] == "m", d$sex[i] != d$sex[1L], as.integer(d$sex[i]), levels(d$sex),
    as.character(d$sex[i]), d$born[i] + 1, d$born[i] > d$born[3L], d$born[i] - d$born[1L],
    as.numeric(d$born[i] - d$born[2L]), d$seen[i] + 60, d$seen[i] <= d$seen[4L],
    difftime(d$seen[i], d$seen[1L], units = "mins") > 30, is.na(d$born[i])
  )))
  grades <- quote(x <- ordered(rep(c("lo", "mid", NA, "hi"), 3L), c("lo", "mid", "hi")))
  expect_native(looping(grades, alist(x[i] < x[2L], x[i] >= "mid", "hi" > x[i], x[i] == "lo")))
  for (zone in c("", "UTC")) {
    expect_like_r(repeating(
      bquote(now <- as.POSIXct("2020-01-01", tz = .(zone))), alist(now <- now + 60),
      quote(list(now, attributes(now)))
    ))
  }
  expect_like_r(looping(people, alist(
    d$seen[i] - d$seen[1L], d$sex[i] < "m", d$born[i] > "2000-06-01", d$sex[i] == i,
    max(d$born[i], d$born[5L]), d$born[i] + (d$born[2L] - d$born[1L]), format(d$born[i], "%m"),
    as.numeric(d$seen[i] - d$seen[1L], units = "hours"), d$sex[i, drop = TRUE], c(d$born[i], NA)
  )))
})

test_that("frames are bound by the fast path where R runs the call", {
  f <- function(rows) do.call(rbind, rows)
  rows <- lapply(1:5, function(i) data.frame(a = i, b = letters[i]))
  before <- .Call(C_count_fast_results)
  expect_like_r(f, rows, times = 1L)
  expect_gt(.Call(C_count_fast_results), before)
  expect_like_r(f, list(1:2, rows[[1L]], stop), times = 1L)
  expect_like_r(f, "no list", times = 1L)
  rbind.data.frame <- function(...) "own"
  expect_like_r(f, rows, times = 1L)
})

test_that("a method that the function defines, and never reads, is found", {
  expect_like_r(function(days) {
    format.Date <- function(x, ...) "own"
    out <- character()
    for (i in seq_along(days)) out[i] <- format(days[i], "%m")
    out
  }, as.Date("2020-01-01") + 1:5)
})

test_that("a class with methods of its own gets its own behaviour", {
  `[.own` <- function(x, i, j) "own" # nolint: object_name_linter.
  `$<-.own` <- function(x, name, value) structure(x, stored = name) # nolint: object_name_linter.
  expect_like_r(looping(
    quote(d <- structure(data.frame(a = 1:12), class = c("own", "data.frame"))),
    alist(d[i, "a"], nrow(d), d$a[i] <- 0L), quote(d)
  ))
  dim.data.frame <- function(x) c(99L, 1L)
  Ops.Date <- function(e1, e2) .Generic
  expect_like_r(looping(people, alist(nrow(d), d$born[i] > d$born[1L])))
})

test_that("a factor is subscripted natively in a frame that the loop changes", {
  expect_native(function(d) {
    for (i in 2:nrow(d)) if (d$kind[i] != d$kind[i - 1L]) d$run[i] <- d$run[i - 1L] + 1
    d
  }, data.frame(kind = factor(c("a", "a", "b", "a", "c", "c")), run = 0))
})
