# Environments as objects and as dictionaries, and closures that keep state.

# nolint start: object_usage_linter.
contents <- function(e) list(names(e), as.list(e, all.names = TRUE))

test_that("variables are read and changed through any of an environment's names", {
  expect_native(repeating(
    quote(same <- e <- list2env(list(n = 0, v = wave(40L), s = "a", l = list(1, b = 2)))),
    alist(
      e$n <- same$n + 1, e[["n"]] <- e$n * 2, same$v[i] <- e$v[i + 1L], e$v[40L + i] <- i,
      e$s <- c(e$s, "b"), e$l$b <- e$l$b + i, e$flag <- is.null(e$flag)
    ),
    quote(contents(e))
  ))
})

test_that("a vector that has been read keeps its value", {
  expect_like_r(looping(quote(e <- list2env(list(v = as.numeric(1:2000)))), alist({
    before <- e$v
    e$v[i] <- 0
    c(before[i], e$v[i], sum(e$v + (e$v[1L] <- i)))
  }), quote(e$v)))
  expect_like_r(function(v) {
    e <- list2env(list(v = v))
    for (i in 1:20) e$v[i] <- 0
    list(v, e$v)
  }, as.numeric(1:2000))
})

test_that("an environment is a dictionary", {
  expect_native(repeating(quote(e <- new.env()), alist(
    key <- paste0("k", i %% 5L),
    e[[key]] <- if (is.null(e[[key]])) 1L else e[[key]] + 1L,
    if (exists(key, envir = e, inherits = FALSE)) assign("last", get(key, envir = e), envir = e),
    if (i %% 4L == 0L) rm(list = key, envir = e),
    e$size <- length(e) + length(ls(e)) + get0("none", e, inherits = FALSE, ifnotfound = 0L)
  ), quote(contents(e))))
})

test_that("locks, promises and active bindings are respected", {
  for (change in alist(
    lockBinding("n", e), lockEnvironment(e), delayedAssign("n", stop("late"), assign.env = e),
    {
      rm("n", envir = e)
      makeActiveBinding("n", function(value) if (missing(value)) 5 else e$set <- value, e)
    }
  )) {
    expect_like_r(repeating(
      quote(e <- list2env(list(n = 0))),
      list(quote(e$n <- e$n + 1), bquote(if (i == 5L) .(change)), quote(if (i > 8L) e$new <- i)),
      quote(mget(ls(e), e))
    ), times = 4L)
  }
})

test_that("what a failed statement has changed is changed once", {
  local_failing_guards(3L)
  step <- function(e, i) {
    e$n <- e$n + 1
    e$v[i] <- e$n
    e[[letters[i]]] <- runif(1L)
    if (i > 2L) rm(list = letters[i - 2L], envir = e)
    sqrt(9 - i)
  }
  setup <- quote(e <- list2env(list(n = 0, v = 0)))
  expect_like_r(looping(setup, alist(step(e, i)), quote(contents(e))))
})

test_that("the frame of the function itself may be reached as an environment", {
  expect_like_r(function() {
    x <- 0
    here <- environment()
    child <- new.env()
    for (i in 1:9) {
      x <- x + here$x + get("i", envir = child)
      here$x <- x / 2
    }
    x
  })
})

counter <- function(by) {
  n <- 0
  seen <- list()
  list(add = function() n <<- n + by, note = function(x) seen[[length(seen) + 1L]] <<- x,
       all = function() list(n, seen))
}

test_that("closures keep state, wherever they were made", {
  expect_native(repeating(
    quote(counters <- lapply(1:6, counter)),
    alist(one <- counters[[i %% 6L + 1L]], one$note(one$add())),
    quote(lapply(counters, function(one) one$all()))
  ))
  expect_like_r(looping(NULL, alist({
    one <- counter(2)
    for (k in seq_len(i)) one$add()
    one$all()
  }, local({
    y <- i * 2
    (function() y + i)()
  }))))
})

test_that("two closures of one factory have a variable each, unless they are one", {
  tally <- function() {
    n <- 0
    function(by) n <<- n + by
  }
  f <- function(twice) {
    a <- tally()
    b <- if (twice) tally() else a
    total <- 0
    for (i in 1:9) total <- total + a(i) * b(0.5)
    total
  }
  expect_native(f, TRUE)
  expect_same(f, list(TRUE), list(FALSE), list(TRUE), strict = FALSE)
})

