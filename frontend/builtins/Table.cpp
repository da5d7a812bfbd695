// Table.cpp: every R function that compiled code may call, one row each.
//
// A row's formals need not be all of R's, but those listed must be in R's order: a call that does
// not match them is simply left to the general version. In a prelude body, `.require(...)` does the
// same for the cases that the body does not cover.
#include "frontend/builtins/Lower.h"

#include "llvm/ADT/StringMap.h"

namespace rcc {
namespace {

using namespace trait;
using Text = std::string_view;

constexpr Builtin primitive(Text Name, Text Formals, LowerFunction *Lower, Text Symbol = {}) {
  return {Name, Formals, Lower, Primitive, Symbol};
}

constexpr Builtin maths(Text Name, Text Symbol, Text Domain = {}, unsigned Traits = 0) {
  return {Name, "x", lowerMaths, Primitive | Traits, Symbol, Domain};
}

constexpr Builtin rmath(Text Name, Text Formals, Text Symbol, unsigned Traits = Stats,
                        Text Domain = {}) {
  return {Name, Formals, lowerMaths, Traits, Symbol, Domain};
}

constexpr Builtin draw(Text Name, Text Formals, Text Symbol, unsigned Traits = Stats,
                       Text Domain = {}) {
  return {Name, Formals, lowerDraw, Draws | Traits, Symbol, Domain};
}

constexpr Builtin prelude(Text Name, Text Formals, Text Body, unsigned Traits = 0) {
  return {.Name = Name, .Formals = Formals, .Traits = Traits, .Prelude = Body};
}

/// The general version calls R's own function, and the fast version exits to it.
constexpr Builtin delegated(Text Name, unsigned Traits = 0) {
  return {.Name = Name, .Formals = "...", .Traits = Traits};
}

#define DENSITY ", log = FALSE"
#define TAIL ", lower.tail = TRUE, log.p = FALSE"
/// The three functions of a distribution whose parameters are those that Rmath takes.
#define DISTRIBUTION(Name, Parameters, Traits)                                                     \
  rmath("d" Name, "x, " Parameters DENSITY, "rcc_d" Name, Traits),                                 \
      rmath("p" Name, "q, " Parameters TAIL, "rcc_p" Name, Traits),                                \
      rmath("q" Name, "p, " Parameters TAIL, "rcc_q" Name, Traits)
/// The same where R's parameters must first be turned into Rmath's.
#define RESCALED(Name, Formals, Check, Parameters, Rmath, Traits)                                  \
  prelude("d" Name, "x, " Formals DENSITY, "{" Check "; .d" Name "(x, " Parameters ", log) }",     \
          Stats),                                                                                  \
      prelude("p" Name, "q, " Formals TAIL,                                                        \
              "{" Check "; .p" Name "(q, " Parameters ", lower.tail, log.p) }", Stats),            \
      prelude("q" Name, "p, " Formals TAIL,                                                        \
              "{" Check "; .q" Name "(p, " Parameters ", lower.tail, log.p) }", Stats),            \
      rmath(".d" Name, "x, " Rmath DENSITY, "rcc_d" Name, Internal | (Traits)),                    \
      rmath(".p" Name, "q, " Rmath TAIL, "rcc_p" Name, Internal | (Traits)),                       \
      rmath(".q" Name, "p, " Rmath TAIL, "rcc_q" Name, Internal | (Traits))
#define BY_MARGIN(Name, Extent, Piece, Reduce, Traits)                                             \
  prelude(Name, "x, na.rm = FALSE",                                                                \
          "{ .require(is.matrix(x)); vapply(seq_len(" Extent "(x)), function(k) " Reduce           \
          "(as.double(" Piece "), na.rm = na.rm), 0) }",                                           \
          Traits)

constexpr Builtin Table[] = {
    // Arithmetic and logic
    primitive("+", "e1, e2", lowerPlusOrMinus),
    primitive("-", "e1, e2", lowerPlusOrMinus),
    primitive("*", "e1, e2", lowerTimes),
    primitive("/", "e1, e2", lowerDivide),
    primitive("^", "e1, e2", lowerPower),
    primitive("%%", "e1, e2", lowerModulo),
    primitive("%/%", "e1, e2", lowerModulo),
    primitive("<", "e1, e2", lowerCompare),
    primitive("<=", "e1, e2", lowerCompare),
    primitive(">", "e1, e2", lowerCompare),
    primitive(">=", "e1, e2", lowerCompare),
    primitive("==", "e1, e2", lowerCompare),
    primitive("!=", "e1, e2", lowerCompare),
    primitive("&", "e1, e2", lowerAndOr),
    primitive("|", "e1, e2", lowerAndOr),
    primitive("!", "x", lowerNot),
    prelude("xor", "x, y", "(x | y) & !(x & y)"),
    {"ifelse", "test, yes, no", lowerIfElse, Lazy},

    // Maths
    primitive("abs", "x", lowerAbs),
    maths("sqrt", "rcc_sqrt", "rcc_not_negative"),
    maths("sign", "rcc_sign"),
    maths("exp", "rcc_exp", {}, Simd),
    maths("expm1", "rcc_expm1"),
    {"log", "x, base", lowerLog, Primitive | Simd, "rcc_log", "rcc_not_negative"},
    maths("log1p", "rcc_log1p", "rcc_not_below_minus_one"),
    maths("log2", "rcc_log2", "rcc_not_negative"),
    maths("log10", "rcc_log10", "rcc_not_negative"),
    maths("sin", "rcc_sin", "rcc_not_infinite", Simd),
    maths("cos", "rcc_cos", "rcc_not_infinite", Simd),
    maths("tan", "rcc_tan", "rcc_not_infinite"),
    maths("asin", "rcc_asin", "rcc_not_beyond_one"),
    maths("acos", "rcc_acos", "rcc_not_beyond_one"),
    maths("atan", "rcc_atan"),
    maths("sinh", "rcc_sinh"),
    maths("cosh", "rcc_cosh"),
    maths("tanh", "rcc_tanh"),
    maths("asinh", "rcc_asinh"),
    maths("acosh", "rcc_acosh", "rcc_not_below_one"),
    maths("atanh", "rcc_atanh", "rcc_not_beyond_one"),
    maths("gamma", "rcc_gamma", "rcc_gamma_domain"),
    maths("lgamma", "rcc_lgamma", "rcc_lgamma_domain"),
    maths("digamma", "rcc_digamma", "rcc_lgamma_domain"),
    prelude("factorial", "x", "gamma(x + 1)"),
    prelude("lfactorial", "x", "lgamma(x + 1)"),
    rmath("atan2", "y, x", "rcc_atan2", 0),
    rmath("beta", "a, b", "rcc_beta", MayWarn),
    rmath("lbeta", "a, b", "rcc_lbeta", MayWarn),
    rmath("choose", "n, k", "rcc_choose", MayWarn),
    rmath("lchoose", "n, k", "rcc_lchoose", MayWarn),
    primitive("floor", "x", lowerRounding, "rcc_floor"),
    primitive("ceiling", "x", lowerRounding, "rcc_ceiling"),
    primitive("trunc", "x", lowerRounding, "rcc_trunc"),
    primitive("round", "x, digits", lowerRounding, "rcc_round"),
    primitive("signif", "x, digits = 6", lowerRounding, "rcc_signif"),
    {"pmin", "..., na.rm = FALSE", lowerParallelExtreme, 0, "rcc_pmin"},
    {"pmax", "..., na.rm = FALSE", lowerParallelExtreme, 0, "rcc_pmax"},

    // Distributions
    rmath("dnorm", "x, mean = 0, sd = 1" DENSITY, "rcc_dnorm"),
    {"pnorm", "q, mean = 0, sd = 1" TAIL, lowerPnorm, Stats | Simd, "rcc_pnorm"},
    rmath("qnorm", "p, mean = 0, sd = 1" TAIL, "rcc_qnorm"),
    DISTRIBUTION("unif", "min = 0, max = 1", Stats),
    DISTRIBUTION("lnorm", "meanlog = 0, sdlog = 1", Stats),
    DISTRIBUTION("logis", "location = 0, scale = 1", Stats),
    DISTRIBUTION("cauchy", "location = 0, scale = 1", Stats),
    DISTRIBUTION("weibull", "shape, scale = 1", Stats),
    DISTRIBUTION("beta", "shape1, shape2, ncp", Stats | MayWarn),
    DISTRIBUTION("chisq", "df, ncp", Stats | MayWarn),
    DISTRIBUTION("t", "df, ncp", Stats | MayWarn),
    DISTRIBUTION("binom", "size, prob", Stats | MayWarn),
    DISTRIBUTION("pois", "lambda", Stats | MayWarn),
    RESCALED("exp", "rate = 1", "NULL", "1 / rate", "scale", 0),
    RESCALED("gamma", "shape, rate = 1, scale = 1 / rate",
             ".require(missing(rate) || missing(scale))", "shape, scale", "shape, scale", MayWarn),

    // Random numbers. A domain marks those that give integers.
    draw("runif", "n, min = 0, max = 1", "RCC_RUNIF"),
    draw("rnorm", "n, mean = 0, sd = 1", "RCC_RNORM"),
    draw("rlnorm", "n, meanlog = 0, sdlog = 1", "RCC_RLNORM"),
    draw("rlogis", "n, location = 0, scale = 1", "RCC_RLOGIS"),
    draw("rcauchy", "n, location = 0, scale = 1", "RCC_RCAUCHY"),
    draw("rweibull", "n, shape, scale = 1", "RCC_RWEIBULL"),
    draw("rbeta", "n, shape1, shape2", "RCC_RBETA"),
    draw("rchisq", "n, df", "RCC_RCHISQ"),
    draw("rt", "n, df", "RCC_RT"),
    draw("rbinom", "n, size, prob", "RCC_RBINOM", Stats, "rcc_fits_integer"),
    draw("rpois", "n, lambda", "RCC_RPOIS", Stats, "rcc_fits_integer"),
    draw("rgeom", "n, prob", "RCC_RGEOM", Stats, "rcc_fits_integer"),
    draw(".rexp", "n, scale", "RCC_REXP", Internal),
    draw(".rgamma", "n, shape, scale", "RCC_RGAMMA", Internal),
    draw(".rindex", "n, limit", "RCC_RINDEX", Internal, "rcc_fits_integer"),
    prelude("rexp", "n, rate = 1", ".rexp(n, 1 / rate)", Stats | Draws),
    prelude("rgamma", "n, shape, rate = 1, scale = 1 / rate",
            "{ .require(missing(rate) || missing(scale)); .rgamma(n, shape, scale) }",
            Stats | Draws),
    prelude("sample.int", "n, size = n, replace = FALSE", R"({
      .require(is.numeric(n), n >= 1, n == floor(n), n <= 1e7 || (replace && n < 2e9))
      .require(is.logical(replace), replace || size <= n)
      if (replace || size < 2) return(.rindex(size, n) + 1L)
      pool <- seq_len(n)
      drawn <- integer(size)
      for (k in seq_len(size)) {
        last <- length(pool) - k + 1L
        at <- .rindex(1L, last) + 1L
        drawn[k] <- pool[at]
        pool[at] <- pool[last]
      }
      drawn
    })",
            Draws),
    prelude("sample", "x, size, replace = FALSE", R"({
      if (length(x) == 1L) return(sample.int(x, if (missing(size)) x else size, replace))
      x[sample.int(length(x), if (missing(size)) length(x) else size, replace)]
    })",
            Draws),
    delegated("set.seed", Draws | Invisible),

    // Reductions
    primitive("sum", "..., na.rm = FALSE", lowerSum),
    primitive("prod", "..., na.rm = FALSE", lowerProd),
    primitive("min", "..., na.rm = FALSE", lowerExtreme),
    primitive("max", "..., na.rm = FALSE", lowerExtreme),
    primitive("any", "..., na.rm = FALSE", lowerAnyAll),
    primitive("all", "..., na.rm = FALSE", lowerAnyAll),
    primitive("cumsum", "x", lowerCumulative),
    primitive("cumprod", "x", lowerCumulative),
    primitive("cummin", "x", lowerCumulative),
    primitive("cummax", "x", lowerCumulative),
    {"mean", "x, trim, na.rm = FALSE", lowerMean, Generic},
    {"which", "x", lowerWhich},
    {"which.min", "x", lowerWhichExtreme},
    {"which.max", "x", lowerWhichExtreme},
    {"tabulate", "bin, nbins", lowerTabulate},
    prelude("range", "x", "c(min(x), max(x))", Primitive),
    prelude("anyNA", "x", "any(is.na(x))", Primitive),
    prelude("var", "x", R"({
      .require(!is.matrix(x), length(x) > 1L)
      variance <- sum((x - mean(x))^2) / (length(x) - 1L)
      .require(is.finite(variance), variance == 0 || variance > 1e-290)
      variance
    })",
            Stats | Approximate),
    prelude("sd", "x", "sqrt(var(as.vector(x)))", Stats | Approximate),
    prelude("diff", "x", "{ .require(!is.matrix(x), length(x) > 1L); x[-1L] - x[-length(x)] }",
            Generic),
    BY_MARGIN("rowSums", "nrow", "x[k, ]", "sum", 0),
    BY_MARGIN("colSums", "ncol", "x[, k]", "sum", 0),
    BY_MARGIN("rowMeans", "nrow", "x[k, ]", "mean", Approximate),
    BY_MARGIN("colMeans", "ncol", "x[, k]", "mean", Approximate),

    // Sequences and vectors
    primitive(":", "e1, e2", lowerColon),
    primitive("seq_len", "length.out", lowerSeqLen),
    primitive("seq_along", "along.with", lowerSeqAlong),
    {"seq", "from, to, by, length.out, along.with", lowerSeq, Generic},
    {"seq.int", "from, to, by, length.out, along.with", lowerSeq},
    primitive("rep", "x, times, length.out, each", lowerRep),
    {"rep.int", "x, times", lowerRep},
    {"rep_len", "x, length.out", lowerRep},
    {"rev", "x", lowerRev, Generic},
    primitive("c", "...", lowerCombine),
    primitive("list", "...", lowerList),
    {"vector", "mode = \"logical\", length = 0L", lowerVector},
    {"numeric", "length = 0L", lowerVector},
    {"double", "length = 0L", lowerVector},
    {"integer", "length = 0L", lowerVector},
    {"logical", "length = 0L", lowerVector},
    primitive("as.numeric", "x", lowerCoerce),
    primitive("as.double", "x", lowerCoerce),
    primitive("as.integer", "x", lowerCoerce),
    primitive("as.logical", "x", lowerCoerce),
    {"as.vector", "x", lowerCoerce},
    primitive("[", "x, ..., drop = TRUE", lowerSubset),
    primitive("[[", "x, ...", lowerElement),
    {"$", "...", lowerField, Syntactic},

    // Matrices
    {"matrix", "data = NA, nrow, ncol, byrow = FALSE", lowerMatrix},
    {"t", "x", lowerTranspose, Generic},
    {"drop", "x", lowerDrop},
    {"%*%", "e1, e2", lowerProduct, Primitive | Approximate},
    {".spread", "x, ncol", lowerSpread, Internal},
    {".identity", "n", lowerIdentity, Internal},
    prelude("crossprod", "x, y = x",
            "{ .require(is.matrix(y) || !is.matrix(x) || nrow(x) > 1L); t(x) %*% y }", Approximate),
    prelude("tcrossprod", "x, y = x", "{ .require(is.matrix(x), is.matrix(y)); x %*% t(y) }",
            Approximate),
    prelude("as.matrix", "x", "if (is.matrix(x)) x else matrix(x, length(x), 1L)", Generic),
    prelude("diag", "x = 1, nrow", R"({
      if (is.matrix(x)) {
        .require(missing(nrow))
        return(x[seq_len(min(dim(x))) * (dim(x)[1L] + 1) - dim(x)[1L]])
      }
      if (missing(nrow)) {
        if (length(x) == 1L) return(.identity(x))
        nrow <- length(x)
      }
      .require(is.double(x), length(x) == 1L || length(x) == nrow)
      result <- .identity(nrow)
      result[seq_len(nrow) * (nrow + 1) - nrow] <- x
      result
    })"),
    prelude("outer", "X, Y, FUN", R"({
      .require(!is.matrix(X), !is.matrix(Y))
      left <- .spread(X, length(Y))
      right <- t(.spread(Y, length(X)))
      if (missing(FUN)) return(.spread(as.double(X), length(Y)) * right)
      values <- FUN(as.vector(left), as.vector(right))
      .require(length(values) == length(left))
      matrix(values, length(X), length(Y))
    })",
            Approximate),
    prelude("%o%", "X, Y", "outer(X, Y)", Approximate),

    // Applying functions
    {"sapply", "X, FUN, ..., simplify, USE.NAMES", lowerSapply, Lazy},
    {"vapply", "X, FUN, FUN.VALUE, ..., USE.NAMES", lowerSapply, Lazy},
    {"apply", "X, MARGIN, FUN, ..., simplify", lowerApply, Lazy},
    {"lapply", "X, FUN, ..."},

    // Questions
    primitive("length", "x", lowerLength),
    primitive("dim", "x", lowerDim),
    {"nrow", "x", lowerExtent},
    {"ncol", "x", lowerExtent},
    {"NROW", "x", lowerExtent},
    {"NCOL", "x", lowerExtent},
    primitive("is.na", "x", lowerClassify),
    primitive("is.nan", "x", lowerClassify, "rcc_is_plain_nan"),
    primitive("is.finite", "x", lowerClassify, "rcc_is_finite"),
    primitive("is.infinite", "x", lowerClassify, "rcc_is_infinite"),
    primitive("is.null", "x", lowerIs),
    primitive("is.logical", "x", lowerIs),
    primitive("is.integer", "x", lowerIs),
    primitive("is.double", "x", lowerIs),
    primitive("is.numeric", "x", lowerIs),
    primitive("is.complex", "x", lowerIs),
    primitive("is.character", "x", lowerIs),
    primitive("is.raw", "x", lowerIs),
    primitive("is.list", "x", lowerIs),
    primitive("is.function", "x", lowerIs),
    primitive("is.environment", "x", lowerIs),
    primitive("is.object", "x", lowerIs),
    primitive("is.atomic", "x", lowerIs),
    primitive("is.matrix", "x", lowerIs),
    primitive("is.array", "x", lowerIs),
    {"is.vector", "x", lowerIs},
    {"is.factor", "x", lowerIs},
    {"is.data.frame", "x", lowerIs},
    {"isTRUE", "x", lowerIsTrue},
    {"isFALSE", "x", lowerIsTrue},
    {"invisible", "x = NULL", lowerInvisible, Primitive | Invisible},
    {"missing", "x", lowerMissing, Internal | Syntactic},
    {".require", "...", lowerRequire, Internal | Primitive},

    // Conditions and output
    delegated("stop"),
    delegated("warning", Invisible),
    delegated("message", Invisible),
    delegated("cat", Invisible),
    delegated("print", Invisible),
    delegated("paste"),
    delegated("paste0"),
    delegated("sprintf"),
    delegated("gettextf"),
    delegated("format"),
    delegated("as.character", Primitive),

    // Replacement functions. Stores.cpp has the fast version of the first two.
    delegated("[<-"),
    delegated("[[<-"),
    delegated("$<-"),
    delegated("dim<-"),
    delegated("names<-"),
    delegated("length<-"),
    delegated("diag<-"),

    // Others that work on whole vectors, and are as fast as they get in R
    delegated("names", Primitive),
    delegated("typeof"),
    delegated("identical"),
    delegated("array"),
    delegated("cbind"),
    delegated("rbind"),
    delegated("unlist"),
    delegated("sort"),
    delegated("order"),
    delegated("unique"),
    delegated("match"),
    delegated("%in%"),
    delegated("median", Stats),
    delegated("solve"),
};

#undef BY_MARGIN
#undef RESCALED
#undef DISTRIBUTION
#undef TAIL
#undef DENSITY

} // namespace

llvm::ArrayRef<Builtin> builtins() { return Table; }

const Builtin *findBuiltin(std::string_view Name) {
  static const llvm::StringMap<const Builtin *> ByName = [] {
    llvm::StringMap<const Builtin *> Rows;
    for (const Builtin &Row : Table)
      Rows[Row.Name] = &Row;
    return Rows;
  }();
  return ByName.lookup(Name);
}

} // namespace rcc
