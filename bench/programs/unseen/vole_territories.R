# Individual-based vole model where every animal is an environment competing for a territory.
new_vole <- function(patch, mass) {
  v <- new.env()
  v$patch <- patch
  v$mass <- mass
  v$age <- 0
  v$alive <- TRUE
  v
}

settle <- function(v, owners, n_patch) {
  for (attempt in 1:3) {
    target <- (v$patch + sample(-5:5, 1)) %% n_patch
    key <- paste0("p", target)
    if (exists(key, envir = owners, inherits = FALSE)) {
      rival <- get(key, envir = owners)
      if (rival$alive && runif(1) > plogis((v$mass - rival$mass) / 3 - 1)) next
      rival$alive <- FALSE
    }
    v$patch <- target
    assign(key, v, envir = owners)
    return(TRUE)
  }
  FALSE
}

f <- function(n_patch, months, pars, seed) {
  set.seed(seed)
  owners <- new.env()
  pop <- lapply(1:(n_patch / 2), function(i) new_vole(2 * i, rnorm(1, 25, 3)))
  pop <- Filter(function(v) settle(v, owners, n_patch), pop)
  census <- matrix(NA, months, 3, dimnames = list(NULL, c("N", "mass", "age")))
  for (m in 1:months) {
    summer <- m %% 12 %in% 4:9
    recruits <- list()
    for (v in pop) {
      if (!v$alive) next
      v$age <- v$age + 1
      if (runif(1) > with(pars, phi - cost * abs(v$mass - 25))) {
        v$alive <- FALSE
      } else if (summer && v$age >= 2) {
        for (k in seq_len(rpois(1, pars$litter))) {
          pup <- new_vole(v$patch, rnorm(1, 25 + pars$h2 * (v$mass - 25), 2.5))
          if (settle(pup, owners, n_patch)) recruits <- c(recruits, pup)
        }
      }
    }
    pop <- Filter(function(v) v$alive, c(pop, recruits))
    census[m, ] <- c(length(pop), mean(sapply(pop, function(v) v$mass)),
                     mean(sapply(pop, function(v) v$age)))
  }
  as.data.frame(census)
}

inputs <- function(scale) {
  set.seed(14)
  list(n_patch = 300, months = round(144 * scale),
       pars = list(phi = 0.92, cost = 0.008, litter = 1.1, h2 = 0.4), seed = sample(1e4, 1))
}
