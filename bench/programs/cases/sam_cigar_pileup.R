# Parses SAM alignment lines, walks their CIGAR strings and tallies depth and mismatches.
reverse_complement <- function(dna) {
  paste(rev(strsplit(chartr("ACGT", "TGCA", dna), "")[[1]]), collapse = "")
}

f <- function(sam, reference) {
  depth <- integer(nchar(reference))
  mismatches <- integer(nchar(reference))
  tags <- character()
  for (line in sam) {
    if (startsWith(line, "@")) next
    fields <- strsplit(line, "\t", fixed = TRUE)[[1]]
    pos <- as.integer(fields[3])
    cigar <- fields[4]
    read <- toupper(fields[5])
    offset <- 1
    while (nchar(cigar) > 0) {
      len <- as.integer(sub("^([0-9]+).*", "\\1", cigar))
      op <- substr(cigar, nchar(len) + 1, nchar(len) + 1)
      cigar <- substring(cigar, nchar(len) + 2)
      if (op == "M") {
        for (k in seq_len(len) - 1) {
          depth[pos + k] <- depth[pos + k] + 1L
          if (substr(read, offset + k, offset + k) != substr(reference, pos + k, pos + k)) {
            mismatches[pos + k] <- mismatches[pos + k] + 1L
          }
        }
      }
      if (op %in% c("M", "D")) pos <- pos + len
      if (op %in% c("M", "I", "S")) offset <- offset + len
    }
    if (bitwAnd(as.integer(fields[2]), 16L) > 0) read <- reverse_complement(read)
    tags[length(tags) + 1] <- substr(read, 1, 2)
  }
  sites <- which(mismatches > 0.2 * depth & depth >= 10)
  list(depth = depth, tags = table(tags),
       variants = sprintf("chrM:%d %d/%d", sites, mismatches[sites], depth[sites]))
}

inputs <- function(scale) {
  set.seed(401)
  reference <- paste(sample(c("A", "C", "G", "T"), 2000, TRUE), collapse = "")
  donor <- reference
  for (p in sample(2000, 15)) substr(donor, p, p) <- chartr("ACGT", "GTAC", substr(donor, p, p))
  reads <- vapply(seq_len(ceiling(1800 * scale)), function(i) {
    pos <- sample(1900, 1)
    gap <- sample(0:3, 1)
    cigar <- if (gap == 0) "2S60M" else sprintf("2S25M%dD35M", gap)
    bases <- paste0("ac", substr(donor, pos, pos + 24),
                    substr(donor, pos + 25 + gap, pos + 59 + gap))
    paste(paste0("read", i), sample(c(0, 16), 1), pos, cigar, bases, sep = "\t")
  }, character(1))
  list(sam = c("@HD\tVN:1.6", "@SQ\tSN:chrM\tLN:2000", reads), reference = reference)
}
