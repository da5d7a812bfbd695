# Real workers on this machine.

squares <- function(n) {
  total <- 0
  for (i in seq_len(n)) total <- total + i^2
  total
}
environment(squares) <- globalenv()

# What a worker reports. Nothing there has loaded the package.
report_of <- function(n, g, m) {
  list(g(n), unique(rccjit::jit_explain(g)$mode), m$total(m$amplify(1:4)), rccjit::set_threads(1))
}
environment(report_of) <- globalenv()
reports_for <- function(sizes) lapply(sizes, function(n) list(squares(n), "compiled", 20, 1L))

local_cluster <- function(make, frame = parent.frame()) {
  cluster <- make(2L)
  do.call(on.exit, list(as.call(list(parallel::stopCluster, cluster)), add = TRUE), envir = frame)
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  cluster
}

test_that("functions and modules run on socket and forked workers, one thread each", {
  g <- jit(squares, strict = TRUE)
  m <- module_of(example_source)
  g(10)
  for (make in c(parallel::makePSOCKcluster, parallel::makeForkCluster)) {
    reports <- parallel::parLapply(local_cluster(make), c(10, 20), report_of, g = g, m = m)
    expect_identical(reports, reports_for(c(10, 20)))
  }
  reports <- parallel::mclapply(c(10, 20), report_of, g = g, m = m, mc.cores = 2L)
  expect_identical(reports, reports_for(c(10, 20)))
})

test_that("workers share the disk cache", {
  local_cache()
  cluster <- local_cluster(parallel::makePSOCKcluster)
  g <- jit(squares, strict = TRUE)
  stored <- function() {
    files <- list.files(cache_dir(), "[.]rcc$", full.names = TRUE)
    run("stat", "--format=%i %n", files) # A file that is written again gets another inode.
  }
  expect_identical(parallel::clusterCall(cluster[1L], g, 30), list(squares(30)))
  first <- stored()
  expect_identical(parallel::clusterCall(cluster[2L], g, 30), list(squares(30)))
  expect_identical(stored(), first)
})

test_that("they run under foreach", {
  # foreach gives a function of this frame, or a global one, another environment: see `?jit`.
  g <- jit(`environment<-`(squares, new.env(parent = globalenv())), strict = TRUE)
  m <- module_of(example_source)
  report <- report_of
  doParallel::registerDoParallel(local_cluster(parallel::makePSOCKcluster))
  on.exit(foreach::registerDoSEQ(), add = TRUE)
  reports <- foreach::`%dopar%`(foreach::foreach(n = c(10, 20)), report(n, g, m))
  expect_identical(reports, reports_for(c(10, 20)))
})

test_that("they run in futures, which find the globals that they use", {
  reports <- in_new_process(input = list(report_of, c_file(example_source)), {
    future::plan(future::multisession, workers = 2L)
    power <- 2
    term <- function(i) i^power
    g <- local(rccjit::jit(strict = TRUE, function(n) { # A global one would be given a new home.
      total <- 0
      for (i in seq_len(n)) total <- total + term(i)
      total
    }))
    m <- rccjit::load_module(input[[2L]])
    report <- input[[1L]]
    future::value(lapply(c(10, 20), function(n) future::future(report(n, g, m))))
  })
  expect_identical(reports, reports_for(c(10, 20)))
})

test_that("the example's random streams do not depend on the workers", {
  script <- in_repository("examples", "cluster.R")
  printed <- run(file.path(R.home("bin"), "Rscript"), script, "2")
  expect_match(printed, "^Mean wait 3[.].* on 2 workers, as in the interpreter")
})

test_that("the default number of threads respects the limits on the process", {
  default_with <- function(...) in_new_process(rccjit::set_threads(1), env = c(...))
  expect_identical(default_with("OMP_THREAD_LIMIT=1"), 1L)
  expect_identical(default_with("OMP_THREAD_LIMIT=1", "RCC_NUM_THREADS=3"), 3L)
  expect_lte(default_with("_R_CHECK_LIMIT_CORES_=true"), 2L)
  on_one_core <- in_new_process({
    parallel::mcaffinity(parallel::mcaffinity()[[1L]])
    rccjit::set_threads(1)
  })
  expect_identical(on_one_core, 1L)
})
