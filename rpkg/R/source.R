# Finding the line of an expression.

# Without a source reference, its lines are numbered from `first`.
text_of <- function(f, first) {
  srcref <- attr(f, "srcref")
  text <- if (!is.null(srcref)) tryCatch(as.character(srcref), condition = function(e) NULL)
  if (is.null(parse_data(text))) {
    list(text = deparse(if (is_block(f)) body(f) else f), first = first)
  } else {
    list(text = text, first = srcref[[1L]])
  }
}

parse_data <- function(text) {
  if (length(text) == 0L) return(NULL)
  old <- options(keep.parse.data = TRUE)
  on.exit(options(old))
  tryCatch(utils::getParseData(parse(text = text, keep.source = TRUE)), error = function(e) NULL)
}

# The text of a function, the number of its first line, and the `lines` and `spellings` of its
# expressions, in order.
source_of <- function(f, first = 1L) {
  if (is_too_large(f)) return(list(text = abbreviate_code(f), first = first))
  source <- text_of(f, first)
  data <- parse_data(source$text)
  if (is.null(data)) return(source)
  parts <- data[!data$terminal, ]
  parts <- parts[order(parts$line1, parts$col1, -parts$line2, -parts$col2), ]
  spellings <- vapply(utils::getParseText(data, parts$id), function(text) {
    tryCatch(spell(str2lang(paste0("(", text, ")"))[[2L]]), error = function(e) "")
  }, "", USE.NAMES = FALSE)
  c(source, list(lines = source$first + parts$line1 - 1L, spellings = spellings))
}

spell <- function(code) paste(deparse(code), collapse = "\n")

# The lines of the expressions that look like `code`.
lines_with <- function(code, source) source$lines[source$spellings == spell(code)]

# The line of the `place`, which is the `occurrence`-th expression that looks like it.
line_of <- function(location, source, otherwise = source$first) {
  lines <- lines_with(location$place, source)
  found <- location$occurrence > 0L && length(lines) > 0L
  if (found) lines[[min(location$occurrence, length(lines))]] else otherwise
}

abbreviate_code <- function(code, width = 60L) {
  lines <- trimws(deparse(code, width.cutoff = 500L, nlines = 2L))
  text <- lines[[1L]]
  if (nchar(text) > width) {
    paste(substr(text, 1L, width - 4L), "...")
  } else if (length(lines) > 1L) {
    paste(text, "...")
  } else {
    text
  }
}
