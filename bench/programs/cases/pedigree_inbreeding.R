# Inbreeding coefficients in a closed herd, by recursive kinship memoised in an environment.
make_kinship <- function(herd) {
  cache <- new.env(hash = TRUE)
  hits <- 0
  kinship <- function(a, b) {
    if (is.na(a) || is.na(b)) return(0)
    if (herd[[a]]$born < herd[[b]]$born) return(kinship(b, a))
    key <- paste(a, b, sep = ":")
    if (exists(key, envir = cache, inherits = FALSE)) {
      hits <<- hits + 1
      return(get(key, envir = cache))
    }
    animal <- herd[[a]]
    value <- if (a == b) {
      (1 + kinship(animal$sire, animal$dam)) / 2
    } else {
      (kinship(animal$sire, b) + kinship(animal$dam, b)) / 2
    }
    assign(key, value, envir = cache)
    value
  }
  list(get = kinship, usage = function() c(stored = length(cache), hits = hits))
}

f <- function(pedigrees) {
  lapply(pedigrees, function(ped) {
    herd <- new.env()
    for (i in seq_len(nrow(ped))) {
      herd[[ped$id[i]]] <- with(ped, list(sire = sire[i], dam = dam[i], born = i))
    }
    kin <- make_kinship(herd)
    inbreeding <- sapply(ped$id, function(id) with(herd[[id]], kin$get(sire, dam)))
    list(by_generation = tapply(inbreeding, ped$generation, mean),
         worst = names(which.max(inbreeding)), cache = kin$usage())
  })
}

inputs <- function(scale) {
  set.seed(302)
  breed <- function(size = 40, n_generations = 10) {
    generation <- rep(seq_len(n_generations), each = size)
    id <- sprintf("UK%04d", seq_along(generation))
    parent <- function(pool) {
      k <- (generation - 2) * size + sample(pool, length(id), replace = TRUE)
      id[ifelse(generation == 1, NA, k)]
    }
    data.frame(id, generation, sire = parent(1:6), dam = parent(7:size))
  }
  list(pedigrees = replicate(ceiling(8 * scale), breed(), simplify = FALSE))
}
