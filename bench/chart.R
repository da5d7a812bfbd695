# Draws the first table of docs/performance.md as docs/speed.svg. Run it from the top folder.

lines <- readLines("docs/performance.md")
first <- grep("^\\| Workload \\|", lines)[[1L]]
rows <- lines[(first + 2L):(grep("^\\| \\*\\*Geometric mean", lines)[[1L]] - 1L)]
cells <- do.call(rbind, strsplit(sub("^\\| ", "", rows), " *\\| *"))
ratios <- suppressWarnings(apply(cells[, 3:5], 2L, as.numeric))
by_speed <- order(ratios[, 1L], decreasing = TRUE)

series <- c("rcc, 1 thread" = "#1f6fb2", "rcc, 2 threads" = "#8fc1e9",
            "Numba, 1 thread" = "#e08a1e")
ticks <- 2^(-1:4)
x_of <- function(ratio) 150 + 104 * log2(ratio / min(ticks))
y_of <- function(row) 44 + 24 * row
bottom <- y_of(length(rows) + 1L)

label <- function(x, y, text, anchor = "middle") {
  sprintf('<text x="%.0f" y="%.0f" text-anchor="%s">%s</text>', x, y, anchor, text)
}
box <- function(from, to, y, height, colour) {
  sprintf('<rect x="%.1f" y="%.0f" width="%.1f" height="%.0f" fill="%s"/>', pmin(from, to), y,
          pmax(abs(to - from), 1), height, colour)
}
bars <- function(column) {
  ratio <- ratios[by_speed, column]
  y <- y_of(seq_along(ratio)) + 6 * (column - 1L)
  box(x_of(1), x_of(ratio), y, 6, series[[column]])[!is.na(ratio)]
}

keys <- 110 + 150 * (seq_along(series) - 1L)
writeLines(c(
  sprintf('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 690 %d" width="690"', bottom + 26),
  'font-family="sans-serif" font-size="13">',
  box(0, 690, 0, bottom + 26, "white"),
  label(110, 22, "Plain R through rcc: speed as a multiple of hand-written C++", "start"),
  box(keys, keys + 14, 38, 10, series), label(keys + 20, 48, names(series), "start"),
  box(x_of(ticks), x_of(ticks), y_of(1L) - 4, bottom - y_of(1L),
      ifelse(ticks == 1, "#333", "#ddd")),
  label(x_of(ticks), bottom + 14, ticks),
  label(100, y_of(seq_along(rows)) + 13, cells[by_speed, 1L], "end"),
  unlist(lapply(seq_along(series), bars)),
  "</svg>"
), "docs/speed.svg")
