# Random loops over environments, a data frame, S3 objects and closures, which share and copy their
# parts. RCC_TEST_PROGRAMS=500 tries more of them.

# nolint start: object_name_linter.
box <- function(a, kind = NULL) structure(list(a = a, v = c(1, 2, 3)), class = c(kind, "box"))
size <- function(x, by) UseMethod("size")
size.box <- function(x, by) x$a + by
size.crate <- function(x, by) if (x$a > 3) NextMethod() * 2 else -1
`+.box` <- function(e1, e2) box(e1$a + e2, if (e2 > 2) "crate")
# nolint end
bump <- function(e, by) {
  e$n <- e$n + 1
  e$v[2L] <- by
  e$n
}
ticker <- function(step) {
  force(step)
  count <- 0
  seen <- numeric()
  function(x) {
    seen[length(seen) + 1L] <<- x
    count <<- count + step + seen[[1L]]
    count
  }
}
peek <- function(e) length(sys.call()) + e$n

object_program <- function(seed) {
  set.seed(seed)
  one_of <- function(...) eval.parent(sample(as.list(substitute(list(...)))[-1L], 1L)[[1L]])
  place <- function() one_of(quote(i %% 4L + 1L), 2L, quote(5L - i %% 3L))
  env <- function() one_of(quote(e), quote(alias), quote(other), quote(envs[[i %% 2L + 1L]]))
  number <- function(depth = 2L) {
    if (depth == 0L) return(one_of(quote(i), 1.5, quote(s), bquote(.(env())$n), quote(o$a)))
    x <- number(depth - 1L)
    one_of(
      bquote(.(x) + .(number(depth - 1L))), bquote(.(env())$v[.(place())]),
      bquote(sum(.(env())$v, .(x))), bquote(d$x[.(place())]), bquote(d[.(place()), "y"]),
      bquote(d[.(place()), ]$x), bquote(size(o, .(x))), bquote(size(all[[.(place())]], .(x))),
      bquote(bump(.(env()), .(x))), bquote(tick(.(x))), bquote(ticks[[i %% 2L + 1L]](.(x))),
      quote(runif(1L)), bquote(get("n", envir = .(env()))), quote(kept[2L]), quote(old$x[2L]),
      bquote(with(d, x[.(place())] + i)), bquote(as.numeric(d$day[.(place())] - day)),
      bquote(if (d$f[.(place())] == "a") .(x) else 0), bquote(sqrt(9 - i) + .(x)),
      bquote(if (i == 7L) peek(.(env())) else .(x)), bquote(length(.(env())) + .(x))
    )
  }
  statement <- function(depth = 1L) {
    x <- number()
    one_of(
      bquote(s <- .(x)), bquote(.(env())$n <- .(x)), bquote(.(env())$v[.(place())] <- .(x)),
      bquote(.(env())$v[length(e$v) + 1L] <- .(x)), bquote(kept <- .(env())$v),
      bquote(.(env())$v <- kept), bquote(kept[2L] <- .(x)), bquote(.(env())$l$a <- .(x)),
      bquote(.(env())[[letters[i]]] <- .(x)), bquote(.(env())$n <- i), bquote(.(env())$d <- d),
      bquote(d$x[.(place())] <- .(x)), bquote(d[.(place()), "y"] <- .(x)), quote(old <- d),
      bquote(d[.(place()), c("x", "y")] <- list(.(x), i)), quote(d$y <- d$x), quote(kept <- d$x),
      bquote(d$f[.(place())] <- "b"), bquote(day <- d$day[.(place())] + 1), quote(d <- old),
      bquote(d$day[.(place())] <- day), bquote(o <- o + .(x)), bquote(o$a <- .(x)),
      bquote(all[[.(place())]] <- o), bquote(all[[.(place())]]$a <- .(x)), quote(o$v <- kept),
      bquote(o <- all[[.(place())]]), quote(tick <- ticker(2)), quote(alias <- other),
      bquote(rm(list = letters[i - 1L], envir = .(env()))),
      if (depth > 0L) bquote(if (i %% 3L == 0L) .(statement(0L)) else .(statement(0L))) else x,
      if (depth > 0L) bquote(for (j in 1:2) .(statement(0L))) else x
    )
  }
  repeating(
    bquote({
      alias <- e <- list2env(list(n = 0, v = wave(.(one_of(5L, 40L, 700L))), l = list(a = 1)))
      other <- list2env(list(n = 1, v = e$v, l = e$l))
      envs <- list(e, other)
      old <- d <- data.frame(x = wave(20L), y = 0.5, f = factor(c("a", "b")),
                             day = as.Date("2020-01-01") + 1:20)
      all <- list(box(1), box(5, "crate"), box(2), box(4, "crate"), box(0))
      ticks <- list(tick <- ticker(1), ticker(3))
      o <- all[[1L]]
      day <- d$day[1L]
      kept <- e$v
      s <- 0
    }),
    replicate(one_of(3L, 6L), statement()),
    quote(list(s, as.list(e), as.list(other), d, old, all, o, day, kept, tick(0), ticks[[2L]](0))),
    home = environment(box)
  )
}

program_count <- as.integer(Sys.getenv("RCC_TEST_PROGRAMS", "10"))

test_that("random programs with objects give what R gives", {
  for (seed in seq_len(program_count)) expect_like_r(object_program(seed), times = 3L)
})

test_that("they do so wherever a guard fails", {
  local_failing_guards(7L)
  for (seed in 1000L + seq_len(program_count)) expect_like_r(object_program(seed), times = 2L)
})
