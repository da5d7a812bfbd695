# Flag 30-day emergency readmissions and count weekend bed days for each ward.
f <- function(adm, window = 30) {
  adm <- adm[order(adm$patient_id, adm$admitted), ]
  adm$readmit <- FALSE
  adm$gap <- NA
  adm$weekend_days <- 0

  for (i in 1:nrow(adm)) {
    stay <- seq(adm$admitted[i], adm$discharged[i], by = "day")
    adm$weekend_days[i] <- sum(format(stay, "%u") %in% c("6", "7"))

    if (i > 1 && adm$patient_id[i] == adm$patient_id[i - 1]) {
      gap <- as.numeric(difftime(adm$admitted[i], adm$discharged[i - 1], units = "days"))
      adm$gap[i] <- gap
      # planned admissions don't count, neither do overlapping spells (transfers)
      if (gap > 0 & gap <= window & adm$type[i] == "Emergency") {
        adm$readmit[i - 1] <- TRUE
      }
    }
  }

  list(by_ward = aggregate(cbind(readmit, weekend_days) ~ ward, data = adm, FUN = mean),
       median_gap = median(adm$gap, na.rm = TRUE),
       flagged = unique(adm$patient_id[adm$readmit]))
}

inputs <- function(scale) {
  set.seed(2019)
  n <- round(5000 * scale)
  admitted <- as.Date("2022-01-01") + sample(0:729, n, replace = TRUE)
  adm <- data.frame(
    patient_id = sprintf("P%05d", sample(n %/% 4, n, replace = TRUE)),
    admitted = admitted,
    discharged = admitted + rnbinom(n, mu = 5, size = 1.5),
    ward = factor(sample(c("Cardiology", "Respiratory", "Surgery", "Elderly"), n, TRUE)),
    type = factor(sample(c("Emergency", "Elective"), n, TRUE, prob = c(0.7, 0.3)))
  )
  list(adm = adm, window = 30)
}
