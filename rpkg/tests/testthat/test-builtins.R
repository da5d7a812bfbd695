# Each row of the table of builtins, against the interpreter. See helper-inputs.R for the variables.

calls_of <- function(rows, ...) {
  operands <- as.list(substitute(list(...)))[-1L]
  lapply(rows, function(row) as.call(c(as.name(row), operands)))
}

distribution <- function(name, at, ...) {
  parameters <- as.list(substitute(list(...)))[-1L]
  at <- substitute(at)
  list(
    as.call(c(as.name(paste0("d", name)), at, parameters, log = quote(flag))),
    as.call(c(as.name(paste0("p", name)), at, parameters, lower.tail = quote(flag))),
    as.call(c(as.name(paste0("q", name)), quote(p), parameters))
  )
}

groups <- list(
  arithmetic = list(rounds = 7L, cases = c(
    calls_of(c("+", "-", "*", "/", "^", "%%", "%/%"), x, y),
    alist(-x, +x, x^2, x^n, x %% 2, x %/% 2L)
  )),
  logic = list(blends = FALSE, cases = c(
    calls_of(c("<", "<=", ">", ">=", "==", "!=", "&", "|", "xor"), x, y),
    alist(!x, ifelse(x > 0, y, z), ifelse(x, 1L, 2.5))
  )),
  bits = list(rounds = 4L, blends = FALSE, cases = c(
    calls_of(c("bitwAnd", "bitwOr", "bitwXor"), x, y),
    alist(bitwNot(x), bitwShiftL(x, k * 4L), bitwShiftR(x, k * 4L))
  )),
  maths = list(rounds = 4L, blends = FALSE, cases = c(
    calls_of(c(
      "abs", "sign", "exp", "expm1", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh",
      "floor", "ceiling", "trunc", "round", "signif", "Re", "Im", "Mod", "Conj"
    ), x),
    calls_of(c(
      "sqrt", "log", "log1p", "log2", "log10", "acosh", "gamma", "lgamma", "digamma", "factorial",
      "lfactorial", "trigamma"
    ), u),
    calls_of(c("asin", "acos", "atanh"), p)
  )),
  `maths of two arguments` = list(cases = alist(
    atan2(x, y), beta(u, v), lbeta(u, v), choose(u, k), lchoose(u, k), round(x, n), signif(x, n),
    log(u, 2), log(u, base = 10), pmin(x, y), pmax(x, y), pmax(x, 0, y), log(u, v + 1),
    logb(u), logb(u, n), log(u, n), pmin(x, y, na.rm = flag), pmax(x, y, z, na.rm = TRUE)
  )),
  distributions = list(rounds = 2L, cases = c(
    distribution("norm", x, a, u), distribution("unif", x, -u, v), distribution("lnorm", x, a, u),
    distribution("logis", x, a, u), distribution("cauchy", x, a, u),
    distribution("weibull", x, u, v), distribution("beta", p, u, v), distribution("chisq", v, u),
    distribution("t", x, u), distribution("binom", k, n, 0.3), distribution("pois", k, u),
    distribution("exp", x, u), distribution("gamma", v, u, n),
    distribution("f", v, u, n), distribution("geom", k, 0.3), distribution("hyper", k, n, 9, j),
    distribution("nbinom", k, u, 0.3), distribution("nbinom", k, u, mu = v),
    alist(dnorm(x), pnorm(x, log.p = TRUE), qnorm(-u, log.p = TRUE), dgamma(v, u, scale = n))
  )),
  draws = list(rounds = 3L, cases = alist(
    runif(n, -u, v), rnorm(n, x, u), rlnorm(n, a, u), rlogis(n, a, u), rcauchy(n, a, u),
    rweibull(n, u, v), rbeta(n, u, v), rchisq(n, u), rt(n, u), rbinom(n, k, p), rpois(n, u),
    rgeom(n, p), rexp(n, u), rgamma(n, u, v), rgamma(n, u, scale = v), runif(k), sample.int(n),
    sample.int(n, j, flag), sample(k), sample(k, n, replace = flag), rf(n, u, v),
    rnbinom(n, u, p), rnbinom(n, u, mu = v), rgamma(n * 7L, u),
    sample(x, n, flag, prob = k), sample(x, prob = u),
    sample.int(3L, 50L, TRUE, c(a, 1, 1))
  )),
  accumulations = list(rounds = 6L, cases = c(
    calls_of(c("sum", "prod", "mean", "cumsum", "cumprod", "diff"), x),
    calls_of(c("sum", "prod", "mean"), x, na.rm = TRUE),
    calls_of(c("rowSums", "colSums"), m, na.rm = flag),
    calls_of(c("sum", "prod"), x, y, a, na.rm = flag),
    alist(rowSums(m), colSums(m), diff(x, n), diff(m))
  )),
  searches = list(blends = FALSE, cases = c(
    calls_of(c("min", "max", "range", "which.min", "which.max", "anyNA"), x),
    calls_of(c("min", "max", "range"), x, y, na.rm = flag),
    alist(any(x > 2), all(x > -7), any(x > 2, na.rm = flag), all(x), which(x > 0)),
    alist(tabulate(k, n), any(x > 5, y > 5), all(x > -7, y > -7, na.rm = flag))
  )),
  # From 4.5, R gives NA once both NA and NaN have been met.
  `running extremes` = list(blends = getRversion() >= "4.5.0",
                            cases = calls_of(c("cummin", "cummax"), x)),
  `sorting and matching` = list(rounds = 4L, blends = FALSE, cases = c(
    alist(order(x), order(k, x, decreasing = flag), sort(x), sort(x, decreasing = flag)),
    alist(rank(x), mad(x), mad(x, a, 1)),
    alist(median(x), median(x, na.rm = flag), unique(x), duplicated(x), match(x, y, a)),
    calls_of(c("match", "%in%", "is.element", "union", "setdiff", "intersect"), x, y),
    alist(a %in% x, x %in% c(1, NA, 3), findInterval(x, sort(y)), findInterval(x, y)),
    alist(findInterval(x, c(-1, 0, 0, 3), TRUE, left.open = flag), findInterval(x, 1:3, flag, TRUE))
  )),
  comparisons = list(rounds = 6L, blends = FALSE, cases = alist(
    identical(x, y), identical(x, x + 0L), identical(m, t(m)), identical(x, NULL), setequal(x, y),
    all.equal(x, x * (1 + 1e-9)), isTRUE(all.equal(x, y)),
    isTRUE(all.equal(m, m + 0.2, tol = 0.05)),
    is.unsorted(x), is.unsorted(sort(x), flag, TRUE), anyDuplicated(x), sort.int(x),
    sort.list(x, decreasing = flag)
  )),
  quantiles = list(rounds = 4L, cases = alist(
    quantile(x, p, flag, names = FALSE), quantile(x, names = FALSE), as.vector(quantile(x, 0.3)),
    IQR(x), weighted.mean(x, y + 0)
  )),
  reshaping = list(blends = FALSE, cases = alist(
    `diag<-`(m, a), `diag<-`(m, diag(w)), diag(a, n, j), diag(x, length(x)),
    `dim<-`(m, rev(dim(w))),
    `dim<-`(m, NULL), `length<-`(x, n), arrayInd(which(m > 0), dim(m)), rep(x, k),
    unname(which(m > 1, arr.ind = TRUE)), c(is.vector(x, "numeric"), is.vector(x, mode = "integer"))
  )),
  moments = list(cases = alist(
    var(x), sd(x), rowMeans(m, na.rm = flag), rowMeans(m), colMeans(m), sd(x, na.rm = flag),
    var(x, y), cov(x, y), cor(x, y)
  )),
  products = list(cases = alist(
    m %*% t(w), x %*% y, crossprod(m), tcrossprod(m, w), m[, seq_len(j)] %*% matrix(a, j, 2L),
    outer(x, y), u %o% v, outer(x, y, function(e1, e2) e1 - e2), m %x% w
  )),
  `linear algebra` = list(rounds = 4L, cases = alist(
    solve(m), solve(m, w), solve(m, w[, 1L]), det(m), chol(m + diag(40, nrow(m))), chol2inv(m),
    backsolve(m, w, transpose = flag), forwardsolve(m, w[, 1L]), norm(m), norm(m, "f"), norm(m, "I")
  )),
  sequences = list(blends = FALSE, cases = alist(
    a:b, n:j, seq_len(n), seq_along(x), seq(a, b), seq(n), seq(k), seq(a, b, by = d),
    seq(n, 20, j),
    seq(a, b, length.out = n), seq(a, by = d, length.out = n), seq.int(a, b, d), rep(x, n),
    list(seq.int(1, n + 1, if (flag) 1 else 2)),
    rep(x, each = n, times = j), rep(x, length.out = n), rep.int(x, n), rep_len(x, n), rev(x)
  )),
  vectors = list(rounds = 4L, blends = FALSE, cases = c(
    calls_of(c("numeric", "double", "integer", "logical"), n),
    calls_of(c("as.numeric", "as.double", "as.integer", "as.logical", "as.vector", "invisible"), x),
    alist(c(x, y), list(x, second = y), vector("integer", n), list(one = x, two = y)$two),
    alist(x[k], x[n], x[-n], x[y > 0], x[[n]], m[n, ], m[, j], m[n, j, drop = FALSE]),
    alist(append(x, y), append(x, y, n), head(x, a), tail(x, a), unlist(list(x, y)), unlist(x)),
    alist(replace(x, k + 1L, a), replace(x, x > 1, 0L), unclass(x), unname(m)),
    alist(m[cbind(n, j)], m[cbind(k %% 3 + 1, 2L)], m[matrix(n, 2L, j)]),
    alist(m[[abs(n), abs(j)]]) # R's own error for negative subscripts here varies between calls.
  )),
  matrices = list(blends = FALSE, cases = alist(
    matrix(x, n, j), matrix(x, ncol = n, byrow = flag), matrix(x), t(x), t(m), drop(m),
    as.matrix(x), diag(m), diag(n), diag(x), diag(a, n), array(x, c(n, 20L)), array(a, c(3L, n)),
    cbind(m, w), rbind(m, a + 0L, w), cbind(+x, +y, 1L), rbind(NULL, +x, +y), cbind(m, m[, 1L] > 0),
    row(m), col(m), upper.tri(m, flag), lower.tri(m), aperm(m), aperm(m, c(n, j))
  )),
  applications = list(cases = alist(
    sapply(x, function(e) e * 2L), vapply(x, function(e) c(e, a), numeric(2L)), apply(m, 1, max),
    apply(m, 2, function(e) e + 1L), unlist(lapply(x, function(e) c(e, a))),
    mapply(function(e1, e2) e1 - e2, e2 = x, y), unlist(Map(max, x, a)), Reduce(`-`, x),
    Reduce(function(e1, e2) c(e2, e1), x, a, right = TRUE), Reduce(`+`, x, accumulate = TRUE),
    Reduce("-", x, a, right = TRUE, accumulate = TRUE), Filter(function(e) e - 1, x),
    replicate(n, runif(j)), sweep(m, 2L, w[1L, ]), sweep(m, 1L, w[, 1L], "/")
  )),
  `strings, complex numbers and bytes` = list(rounds = 4L, blends = FALSE, cases = alist(
    c(character(n), as.character(x)), nchar(k), nzchar(paste(x, y)), substr(paste0(x, "s"), n, j),
    substring("abcdef", k, n), utf8ToInt(intToUtf8(k + 126L)), charToRaw(paste(x, collapse = "")),
    complex(real = x, imaginary = y), as.complex(x), Arg(x), c(raw(n), as.raw(k)),
    array(x, c(n, j, 2L)), `names<-`(x, NULL),
    attr(`attr<-`(structure(c(1, n), a = n), "b", x), "b"),
    `colnames<-`(`rownames<-`(`dimnames<-`(matrix(n), list("a", NULL)), "b"), "c"),
    list(names(x), dimnames(m), rownames(m), colnames(m), x + 1)
  )),
  text = list(rounds = 2L, blends = FALSE, cases = alist(
    c(sprintf("%d|%6.2f", n, x), toString(x), strrep("ab", k), rawToChar(as.raw(k + 65L))),
    chartr("0-9", "a-j", toupper(tolower(trimws(paste(" ", k))))), strtoi(paste0(k), 10L),
    c(startsWith(paste(k), "1"), endsWith(paste(k), "1"), grepl("[1-3]", k), grep("1", paste(k))),
    `substr<-`(sub("^.", "<", gsub("[0-4]", "ab", paste0(k, "."))), j, n, "xyz"),
    strsplit(paste(x, collapse = " "), " ")[[1L]], `substring<-`(paste(k, n), j, value = "xy"),
    vapply(paste(k, n), function(s) {
      length(c(regmatches(s, gregexpr("[1-3]", s))[[1L]], regexpr("2", s)))
    }, 0L, USE.NAMES = FALSE)
  )),
  questions = list(rounds = 6L, blends = FALSE, cases = c(
    calls_of(c("is.na", "is.nan", "is.finite", "is.infinite"), x),
    alist(
      list(length(x), dim(x), nrow(x), ncol(x), NROW(x), NCOL(x), isTRUE(x), isFALSE(x)),
      list(dim(m), nrow(m), ncol(m), isTRUE(x > 0), isFALSE(x > 0)),
      c(is.null(x), is.logical(x), is.integer(x), is.double(x), is.numeric(x), is.complex(x)),
      c(is.character(x), is.raw(x), is.list(x), is.function(x), is.environment(x), is.object(x)),
      c(is.atomic(x), is.matrix(x), is.array(x), is.vector(x), is.factor(x), is.data.frame(x)),
      list(force(x), oldClass(x), is.ordered(x), .subset2(list(x, n), 2L), as.list(c(a = n))),
      list(class(`class<-`(c(1, n), "own")), inherits(`oldClass<-`(list(n), c("a", "b")), "b"))
    )
  ))
)

