# The total weight of all solutions to the n-queens puzzle, by backtracking with <<-.
f <- function(n, weight) {
  file <- logical(n)
  rising <- logical(2 * n)
  falling <- logical(2 * n)
  place <- function(row, sum) {
    if (row > n) return(sum)
    total <- 0
    for (col in 1:n) {
      if (file[col] || rising[row + col] || falling[row - col + n]) next
      file[col] <<- TRUE
      rising[row + col] <<- TRUE
      falling[row - col + n] <<- TRUE
      total <- total + place(row + 1, sum + weight[row, col])
      file[col] <<- FALSE
      rising[row + col] <<- FALSE
      falling[row - col + n] <<- FALSE
    }
    total
  }
  place(1, 0)
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- 10 + round(log(scale) / log(5.5))
  list(n = n, weight = matrix(runif(n * n), n, n))
}

independent <- FALSE
