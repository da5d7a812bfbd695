words <- rep(c("pear", "a", "", "fig", "NA", "b", "plum"), 4L)
accented <- "caf\u00e9"
encodings <- c(
  accented, iconv(accented, "UTF-8", "latin1"), `Encoding<-`(accented, "unknown"), "cafe", NA
)
broken <- c(`Encoding<-`(accented, "bytes"), "caf\xe9", accented)

test_that("strings are moved about, compared and matched", {
  uses <- alist(
    list(x[2L], x[-1L], x[[3L]], rev(x), c(x, "z", NA, 1L), rep(y, 2L), matrix(x, 1L), length(x)),
    list(x == y, x != "a", x == rev(x), is.na(x), nzchar(x), is.character(x), is.numeric(x)),
    list(x %in% c("a", "fig"), y %in% x, match(rev(x), x), unique(x), setdiff(x, y)),
    list(x < y, y >= x, ifelse(nzchar(x), x, "none"))
  )
  expect_uses(uses, list(list(words, "fig")), list(
    list(c("b", NA, "a\u00e9", "b"), NA_character_), list(encodings, accented),
    list(broken, accented), list(character(), "a"), list(c(p = "a", q = "b", r = "a"), "b")
  ))
})

test_that("strings are measured, cut and joined", {
  uses <- alist(
    list(nchar(x), nchar(x, "bytes"), substr(x, 2L, 3L), substr(x, 0L, NA), substring(y, 1:5, 3:5)),
    list(paste(x, y), paste0(y, 1:3, TRUE, 0.1), paste(x, 1e5, sep = y, collapse = "|")),
    list(utf8ToInt(y), charToRaw(y), intToUtf8(rev(utf8ToInt(y))), as.character(c(1.5, NA, NaN)))
  )
  usual <- list(list(words, "fig"), list(c(NA, "\u4e16\u754c!", accented), accented))
  expect_uses(uses, usual, list(
    list(encodings, encodings[2L]), list(broken, broken[2L]), list(character(), ""),
    list(matrix(words, 4L), NA_character_)
  ))
  f <- function(x) c(paste0(x, "a"), substr(x, 3L, 4L), paste(x, collapse = ""))
  for (x in list(encodings[-2L], encodings[3:4])) {
    expect_identical(Encoding(jit(f)(x)), Encoding(f(x)))
  }
})

test_that("a string changes in a loop, and is switched on", {
  f <- function(text) {
    state <- "start"
    kept <- character()
    token <- ""
    for (i in seq_len(nchar(text))) {
      letter <- substr(text, i, i)
      state <- switch(letter, " " = , "," = "gap", "1" = "digit", "word")
      if (state != "gap") {
        token <- paste0(token, letter)
      } else if (nzchar(token)) {
        kept[length(kept) + 1L] <- token
        token <- ""
      }
    }
    list(state, kept, token)
  }
  expect_fast(f, list("to be, or 1 not"), list(""), list("na\u00efve \u4e16 x"), list("and again"))
  expect_fast(function(x) {
    all <- NULL
    for (word in x) all <- c(all, switch(word, a = "one", `NA` = "missing", fig = NULL, word))
    all
  }, list(c(words, NA)), list(c("fig", "fig")), list(character()))
})

test_that("a character vector is written in place, and restored at an exit", {
  expect_fast(function(x) {
    for (i in seq_len(length(x) %/% 2L)) {
      first <- x[i]
      x[i] <- paste(x[length(x) + 1L - i], i)
      x[length(x) + 1L - i] <- first
    }
    x[x == "a"] <- NA
    x
  }, list(words), list(matrix(words, 4L)))
  f <- function(n) {
    out <- paste0("old", seq_len(n))
    set <- function(i) {
      out[i] <<- paste0(out[i], "+")
      sqrt(5 - i %% 7L)
    }
    for (i in seq_len(n)) set(i)
    out
  }
  expect_same(f, list(40L))
  g <- jit(f)
  expected <- suppressWarnings(list(g(20L), f(20L)))[[2L]]
  gctorture(TRUE)
  actual <- tryCatch(suppressWarnings(g(20L)), finally = gctorture(FALSE))
  expect_identical(actual, expected)
  expect_same(function(x, i, v) {
    for (k in 1:2) x[i] <- v
    x
  }, list(words, 31L, "z"), list(wave(20L), 2L, "z"), list(words, 2L, 0.25), list(NULL, 1L, "z"))
})

