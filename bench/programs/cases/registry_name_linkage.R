# Standardises messy registry names and builds Soundex blocking keys for record linkage.
soundex <- function(name) {
  digits <- chartr("AEIOUYBFPVCGJKQSXZDTLMNR", "000000111122222222334556", name)
  code <- "0000"
  substr(code, 1, 1) <- substr(name, 1, 1)
  previous <- substr(digits, 1, 1)
  filled <- 1
  for (digit in strsplit(digits, "")[[1]][-1]) {
    if (digit %in% c("H", "W")) next
    if (digit != "0" && digit != previous) {
      filled <- filled + 1
      substr(code, filled, filled) <- digit
      if (filled == 4) break
    }
    previous <- digit
  }
  code
}

parse_name <- function(raw) {
  name <- sub("^(MR|MRS|MS|DR)\\.? +", "", toupper(trimws(raw)))
  parts <- if (grepl(",", name, fixed = TRUE)) {
    rev(strsplit(name, ", *")[[1]])
  } else {
    strsplit(name, " +")[[1]]
  }
  surname <- gsub("[^A-Z]", "", parts[length(parts)])
  if (startsWith(surname, "MAC")) surname <- paste0("MC", substring(surname, 4))
  list(given = parts[1], surname = surname)
}

f <- function(names, births) {
  keys <- character(length(names))
  for (i in seq_along(names)) {
    person <- parse_name(names[i])
    date <- as.integer(unlist(strsplit(births[i], "[-/]")))
    if (grepl("/", births[i])) date <- rev(date)
    keys[i] <- sprintf("%s-%s-%04d%02d", soundex(person$surname), substr(person$given, 1, 1),
                       date[1], date[2])
  }
  list(keys = keys, first_match = match(keys, keys), n_duplicates = sum(duplicated(keys)))
}

inputs <- function(scale) {
  set.seed(402)
  n <- ceiling(4500 * scale)
  given <- sample(c("Anna", "john", "Priya", "Mohammed", "Siobhan", "Li", "Carlos"), n, TRUE)
  family <- sample(c("Smith", "Smyth", "O'Brien", "MacDonald", "McDonald", "Ashcroft", "Patel",
                     "Nguyen", "Kowalski", "Lloyd-Jones", "Schmidt", "Okafor"), n, TRUE)
  title <- sample(c("", " ", "Dr. ", "Ms ", "mr "), n, TRUE)
  born <- as.Date("1940-01-01") + sample(20000, n, TRUE)
  natural <- paste0(title, given, " ", family)
  list(names = ifelse(runif(n) < 0.4, paste0(family, ", ", given), natural),
       births = ifelse(runif(n) < 0.5, format(born), format(born, "%d/%m/%Y")))
}
