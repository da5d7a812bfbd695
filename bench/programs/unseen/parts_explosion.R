# Explode nested bills of materials into raw part totals, cost and critical lead time.
add_counts <- function(a, b) {
  for (nm in names(b)) {
    if (is.na(a[nm])) a[nm] <- b[nm] else a[nm] <- a[nm] + b[nm]
  }
  a
}

explode <- function(item, catalogue) {
  if (is.null(item$children)) {
    info <- catalogue[[item$part]]
    return(list(parts = setNames(item$qty, item$part), cost = item$qty * info$price,
                lead = info$lead, path = item$part))
  }
  subs <- lapply(item$children, explode, catalogue = catalogue)
  slowest <- subs[[which.max(sapply(subs, function(s) s$lead))]]
  parts <- Reduce(add_counts, lapply(subs, "[[", "parts"), numeric(0))
  list(parts = parts * item$qty / (1 - item$scrap),
       cost = item$qty * (sum(sapply(subs, "[[", "cost")) / (1 - item$scrap) + 38 * item$hours),
       lead = slowest$lead + ceiling(item$hours / 8),
       path = c(item$name, slowest$path))
}

f <- function(orders, catalogue) {
  need <- numeric(0)
  quotes <- list()
  for (ref in names(orders)) {
    x <- explode(orders[[ref]], catalogue)
    need <- add_counts(need, ceiling(x$parts))
    quotes[[ref]] <- list(cost = round(x$cost, 2), days = x$lead,
                          critical = paste(x$path, collapse = " > "))
  }
  list(purchase = sort(need, decreasing = TRUE), quotes = quotes)
}

inputs <- function(scale) {
  set.seed(9001)
  ids <- paste0(rep(c("BOLT", "SEAL", "BRG", "PLATE"), each = 15), "-", 1:15)
  catalogue <- sapply(ids, function(i) list(price = round(rlnorm(1), 2), lead = sample(60, 1)),
                      simplify = FALSE)
  build <- function(level) {
    if (level == 0 || (level < 4 && runif(1) < 0.25)) {
      return(list(part = sample(ids, 1), qty = sample(8, 1)))
    }
    list(name = paste0("ASM", sample(100:999, 1)), qty = sample(2, 1), hours = runif(1, 0.5, 20),
         scrap = runif(1, 0, 0.04),
         children = lapply(1:sample(2:5, 1), function(i) build(level - 1)))
  }
  n <- round(400 * scale)
  list(orders = setNames(lapply(1:n, function(i) build(4)), paste0("WO", 1:n)),
       catalogue = catalogue)
}
