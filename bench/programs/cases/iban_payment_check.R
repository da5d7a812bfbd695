# Validates the IBANs in a payment file by the mod-97 rule and writes masked statement lines.
mod97 <- function(text) {
  remainder <- 0
  for (i in seq_len(nchar(text))) {
    ch <- substr(text, i, i)
    if (grepl("[0-9]", ch)) {
      remainder <- (remainder * 10 + as.integer(ch)) %% 97
    } else {
      remainder <- (remainder * 100 + match(ch, LETTERS) + 9) %% 97
    }
  }
  remainder
}

check_iban <- function(iban) {
  expected <- c(DE = 22, GB = 22, NL = 18, BE = 16)
  country <- substr(iban, 1, 2)
  if (!country %in% names(expected)) return("unknown country")
  if (nchar(iban) != expected[country]) return("wrong length")
  if (mod97(paste0(substring(iban, 5), substr(iban, 1, 4))) != 1) return("bad checksum")
  "ok"
}

mask_iban <- function(iban) {
  n <- nchar(iban)
  substr(iban, 5, n - 4) <- strrep("*", n - 8)
  starts <- seq(1, n, by = 4)
  paste(substring(iban, starts, starts + 3), collapse = " ")
}

f <- function(lines) {
  status <- statement <- character(length(lines))
  total <- 0
  for (i in seq_along(lines)) {
    fields <- strsplit(lines[i], ";")[[1]]
    iban <- toupper(gsub(" ", "", fields[1]))
    amount <- as.numeric(sub(",", ".", sub("^EUR ", "", fields[2]), fixed = TRUE))
    status[i] <- check_iban(iban)
    if (status[i] == "ok") total <- total + amount
    statement[i] <- sprintf("%05d  %-28s %10.2f  %s", i, mask_iban(iban), amount, status[i])
  }
  list(total = total, status = table(status), statement = statement)
}

inputs <- function(scale) {
  set.seed(403)
  banks <- c(DE = "37040044", GB = "NWBK6016", NL = "ABNA", BE = "53", XX = "0000")
  lines <- sapply(seq_len(ceiling(3200 * scale)), function(i) {
    country <- sample(names(banks), 1, prob = c(4, 2, 2, 1, 0.2))
    account <- paste0(banks[country], paste(sample(0:9, 10, TRUE), collapse = ""))
    iban <- sprintf("%s%02d%s", country, 98 - mod97(paste0(account, country, "00")), account)
    if (runif(1) < 0.08) substr(iban, 12, 12) <- "7"
    if (runif(1) < 0.03) iban <- substr(iban, 1, nchar(iban) - 1)
    if (runif(1) < 0.3) iban <- tolower(gsub("(.{4})", "\\1 ", iban))
    sprintf("%s;EUR %d,%02d", iban, sample(5000, 1), sample(0:99, 1))
  })
  list(lines = lines)
}
