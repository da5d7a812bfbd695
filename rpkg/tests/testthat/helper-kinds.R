# A function of `x`, and of `y` if `code` mentions it.
function_for <- function(code) {
  formals <- if ("y" %in% all.vars(code)) alist(x = , y = ) else alist(x = ) # nolint
  as.function(c(formals, code), globalenv())
}

# Each of `uses` is fast for the `usual` arguments, and agrees with R for `awkward` ones.
expect_uses <- function(uses, usual, awkward = list()) {
  for (code in uses) {
    f <- function_for(code)
    g <- jit(f, strict = TRUE, math = "exact")
    problems_for <- function(args, fast) {
      args <- args[seq_along(formals(f))]
      sprintf("%s for %s", c(differences(f, g, args), if (fast) slow_parts(g)), show_value(args))
    }
    report(unlist(c(lapply(usual, problems_for, TRUE), lapply(awkward, problems_for, FALSE))), code)
  }
}
