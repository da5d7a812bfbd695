#' @keywords internal
#' @useDynLib rccjit, .registration = TRUE, .fixes = "C_"
"_PACKAGE"

.onLoad <- function(libname, pkgname) {
  share_cores()
  tools::vignetteEngine("html", weave_vignette, tangle_vignette, "[.]Rmd$", package = pkgname)
}
