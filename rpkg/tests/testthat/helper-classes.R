# Random data frames, factors and dates, and calls on them, for the tests of fast paths.

one_of <- function(...) ...elt(sample.int(...length(), 1L))
seldom <- function(unusual, usual, odds = 0.12) if (stats::runif(1L) < odds) unusual else usual
some_of <- function(x, n) x[sample.int(length(x), n, replace = TRUE)]
with_na <- function(x) seldom(`is.na<-`(x, stats::runif(length(x)) < 0.3), x, 0.25)

any_length <- function() some_of(c(0L, 1L, 1L, 2L, 3L, 3L, 4L, 6L, 12L), 1L)
any_words <- function(n) {
  some_of(seldom(c("", "NA", "NaN", "a b", "\u00e9", iconv("\u00e9", "UTF-8", "latin1"), "1"),
                 c("a", "b", "B", "c", "ab")), n)
}
any_numbers <- function(n) {
  x <- one_of(round(stats::rnorm(n) * 3), stats::rnorm(n) * 100, some_of(-1:5, n), seq_len(n),
              some_of(c(TRUE, FALSE), n))
  with_na(seldom(some_of(c(NaN, Inf, -0, 0, 1e5, 0.1 + 0.2, 0.3, .Machine$integer.max), n), x))
}
any_factor <- function(n) {
  x <- with_na(any_words(n))
  one_of(factor(x), factor(x, c("c", "a", "b", "z")), factor(x, c("c", "a", "b", "z")),
         factor(x, c("a", "b", "c"), ordered = TRUE), seldom(addNA(x), rep(factor(x), 1L), 0.3))
}
any_dates <- function(n) {
  days <- one_of(18000 + some_of(0:9, n), round(stats::runif(n, -4e4, 4e4)))
  .Date(with_na(seldom(one_of(as.integer(days), days + 0.5, days * 100), days, 0.2)))
}
any_times <- function(n, zone = one_of("UTC", "UTC", "UTC", "", NULL, "Asia/Tokyo")) {
  x <- 1.6e9 + one_of(some_of(0:100, n), stats::runif(n, 0, 1e4), stats::runif(n, -2e9, 1e8))
  x <- .POSIXct(with_na(seldom(as.integer(x), x)), zone)
  seldom(x + 0, x, 0.3)
}
any_spans <- function(n) {
  x <- .difftime(with_na(seldom(some_of(1:3, n), one_of(some_of(1:5 + 0, n), stats::rexp(n)))),
                 one_of("days", "days", "mins", "secs", "weeks"))
  seldom(x * 1L, x, 0.3)
}
any_temporal <- function(n) one_of(any_dates, any_dates, any_times, any_spans)(n)
any_classed <- function(n) one_of(any_factor, any_temporal)(n)
with_names <- function(x) {
  stats::setNames(x, seldom(any_words(length(x)), sample(c(letters, LETTERS), length(x)), 0.3))
}
any_vector <- function(n) {
  x <- one_of(any_numbers(n), any_numbers(n), with_na(any_words(n)), any_classed(n))
  seldom(with_names(x), x, 0.06)
}
any_column <- function(n) {
  seldom(one_of(as.list(seq_len(n)), matrix(seq_len(2L * n), n, 2L), I(seq_len(n)),
                as.complex(seq_len(n))), any_vector(n), 0.04)
}

any_frame <- function(n = any_length(), column = any_column,
                      width = seldom(0L, one_of(1L, 2L, 3L))) {
  d <- lapply(seq_len(width), function(k) column(n))
  names(d) <- seldom(some_of(c("x", "", "a b", NA, "\u00e9", "if", "row.names"), width),
                     c("x", "y", "zz")[seq_len(width)], 0.06)
  rows <- one_of(.set_row_names(n), .set_row_names(n), .set_row_names(n), seq_len(n),
                 sample.int(20L, n), sample(c(letters, "1", "a.1", "NA"), n))
  d <- one_of(structure(d, class = "data.frame", row.names = rows),
              structure(d, row.names = rows, class = "data.frame"))
  seldom(one_of(structure(d, note = 1), `[<-`(d, "w", value = logical(n))), d, 0.06)
}
any_numeric_frame <- function(...) any_frame(column = any_numbers, ...)

