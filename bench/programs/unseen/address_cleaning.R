# Standardise hand-typed addresses and match the street against the official register.
ABBREV <- c(st = "street", rd = "road", ave = "avenue", ln = "lane", dr = "drive",
            n = "north", s = "south")

titleCase <- function(w) paste0(toupper(substring(w, 1, 1)), substring(w, 2))

parseAddress <- function(x) {
  x <- tolower(trimws(x))
  zip <- regmatches(x, regexpr("[0-9]{5}$", x))
  if (length(zip) == 0) zip <- NA else x <- sub("[0-9]{5}$", "", x)
  x <- gsub("[[:punct:]]", " ", x)
  words <- unlist(strsplit(x, "\\s+"))
  number <- NA
  street <- c()
  for (w in words[words != ""]) {
    if (grepl("^[0-9]+[a-z]?$", w)) {
      number <- as.integer(gsub("\\D", "", w))
    } else {
      if (w %in% names(ABBREV)) w <- ABBREV[[w]]
      street <- c(street, titleCase(w))
    }
  }
  list(number = number, street = paste(street, collapse = " "), zip = zip)
}

f <- function(raw, register) {
  clean <- status <- rep(NA_character_, length(raw))
  for (i in seq_along(raw)) {
    a <- parseAddress(raw[i])
    status[i] <- "exact"
    if (!a$street %in% register) {
      d <- adist(a$street, register)[1, ]
      status[i] <- if (min(d) <= 2) "fuzzy" else "unmatched"
      if (min(d) <= 2) a$street <- register[which.min(d)]
    }
    clean[i] <- sprintf("%d %s, %s", a$number, a$street, ifelse(is.na(a$zip), "?", a$zip))
  }
  data.frame(raw, clean, status, duplicate = duplicated(clean))
}

inputs <- function(scale) {
  set.seed(221)
  n <- round(4500 * scale)
  nm <- c("Maple", "Church", "Station", "Victoria", "Mill", "Orchard", "Lincoln", "Harbour")
  raw <- replicate(n, {
    s <- sample(nm, 1)
    if (runif(1) < 0.2) substr(s, 3, 3) <- sample(letters, 1)
    x <- paste0(sample(200, 1), sample(c(" ", "b ", ",  "), 1), s, " ",
                sample(c("St.", "Street", "rd", "Road", "Ave", "ln", "Dr.", "Close"), 1),
                if (runif(1) < 0.85) paste(",", sample(10110:10140, 1)))
    if (runif(1) < 0.3) toupper(x) else x
  })
  list(raw = raw, register = c(outer(nm, c("Street", "Road", "Avenue", "Lane", "Drive"), paste)))
}
