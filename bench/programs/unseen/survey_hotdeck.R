# Hot-deck impute missing income from similar respondents, then rake the survey weights.
find_donor <- function(person, pool) {
  best <- NA
  best_d <- Inf
  for (j in seq_len(nrow(pool))) {
    d <- abs(pool$age[j] - person$age) / 10 +
      abs(as.integer(pool$educ[j]) - as.integer(person$educ)) +
      (pool[j, "sex"] != person$sex)
    if (d < best_d) {
      best_d <- d
      best <- j
    }
  }
  best
}

f <- function(svy, targets) {
  pools <- split(svy[!is.na(svy$income), ], svy$district[!is.na(svy$income)])
  for (i in which(is.na(svy$income))) {
    pool <- pools[[as.character(svy$district[i])]]
    svy[i, "income"] <- pool$income[find_donor(svy[i, ], pool)]
  }

  svy$w <- 1
  for (iter in 1:25) {
    old <- svy$w
    for (v in names(targets)) {
      for (lev in levels(svy[[v]])) {
        idx <- svy[[v]] == lev
        svy$w[idx] <- svy$w[idx] * targets[[v]][lev] * sum(svy$w) / sum(svy$w[idx])
      }
    }
    if (max(abs(old - svy$w)) < 1e-6) break
  }
  svy$agegrp <- cut(svy$age, c(17, 34, 54, Inf), labels = c("18-34", "35-54", "55+"))
  sapply(split(svy, svy$agegrp), function(g) with(g, weighted.mean(income, w)))
}

inputs <- function(scale) {
  set.seed(1972)
  n <- round(1600 * scale)
  ed <- c("primary", "secondary", "degree")
  svy <- data.frame(district = factor(sample(n %/% 80, n, TRUE)), age = sample(18:85, n, TRUE),
                    sex = factor(sample(c("F", "M"), n, TRUE, c(0.58, 0.42))),
                    educ = factor(sample(ed, n, TRUE), levels = ed, ordered = TRUE))
  svy$income <- round(rlnorm(n, 9.6 + 0.3 * as.integer(svy$educ), 0.5))
  svy$income[runif(n) < 0.2] <- NA
  list(svy = svy, targets = list(sex = c(F = 0.51, M = 0.49),
                                 educ = c(primary = 0.2, secondary = 0.5, degree = 0.3)))
}
