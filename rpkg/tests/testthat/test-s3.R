# Dispatch is resolved from the shape, and the method is inlined.

# nolint start: object_name_linter, object_usage_linter.
shape <- function(kind, ...) structure(list(...), class = c(kind, "shape"))
area <- function(x, ...) UseMethod("area")
area.default <- function(x, ...) -1
area.circle <- function(x, scale = 1, ...) scale * pi * x$r^2
area.square <- function(x, ...) x$side^2
area.ring <- function(x, ...) NextMethod() - pi * x$hole^2
area.numeric <- function(x, ...) x
shapes <- list(shape("circle", r = 2), shape("square", side = 3), shape("blob"), 4.5,
               shape(c("ring", "circle"), r = 2, hole = 0.5))

money <- function(amount) structure(amount, class = "money")
Ops.money <- function(e1, e2) {
  value <- get(.Generic)(unclass(e1), unclass(e2))
  if (.Generic %in% c("+", "-", "*", "/")) money(value) else value
}
Math.money <- function(x, ...) money(switch(.Generic, abs = abs(unclass(x)), -1))
Summary.money <- function(..., na.rm) if (na.rm) "dropped" else .Generic

track <- function(at) structure(list(at = at), unit = "m", class = "track")
`[.track` <- function(x, i) track(unclass(x)$at[i])
`$.track` <- function(x, name) if (name == "unit") attr(x, "unit") else unclass(x)[[name]]
`$<-.track` <- function(x, name, value) track(value * 2)
`[<-.track` <- function(x, i, value) track(`[<-`(unclass(x)$at, i, -value))
length.track <- function(x) length(unclass(x)$at)

test_that("logarithms to a fixed base are of the Math group", {
  expect_native(looping(quote(m <- money(8)), alist(log2(m), log10(m), log10(shapes[[4L]]))))
  expect_like_r(looping(quote(m <- structure(8, class = "plain")), alist(log2(m * i), log10(m))))
})

test_that("a generic finds the method of each object, and the next one", {
  expect_native(function(all) {
    total <- 0
    for (k in 1:3) for (x in all) total <- total + area(x, scale = k)
    total
  }, shapes)
  expect_native(looping(quote(x <- shapes[[5L]]), alist(
    area(x), inherits(x, "circle"), inherits(x, c("a", "shape")), inherits(i, "ring"), class(x),
    is.object(x), unclass(x), length(x), names(x), x$r, x[["hole"]], is.list(x)
  )))
})

test_that("objects that a loop makes stay in registers", {
  `+.pair` <- function(e1, e2) pair(e1$a + e2$a, e1$b * e2$b)
  pair <- function(a, b) {
    made <- list(a = a, b = b)
    class(made) <- "pair"
    made
  }
  f <- function(n) {
    total <- pair(0, 1)
    for (i in seq_len(n)) total <- total + pair(i, 1.5)
    total
  }
  expect_fast(f, list(20L))
  expect_no_match(c_code_of(f, 20L), "rcc_box|rcc_has_shape")
})

test_that("the groups, and the methods of primitives, are called as R calls them", {
  expect_native(looping(quote(x <- money(c(2, -3))), alist(
    x + i, i * x, x > 0, abs(x), sqrt(x), max(x), sum(x, na.rm = TRUE), x[1L], length(x)
  )))
  expect_native(looping(quote(x <- track(wave(20L))), alist(
    x[i], x$at, x$unit, length(x), length(x[1:i]), seq_along(x)
  )))
  expect_native(repeating(quote(x <- track(wave(20L))), alist(x$at <- x$at + i), quote(x)))
})

test_that("attributes are kept, in R's order, where there is no method", {
  expect_like_r(looping(
    quote(x <- structure(c(a = 1, b = 2), unit = "m", class = "bare")),
    lapply(alist(x + 1, -x, exp(x), x[1L], x == 1, 2 * x, x + x, c(x), cumsum(x), rev(x)),
           function(case) bquote(list(.(case), attributes(.(case)))))
  ))
  expect_like_r(looping(NULL, alist({
    x <- structure(list(), class = "late")
    x$a <- i
    list(x, attributes(x))
  })))
})