test_that("an argument that a factory has left unevaluated is R's only once", {
  scaler <- function(by) function(x) x * by
  g <- jit_anew(function(all) {
    total <- 0
    for (i in 1:40) total <- total + all[[i %% 8L + 1L]](i)
    total
  })
  fresh <- function() Map(function(k) scaler(k + 0.5), 1:8)
  all <- fresh()
  for (given in list(fresh(), fresh(), all, all, all, all)) expect_identical(g(given), 4170)
  expect_identical(left_to_r(g), character())
})

test_that("one that names a variable has the value which that has when it is first read", {
  scaler <- function(by) function(x) x * by
  expect_native(looping(quote({
    k <- 2
    times <- list(scaler(k), scaler(k), scaler(k), scaler(k), scaler(k))
    k <- 3
  }), alist(times[[i %% 5L + 1L]](i))))
  ignore <- function(x) 0
  expect_like_r(looping(quote({
    e <- list2env(list(k = 1))
    delayedAssign("late", k, e, holder <- new.env())
  }), alist(ignore(holder$late), e$k <- e$k + 1, if (i > 6L) holder$late)))
})

test_that("a closure that is made in a loop sees its arguments as late as R does", {
  adder <- function(by) function(x) x + by
  expect_like_r(function() {
    all <- list()
    for (i in 1:5) all[[i]] <- adder(i)
    vapply(all, function(add) add(1), 0)
  })
})

test_that("nested environments are made natively", {
  node <- function(value) {
    made <- new.env()
    made$value <- value
    made
  }
  expect_native(function() {
    head <- NULL
    for (i in 1:12) {
      link <- node(i)
      link$rest <- head
      head <- link
    }
    total <- 0
    while (!is.null(head)) {
      total <- total * 2 + head$value
      head <- head$rest
    }
    total
  })
})

test_that("a frame is made only on the paths that need it", {
  insert <- function(node, key) {
    if (is.null(node)) {
      node <- new.env()
      node$key <- key
    } else if (key < node$key) {
      node$left <- insert(node$left, key)
    } else {
      node$right <- insert(node$right, key)
    }
    node
  }
  keys <- function(node) {
    if (!is.null(node)) list(keys(node$left), node$key, parent.env(node)$key, keys(node$right))
  }
  expect_like_r(repeating(quote(top <- NULL), alist(top <- insert(top, sin(i))), quote(keys(top))))
})

test_that("a closure that wraps one of the function's own is inlined with it", {
  remembering <- function(f) {
    known <- new.env()
    function(n) {
      key <- as.character(n)
      if (is.null(known[[key]])) known[[key]] <- f(n)
      known[[key]]
    }
  }
  expect_like_r(looping(quote({
    by <- 2
    scaled <- remembering(function(n) n * by)
  }), alist(scaled(i %% 5L), if (i == 2L) by <- 3)))
})

test_that("R6 objects are environments", {
  make_class <- getExportedValue("R6", "R6Class")
  account <- make_class(
    "Account",
    public = list(add = function(x) {
      private$sum <- private$sum + x
      invisible(self)
    }),
    private = list(sum = 0), active = list(total = function() private$sum)
  )
  taxed <- make_class("Taxed", inherit = account, public = list(add = function(x) super$add(x / 2)))
  setup <- quote(all <- list(account$new(), taxed$new(), account$new()))
  expect_native(looping(setup, alist(all[[i %% 3L + 1L]]$add(i)$add(1)$total)))
  expect_like_r(looping(setup, alist(if (i == 9L) all[[1L]]$new <- 1 else all[[1L]]$add(1)$total)))
  expect_like_r(looping(setup, alist(if (i == 9L) all[[2L]]$add <- 1 else all[[2L]]$total)))
})

test_that("with() binds the names of a list, a frame or joined vectors", {
  rates <- function(state, parms) with(as.list(c(state, parms)), c(a = -k * a, b = k * a + offset))
  offset <- 0.25
  expect_native(function(state, parms) {
    for (i in 1:12) state <- state + 0.1 * rates(state, parms)
    state
  }, c(a = 1, b = 0), c(k = 0.5))
  expect_like_r(looping(quote(x <- 5), alist(
    with(list(x = i), x <- x + 1), x, with(list(y = 1, y = 2), y), with(list(), x),
    with(if (i > 6L) list(x = 0) else list(z = 1), x), with(list(sum = 3), sum(sum, 1))
  )))
})
# nolint end

test_that("with() calls a function that is a field of its list", {
  expect_native(function(p) {
    total <- 0
    for (i in 1:12) total <- total + with(p, rate * season(i))
    total
  }, list(rate = 2, season = function(t) cos(t)))
})
