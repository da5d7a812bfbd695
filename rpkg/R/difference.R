# Where two values first differ, in words; NULL if they do not. Two calls never make the same
# environment, so environments are compared by what they hold. `open` lists the pairs being
# compared.
first_difference <- function(a, b, path, open = list()) {
  if (identical(a, b, num.eq = FALSE)) return(NULL)
  if (typeof(a) != typeof(b) || length(unclass_quietly(a)) != length(unclass_quietly(b))) {
    return(sprintf("`%s` was %s, and then %s", path, describe(a), describe(b)))
  }
  if (is.environment(a)) {
    if (any(vapply(open, identical, NA, c(a, b)))) return(NULL)
    open <- c(open, list(c(a, b)))
  }
  inside <- if (is.atomic(a)) {
    difference_of_elements(unclass(a), unclass(b), path)
  } else {
    difference_of_parts(parts_of(a), parts_of(b), path, open)
  }
  if (!is.null(inside)) return(inside)
  first_difference(sorted(attributes(a)), sorted(attributes(b)), sprintf("attributes(%s)", path),
                   open)
}

unclass_quietly <- function(x) if (is.vector(x) || is.atomic(x) || is.list(x)) unclass(x)

sorted <- function(items) items[order(as.character(names(items)))]

variables_of <- function(home, wanted) {
  plain <- Filter(function(name) !bindingIsActive(name, home), intersect(wanted, names(home)))
  sorted(mget(plain, home))
}

parts_of <- function(x) {
  switch(typeof(x),
    environment = variables_of(x, names(x)),
    closure = list(formals = formals(x), body = body(x),
                   variables = variables_of(environment(x), all.names(body(x)))),
    symbol = , builtin = , special = list(deparse(x)),
    externalptr = , weakref = , S4 = list(),
    `attributes<-`(as.list(unclass(x)), list(names = attr(x, "names")))
  )
}

difference_of_parts <- function(a, b, path, open) {
  if (!identical(names(a), names(b))) {
    return(first_difference(names(a), names(b), sprintf("names(%s)", path)))
  }
  for (i in which(!vapply(seq_along(a), function(i) identical(a[i], b[i], num.eq = FALSE), NA))) {
    name <- c(names(a)[i], "")[[1L]]
    step <- if (nzchar(name)) paste0("$", name) else sprintf("[[%d]]", i)
    found <- first_difference(a[[i]], b[[i]], paste0(path, step), open)
    if (!is.null(found)) return(found)
  }
}

difference_of_elements <- function(a, b, path) {
  attributes(a) <- attributes(b) <- NULL
  if (identical(a, b, num.eq = FALSE)) return(NULL)
  i <- Position(function(i) !identical(a[[i]], b[[i]], num.eq = FALSE), seq_along(a))
  show <- function(x) {
    if (is.double(x)) sprintf("%.17g", x) else abbreviate_code(x)
  }
  place <- if (length(a) > 1L) sprintf("%s[%.0f]", path, i) else path
  sprintf("`%s` was %s, and then %s", place, show(a[[i]]), show(b[[i]]))
}