any_positions <- function(n, labels = NULL) {
  some <- some_of(seq_len(max(n, 1L)), one_of(1L, 1L, 2L, 5L))
  seldom(one_of(NA, n + 1, c(-1, 1), 0, -0.5, NULL, integer(), TRUE, c(TRUE, FALSE), "z", -99,
                matrix(1L), factor("b"), c(a = 1), c(1, NA), c(0, 1)),
         one_of(some, some + 0, some + 0.5 * (some > 1), -some, seq_len(n),
                stats::runif(n) < 0.5, if (is.character(labels)) labels[some] else some), 0.2)
}
any_rows <- function(d) any_positions(nrow(d), attr(d, "row.names"))
any_columns <- function(d) any_positions(length(d), names(d))
any_name <- function(d) one_of("x", "y", "new", seldom("", "z"), 1, length(d) + 1L)

# Mostly a value that fits where `x` is.
values_like <- function(x, n) {
  seldom(one_of(any_vector(n), NA, any_words(n)), if (NROW(x) > 0L) some_of(x, n) else x, 0.3)
}
frame_like <- function(d, n = any_length()) {
  if (min(dim(d)) == 0L || anyNA(names(d))) return(d)
  rows <- d[some_of(seq_len(nrow(d)), n), , drop = FALSE]
  if (is.factor(rows[[1L]])) rows[[1L]] <- one_of(rows[[1L]], any_factor(n), any_words(n))
  if (!is.object(d[[1L]])) rows[[1L]] <- values_like(rows[[1L]], n)[seq_len(n)]
  seldom(rows, `row.names<-`(rows, NULL), 0.3)
}
any_format <- function() {
  fields <- c("%Y", "%m", "%d", "%j", "%u", "%w", "%y", "%U", "%W", "%V", "%H", "%M", "%S", "%F",
              "%T", "%a", "%A", "%b", "%B", "-", " at ")
  paste(some_of(seldom(c("%", "%%", "%OS3", "%Z", "\u00e9", ""), fields), one_of(1L, 3L)),
        collapse = "")
}

empty <- function() quote(expr = ) # nolint: spaces_inside_linter.
# A list of arguments, in which some of those in `options` are included.
optionally <- function(given, ...) c(given, list(...)[stats::runif(...length()) < 0.3])
two <- function(first, second) {
  n <- any_length()
  x <- first(n)
  both <- list(x, second(x, one_of(1L, n, n, seldom(2L, 1L))))
  seldom(rev(both), both, 0.25)
}
operands <- function() {
  one_of(
    two(any_classed, values_like),
    two(any_temporal, function(x, n) seldom(one_of("2019-04-18", any_temporal(n)), any_numbers(n))),
    two(any_factor, function(x, n) with_na(any_words(n))),
    two(any_dates, function(x, n) any_spans(n)),
    two(any_numeric_frame, function(d, n) {
      one_of(any_numbers(n), any_numbers(length(d)), any_numeric_frame(nrow(d), width = length(d)))
    })
  )
}

