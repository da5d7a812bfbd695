# Loops free the objects that they have done with, and no others.

# How many cells were in use at the end of a call of `g` that has made `n` objects.
cells_after <- function(g, n) {
  g(n)
  invisible(gc(reset = TRUE))
  g(n)
  gc()["Ncells", "max used"] - gc()["Ncells", "used"]
}

test_that("a loop that makes garbage holds on to little of it, in a callee too", {
  pushed <- function(stack, v) list(v, if (v %% 4L != 0L) stack)
  churn <- function(n) {
    stack <- NULL
    for (i in seq_len(n)) stack <- pushed(stack, i)
    stack
  }
  g <- jit_anew(function(n) list(churn(n), churn(n)))
  count <- 6e6L
  expect_lt(cells_after(g, count), count / 2)
  expect_length(slow_parts(g), 0L)
  expect_identical(g(100003L), list(churn(100003L), churn(100003L)))
})

test_that("what variables still refer to survives collections", {
  f <- function(n, crowd) {
    first <- crowd[[1L]]
    recent <- vector("list", 5L)
    box <- list(at = numeric(400L))
    for (i in seq_len(n)) {
      junk <- rle(rep(i, 300L))
      smooth <- zapsmall(box$at + junk$values)
      box <- modifyList(box, list(at = smooth / 2, count = i))
      if (i %% 97L == 0L) part <- box$at
      if (i %% 89L == 0L) word <- toupper(paste0("w", i))
      recent[[i %% 5L + 1L]] <- junk
      crowd[[i %% 3L + 1L]] <- list(i, smooth)
      if (i %% 200L == 0L) gc(full = FALSE)
    }
    list(first, recent, box, part, word, smooth, crowd)
  }
  without_words <- f
  body(without_words) <- do.call(substitute, list(body(f), list(toupper = quote(nchar))))
  for (each in list(f, without_words)) {
    expect_same(each, list(1500L, list(list(wave(30L)), 2, 3)), strict = FALSE)
  }
})

test_that("a loop holds on to few of the strings that it has done with", {
  g <- jit_anew(function(n) {
    total <- 0
    for (i in seq_len(n)) total <- total + nchar(paste0("string number ", i))
    total
  })
  count <- 2e6L
  expect_lt(cells_after(g, count), count / 2)
  expect_length(slow_parts(g), 0L)
})

test_that("an apply function that collects numbers releases the strings of each call", {
  f <- function(n) {
    vapply(seq_len(n), function(i) {
      sum(nchar(rev(strsplit(paste0("first", i, " second", i), " ")[[1L]])))
    }, 0L)
  }
  g <- jit_anew(f)
  count <- 6e5L
  expect_lt(cells_after(g, count), 1.5 * count)
  expect_fast(f, list(20000L))
})

test_that("the strings that variables still refer to survive collections", {
  f <- function(n, slots) {
    first <- slots[1L]
    kept <- character()
    longest <- function(i) {
      best <- ""
      for (k in 1:40) {
        word <- paste0(strrep("ab", (i + k * 7L) %% 90L), i)
        if (nchar(word) > nchar(best)) best <- word
      }
      best
    }
    for (i in seq_len(n)) {
      pair <- list(own = paste0("pair", i), parts = strsplit(paste("x", i, "y", -i), " ")[[1L]])
      if (i %% 97L == 0L) old <- pair
      if (i %% 50L == 0L) kept <- c(kept, sQuote(paste0(i, longest(i)), FALSE))
      slots[i %% 20L + 1L] <- paste(first, longest(i))
    }
    list(first, kept, old, slots)
  }
  g <- jit_anew(f, strict = TRUE)
  expected <- f(600L, paste0("slot", 1:20))
  expect_same(f, list(600L, paste0("slot", 1:20)), times = 3L)
  g(600L, paste0("slot", 1:20))
  expected <- serialize(expected, NULL) # So that it keeps none of the strings alive.
  gctorture2(1500L)
  actual <- tryCatch(g(600L, paste0("slot", 1:20)), finally = gctorture(FALSE))
  expect_identical(actual, unserialize(expected))
  expect_compiled(g)
})

test_that("an apply call that collects lists holds on to little else, and nor does a recursion", {
  peaks <- in_new_process(lapply(list(
    function(n) length(lapply(seq_len(2^n), function(v) if (length(rle(v)) > 2L) list(v))),
    function(n) {
      walk <- function(k) if (k == 0L) rle(k) else if (length(walk(k - 1L)) < 3L) walk(k - 1L)
      walk(n)
    }
  ), function(f) {
    g <- rccjit::jit(f)
    g(2L)
    invisible(gc(reset = TRUE))
    g(18L)
    cells <- gc()["Ncells", ]
    list(cells[["max used"]] - cells[["used"]], rccjit::jit_explain(g)$mode)
  }))
  for (each in peaks) {
    expect_lt(each[[1L]], 1.6e6)
    expect_false("interpreted" %in% each[[2L]])
  }
  expect_same(function(n) {
    list(lapply(seq_len(n), function(v) list(rle(rep(v, 200L)), paste(v))),
         sapply(seq_len(n), function(v) strtrim(paste(v, rle(rep(v, 200L))$lengths), 9L)))
  }, list(3000L), strict = FALSE, times = 3L)
})
