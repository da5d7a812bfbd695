# Tokenises and stems customer reviews, scoring sentiment with negation and counting the stems.
stem <- function(word) {
  for (suffix in c("ingly", "ing", "ed", "ly", "s")) {
    if (endsWith(word, suffix) && nchar(word) - nchar(suffix) >= 3) {
      word <- substr(word, 1, nchar(word) - nchar(suffix))
      break
    }
  }
  sub("e$", "", word)
}

f <- function(reviews, lexicon, stop_words) {
  counts <- integer()
  score <- numeric(length(reviews))
  headline <- character(length(reviews))
  for (r in seq_along(reviews)) {
    kept <- c()
    for (sentence in strsplit(reviews[r], "[.!?]+ *")[[1]]) {
      polarity <- 1
      for (token in strsplit(sentence, "[ ,]+")[[1]]) {
        word <- tolower(token)
        if (word %in% c("not", "never") || grepl("n't$", word)) {
          polarity <- -polarity
          next
        }
        if (word %in% stop_words) next
        root <- stem(word)
        counts[root] <- if (is.na(counts[root])) 1L else counts[root] + 1L
        if (root %in% names(lexicon)) {
          emphasis <- if (token == toupper(token)) 2 else 1
          score[r] <- score[r] + polarity * emphasis * lexicon[[root]]
          kept <- c(kept, paste0(if (polarity < 0) "not ", word))
        }
      }
    }
    text <- if (length(kept) > 0) paste(head(unique(kept), 3), collapse = ", ") else "neutral"
    substr(text, 1, 1) <- toupper(substr(text, 1, 1))
    headline[r] <- sprintf("%s (%+.0f)", text, score[r])
  }
  list(reviews = data.frame(score, headline), top = head(sort(counts, decreasing = TRUE), 10))
}

inputs <- function(scale) {
  set.seed(404)
  stop_words <- c("the", "was", "and", "it", "we", "very")
  words <- c(rep(stop_words, 2), "not", "didn't", "never", "loved", "GREAT", "great", "amazingly",
             "rooms", "staff", "breakfast", "parking", "dirty", "RUDE", "rudely", "waiting",
             "cleaned", "clean", "disappointing", "views", "booked", "Hotel", "noisy")
  sentence <- function() paste(sample(words, sample(5:12, 1), TRUE), collapse = " ")
  reviews <- replicate(ceiling(1100 * scale), {
    paste0(replicate(3, sentence()), sample(c(".", "!"), 3, TRUE), collapse = " ")
  })
  lexicon <- c(lov = 3, great = 2, amaz = 3, clean = 1, dirty = -2, rud = -3, wait = -1,
               disappoint = -2, noisy = -1)
  list(reviews = reviews, lexicon = lexicon, stop_words = stop_words)
}
