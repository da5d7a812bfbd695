# Score interview turns against a sentiment dictionary with negation and count word pairs.
stem <- function(w) {
  for (suffix in c("ingly", "ing", "ed", "ly", "s")) {
    if (endsWith(w, suffix) && nchar(w) - nchar(suffix) >= 3) {
      return(substr(w, 1, nchar(w) - nchar(suffix)))
    }
  }
  w
}

f <- function(transcript, lexicon, stopwords) {
  pairs <- new.env(hash = TRUE)
  tone <- list()
  for (turn in transcript) {
    parts <- regmatches(turn, regexec("^\\[([0-9:]+)\\] (\\w+): (.*)$", turn))[[1]]
    who <- parts[3]
    if (who == "Interviewer") next
    score <- 0
    for (sentence in strsplit(parts[4], "[.?!] *")[[1]]) {
      tokens <- strsplit(gsub("[^a-z' ]", "", tolower(sentence)), " +")[[1]]
      tokens <- vapply(setdiff(tokens, stopwords), stem, "", USE.NAMES = FALSE)
      for (k in seq_along(tokens)) {
        value <- lexicon[tokens[k]]
        if (!is.na(value)) {
          before <- tail(tokens[seq_len(k - 1)], 2)
          if (any(before %in% c("not", "never", "don't"))) value <- -value
          score <- score + unname(value)
        }
        if (k > 1) {
          key <- paste(sort(tokens[c(k - 1, k)]), collapse = "_")
          pairs[[key]] <- if (is.null(pairs[[key]])) 1L else pairs[[key]] + 1L
        }
      }
    }
    tone[[who]] <- c(tone[[who]], score)
  }
  counts <- unlist(mget(ls(pairs), envir = pairs))
  list(tone = round(sapply(tone, mean), 3), top = head(sort(counts, decreasing = TRUE), 25))
}

inputs <- function(scale) {
  set.seed(1984)
  lexicon <- c(help = 2, support = 2, good = 1, trust = 2, fear = -2, stress = -2, bad = -1)
  stopwords <- c("the", "a", "i", "and", "was", "it", "um")
  vocab <- c(stopwords, names(lexicon), "helped", "supporting", "stressed", "badly",
             "not", "never",
             "don't", "landlord", "rent,", "neighbours", "council", "moving", "work", "Family")
  transcript <- sapply(seq_len(1100 * scale), function(i) {
    text <- replicate(sample(4, 1), paste(sample(vocab, sample(5:14, 1), TRUE), collapse = " "))
    sprintf("[%02d:%02d] %s: %s.", i %/% 60, i %% 60,
            sample(c("Interviewer", paste0("R", 1:6)), 1), paste(text, collapse = ". "))
  })
  list(transcript = transcript, lexicon = lexicon, stopwords = stopwords)
}
