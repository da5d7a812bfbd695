# The engine of the package's vignette, so that installing and checking it need no other package.
#
# It reads the little of R Markdown that the vignette uses: headings, paragraphs, `code`, and chunks
# that are run with their output shown.

# A list of blocks, each with its `text` and whether it `is_code`.
vignette_blocks <- function(file) {
  lines <- readLines(file, encoding = "UTF-8")
  lines <- lines[-seq_len(match("-->", lines))] # The comment that holds R's metadata.
  is_fence <- startsWith(lines, "```")
  is_code <- cumsum(is_fence) %% 2L == 1L
  is_gap <- is_fence | (!is_code & !nzchar(lines))
  lapply(unname(split(which(!is_gap), cumsum(is_gap)[!is_gap])), function(rows) {
    list(text = lines[rows], is_code = is_code[[rows[[1L]]]])
  })
}

as_html <- function(lines) {
  gsub("<", "&lt;", gsub("&", "&amp;", paste(lines, collapse = "\n"), fixed = TRUE), fixed = TRUE)
}

prose_as_html <- function(lines) {
  level <- attr(regexpr("^#*", lines[[1L]]), "match.length")
  tag <- if (level > 0L) paste0("h", level) else "p"
  text <- gsub("`([^`]+)`", "<code>\\1</code>", sub("^#+ ", "", as_html(lines)))
  sprintf("<%s>%s</%s>", tag, text, tag)
}

chunk_as_html <- function(lines, scope) {
  code <- parse(text = lines, keep.source = TRUE)
  output <- utils::capture.output(source(exprs = code, local = scope, print.eval = TRUE))
  sprintf("<pre>%s</pre>", as_html(c(lines, trimws(sprintf("#> %s", output), "right"))))
}

product_of <- function(file, extension) sub("[.]Rmd$", extension, basename(file))

weave_vignette <- function(file, ...) {
  blocks <- vignette_blocks(file)
  scope <- new.env(parent = globalenv())
  parts <- vapply(blocks, function(block) {
    if (block$is_code) chunk_as_html(block$text, scope) else prose_as_html(block$text)
  }, "")
  head <- c(
    "<!DOCTYPE html>", "<meta charset=\"utf-8\">", gsub("h1>", "title>", parts[[1L]], fixed = TRUE),
    "<style>body { max-width: 52em; margin: 2em auto; font: 16px/1.5 sans-serif }",
    "pre { background: #f4f4f4; padding: 0.7em; overflow-x: auto }</style>"
  )
  writeLines(c(head, parts), product_of(file, ".html"), useBytes = TRUE)
  product_of(file, ".html")
}

tangle_vignette <- function(file, ...) {
  chunks <- Filter(function(block) block$is_code, vignette_blocks(file))
  writeLines(unlist(lapply(chunks, `[[`, "text")), product_of(file, ".R"), useBytes = TRUE)
  product_of(file, ".R")
}
