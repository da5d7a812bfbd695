# Set RCC_TEST_PROGRAMS and RCC_TEST_SEED for a longer, or another, search.
count <- as.integer(Sys.getenv("RCC_TEST_PROGRAMS", "16"))
first <- as.integer(Sys.getenv("RCC_TEST_SEED", "0"))

for (kind in names(grammars)) {
  test_that(paste("random programs agree with R:", kind), {
    compiled <- vapply(first + seq_len(count), expect_random_program, 0, kind = kind)
    expect_gt(mean(compiled), 0.5)
  })

  test_that(paste("they do so when guards fail at random:", kind), {
    local_failing_guards(12L)
    for (seed in first + count + seq_len(count %/% 4L)) expect_random_program(kind, seed)
  })
}

test_that("a wrong answer is found, and reported as a small program", {
  forgets_rev <- function(f, ...) {
    environment(f) <- list2env(list(rev = identity), parent = environment(f))
    f
  }
  fails <- function(seed) !is.null(random_failure("copies", seed, forgets_rev))
  size_of <- function(seed) {
    length(all.names(code_of(random_program("copies", seed)$tree, grammars$copies)))
  }
  seed <- Find(function(seed) size_of(seed) > 100L && fails(seed), 1:200)
  failure <- random_failure("copies", seed, forgets_rev)
  code <- str2lang(paste(failure[which(failure == "{"):which(failure == "}")], collapse = "\n"))
  expect_identical(sum(all.names(code) == "rev"), 1L)
  expect_lt(length(all.names(code)), 35L)
})