test_that("a method that is defined, replaced or removed later is honoured", {
  home <- environment()
  f <- function(all) {
    total <- 0
    for (x in all) total <- total + area(x) + length(x)
    total
  }
  g <- jit(f)
  for (change in alist(
    NULL, area.blob <- function(x, ...) 100, area.square <- function(x, ...) 7,
    length.shape <- function(x) 50L, rm(area.blob, length.shape)
  )) {
    eval(change, home)
    for (k in 1:3) expect_identical(g(shapes), f(shapes))
    expect_compiled(g)
  }
})

test_that("a method that a running loop defines is honoured", {
  home <- environment()
  expect_like_r(function(x) {
    total <- 0
    for (i in 1:10) {
      total <- total + area(x)
      if (i == 5L) assign("area.blob", function(x, ...) 1000, home)
    }
    rm("area.blob", envir = home)
    total
  }, shape("blob"))
  expect_like_r(function(x) {
    total <- 0
    for (i in 1:10) {
      total <- total + area(x)
      if (i == 5L) area.blob <- function(x, ...) i
    }
    total
  }, shape("blob"))
})

test_that("methods recurse over a tree", {
  node <- function(op, ...) structure(list(...), class = op)
  value <- function(x) UseMethod("value")
  value.leaf <- function(x) x$at
  value.plus <- function(x) value(x[[1L]]) + value(x[[2L]])
  value.twice <- function(x) 2 * value(x[[1L]])
  tree <- node("plus", node("twice", node("leaf", at = 1.5)),
               node("plus", node("leaf", at = 2), node("leaf", at = 4)))
  expect_native(function(tree) {
    total <- 0
    for (i in 1:5) total <- total + value(tree)
    total
  }, tree)
})

test_that("an argument that draws is evaluated once, when a method asks for it", {
  pay <- function(x, hours) UseMethod("pay")
  pay.staff <- function(x, hours) if (x$r > 3) runif(1L) + hours * hours else 0
  pay.chief <- function(x, hours) NextMethod() + if (x$r %% 2 == 0) hours else 0
  expect_native(looping(NULL, alist(
    pay(shape(c("chief", "staff"), r = i, s = rnorm(1L)), rexp(1L))
  )))
  second <- function(...) if (runif(1L) < 0.5) list(...)[[2L]] else 0
  passing <- function(...) c(second(...), sum(...))
  expect_native(looping(NULL, alist(passing(runif(1L), rnorm(1L)))))
})

test_that("what R would signal, or could see, is left to it", {
  noisy <- function(x, by) UseMethod("noisy")
  noisy.shape <- function(x, by) {
    if (x$r > 5) warning("large")
    list(deparse(substitute(by)), missing(by), nargs())
  }
  `+.left` <- function(e1, e2) "left"
  `+.right` <- function(e1, e2) "right"
  expect_like_r(looping(NULL, alist(
    noisy(shape("a", r = i), i + 1), noisy(shape("a", r = 1)),
    structure(1, class = "left") + structure(2, class = "right"), if (i == 12L) noisy(i)
  )))
  many <- lapply(letters, function(kind) shape(c(kind, "square"), side = nchar(kind)))
  expect_like_r(function(all) {
    total <- 0
    for (x in all) total <- total + area(x) + x$side
    total
  }, c(many, list(asS4(many[[1L]]))))
})

test_that("an object may be given as names", {
  expect_like_r(function(kinds) {
    for (i in 1:3) {
      numbers <- c(1, 2)
      items <- list(1, 2)
      names(numbers) <- names(items) <- kinds
    }
    list(numbers, items)
  }, factor(c("b", "a")))
})
# nolint end
