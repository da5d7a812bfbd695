# The compiled side of load_module() calls these two to report an error.

stop_module <- function(class, message, argument) {
  call <- call_of_user(sys.nframe() - 1L)
  stop_rcc(class, message, argument = argument, call = call)
}

# `index` picks an element of `value`, unless it is 0.
describe_argument <- function(value, index) {
  if (index > 0) {
    format(.subset2(value, index), digits = 15L)
  } else if (is.data.frame(value)) {
    sprintf("a data frame with %d %s", nrow(value), ngettext(nrow(value), "row", "rows"))
  } else if (is.array(value) && length(dim(value)) > 1L) {
    kind <- if (is.matrix(value)) "matrix" else "array"
    sprintf("a %s %s %s", paste(dim(value), collapse = " x "), mode(value), kind)
  } else if (is.numeric(value) && !is.object(value) && length(value) %in% 2:3) {
    paste(describe(value), sprintf("(%s)", toString(value)))
  } else {
    describe(value)
  }
}

# `frame` is that of an export or of a method for modules. If a stub called it, the user wrote the
# stub's call. A stub is known by the name under which it keeps its module.
call_of_user <- function(frame) {
  caller <- sys.parents()[[frame]]
  if (caller > 0L && any(grepl("^[.].*_module$", all.names(body(sys.function(caller)))))) {
    return(sys.call(caller))
  }
  call <- sys.call(frame)
  if (!(is.name(call[[1L]]) && endsWith(as.character(call[[1L]]), ".rcc_module"))) call
}
