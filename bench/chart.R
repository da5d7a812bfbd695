# Draws the table of sets in docs/performance.md as docs/speed.svg. Run it from the top folder.

lines <- readLines("docs/performance.md")
lines <- lines[-seq_len(grep("^\\| Set \\|", lines) + 1L)]
rows <- lines[seq_len(match("", lines) - 1L)]
cells <- do.call(rbind, strsplit(sub("^\\| ", "", rows), " *\\| *"))
ratios <- apply(cells[, 4:7], 2L, as.numeric)

series <- c("1 thread" = "#1f6fb2", "2 threads" = "#8fc1e9", "Worst to best, 1 thread" = "#555")
ticks <- 2^(-3:3)
x_of <- function(ratio) 230 + 72 * log2(ratio / min(ticks))
y_of <- function(row) 30 + 40 * row
tops <- y_of(seq_along(rows))
bottom <- y_of(length(rows) + 1L)

label <- function(x, y, text, anchor = "middle") {
  sprintf('<text x="%.0f" y="%.0f" text-anchor="%s">%s</text>', x, y, anchor, text)
}
box <- function(from, to, y, height, colour) {
  sprintf('<rect x="%.1f" y="%.0f" width="%.1f" height="%.0f" fill="%s"/>', pmin(from, to), y,
          pmax(abs(to - from), 1), height, colour)
}

keys <- 230 + 110 * (seq_along(series) - 1L)
writeLines(c(
  sprintf('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 690 %d" width="690"', bottom + 26),
  'font-family="sans-serif" font-size="13">',
  box(0, 690, 0, bottom + 26, "white"),
  label(230, 22, "Plain R through rcc: speed as a multiple of hand-written C++", "start"),
  box(keys, keys + 14, c(38, 38, 42), c(10, 10, 2), series),
  label(keys + 20, 48, names(series), "start"),
  box(x_of(ticks), x_of(ticks), y_of(1L) - 4, bottom - y_of(1L),
      ifelse(ticks == 1, "#333", "#ddd")),
  label(x_of(ticks), bottom + 14, ticks),
  label(215, tops + 11, cells[, 1L], "end"),
  label(215, tops + 26, paste("tuned on", tolower(cells[, 3L])), "end"),
  box(x_of(1), x_of(ratios[, 1L]), tops, 10, series[[1L]]),
  box(x_of(1), x_of(ratios[, 2L]), tops + 10, 10, series[[2L]]),
  box(x_of(ratios[, 3L]), x_of(ratios[, 4L]), tops + 24, 2, series[[3L]]),
  "</svg>"
), "docs/speed.svg")
