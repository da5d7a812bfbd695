# Merges ChIP-seq peaks and measures promoter coverage using a small S3 interval class.
intervals <- function(start, end) {
  stopifnot(length(start) == length(end), all(end >= start))
  structure(list(start = start, end = end), class = "intervals")
}

length.intervals <- function(x) length(.subset2(x, "start"))

`[.intervals` <- function(x, i) intervals(x$start[i], x$end[i])

`$.intervals` <- function(x, name) {
  if (name == "width") x[["end"]] - x[["start"]] + 1 else unclass(x)[[name]]
}

c.intervals <- function(...) {
  parts <- list(...)
  intervals(unlist(lapply(parts, `[[`, "start")), unlist(lapply(parts, `[[`, "end")))
}

`%overlaps%` <- function(a, b) a$start <= b$end & b$start <= a$end

collapse <- function(x, ...) UseMethod("collapse")

collapse.intervals <- function(x, gap = 0, ...) {
  if (length(x) < 2) return(x)
  x <- x[order(x$start)]
  merged <- list()
  current <- x[1]
  for (i in 2:length(x)) {
    peak <- x[i]
    if (peak$start <= current$end + gap) {
      current <- intervals(current$start, max(current$end, peak$end))
    } else {
      merged[[length(merged) + 1]] <- current
      current <- peak
    }
  }
  do.call(c, c(merged, list(current)))
}

f <- function(chromosomes) {
  lapply(chromosomes, function(chr) {
    peaks <- collapse(intervals(chr$start, chr$start + chr$width - 1), gap = 50)
    covered <- vapply(chr$tss, function(tss) {
      promoter <- intervals(tss - 2000, tss + 500)
      hits <- peaks[peaks %overlaps% promoter]
      if (length(hits) == 0) return(0)
      sum(pmin(hits$end, promoter$end) - pmax(hits$start, promoter$start) + 1) / promoter$width
    }, numeric(1))
    list(n_peaks = length(peaks), median_width = median(peaks$width), covered = covered)
  })
}

inputs <- function(scale) {
  set.seed(103)
  list(chromosomes = lapply(seq_len(ceiling(18 * scale)), function(i) {
    list(start = sample(1e6, 500), width = 100 + rpois(500, 400), tss = sample(1e6, 200))
  }))
}