# For each group of functions, what makes a list of arguments for one of them.
argument_makers <- list(
  "[" = function(d = any_frame(), x = any_classed(any_length())) {
    one_of(list(d, any_columns(d)), list(x, any_positions(length(x))),
           optionally(list(d, any_rows(d), empty()), drop = one_of(TRUE, FALSE)),
           optionally(list(d, empty(), any_columns(d)), drop = one_of(TRUE, FALSE)),
           optionally(list(d, any_rows(d), any_columns(d)), drop = one_of(TRUE, FALSE)))
  },
  "[[" = function(d = any_frame(), x = any_classed(3L)) {
    one_of(list(d, any_name(d)), list(d, any_rows(d), any_name(d)), list(x, any_positions(3L)))
  },
  "[<-" = function(d = any_frame(), x = any_classed(any_length())) {
    i <- one_of(any_rows(d), 1L, nrow(d) + 1L)
    n <- seldom(2L, 1L, 0.3)
    one_of(list(d, i, 1L, value = values_like(if (length(d) > 0L) d[[1L]], n)),
           list(d, i, any_columns(d), value = any_vector(one_of(1L, 1L, 2L, 4L))),
           list(d, i, empty(), value = one_of(identity, as.list)(frame_like(d, n))),
           list(any_numeric_frame(3L, width = 2L), 1:2, empty(), value = any_numbers(2L * n)),
           c(list(d), if (n == 1L) list(empty()), list(any_name(d), value = any_vector(nrow(d)))),
           list(d, empty(), any_name(d), value = any_vector(n)),
           list(x, any_positions(length(x)), value = values_like(x, n)))
  },
  "[[<- $<-" = function(d = any_frame()) {
    list(d, any_name(d), value = seldom(NULL, any_column(one_of(1L, 2L, nrow(d), nrow(d)))))
  },
  "head tail" = function() {
    optionally(list(one_of(any_frame(), any_classed(4L))), n = one_of(1, 0, -1, 3L, 99))
  },
  "data.frame cbind" = function(n = any_length()) {
    given <- lapply(seq_len(one_of(0L, 1L, 2L, 3L)), function(k) {
      any_column(one_of(n, n, 1L, seldom(2L, n)))
    })
    names(given) <- some_of(seldom(c("a b", "if", ".1", "x", "row"), letters), length(given))
    given <- append(given, seldom(list(any_frame(seldom(1L, n))), NULL, 0.5), one_of(0L, 3L))
    c(given, seldom(optionally(NULL, stringsAsFactors = one_of(TRUE, FALSE), row.names = NULL,
                               check.names = FALSE), NULL, 0.5))
  },
  "as.data.frame" = function() {
    labels <- one_of(NULL, list(NULL, any_words(3L)), list(c("a", "b"), NULL))
    optionally(list(one_of(any_frame(), as.list(any_frame()), list(a = 1:2, b = any_vector(1L)),
                           matrix(any_numbers(6L), 2L, dimnames = labels))),
               stringsAsFactors = TRUE)
  },
  "rbind" = function(d = any_frame()) {
    given <- c(list(d), lapply(seq_len(one_of(0L, 1L, 1L, 3L)), function(k) {
      seldom(one_of(NULL, data.frame(), as.list(frame_like(d, 1L)), unname(c(frame_like(d, 1L))),
                    rev(frame_like(d)), any_frame(), any_vector(length(d))), frame_like(d), 0.3)
    }))
    given <- seldom(c(one_of(list(NULL), list(data.frame())), given), given)
    seldom(stats::setNames(given, some_of(c("", letters), length(given))), given, 0.25)
  },
  "dim nrow ncol NROW NCOL rownames row.names colnames as.list" = function() list(any_frame()),
  "length names class is.na as.integer" = function() list(one_of(any_frame, any_classed)(2L)),
  "$" = function(d = any_frame()) list(d, one_of("x", "y", "z")),
  "rownames<- row.names<- colnames<- names<-" = function(n = one_of(1L, 2L, 3L)) {
    list(any_frame(n), value = one_of(NULL, sample(letters, n), any_words(n), seq_len(n)))
  },
  "as.matrix" = function() list(seldom(any_frame(), any_numeric_frame())),
  "rowSums rowMeans colSums colMeans prod" = function() {
    optionally(list(any_numeric_frame()), na.rm = TRUE)
  },
  "unlist" = function() optionally(list(any_numeric_frame(one_of(1L, 2L))), use.names = FALSE),
  "as.numeric as.double" = function() {
    one_of(list(any_numeric_frame(1L)), list(any_classed(2L)),
           list(any_spans(2L), units = one_of("secs", "hours", "days", "auto")))
  },
  "+ - * / ^ %% %/% == != < <= > >=" = operands,
  "sum min max range" = function() {
    optionally(one_of(list(any_numeric_frame()), list(any_temporal(any_length())),
                      two(any_temporal, values_like)), na.rm = TRUE)
  },
  "factor" = function(x = any_vector(any_length())) {
    optionally(list(x), levels = one_of(unique(as.vector(x)), c("c", "a"), 0:3, c(1, 1e5, 2)),
               labels = one_of(c("p", "q"), 4:1), ordered = one_of(TRUE, FALSE))
  },
  "as.factor droplevels levels nlevels as.character rev diff" = function() {
    list(one_of(any_vector, any_classed, any_classed)(any_length()))
  },
  "cut" = function() {
    optionally(list(any_numbers(6L), seldom(one_of(3, c(2, 0, 1)), one_of(c(-Inf, 0, 2.5), 0:2))),
               labels = one_of(FALSE, c("low", "high"), c("same", "same")), right = FALSE,
               include.lowest = TRUE, ordered_result = TRUE)
  },
  "match %in%" = function() two(any_factor, function(x, n) one_of(any_vector(n), any_words(3L))),
  "table" = function(n = any_length()) {
    optionally(list(any_vector(n)), by = any_vector(n), any_factor(seldom(2L, n)))
  },
  "split" = function(n = any_length()) {
    list(one_of(any_frame, any_column)(n), one_of(any_vector, any_factor)(seldom(2L, n)))
  },
  "unsplit" = function(f = one_of(any_factor, any_words)(6L)) {
    list(split(one_of(any_vector, any_frame)(6L), seldom(rev(f), f)), f)
  },
  "tapply" = function(n = any_length()) {
    by <- one_of(any_vector(n), any_factor(n), list(any_words(n), b = any_factor(n)))
    optionally(list(seldom(any_vector, any_numbers)(n), by,
                    one_of(sum, mean, max, length, stats::median, range)), na.rm = TRUE)
  },
  "ave" = function(n = any_length()) {
    optionally(list(any_numbers(n), one_of(any_vector, any_words)(n)),
               FUN = one_of(sum, cumsum, length, range))
  },
  "unique duplicated" = function() list(one_of(any_frame, any_classed)(any_length())),
  "order" = function(n = any_length()) {
    optionally(list(any_classed(n)), any_vector(n), decreasing = TRUE)
  },
  "sort" = function(x = any_classed(any_length())) {
    optionally(list(one_of(x, table(x), table(any_words(9L)))), decreasing = TRUE)
  },
  "mean" = function() optionally(list(any_temporal(any_length())), na.rm = TRUE),
  "c" = function() two(any_temporal, values_like),
  "rep" = function() optionally(list(any_classed(any_length())), 2, each = 2L, length.out = 3),
  "difftime" = function() {
    optionally(two(one_of(any_dates, any_times), values_like),
               units = one_of("secs", "mins", "hours", "days", "weeks", "day"))
  },
  "format strftime" = function(x = one_of(any_dates, any_times)(any_length())) {
    one_of(list(x), list(x, any_format()), list(x, format = any_format()))
  },
  "weekdays months" = function() optionally(list(one_of(any_dates, any_times)(3L)), TRUE),
  "as.Date" = function(text = format(any_dates(any_length()))) {
    one_of(optionally(list(seldom(c(text, one_of("2021-02-30", "", "2020/1/2")), text)),
                      format = one_of("%Y-%m-%d", "%Y-%d-%m")),
           list(any_numbers(2L), origin = one_of("1970-01-01", "1899-12-30", any_dates(1L))),
           list(one_of(NA, any_dates(2L), any_times(2L))))
  },
  "seq" = function() {
    list(one_of(any_dates(1L), as.Date("2020-01-31")), length.out = one_of(0, 2, 14L),
         by = one_of("month", "-1 month", "3 months", "year", "quarter", "day", 7))
  }
)

