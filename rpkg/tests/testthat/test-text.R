# Searching, changing and formatting text. Some of it is only compiled where it is repeated.

words <- c(" Pear tree ", "a", "", "fig,plum,,", "NA", "b-12", NA, "x\ty\n")
accented <- "caf\u00e9, th\u00e9"
foreign <- c(
  iconv(accented, "UTF-8", "latin1"), `Encoding<-`(accented, "unknown"),
  `Encoding<-`(accented, "bytes"), "caf\xe9"
)

# A function that has `code` in a loop.
repeated <- function(code, names = c("x", "y")) {
  arguments <- stats::setNames(rep(list(substitute()), length(names)), names)
  as.function(c(arguments, bquote({
    for (round in 1L) value <- .(code)
    value
  })), globalenv())
}

# The encodings of the strings in a value, which identical() overlooks.
marks_of <- function(f, args) {
  value <- tryCatch(suppressWarnings(do.call(f, args)), error = function(e) NULL)
  rapply(list(value), Encoding, "character", how = "list")
}

expect_text <- function(uses, usual, awkward = list()) {
  for (code in uses) {
    f <- repeated(code)
    g <- jit_anew(f, strict = TRUE)
    problems_for <- function(args, fast) {
      found <- c(differences(f, g, args), if (fast) slow_parts(g))
      if (!identical(marks_of(g, args), marks_of(f, args))) found <- c(found, "encodings differ")
      sprintf("%s for %s", found, show_value(args))
    }
    report(unlist(c(lapply(usual, problems_for, TRUE), lapply(awkward, problems_for, FALSE))), code)
  }
}

long <- rep(words, 3L)
awkward_text <- c(
  lapply(c(accented, foreign), function(text) list(c(text, long), "a")),
  list(list(long, NA_character_), list(character(), "a"), list(c(p = "ab", q = "ba"), "a"))
)

test_that("text is changed", {
  expect_text(alist(
    list(toupper(x), tolower(x), chartr("a-eP", "V-Zp", x), trimws(x), trimws(x, "left")),
    list(strrep(x, 0:2), strrep(y, NA), startsWith(x, y), endsWith(x, y), toString(x)),
    list(paste(x, NULL, y, character()), paste0(NULL, x[0L]), paste(NULL, collapse = y))
  ), list(list(long, "a")), awkward_text)
  expect_text(alist({
    substr(x, 2L, 4L) <- y
    substring(x, 3L) <- "..."
    x
  }), list(list(c(p = "", q = "ab", r = "abcdef"), "XY"), list(c(p = "a", q = "b", r = "c"), "")),
  awkward_text)
  expect_text(alist(list(intToUtf8(x, TRUE), rawToChar(as.raw(x %% 256)))),
              list(list(c(97, 233, 19990))), list(list(c(97, NA, 98)), list(c(97, 0, 98))))
})

test_that("text is searched and split", {
  expect_text(alist(
    list(grepl(y, x, fixed = TRUE), grep("^[a-f]", x, value = TRUE), gsub(", ?", "\\\\", x)),
    list(sub("([a-z]+),([a-z]+)", "\\2 \\1", x), unlist(strsplit(x, ",")), strsplit(x[1L], NULL))
  ), list(list(long, "a"), list(c(accented, long), "a")), awkward_text)
  expect_text(alist(
    list(regexpr(y, x), regmatches(x, regexpr("[0-9]+", x)), regmatches(x, gregexpr("\\w+", x)))
  ), list(list("a 12 bc", "b"), list("", "b")), list(
    list(accented, "b"), list(NA_character_, "b"), list(c(p = "a1"), "b"), list("ab", "(")
  ))
})

test_that("numbers are read from text", {
  numbers <- c("12", " -3.5e2 ", "0x1A", "", NA, "Inf", "007", "0.1", "-0", "123456789012345678")
  doubtful <- c("1x", "NA", "NaN", "2147483647.5", "-2147483648", "1e", "1 2", "1L", accented)
  expect_text(alist(list(as.numeric(x), as.integer(x[-c(6L, 10L)]), strtoi(x[-4L], 16L))),
              list(list(numbers)), lapply(doubtful, function(text) list(c(text, numbers[-1L]))))
  expect_text(alist(suppressWarnings(as.numeric(x))), list(list(c("1", "+", "NA", "1x", "2.5"))))
})

