# Conway's game of life inside a dead border, written with integer matrix slices.
f <- function(board, generations) {
  i <- 2:(nrow(board) - 1)
  j <- 2:(ncol(board) - 1)
  for (g in seq_len(generations)) {
    near <- board[i - 1, j - 1] + board[i - 1, j] + board[i - 1, j + 1] + board[i, j - 1] +
      board[i, j + 1] + board[i + 1, j - 1] + board[i + 1, j] + board[i + 1, j + 1]
    board[i, j] <- as.integer(near == 3L | (near == 2L & board[i, j] == 1L))
  }
  board
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  board <- matrix(0L, 200, 200)
  board[2:199, 2:199] <- as.integer(runif(198^2) < 0.35)
  list(board = board, generations = round(300 * scale))
}

independent <- FALSE
