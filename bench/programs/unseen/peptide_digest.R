# Digest proteins with trypsin in silico and list the peptides in the instrument's mass range.
aa_mass <- c(G = 57.02146, A = 71.03711, S = 87.03203, P = 97.05276, V = 99.06841,
             T = 101.04768, C = 103.00919, L = 113.08406, I = 113.08406, N = 114.04293,
             D = 115.02694, Q = 128.05858, K = 128.09496, E = 129.04259, M = 131.04049,
             H = 137.05891, F = 147.06841, R = 156.10111, Y = 163.06333, W = 186.07931)

digest <- function(s, missed) {
  pieces <- character()
  current <- ""
  for (i in 1:nchar(s)) {
    ch <- substr(s, i, i)
    current <- paste(current, ch, sep = "")
    if ((ch == "K" || ch == "R") && substr(s, i + 1, i + 1) != "P") {
      pieces <- append(pieces, current)
      current <- ""
    }
  }
  if (nzchar(current)) pieces <- append(pieces, current)
  peps <- pieces
  for (m in seq_len(missed)) {
    if (length(pieces) <= m) break
    for (i in 1:(length(pieces) - m)) peps <- c(peps, paste(pieces[i:(i + m)], collapse = ""))
  }
  unique(peps)
}

pep_mass <- function(p) sum(aa_mass[strsplit(p, "")[[1]]]) + 18.01056

f <- function(fasta, missed = 1, range = c(700, 3000)) {
  seqs <- list()
  for (line in fasta) {
    if (startsWith(line, ">")) {
      id <- strsplit(line, "|", fixed = TRUE)[[1]][2]
      seqs[[id]] <- ""
    } else seqs[[id]] <- paste0(seqs[[id]], line)
  }
  t(sapply(seqs, function(s) {
    peps <- digest(s, missed)
    mass <- sapply(peps, pep_mass)
    seen <- names(mass)[mass >= range[1] & mass <= range[2]]
    covered <- logical(nchar(s))
    for (p in seen) covered[regexpr(p, s, fixed = TRUE) + 0:(nchar(p) - 1)] <- TRUE
    c(n = length(seen), glyco = sum(grepl("N[^P][ST]", seen)), coverage = mean(covered))
  }))
}

inputs <- function(scale) {
  set.seed(42)
  fasta <- unlist(lapply(seq_len(260 * scale), function(i) {
    c(sprintf(">sp|Q%05d|PROT%d_YEAST", i, i),
      replicate(sample(3:9, 1), paste(sample(names(aa_mass), 60, TRUE), collapse = "")))
  }))
  list(fasta = fasta, missed = 2)
}
