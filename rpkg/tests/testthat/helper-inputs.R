# Random inputs for the property test. A variable's name says what it holds:
#
#   x, y, z   any numbers              a, b, d   one small number
#   u, v      positive numbers         n, j      one small count
#   p         probabilities            flag      TRUE or FALSE
#   k         counts                   m, w      matrices of any numbers

ordinary_values <- function(name, type) {
  if (type == "logical") return(if (name %in% c("u", "v", "n", "j")) TRUE else c(TRUE, FALSE))
  values <- switch(name,
    u = , v = c(0.3, 1, 1.5, 2, 3, 4.25, 11),
    p = c(0.01, 0.2, 0.5, 0.75, 0.999),
    k = 0:9,
    n = , j = 1:5,
    c(-7, -2.5, -1, -0.1, 0, 0.5, 1, 1.5, 2, 3, pi, 10, 12.345)
  )
  as.vector(if (type == "integer") ceiling(values) else values, type)
}

# Huge values go only where they cannot ask for a huge result, or a long search.
awkward_values <- function(name, type) {
  huge <- name %in% c("x", "y", "z", "m", "w")
  switch(type,
    logical = c(NA, FALSE),
    integer = c(NA, 0L, -1L, if (huge) c(.Machine$integer.max, -.Machine$integer.max, 46341L)),
    double = c(
      NA, NaN, Inf, -Inf, -0, 0, -1, 2.5, -0.5,
      if (huge) c(2^31 - 1, 2^31, -2^31, 2^53 + 2, 1e308, -1e308, 5e-324, 1e-300)
    )
  )
}

pick <- function(values, size = 1L) values[sample.int(length(values), size, replace = TRUE)]

shapes <- list(1L, 3L, 40L, 100L, 0L, c(3L, 3L), c(8L, 5L))
matrix_shapes <- list(c(3L, 3L), c(8L, 5L), c(1L, 4L), c(20L, 1L), c(1L, 1L), c(0L, 2L), c(9L, 9L))

# The type and shape of each variable: what a version is compiled for. The first rounds are fixed,
# so that every case meets long doubles, single doubles and short integers.
draw_signature <- function(names, round) {
  count <- length(names)
  if (round <= 3L) {
    types <- rep(c("double", "double", "integer")[[round]], count)
    forms <- rep(list(c(100L, 1L, 3L)[[round]]), count)
    grid <- matrix_shapes[c(2L, 1L, 1L)[[round]]]
  } else {
    types <- pick(c("logical", "integer", "double"), count)
    others <- pick(c(list(1L, 1L, 1L), shapes), count)
    forms <- ifelse(stats::runif(count) < 0.4, others, pick(shapes))
    grid <- pick(matrix_shapes)
  }
  types[names == "flag"] <- "logical"
  forms[names %in% c("m", "w")] <- grid
  forms[names %in% c("a", "b", "d", "n", "j", "flag")] <- list(1L)
  Map(list, type = types, shape = forms)
}

# An awkward value often sends the whole call to R, so most inputs have few.
draw_value <- function(name, form, temper) {
  size <- prod(form$shape)
  value <- pick(ordinary_values(name, form$type), size)
  count <- switch(temper, ordinary = 0L, wild = size, min(size, stats::rbinom(1L, 2L, 0.5)))
  if (name != "flag") {
    awkward <- if (temper == "missing") NA else awkward_values(name, form$type)
    value[pick(seq_len(size), count)] <- pick(awkward, count)
  }
  if (length(form$shape) == 2L) dim(value) <- form$shape
  value
}

# Whether arithmetic could bring NA and NaN together, in which case either may result.
may_blend <- function(args) {
  values <- unlist(args)
  any(is.na(values) & !is.nan(values)) && any(is.nan(values) | abs(values) > 1e300, na.rm = TRUE)
}

# Set RCC_TEST_ROUNDS and RCC_TEST_SEED for a longer, or another, search.
expect_property <- function(code, rounds = 5L, blends = TRUE, math = "exact", tolerance = 0) {
  names <- intersect(all.vars(code), c(letters, "flag"))
  f <- as.function(c(lapply(stats::setNames(nm = names), function(name) NULL), code), globalenv())
  set.seed(sum(utf8ToInt(deparse1(code))) + as.integer(Sys.getenv("RCC_TEST_SEED", "0")))
  tempers <- rep(c("ordinary", "missing", "awkward", "wild"), c(2L, 2L, 6L, 3L))
  inputs <- lapply(seq_len(as.integer(Sys.getenv("RCC_TEST_ROUNDS", rounds))), function(round) {
    signature <- draw_signature(names, round)
    lapply(tempers, function(temper) Map(draw_value, names, signature, temper))
  })
  g <- jit(f, strict = TRUE, math = math)
  problems <- character()
  slow <- "nothing ran"
  for (args in unlist(inputs, recursive = FALSE)) {
    found <- differences(f, g, args, tolerance = tolerance, blend = blends && may_blend(args))
    if (length(found) > 0L) problems <- c(problems, paste(found, "for", show_value(args)))
    if (length(slow) > 0L) slow <- slow_parts(g)
  }
  report(c(problems, sprintf("no input stayed in the fast version: %s", slow)), code)
}
