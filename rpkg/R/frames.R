# The row names of some rows of a data frame, as R stores them. R's own method makes them unique,
# and decides when they are compact.
selected_row_names <- function(row_names, rows) {
  frame <- structure(list(), names = character(), row.names = row_names, class = "data.frame")
  .row_names_info(`[.data.frame`(frame, rows, , drop = FALSE), 0L)
}
