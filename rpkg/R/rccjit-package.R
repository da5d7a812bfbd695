#' @keywords internal
#' @useDynLib rccjit, .registration = TRUE, .fixes = "C_"
"_PACKAGE"