# All that R can tell of a value: also the order of attributes, and the form of row names.
anatomy <- function(x) {
  parts <- attributes(x)
  if (is.data.frame(x)) parts$row.names <- .row_names_info(x, 0L)
  attributes(x) <- NULL
  list(if (is.list(x)) lapply(x, anatomy) else x, lapply(parts, anatomy))
}

outcome_of <- function(code) {
  tryCatch(anatomy(code), condition = function(signal) list(signal = conditionMessage(signal)))
}

# How the fast path for `name` differs from R in `count` random calls, and how many it has taken.
# A fast path that has R do some of the work may signal, for then R repeats the call.
try_fast_path <- function(name, make, count, run = identity) {
  f <- get(name, globalenv())
  taken <- 0L
  problems <- lapply(seq_len(count), function(k) {
    args <- tryCatch(suppressWarnings(make()), error = function(e) list(NULL))
    before <- serialize(args, NULL, version = 2L)
    result <- tryCatch(run(.Call(C_try_fast_path, name, f, args)), condition = function(e) NULL)
    if (is.null(result)) return(NULL)
    taken <<- taken + 1L
    is_intact <- identical(serialize(args, NULL, version = 2L), before)
    expected <- outcome_of(do.call(name, args))
    if (is_intact && identical(anatomy(result[[1L]]), expected, num.eq = FALSE)) return(NULL)
    list(name = name, args = args, actual = result[[1L]])
  })
  list(taken = taken, problems = Filter(Negate(is.null), problems))
}