test_that("every row that has a fast version has a case", {
  table <- .Call(C_builtins)
  rows <- table[1L, nzchar(table[4L, ])]
  called <- unlist(lapply(groups, function(group) lapply(group$cases, all.names)))
  expect_gt(length(rows), 100L)
  expect_identical(setdiff(rows, called), character())
})

# The generics that dispatch on a plain vector while R evaluates each of `cases`.
generics_reached <- function(cases) {
  is_generic <- function(f) is.function(f) && "UseMethod" %in% all.names(body(f))
  generics <- names(Filter(is_generic, c(as.list(baseenv()), as.list(asNamespace("stats")),
                                         as.list(asNamespace("utils")))))
  reached <- character()
  spy <- function(...) {
    reached <<- union(reached, .Generic) # nolint: object_usage_linter.
    NextMethod()
  }
  # What the spy calls must not reach a spy.
  union <- function(a, b) if (any(a == b)) a else c(a, b)
  inputs <- lapply(cases, function(code) {
    names <- intersect(all.vars(code), c(letters, "flag"))
    lapply(1:3, function(round) Map(draw_value, names, draw_signature(names, round), "ordinary"))
  })
  methods <- paste0(generics, rep(c(".numeric", ".logical", ".character"), each = length(generics)))
  methods <- Filter(Negate(exists), methods)
  list2env(sapply(methods, function(name) spy), globalenv())
  on.exit(rm(list = methods, envir = globalenv()))
  lapply(seq_along(cases), function(k) {
    found <- character()
    for (args in inputs[[k]]) {
      reached <<- character()
      tryCatch({
        eval(cases[[k]], args, globalenv())
        found <- c(found, reached)
      }, condition = identity)
    }
    found
  })
}

test_that("every generic that R's version of a row calls is looked at for methods", {
  table <- .Call(C_builtins)
  declared <- stats::setNames(strsplit(table[6L, ], " "), table[1L, ])
  cases <- unlist(lapply(groups, `[[`, "cases"), use.names = FALSE)
  set.seed(1L)
  reached <- generics_reached(cases)
  expect_true(all(c("mean", "sort", "rev") %in% unlist(reached)))
  missed <- Map(function(code, generics) {
    sprintf("%s: %s", deparse1(code), setdiff(generics, unlist(declared[all.names(code)])))
  }, cases, reached)
  expect_identical(unlist(missed), character())
})

for (name in names(groups)) {
  test_that(paste("builtins agree with R:", name), {
    settings <- groups[[name]][names(groups[[name]]) != "cases"]
    for (code in groups[[name]]$cases) do.call(expect_property, c(code, settings), quote = TRUE)
  })
}
