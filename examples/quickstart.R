# Speeds up ordinary R and numeric code, checks each against R, and shows where the time went.
#
#   utils/run examples/quickstart.R

library(rccjit)

# ---- A loop over a data frame

age_cohort <- function(people, years) {
  for (year in seq_len(years)) {
    for (i in seq_len(nrow(people))) {
      if (people$state[i] == "dead") next
      if (runif(1) < plogis(-9 + 0.085 * people$age[i])) people$state[i] <- "dead"
      people$age[i] <- people$age[i] + 1
    }
  }
  people
}

# ---- Strings, and an environment as a dictionary

count_words <- function(lines) {
  counts <- new.env()
  for (line in lines) {
    for (word in strsplit(tolower(line), " ", fixed = TRUE)[[1]]) {
      counts[[word]] <- if (is.null(counts[[word]])) 1L else counts[[word]] + 1L
    }
  }
  unlist(mget(sort(ls(counts)), counts))
}

# ---- A sampler whose state is a list

metropolis <- function(n, step) {
  state <- list(position = 0, accepted = 0L)
  chain <- numeric(n)
  for (i in seq_len(n)) {
    proposal <- state$position + rnorm(1, sd = step)
    if (log(runif(1)) < (state$position^2 - proposal^2) / 2) {
      state$position <- proposal
      state$accepted <- state$accepted + 1L
    }
    chain[i] <- state$position
  }
  list(chain = chain, acceptance = state$accepted / n)
}

# ---- Numeric loops, which use every core

escape_times <- function(xs, ys, limit) {
  times <- matrix(0L, length(xs), length(ys))
  for (j in seq_along(ys)) {
    for (i in seq_along(xs)) {
      x <- 0
      y <- 0
      k <- 0L
      while (k < limit && x^2 + y^2 <= 4) {
        next_x <- x^2 - y^2 + xs[i]
        y <- 2 * x * y + ys[j]
        x <- next_x
        k <- k + 1L
      }
      times[i, j] <- k
    }
  }
  times
}

show <- function(title, f, ...) {
  cat("\n", title, "\n", sep = "")
  stopifnot(jit_compare(f, ...)$identical)
}

set.seed(1)
people <- data.frame(age = runif(2000, 40, 80), state = factor("alive", c("alive", "dead")))
show("A cohort in a data frame", age_cohort, people, 10)
lines <- replicate(2e4, paste(sample(c(month.name, state.name), 10), collapse = " "))
show("Counting words", count_words, lines)
show("A Metropolis sampler", metropolis, 1e5, 2.4)
show("The Mandelbrot set", escape_times,
     seq(-2, 0.6, length.out = 300), seq(-1.2, 1.2, length.out = 200), 200)
cat("\n")
print(jit_explain(jit_compare))
