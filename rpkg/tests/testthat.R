library(testthat)
library(rccjit)

test_check("rccjit")
