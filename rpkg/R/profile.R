# The time of a call, by line.

tiers <- c(compiled = "compiled code", routines = "R's own routines",
           interpreter = "the interpreter")

# A line with less gets no comment, unless the call was too short for its samples to tell.
least_share <- 0.04
least_seconds <- 0.01

# One row for each statement and tier.
times_of <- function(statements, source) {
  is_own <- vapply(statements, function(each) each$location$is_own, NA)
  column <- function(name, prototype) vapply(statements, `[[`, prototype, name)
  own_lines <- vapply(statements[is_own], function(each) line_of(each$location, source), 0L)
  data.frame(
    fun = replace(column("fun", ""), is_own, ""),
    line = replace(column("line", 0L), is_own, own_lines),
    code = vapply(statements, function(each) {
      if (is_call_of(each$code, "{")) "(its quicker statements)" else abbreviate_code(each$code)
    }, ""),
    tier = column("tier", ""),
    seconds = column("seconds", 0)
  )
}

profile_of <- function(times, total) {
  times <- times[order(-times$seconds), ]
  place <- paste(times$fun, ifelse(is.na(times$line), times$code, times$line))
  is_first <- !duplicated(place)
  shares <- lapply(stats::setNames(nm = names(tiers)), function(tier) {
    share <- times$seconds * (times$tier == tier) / total
    vapply(place[is_first], function(each) sum(share[place == each]), 0, USE.NAMES = FALSE)
  })
  places <- times[is_first, c("fun", "line", "code")]
  profile <- data.frame(share = Reduce(`+`, shares), places, shares)
  `rownames<-`(profile[order(-profile$share), ], NULL)
}

percent <- function(share) sprintf("%.0f%%", 100 * share)

duration <- function(seconds) {
  if (seconds < 1) paste(signif(1000 * seconds, 2L), "ms") else paste(signif(seconds, 3L), "s")
}

summary_of <- function(profile, seconds) {
  shares <- sort(colSums(profile[names(tiers)]), decreasing = TRUE)
  shares <- shares[shares >= 0.005]
  compiling <- if (seconds[["compiling"]] >= least_seconds) {
    sprintf(" Compiling took %s more.", duration(seconds[["compiling"]]))
  }
  opening <- paste0("The call took ", duration(seconds[["running"]]), ": ",
                    toString(paste(percent(shares), "in", tiers[names(shares)])), ".", compiling)
  top <- utils::head(profile[profile$share >= min(least_share, profile$share[[1L]]), ], 6L)
  place <- trimws(paste(ifelse(nzchar(top$fun), paste0(top$fun, "()"), ""),
                        ifelse(is.na(top$line), "", paste("line", top$line))))
  tier <- sub("^the | code$|own ", "", tiers)[max.col(top[names(tiers)], "first")]
  c(strwrap(opening),
    paste(format(percent(top$share), width = 5L, justify = "right"), format(place), format(tier),
          top$code, sep = "  "))
}
