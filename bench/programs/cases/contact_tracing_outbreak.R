# Outbreaks on a contact network with tracing, each person kept as a mutable environment.
new_person <- function(contacts) {
  person <- new.env()
  person$contacts <- contacts
  person$status <- "S"
  person$days_ill <- 0
  person$isolated_until <- 0
  person
}

isolate <- function(person, day) {
  person$isolated_until <- max(person$isolated_until, day + 10)
  invisible(person)
}

run_outbreak <- function(network, params) {
  people <- list2env(lapply(network, new_person))
  active <- sample(names(network), 5)
  for (id in active) people[[id]]$status <- "I"
  day <- 0
  while (length(active) > 0) {
    day <- day + 1
    for (id in active) {
      case <- get(id, envir = people)
      case$days_ill <- case$days_ill + 1
      risk <- with(params, if (case$isolated_until >= day) beta * leak else beta)
      detected <- case$days_ill == params$delay && runif(1) < params$p_test
      if (detected) isolate(case, day)
      for (other in case$contacts) {
        contact <- people[[other]]
        if (detected && runif(1) < params$p_trace) isolate(contact, day)
        if (contact$status == "S" && runif(1) < risk) {
          contact$status <- "I"
          active <- c(active, other)
        }
      }
      if (case$days_ill >= params$duration) {
        case$status <- "R"
        active <- setdiff(active, id)
      }
    }
  }
  c(days = day, cases = sum(unlist(eapply(people, function(p) p$status == "R"))),
    isolated = sum(unlist(eapply(people, function(p) p$isolated_until > 0))))
}

f <- function(network, params, n_runs) {
  runs <- replicate(n_runs, run_outbreak(network, params))
  as.data.frame(t(runs))
}

inputs <- function(scale) {
  set.seed(304)
  ids <- paste0("p", 1:400)
  network <- lapply(setNames(ids, ids), function(id) sample(setdiff(ids, id), 2 + rpois(1, 5)))
  params <- list(beta = 0.07, leak = 0.15, delay = 3, duration = 7, p_test = 0.6, p_trace = 0.5)
  list(network = network, params = params, n_runs = ceiling(14 * scale))
}
