library(smoothers)
Sys.setenv(RCC_EXPLAIN = "true")

seeded <- function(call) {
  set.seed(1)
  who <- capture.output(value <- call, type = "message")
  list(who = who, result = list(value, runif(1)))
}

# Integers are not what was declared, so R runs those calls.
whole <- c(3L, 1L, NA, 4L, 1L, 5L)
in_c <- seeded(local_level(as.double(whole), 2, 0.5))
in_r <- seeded(local_level(whole, 2, 0.5))
stopifnot(in_c$who == "local_level: C", startsWith(in_r$who, "local_level: R"),
          identical(in_c$result, in_r$result))

in_c <- seeded(kernel_smooth(as.double(1:900), sin(1:900), 3))
in_r <- seeded(kernel_smooth(1:900, sin(1:900), 3))
stopifnot(in_c$who == "kernel_smooth: C", startsWith(in_r$who, "kernel_smooth: R"),
          identical(in_c$result, in_r$result))
