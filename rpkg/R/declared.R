# R files whose functions declare the types of their arguments: the driver's second kind of input.
#
# Each function with a `declare()` line becomes the C of its fast version for those types, which
# shows that it can be compiled. The module keeps only the file's text.

# The driver calls this. It prints diagnostics as a C compiler does, and gives NULL after an error.
translate_file <- function(path, for_device = FALSE) {
  has_failed <- FALSE
  show <- function(condition, level) {
    place <- paste(c(path, condition$line), collapse = ":")
    cat(place, ": ", level, ": ", conditionMessage(condition), "\n", sep = "", file = stderr())
  }
  attempt <- function(work) {
    tryCatch(
      withCallingHandlers(work, warning = function(condition) {
        show(condition, "warning")
        invokeRestart("muffleWarning")
      }),
      error = function(condition) {
        show(condition, "error")
        has_failed <<- TRUE
        NULL
      }
    )
  }
  lines <- attempt(read_source(path))
  exports <- if (!has_failed) attempt(read_exports(lines))
  text <- c("#pragma rcc version(1)", "#pragma rcc slice(off)")
  for (position in seq_along(exports)) {
    export <- exports[[position]]
    text <- c(text, attempt(translate_export(export, position, for_device)))
  }
  if (!has_failed) paste0(c(text, text_pragma("r_source", lines)), "\n", collapse = "")
}

read_source <- function(path, encoding = "UTF-8") {
  lines <- iconv(readLines(normalizePath(path), warn = FALSE), encoding, "UTF-8")
  if (anyNA(lines)) stop_in_file(which(is.na(lines))[[1L]], "this is not %s text", encoding)
  sub("^\ufeff", "", lines)
}

stop_in_file <- function(line, format, ...) {
  stop_rcc("rcc_source_error", sprintf(format, ...), line = line)
}

# Every byte that could mean something to C, as `?` does in a trigraph, is escaped.
text_pragma <- function(name, lines) {
  literals <- vapply(paste0(lines, c(rep("\n", length(lines) - 1L), "")), function(line) {
    bytes <- as.integer(charToRaw(line))
    is_plain <- bytes %in% setdiff(32:126, utf8ToInt("\"\\?"))
    spelt <- ifelse(is_plain, intToUtf8(bytes, multiple = TRUE), sprintf("\\%03o", bytes))
    paste0("\"", paste(ifelse(bytes == 10L, "\\n", spelt), collapse = ""), "\"")
  }, "", USE.NAMES = FALSE)
  last <- length(literals)
  paste0(c(sprintf("#pragma rcc %s(", name), rep("  ", last - 1L)), literals,
         c(rep(" \\", last - 1L), ")"))
}

refusing <- function(translation) {
  tryCatch(translation, rcc_unsupported = function(refusal) {
    stop_in_file(refusal$line, "cannot compile `%s`: %s", refusal$code, refusal$reason)
  })
}

translate_export <- function(export, position, for_device) {
  translation <- refusing(
    .Call(C_translate, export$compiled, sample_frame(export), sprintf("f%d_", position), for_device)
  )
  c("", if (length(export$comment) > 0L) text_pragma("r_comment", export$comment),
    text_pragma("r_function", export$name), strsplit(translation, "\n", fixed = TRUE)[[1L]])
}

# The exports of a module that was made from an R file, by name.
declared_functions <- function(source_text, device) {
  exports <- suppressWarnings(read_exports(strsplit(source_text, "\n", fixed = TRUE)[[1L]]))
  lapply(exports, function(export) jit(export$compiled, device = device, when = "now"))
}

# ---- Reading the file. Nothing in it is run, except to define functions and constants.

read_exports <- function(lines) {
  exports <- read_definitions(lines, new.env(parent = globalenv()))
  if (length(exports) == 0L) {
    stop_in_file(NULL, "no function declares its types; add `declare(type(x = double(n)))` to one")
  }
  exports
}