test_that("strings are ordered as R collates them", {
  expect_text(alist(
    list(sort(x), sort(x, TRUE), order(x, decreasing = TRUE), order(nchar(x), x), min(y, "B", "b"))
  ), list(
    list(long, "a"), list(c(accented, long), "C"), list(c(letters, " ", LETTERS, "a", "_"), "A")
  ), c(awkward_text, list(list(rep(c("\001", "\002", "a\001", "a"), 5L), "a"))))
  expect_fast(function(x) {
    below <- 0
    for (a in x) for (b in x) below <- below * 1.001 + (a < b) + nchar(max(a, b))
    below
  }, list(c(letters[1:9], LETTERS[1:9], "ab", "Ab", "a b", "")))
})

# Compares `code` on the arguments that `draw()` gives, of which compiled code must take a good
# share. A version that has left a case to R is replaced, lest R come to run them all.
expect_random <- function(code, draw, count) {
  set.seed(1L + as.integer(Sys.getenv("RCC_TEST_SEED", "0")))
  count <- count * as.integer(Sys.getenv("RCC_TEST_ROUNDS", "1"))
  f <- repeated(code, names(draw()))
  g <- jit_anew(f, strict = TRUE)
  run <- function(h, args) tryCatch(do.call(h, args), condition = conditionMessage)
  problems <- character()
  native <- 0L
  for (k in seq_len(count)) {
    # Each is in a vector, since a single string would get a version of its own.
    args <- lapply(draw(), function(one) if (length(one) == 1L) rep(one, 2L) else one)
    if (!identical(run(g, args), run(f, args))) problems <- c(problems, show_value(args))
    if (length(slow_parts(g)) == 0L) native <- native + 1L else g <- jit_anew(f, strict = TRUE)
  }
  report(c(problems, if (native < count / 4) sprintf("only %d were compiled", native)), code)
}

random_text <- function(parts, most) paste(sample(parts, sample(0:most, 1L), TRUE), collapse = "")

random_pattern <- function() {
  atoms <- c(
    "a", "b", "a", "B", " ", ".", "[ab]", "[^a]", "[a-c1]", "\\s", "\\w", "\\d", "\\W", "\\.", "-",
    "[[:space:]]", "[^[:alpha:] ]", "[[:punct:]]", "[]a-]", "\n", "[\\w.]", "[^[:digit:][:upper:]]"
  )
  counts <- c("", "", "", "*", "+", "+", "?", "{2}", "{1,2}", "{0,2}", "{2,}")
  row <- function() {
    n <- sample(2L, 1L)
    text <- paste0(sample(atoms, n, TRUE), sample(counts, n, TRUE), collapse = "")
    if (runif(1L) < 0.3) paste0("(", text, ")") else text
  }
  branch <- function() {
    paste0(if (runif(1L) < 0.2) "^", row(), if (runif(1L) < 0.5) row(), if (runif(1L) < 0.2) "$")
  }
  if (runif(1L) < 0.2) paste0(branch(), "|", branch()) else branch()
}

test_that("random patterns match as they do in R", {
  draw <- function() {
    parts <- c("a", "a", "b", "B", "c", " ", "1", ".", "-", "\n", "_")
    list(x = replicate(20L, random_text(parts, 7L)), p = random_pattern(), perl = runif(1L) < 0.4,
         fold = runif(1L) < 0.2)
  }
  uses <- alist(
    grepl(p[1L], x, fold[1L], perl[1L]), gsub(p[1L], "<>", x, fold[1L], perl[1L]),
    sub(p[1L], if (grepl("(", p[1L], fixed = TRUE)) "<\\1>" else "", x, fold[1L], perl[1L]),
    unlist(strsplit(x, p[1L], perl = perl[1L])), regexpr(p[1L], x, perl = perl[1L]),
    gregexpr(p[1L], x[1L], perl = perl[1L])
  )
  for (code in uses) expect_random(code, draw, 60L)
  # R's POSIX engine finds other matches here than the rules would.
  quirks <- list(
    list("cbabbbc", "(b+)([a-c1]{2,3})"), list("\tB", "^\\s{0,2}$|([ab]?)"),
    list("b-.c", "([]a-]?[^[:digit:][:upper:]])[^a][^[:space:]]?"),
    list("c1-\vb[[BbB", "(\\D{0,})[^[:space:]]{3,}")
  )
  for (args in quirks) expect_text(alist(sub(y, "<>", x)), list(), list(args))
})

