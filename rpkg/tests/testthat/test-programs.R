# Set RCC_TEST_PROGRAMS and RCC_TEST_SEED for a longer, or another, search.
for (kind in names(grammars)) {
  test_that(paste("random programs agree with R:", kind), {
    count <- as.integer(Sys.getenv("RCC_TEST_PROGRAMS", "50"))
    first <- as.integer(Sys.getenv("RCC_TEST_SEED", "0"))
    for (seed in first + seq_len(count)) expect_random_program(kind, seed)
  })
}
