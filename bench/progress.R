# What a progress bar adds to each iteration of a loop, under jit() and in byte code. It needs cli.

loop_with <- function(start, update) {
  eval(bquote(function(n, inner) {
    bar <- .(start)
    total <- 0
    for (i in seq_len(n)) {
      for (j in seq_len(inner)) total <- total + sqrt(i + j)
      .(update)
    }
    total
  }), globalenv())
}

library(cli)
options(cli.progress_show_after = Inf)
nowhere <- file(nullfile(), "w")
loops <- list(
  none = loop_with(NULL, NULL),
  text = loop_with(quote(txtProgressBar(0, n, style = 3L, file = nowhere)),
                   quote(setTxtProgressBar(bar, i))),
  cli = loop_with(quote(cli_progress_bar(total = n)), quote(cli_progress_update()))
)

n <- 10000
microseconds <- function(f, inner) {
  1e6 / n * min(replicate(5L, system.time(f(n, inner))[["user.self"]]))
}
compiled <- vapply(loops, function(f) microseconds(rccjit::jit(f, when = "now"), 1000), 0)
byte_code <- vapply(loops, function(f) microseconds(compiler::cmpfun(f), 0), 0)
print(digits = 2L, data.frame(
  jit_us = compiled, added_us = compiled - compiled[["none"]], added_in_byte_code_us = byte_code
))