test_that("random formats are filled in as they are in R", {
  draw_for <- function(conversions, values) {
    function() {
      field <- paste0(
        "%", sample(c("", "", "", "", "-", "-", "0", "+", " "), 1L), sample(c("", "1", "7"), 1L),
        sample(c("", "", "", ".0", ".2", ".12"), 1L), sample(conversions, 1L)
      )
      list(x = sample(values, 2L), format = paste0(random_text(c("a", "%%", " "), 2L), field, "|"))
    }
  }
  code <- quote(sprintf(format[1L], x))
  reals <- c(0, -0, 1, 17, -3, 1e5, 0.125, -2.5, 1 / 3, 1e-7, 1e300, 2^31, NA, NaN, Inf, -Inf)
  expect_random(code, draw_for(c("f", "f", "e", "g", "G", "s", "d"), reals), 80L)
  expect_random(code, draw_for(c("d", "i", "x", "X", "o", "f", "s"), c(-2:2, 1e5L, 255L, NA)), 60L)
  expect_random(code, draw_for(c("d", "d", "s", "s", "f"), c(TRUE, FALSE, NA)), 30L)
  expect_random(code, draw_for("s", c(words, accented)), 30L)
  expect_text(alist(sprintf("%s: %5.1f%% of %d", x, c(a = 2.25), nchar(y))),
              list(list(c(accented, long), "a")), awkward_text)
  expect_text(alist(sprintf(y, x, 1:2)), list(list(1:2, "%d %s")),
              lapply(c("%d", "%d %d %d", "%2$d %1$d", "%*d", "%d %d %"), function(y) list(1:2, y)))
})

test_that("random texts are changed as they are in R", {
  letters_of <- function(most) random_text(c("a", "b", "c", "d", "-"), most)
  expect_random(quote(chartr(old[1L], new[1L], x)), function() {
    list(x = c("abcd-", "", NA), old = letters_of(4L), new = paste0(letters_of(3L), "W-Z"))
  }, 40L)
  expect_random(quote(`substr<-`(x, from, to, new)), function() {
    list(x = replicate(3L, letters_of(5L)), from = sample(0:6, 1L), to = sample(0:6, 1L),
         new = toupper(letters_of(3L)))
  }, 40L)
})

count_words <- function(lines, counts) {
  for (line in lines) {
    for (word in strsplit(tolower(trimws(line)), " +")[[1L]]) {
      key <- sprintf("%s:%d", paste(sort(strsplit(word, "")[[1L]]), collapse = ""), nchar(word))
      counts[key] <- if (key %in% names(counts)) counts[[key]] + 1 else 1
    }
  }
  counts
}

test_that("text is the same whichever guards fail, and whenever R collects", {
  set.seed(2L)
  lines <- replicate(12L, random_text(c("ab", "Ba", "c", " ", " "), 9L))
  expect_fast(count_words, list(lines, NULL))
  g <- jit_anew(count_words)
  expected <- g(lines, NULL)
  gctorture(TRUE)
  actual <- tryCatch(g(lines, NULL), finally = gctorture(FALSE))
  expect_identical(actual, expected)
  for (period in c(2L, 30L)) {
    local_failing_guards(period)
    expect_same(count_words, list(lines, c(a = 0)), times = 2L)
  }
})

test_that("formatting, real patterns and output leave a loop compiled", {
  g <- jit_anew(function(x) {
    tag <- function(s) regmatches(s, gregexpr("(a|b)+", s))[[1L]][1L]
    for (s in x) cat(formatC(nchar(s), width = 4L), "\n")
    for (s in x) last <- paste(tag(s), gsub("\\b(.)", "\\U\\1", s, perl = TRUE), formatC(2.5))
    last
  })
  for (k in 1:3) utils::capture.output(last <- g(c("ab", "cab ba")))
  expect_identical(last, "ab Cab Ba 2.5")
  rows <- jit_explain(g)
  expect_identical(rows$mode[startsWith(rows$code, "for (")], c("compiled", "compiled"))
  expect_identical(sum(rows$mode == "callback"), 1L)
})