# Defines in `home` what the text does, and gives its functions that declare their types.
read_definitions <- function(lines, home) {
  statements <- tryCatch(parse(text = lines, keep.source = TRUE), error = function(failure) {
    parts <- regmatches(failure$message, regexec("^<text>:(\\d+):\\d+: ([^\n]*)", failure$message))
    if (length(parts[[1L]]) == 0L) stop(failure)
    stop_in_file(min(as.integer(parts[[1L]][[2L]]), length(lines)), "%s", parts[[1L]][[3L]])
  })
  exports <- list()
  for (position in seq_along(statements)) {
    line <- attr(statements, "srcref")[[position]][[1L]]
    name <- define(statements[[position]], home, line)
    if (is.null(name)) next
    types <- declared_types(home[[name]])
    if (is.function(home[[name]])) home[[name]] <- without_declarations(home[[name]])
    exports[[name]] <- if (!is.null(types)) {
      list(name = name, line = line, types = types, comment = comment_above(lines, line),
           compiled = jit(home[[name]]))
    }
  }
  exports
}

is_constant <- function(code, home) {
  if (is.name(code)) return(exists(as.character(code), home, inherits = FALSE) || code == "pi")
  if (is_call_of(code, "$")) return(identical(code[[2L]], quote(.Machine)))
  if (!is.call(code)) return(TRUE)
  is.name(code[[1L]]) && (code[[1L]] == "(" || .Call(C_is_pure, as.character(code[[1L]]))) &&
    all(vapply(as.list(code)[-1L], is_constant, NA, home))
}

# Runs `statement` if it defines a function or a constant, and gives the name.
define <- function(statement, home, line) {
  if (is_call_of(statement, c("<-", "=")) && is.name(statement[[2L]]) &&
        (is_call_of(statement[[3L]], "function") || is_constant(statement[[3L]], home))) {
    eval(statement, home)
    return(as.character(statement[[2L]]))
  }
  warning(warningCondition("this is left out, since it defines no function or constant",
                           line = line))
  NULL
}

comment_above <- function(lines, line) {
  before <- lines[seq_len(line - 1L)]
  first <- max(0L, which(!grepl("^\\s*#", before))) + 1L
  sub("^\\s*#+'? ?", "", before[seq_along(before) >= first])
}

# The calls such as `double(n)`, named by their variables. NULL if nothing is declared.
declared_types <- function(f) {
  statements <- if (is.function(f) && is_call_of(body(f), "{")) as.list(body(f))[-1L]
  arguments_of <- function(calls, name) {
    calls <- Filter(function(code) is_call_of(code, name), unname(calls))
    Reduce(c, lapply(calls, function(code) as.list(code)[-1L]), list())
  }
  if (!any(vapply(statements, is_call_of, NA, "declare"))) return(NULL)
  arguments_of(arguments_of(statements, "declare"), "type")
}

# ---- Values that stand for a declared type

has_default <- function(arguments) {
  vapply(arguments, function(default) !identical(default, quote(expr = )), NA) # nolint
}

sample_frame <- function(export) {
  f <- export$compiled
  declared <- intersect(names(formals(f)), names(export$types))
  for (name in setdiff(names(formals(f))[!has_default(formals(f))], declared)) {
    stop_in_file(export$line, "`%s` has no type; add `declare(type(%s = double(n)))` to `%s`",
                 name, name, export$name)
  }
  samples <- Map(sample_of, export$types[declared], declared, export$line)
  body <- as.call(c(`{`, lapply(declared, as.name), as.call(list(environment))))
  do.call(eval(call("function", formals(f), body), environment(f)), samples)
}

sample_of <- function(type, name, line) {
  # Nothing is assumed of a negative number, or of a length past those that registers hold.
  elements <- list(double = -1, numeric = -1, integer = -1L, logical = NA)
  any_length <- 17L
  if (!is_call_of(type, names(elements)) || length(type) > 3L) {
    wanted <- "double(1), integer(n) or logical(n, m)"
    stop_in_file(line, "the type of `%s` must be like %s, not %s", name, wanted,
                 abbreviate_code(type))
  }
  sizes <- vapply(as.list(type)[-1L], function(size) {
    if (is.numeric(size) && size %in% seq_len(any_length)) as.integer(size) else any_length
  }, 0L)
  element <- elements[[as.character(type[[1L]])]]
  if (length(sizes) == 2L) return(matrix(element, sizes[[1L]], sizes[[2L]]))
  rep(element, c(sizes, any_length)[[1L]])
}
