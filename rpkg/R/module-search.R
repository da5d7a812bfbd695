# Where a stub finds its module. `path` is relative to the stub, and `caller` is where the stub's
# code runs. If there is no such file anywhere, the result names the place where it belongs.
find_module <- function(path, caller) {
  beside <- function(folder) file.path(folder, c(path, basename(path)))
  places <- c(
    if (startsWith(path, "/")) path,
    unlist(lapply(sourced_folder(), beside)),
    places_in_package(path, topenv(caller)),
    path, basename(path)
  )
  c(places[file.exists(places) & !dir.exists(places)], places)[[1L]]
}

# The folder of the R file that is being run, if that can be told.
sourced_folder <- function() {
  for (frame in rev(seq_len(sys.nframe()))) {
    variables <- sys.frame(frame)
    file <- if (identical(sys.function(frame), source)) {
      variables$ofile
    } else if (identical(sys.function(frame), sys.source)) {
      variables$file
    } else {
      next
    }
    if (inherits(file, "connection")) file <- summary(file)$description
    # With `chdir = TRUE`, both functions keep the old working directory under this name.
    if (is.character(file)) return(if (is.null(variables$owd)) dirname(file) else ".")
  }
  script <- grep("^--file=", commandArgs(), value = TRUE)
  dirname(gsub("~+~", " ", sub("^--file=", "", utils::head(script, 1L)), fixed = TRUE))
}

# Installing a package moves what is in `inst` up a level. pkgload leaves it where it is.
places_in_package <- function(path, home) {
  if (!isNamespace(home) || isBaseNamespace(home)) return(NULL)
  root <- getNamespaceInfo(home, "path")
  files <- list.files(root, recursive = TRUE, full.names = TRUE)
  namesakes <- files[basename(files) == basename(path)]
  c(file.path(root, c(file.path("R", path), sub("^([.][.]/)?inst/", "", path))),
    if (length(namesakes) == 1L) namesakes)
}
