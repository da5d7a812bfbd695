# Vectors that are changed in place, deep inside a list.

chains <- function(n, rows) {
  lapply(seq_len(n), function(k) list(at = k, draws = matrix(0, rows, 3L)))
}

test_that("rows, columns and cells of a long matrix are stored without a copy", {
  expect_fast(function(all, n) {
    for (i in seq_len(n)) {
      for (k in seq_along(all)) {
        all[[k]]$draws[i, ] <- c(i, k, all[[k]]$at)
        all[[k]]$draws[c(1L, n), 2L] <- i
        all[[k]][["draws"]][[i, 3L]] <- all[[k]]$draws[i, 1L] / 2
      }
    }
    all
  }, list(chains(3L, 400L), 400L))
})

test_that("what a variable has taken out of the list stays as it was", {
  expect_same(function(all, n) {
    for (i in seq_len(n)) {
      one <- all[[1L]]
      draws <- all[[2L]]$draws
      both <- lapply(all, function(chain) chain$draws)
      whole <- all
      for (k in seq_along(all)) all[[k]]$draws[i, ] <- i + sum(one$draws, draws, both[[k]])
      all[[3L]]$draws[] <- rev(all[[3L]]$draws)
    }
    list(all, one, draws, both, whole)
  }, list(chains(3L, 8L), 8L), list(rep(chains(1L, 8L), 3L), 8L), strict = FALSE)
})

test_that("a store that R would refuse, or that changes the vector's form, is R's", {
  f <- function(all, at, v) {
    for (i in 1:20) all[[1L]]$x[at] <- v
    all
  }
  all <- list(list(x = 1:4))
  expect_same(f, list(all, 1:2, 0.5), list(all, c(1, NA), 1:2), list(all, 4:5, 1L),
              list(all, 0, 1L), list(all, 1:3, 1:2), list(all, -1, 7L),
              list(all, TRUE, integer()), strict = FALSE)
})

test_that("the list may be replaced between such stores", {
  g <- jit_anew(function(crowd, n) {
    for (step in seq_len(n)) {
      for (i in seq_along(crowd)) crowd[[i]]$at[2L] <- crowd[[i]]$at[2L] + i
      crowd <- Filter(function(member) member$at[2L] < 200, crowd)
    }
    crowd
  })
  crowd <- rep(list(list(at = numeric(600L))), 30L)
  expect_identical(vapply(g(crowd, 20L), function(member) member$at[2L], 0), 20 * 1:9)
  expect_length(slow_parts(g), 0L)
  expect_identical(crowd, rep(list(list(at = numeric(600L))), 30L))
})

test_that("fields come and go without a call of R", {
  expect_fast(function(crowd) {
    for (i in seq_along(crowd)) {
      member <- crowd[[i]]
      member$seen <- i
      member$age <- NULL
      member[[length(member) + 1L]] <- "more"
      crowd[[i]] <- member
    }
    crowd
  }, list(rep(list(list(age = 1, at = 2), list(at = 3)), 10L)))
})
