# Cleans a household survey cell by cell and fills the gaps by sequential hot-deck imputation.
f <- function(survey, rules) {
  n_invalid <- setNames(integer(nrow(rules)), rules$item)
  for (r in seq_len(nrow(rules))) {
    item <- rules$item[r]
    for (i in seq_len(nrow(survey))) {
      value <- survey[[item]][i]
      if (!is.na(value) && (value < rules[r, "low"] || value > rules[r, "high"])) {
        survey[[item]][i] <- NA
        n_invalid[item] <- n_invalid[item] + 1L
      }
    }
  }

  columns <- match(rules$item, names(survey))
  survey$n_imputed <- 0
  for (region in levels(survey$region)) {
    rows <- which(survey$region == region)
    donor <- sapply(survey[rows, columns], median, na.rm = TRUE)
    for (i in rows[order(survey$age[rows])]) {
      for (j in columns) {
        item <- names(survey)[j]
        if (is.na(survey[i, j])) {
          survey[i, j] <- donor[[item]]
          survey$n_imputed[i] <- survey$n_imputed[i] + 1
        } else {
          donor[item] <- survey[i, j]
        }
      }
    }
  }
  income <- sapply(split(survey, survey$region), function(d) weighted.mean(d$income, d$weight))
  list(data = survey, invalid = n_invalid, income = income, imputed = table(survey$n_imputed))
}

inputs <- function(scale) {
  set.seed(203)
  n <- ceiling(2200 * scale)
  spoil <- function(x) replace(x, sample(n, n %/% 8), sample(c(NA, -9), n %/% 8, TRUE))
  survey <- data.frame(
    region = factor(sample(c("north", "south", "east", "west"), n, TRUE)),
    age = sample(18:90, n, TRUE), weight = runif(n, 0.5, 2),
    income = spoil(round(rlnorm(n, 10.3, 0.6))), hours = spoil(round(rnorm(n, 36, 12))),
    rooms = spoil(rpois(n, 3) + 1), health = spoil(sample(5, n, TRUE))
  )
  rules <- data.frame(item = c("income", "hours", "rooms", "health"),
                      low = c(0, 0, 1, 1), high = c(2e5, 80, 12, 5))
  list(survey = survey, rules = rules)
}