test_that("the strings that a long loop drops are freed", {
  g <- jit(function(n) {
    s <- strrep("a", 1e5)
    for (i in seq_len(n)) s <- paste0(s, "b")
    nchar(s)
  })
  gc(reset = TRUE)
  most_used <- function() sum(utils::tail(t(gc()), 1L))
  before <- most_used()
  expect_identical(g(6000L), 106000L)
  expect_lt(most_used() - before, 450)
})

test_that("names are subscripts", {
  count <- function(counts, keys) {
    for (key in keys) counts[key] <- counts[[key]] + counts["a"]
    counts
  }
  counts <- stats::setNames(seq_len(28L), c(letters, accented, "a"))
  expect_fast(count, list(counts, c(letters, accented, "a")))
  expect_same(count, list(counts, c("b", "new")), list(counts, c("", "b")), list(1:3, "a"),
              list(counts, encodings[1:3]), list(c(a = 1), c("a", NA)))
  expect_same(function(counts, keys) {
    for (key in keys) counts[key] <- if (key %in% names(counts)) counts[key] + 1L else 1L
    counts
  }, list(integer(), words), list(NULL, words))
  m <- matrix(1:6, 2L, dimnames = list(c("a", "b"), c("x", "y", "z")))
  expect_uses(alist(list(x[y, "z"], x[y, ], x[, "x"], rownames(x), colnames(x)[2L], names(x))),
              list(list(m, "b")), list(list(m, "q"), list(unname(m), "b")))
})

keys <- c(words, accented, as.character(1:40), accented, "7")
starts <- list(list(integer(), keys), list(1:20, keys), list(c(fig = 1L, z = NA), keys))

test_that("a named vector is a dictionary", {
  others <- list(list(integer(), encodings), list(c(a = 1), c("a", NA, "b", NA)), list(NULL, keys),
                 list(structure(1:2, names = c("a", "q"), unit = "m"), keys),
                 list(table(c("a", "q")), keys), list(list(a = 1L), keys))
  counters <- list(
    function(counts, keys) {
      for (key in keys) if (is.na(counts[key])) counts[key] <- 1L else counts[[key]] <- 2L
      counts
    },
    function(counts, keys) {
      add <- function(key) counts[key] <<- match(key, names(counts), 0L) + 0.5
      for (key in keys) add(key)
      counts
    },
    function(counts, keys) {
      for (key in keys) {
        before <- counts
        found <- counts[key]
        before[paste0(key, "'")] <- 0L
        counts[key] <- length(names(before))
      }
      list(before, found, counts, counts["absent"], unname(counts[c("absent", "a")]))
    }
  )
  for (f in counters) {
    on_each(expect_adapts, f, starts)
    on_each(expect_same, f, others, times = 2L, strict = FALSE)
  }
})

test_that("a dictionary is shown to callbacks, and may start as NULL", {
  expect_same(function(counts, keys) {
    for (key in keys) {
      counts[key] <- nchar(key)
      cat(names(counts), counts[key], "\n")
    }
    counts
  }, starts[[1L]], starts[[3L]], times = 3L, strict = FALSE)
  expect_fast(function(keys) {
    upper <- NULL
    for (key in keys) if (!key %in% names(upper)) upper[key] <- paste0(key, "!")
    upper
  }, list(keys), list(character()))
})

test_that("sapply() names its result after strings", {
  expect_uses(alist(sapply(x, nchar), vapply(x, function(s) paste0(s, "!"), "", USE.NAMES = FALSE)),
              list(list(words)), list(list("a"), list(c(p = "a", q = "b")), list(character())))
})

test_that("strings that are shifted in place are shifted once, whichever guards fail", {
  for (period in 1:6) {
    local_failing_guards(period)
    expect_same(function(u) {
      n <- length(u)
      for (i in 1:3) u[2:n] <- u[-n]
      u
    }, list(letters))
  }
})

test_that("identical() compares strings", {
  accent <- "\u00e9"
  expect_fast(function(x, y) identical(x, y), list("a", "a"), list("a", "b"), list("1", 1),
              list(letters, letters), list(c("NA", NA), c(NA, "NA")), list(NULL, "a"),
              list(c(NA, accent), c(NA, accent)), list(NA, NA_character_))
  expect_same(function(x, y) identical(x, y), list(accent, iconv(accent, "UTF-8", "latin1")))
})
