# Crop phenology for each site (row): growing degree days, flowering date, late frosts and heat stress.
f <- function(tmin, tmax, base, cap, needed) {
  tmean <- (pmax(tmin, base) + pmin(tmax, cap)) / 2
  gdd <- ifelse(tmax > base, tmean - base, 0)
  accumulated <- t(apply(gdd, 1, cumsum))
  flowering <- apply(accumulated >= needed, 1, function(reached) which(reached)[1])
  late_frosts <- rowSums(tmin < 0 & accumulated > 50 & accumulated < needed)
  heat <- rowSums(pmax(tmax - cap, 0))
  list(total = accumulated[, ncol(gdd)],
       flowering = flowering,
       late_frosts = late_frosts,
       heat = heat,
       mean_flowering = mean(flowering, na.rm = TRUE))
}

inputs <- function(scale = 1, seed = 1) {
  set.seed(seed)
  n <- max(5, round(2200 * scale))
  mid <- outer(rnorm(n, 9, 3.5), -11 * cos(2 * pi * (1:365 - 15) / 365), "+") + rnorm(n * 365, 0, 3)
  half <- runif(n * 365, 2, 8)
  list(tmin = mid - half, tmax = mid + half, base = 10, cap = 30, needed = 900)
}

independent <- TRUE
