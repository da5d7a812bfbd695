#' List the devices that can run kernels
#'
#' Lists what the system's OpenCL loader finds: GPUs, other accelerators, and the CPU itself if
#' PoCL is installed.
#'
#' Wherever a function takes a device, it may be `"cpu"`, `"opencl"` for the best one here, or ids
#' from this list. The best is one with doubles, then a GPU, then the one with most compute units.
#' Several ids, of which `"cpu"` may be one, share the iterations of each loop equally.
#'
#' @return A data frame with the columns `id`, `name`, `type` (`"gpu"`, `"accelerator"` or `"cpu"`),
#'   `double` (whether it has double precision) and `memory` (in bytes). It has no rows if there is
#'   no loader or no device.
#' @section Errors:
#' Errors about devices have the class `rcc_device_error`, and one that names the cause:
#' `rcc_device_loader_error`, `rcc_device_missing_error`, `rcc_device_id_error`,
#' `rcc_device_feature_error`, `rcc_device_memory_error`, `rcc_device_fork_error`,
#' `rcc_device_reload_error` or `rcc_device_driver_error`.
#' @examples
#' devices()
#' @export
devices <- function() {
  none <- list(id = character(), name = character(), type = character(), double = double(),
               memory = double())
  found <- tryCatch(.Call(C_devices), rcc_device_loader_error = function(failure) none)
  found$double <- found$double != 0
  list2DF(found)
}

stop_device <- function(cause, message, call = NULL) {
  stop_rcc(c(sprintf("rcc_device_%s_error", cause), "rcc_device_error"),
           sprintf("Cannot use the device: %s.", message), call = call)
}

# Ids that exist here. They are kept as they were given, so that "opencl" suits another machine too.
check_devices <- function(device, argument = "device", call = sys.call(-1L)) {
  if (identical(device, "cpu")) return(device)
  if (is.numeric(device) && !anyNA(device)) device <- sprintf("opencl:%s", device)
  if (!is.character(device) || length(device) == 0L || anyNA(device)) {
    stop_argument(argument, "\"cpu\", \"opencl\" or ids from `devices()`", device, call)
  }
  device <- unique(as.vector(device))
  for (id in setdiff(device, "cpu")) {
    if (!startsWith(id, "opencl")) { # That much is clear even without a loader.
      message <- sprintf("`%s` must be \"cpu\", \"opencl\" or ids from `devices()`, not %s.",
                         argument, describe(id))
      stop_rcc(c("rcc_device_id_error", "rcc_device_error", "rcc_argument_error"), message,
               argument = argument, call = call)
    }
    .Call(C_find_device, id, 0)
  }
  device
}

#' Keep an array on a device
#'
#' Copies a vector, matrix or array to a device once, so that calls need not. Pass the result to a
#' function from [jit()], [jit_sapply()] or [load_module()] in place of `x`.
#'
#' A device array never changes, and what a function returns is an ordinary R value. A copy stays
#' in R's memory, for whatever part of a call runs on the CPU. R's collector frees both.
#'
#' It belongs to the process that made it: using it in a fork, or after saving and loading it, is an
#' error. See [devices()] for the classes.
#'
#' @param x A logical, integer or double vector, matrix or array, without a class.
#' @param device `"opencl"`, or one id from [devices()].
#' @return An object of class `rcc_device_array`. `dim()`, `length()`, `[`, `as.vector()`,
#'   `as.matrix()`, `as.array()`, arithmetic and summaries give what they would for `x`.
#' @examples
#' if (nrow(devices()) > 0) {
#'   x <- to_device(matrix(1:6, 2))
#'   print(x)
#'   x[2, ]
#' }
#' @export
to_device <- function(x, device = "opencl") {
  check_supplied(missing(x), "x")
  x <- values_of(x)
  if (!typeof(x) %in% c("logical", "integer", "double") || is.object(x)) {
    stop_argument("x", "a logical, integer or double vector without a class", x, sys.call())
  }
  device <- check_devices(device)
  if (length(device) != 1L || device == "cpu") {
    stop_argument("device", "\"opencl\" or one id from `devices()`", device, sys.call())
  }
  find_room <- function() .Call(C_find_device, device, length(x) * if (is.double(x)) 8 else 4)
  id <- tryCatch(find_room(), rcc_device_memory_error = function(failure) {
    gc() # Arrays that are no longer used may be in the way.
    find_room()
  })
  structure(.Call(C_device_array, x, id), device = id, class = "rcc_device_array")
}

# The vector of a device array; any other value as it is.
values_of <- function(x) .Call(C_device_array_values, x)

stop_stale_array <- function(is_forked) {
  if (is_forked) {
    stop_device("fork", "a device array does not survive a fork; give the worker `as.array(x)`")
  }
  stop_device("reload", "a device array does not survive being saved; call `to_device()` again")
}

#' @export
dim.rcc_device_array <- function(x) dim(values_of(x))

#' @export
dimnames.rcc_device_array <- function(x) dimnames(values_of(x))

#' @export
names.rcc_device_array <- function(x) names(values_of(x))

#' @export
length.rcc_device_array <- function(x) length(values_of(x))

#' @export
is.numeric.rcc_device_array <- function(x) is.numeric(values_of(x))

#' @export
`[.rcc_device_array` <- function(x, ...) values_of(x)[...]

#' @export
`[[.rcc_device_array` <- function(x, ...) values_of(x)[[...]]

#' @export
`[<-.rcc_device_array` <- function(x, ..., value) `[<-`(values_of(x), ..., value = value)

#' @export
as.vector.rcc_device_array <- function(x, mode = "any") as.vector(values_of(x), mode)

#' @export
as.double.rcc_device_array <- function(x, ...) as.double(values_of(x))

#' @export
as.list.rcc_device_array <- function(x, ...) as.list(values_of(x))

#' @export
as.matrix.rcc_device_array <- function(x, ...) as.matrix(values_of(x), ...)

#' @export
as.array.rcc_device_array <- function(x, ...) as.array(values_of(x), ...)

#' @export
t.rcc_device_array <- function(x) t(values_of(x))

#' @export
mean.rcc_device_array <- function(x, ...) mean(values_of(x), ...)

on_values <- function(generic, ...) do.call(generic, lapply(list(...), values_of))

#' @export
Ops.rcc_device_array <- function(e1, e2) {
  if (missing(e2)) on_values(.Generic, e1) else on_values(.Generic, e1, e2) # nolint
}

#' @export
Math.rcc_device_array <- function(x, ...) on_values(.Generic, x, ...) # nolint

#' @export
Summary.rcc_device_array <- function(..., na.rm = FALSE) { # nolint: object_name_linter.
  on_values(.Generic, ..., na.rm = na.rm) # nolint
}

#' @export
print.rcc_device_array <- function(x, ...) {
  values <- values_of(x)
  shape <- paste(if (is.array(values)) dim(values) else length(values), collapse = " x ")
  cat(sprintf("<rcc_device_array> %s %s on %s\n", shape, typeof(values), attr(x, "device")))
  print(values, ...)
  invisible(x)
}
