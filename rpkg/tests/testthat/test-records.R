# Records, boxed values, and assignments into them.

test_that("a field is stored into, to any depth", {
  expect_fast(function(x) {
    s <- list(speed = numeric(length(x)), inner = list(grid = matrix(0, 2L, 30L), count = 0L))
    for (i in 2:length(x)) {
      s$speed[i] <- 0.9 * s$speed[i - 1] + x[i]
      s[["inner"]]$grid[2L, i] <- x[i]
      s$inner$count <- s$inner$count + 1L
    }
    s
  }, list(wave(30L)))
})

test_that("a record is a parameter, a state and a result", {
  move <- function(state, j) {
    state$theta[j] <- state$theta[j] + stats::rnorm(1L)
    state
  }
  expect_fast(function(state, n) {
    first <- state
    for (k in seq_len(n)) state <- move(state, k %% 20L + 1L)
    list(first, state)
  }, list(list(theta = wave(20L), label = "a", fit = factor("b")), 50L))
})

test_that("a store into a field leaves alone all that shared it", {
  expect_same(strict = FALSE, function(x) {
    s <- list(a = x, b = x + 0)
    s$c <- s$b
    old <- s
    own <- list(v = x + 1)
    kept <- NULL
    nargs()
    for (i in seq_along(x)) {
      s$a[i] <- 0
      s$b[i] <- i
      own$v[i] <- -own$v[i]
      if (i == 7L) kept <- own
    }
    list(s, old, own, kept, x)
  }, list(wave(40L)))
})

test_that("a field stays in place across exits", {
  skip_if_not(capabilities("profmem"))
  g <- jit(function(n) {
    s <- list(a = numeric(n), b = numeric(n))
    nargs()
    for (i in seq_len(n)) {
      s$a[i] <- i
      if (i %% 1000L == 0L) s$b[i] <- as.numeric(factor("one"))
    }
    s
  })
  g(1000L)
  utils::Rprofmem(log <- tempfile(), threshold = 8e4)
  made <- g(12000L)
  utils::Rprofmem(NULL)
  expect_identical(made$a, as.numeric(1:12000))
  expect_lt(sum(grepl("^[0-9]", readLines(log))), 8L)
})

test_that("fields are added, removed, absent, and chosen by name", {
  expect_fast(function(par, n) {
    for (k in seq_len(n)) {
      for (name in names(par)) {
        new <- par
        new[[name]] <- par[[name]] + k
        new$extra <- k
        par <- if (is.null(par$extra)) new else par
        par$extra <- NULL
      }
    }
    unlist(par)
  }, list(list(alpha = 0, beta = 1L, sigma = 2), 5L))
  expect_same(function(n) for (i in 1:n) n <- n + list(value = i)$val, list(3L))
})

test_that("a list of records grows, changes and shrinks", {
  expect_adapts(function(n) {
    crowd <- lapply(1:5, function(i) list(age = 0, trait = i))
    for (step in seq_len(n)) {
      for (i in seq_along(crowd)) crowd[[i]]$age <- crowd[[i]]$age + stats::runif(1L)
      crowd[[length(crowd) + 1L]] <- list(trait = step, age = 0, parent = crowd[[1L]])
      crowd <- Filter(function(member) member$age < 4, crowd)
      if (step %% 5L == 0L) crowd[[2L]] <- NULL
      if (step %% 7L == 0L) crowd <- crowd[-1L]
    }
    crowd
  }, list(20L))
})

test_that("a long vector in a list is changed in place, and only there", {
  f <- function(n) {
    chains <- rep(list(list(x = numeric(n), tries = 0L)), 2L)
    before <- chains
    nargs()
    for (i in 2:n) {
      k <- i %% 2L + 1L
      chains[[k]]$x[i] <- chains[[k]]$x[i - 1L] + i
      chains[[k]]$tries <- chains[[k]]$tries + 1L
    }
    list(chains, before)
  }
  g <- jit(f)
  expect_identical(g(2000L), f(2000L))
  expect_identical(jit_explain(g)$mode[-1L], "compiled")

  expect_same(strict = FALSE, function(l) {
    total <- 0
    nargs()
    for (i in 1:20) {
      old <- l[[1L]]
      same <- unname(l)
      l[[1L]][i] <- i
      total <- total + old[i] + same[[1L]][i]
    }
    list(total, l)
  }, list(list(wave(30L))))
})

test_that("a recursion builds and walks a tree", {
  insert <- function(tree, key) {
    if (is.null(tree)) return(list(key = key, left = NULL, right = NULL))
    if (key < tree$key) {
      tree$left <- insert(tree$left, key)
    } else {
      tree$right <- insert(tree$right, key)
    }
    tree
  }
  grow <- function(depth) if (depth == 0) 1 else list(grow(depth - 1), grow(depth - 1))
  leaves <- function(node) if (is.list(node)) leaves(node[[1L]]) + leaves(node[[2L]]) else node
  expect_adapts(function(x) {
    tree <- NULL
    for (key in x) tree <- insert(tree, key)
    tree
  }, list(wave(60L)))
  expect_adapts(function(depth) list(grow(depth), leaves(grow(depth))), list(7))
})

test_that("an item of a new type changes no result", {
  items <- list(1, 2L, TRUE, c(a = 1), NULL, matrix(1:4, 2L), 1:3, factor("a"), 2.5)
  expect_same(strict = FALSE, function(l) {
    out <- vector("list", length(l))
    for (i in seq_along(l)) out[[i]] <- list(l[[i]], length(l[[i]]), is.numeric(l[[i]]))
    out
  }, list(items), list(rev(items)), times = 8L)
})

test_that("the user's own getters and setters are inlined", {
  energy <- function(agent) agent$energy
  `energy<-` <- function(agent, value) {
    agent$energy <- pmax(value, 0)
    agent
  }
  expect_fast(function(n) {
    agent <- list(energy = c(1, 2), age = 0)
    for (i in seq_len(n)) {
      energy(agent) <- energy(agent) - 0.3
      energy(agent)[2L] <- i
    }
    agent
  }, list(9L))
})

test_that("a subscript of an inner call is evaluated twice, as in R", {
  expect_same(function(l) {
    for (i in 1:5) l[[sample(2L, 1L)]]$a <- i
    l
  }, list(list(list(a = 0), list(a = 0, b = 1))))
})

test_that("a closure that is reached through `::` is inlined", {
  expect_fast(function(x) {
    for (i in seq_along(x)) x[i] <- grDevices::nclass.Sturges(x[1:i])
    x
  }, list(wave(20L)))
})
