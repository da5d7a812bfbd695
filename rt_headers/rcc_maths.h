// rcc_maths.h: R's element-wise functions of doubles, by way of the C library and Rmath.
//
// A function is only called inside its domain, which is one of the predicates at the end. The
// table of builtins pairs them. NA and NaN are in every domain, and come back unchanged.
#pragma once

#include "rcc_scalar.h"

RCC_INLINE double rcc_sqrt(double x) { return __builtin_sqrt(x); }
RCC_INLINE double rcc_fabs(double x) { return __builtin_fabs(x); }
RCC_INLINE double rcc_fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
RCC_INLINE double rcc_floor(double x) { return __builtin_floor(x); }
RCC_INLINE double rcc_ceiling(double x) { return __builtin_ceil(x); }
RCC_INLINE double rcc_trunc(double x) { return __builtin_trunc(x); }
RCC_INLINE double rcc_round(double x) { return __builtin_nearbyint(x); }
RCC_INLINE double rcc_sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? 0 : x; }

// The prefix keeps these names out of the way of a kernel author's own.
#define RCC_IMPORT(name, symbol, ...)                                                              \
  double rcc_##name(__VA_ARGS__) __asm__(RCC_LABEL(__USER_LABEL_PREFIX__, symbol)) RCC_CONST
#define RCC_LABEL(prefix, symbol) RCC_QUOTE(prefix) #symbol
#define RCC_QUOTE(text) #text

RCC_IMPORT(exp, exp, double);
RCC_IMPORT(expm1, expm1, double);
RCC_IMPORT(log, log, double);
RCC_IMPORT(log1p, log1p, double);
RCC_IMPORT(log2, log2, double);
RCC_IMPORT(log10, log10, double);
RCC_IMPORT(sin, sin, double);
RCC_IMPORT(cos, cos, double);
RCC_IMPORT(tan, tan, double);
RCC_IMPORT(asin, asin, double);
RCC_IMPORT(acos, acos, double);
RCC_IMPORT(atan, atan, double);
RCC_IMPORT(atan2, atan2, double, double);
RCC_IMPORT(sinh, sinh, double);
RCC_IMPORT(cosh, cosh, double);
RCC_IMPORT(tanh, tanh, double);
RCC_IMPORT(asinh, asinh, double);
RCC_IMPORT(acosh, acosh, double);
RCC_IMPORT(atanh, atanh, double);

RCC_IMPORT(power, R_pow, double, double);
RCC_IMPORT(round_digits, Rf_fround, double, double);
RCC_IMPORT(signif, Rf_fprec, double, double);
RCC_IMPORT(gamma, Rf_gammafn, double);
RCC_IMPORT(lgamma, Rf_lgammafn, double);
RCC_IMPORT(digamma, Rf_digamma, double);
RCC_IMPORT(trigamma, Rf_trigamma, double);
RCC_IMPORT(beta, Rf_beta, double, double);
RCC_IMPORT(lbeta, Rf_lbeta, double, double);
RCC_IMPORT(choose, Rf_choose, double, double);
RCC_IMPORT(lchoose, Rf_lchoose, double, double);

// Distributions: the variate, the parameters, then the flags `lower.tail` and `log`.
#define RCC_DISTRIBUTION(name, ...)                                                                \
  RCC_IMPORT(d##name, Rf_d##name, double, __VA_ARGS__, int);                                       \
  RCC_IMPORT(p##name, Rf_p##name, double, __VA_ARGS__, int, int);                                  \
  RCC_IMPORT(q##name, Rf_q##name, double, __VA_ARGS__, int, int)

RCC_IMPORT(dnorm, Rf_dnorm4, double, double, double, int);
RCC_IMPORT(pnorm, Rf_pnorm5, double, double, double, int, int);
RCC_IMPORT(qnorm, Rf_qnorm5, double, double, double, int, int);
RCC_DISTRIBUTION(unif, double, double);
RCC_DISTRIBUTION(exp, double);
RCC_DISTRIBUTION(lnorm, double, double);
RCC_DISTRIBUTION(logis, double, double);
RCC_DISTRIBUTION(cauchy, double, double);
RCC_DISTRIBUTION(weibull, double, double);
RCC_DISTRIBUTION(gamma, double, double);
RCC_DISTRIBUTION(beta, double, double);
RCC_DISTRIBUTION(chisq, double);
RCC_DISTRIBUTION(t, double);
RCC_DISTRIBUTION(binom, double, double);
RCC_DISTRIBUTION(pois, double);
RCC_DISTRIBUTION(f, double, double);
RCC_DISTRIBUTION(geom, double);
RCC_DISTRIBUTION(hyper, double, double, double);
RCC_DISTRIBUTION(nbinom, double, double);
RCC_DISTRIBUTION(nbinom_mu, double, double);

#undef RCC_DISTRIBUTION
#undef RCC_IMPORT
#undef RCC_LABEL
#undef RCC_QUOTE

// Versions with SIMD forms, within 2 ulp of R's. They give the same bits in any lane and outside a
// vector loop. With `exact` nonzero they give R's bits instead, and all but pnorm still use lanes.
double rcc_simd_exp(double x, double exact) RCC_CONST;
double rcc_simd_log(double x, double exact) RCC_CONST;
double rcc_simd_sin(double x, double exact) RCC_CONST;
double rcc_simd_cos(double x, double exact) RCC_CONST;
double rcc_simd_power(double x, double y, double exact) RCC_CONST;
/// The same, for a `y` that all the elements share. Small multiples of a half are much quicker.
double rcc_simd_raise(double x, double y, double exact) RCC_CONST;
/// The standard normal distribution function, and any normal density, to 1e-14.
double rcc_simd_pnorm(double z, double exact) RCC_CONST;
double rcc_simd_dnorm(double x, double mean, double sd, double exact) RCC_CONST;

/// False if this CPU or C library leaves `exact` to the scalar routines.
extern const rcc_bool rcc_has_exact_lanes;

/// For a positive, finite `sd`, whose logarithm is given. The constant is log(2 pi) / 2.
RCC_INLINE double rcc_simd_log_dnorm(double x, double mean, double sd, double log_sd) {
  double z = (x - mean) / sd;
  return -(0x1.d67f1c864beb5p-1 + 0.5 * z * z + log_sd);
}

/// NaN for a negative `x` or `base`.
RCC_INLINE double rcc_log_to_base(double x, double base) {
  return base == 10 ? rcc_log10(x) : base == 2 ? rcc_log2(x) : rcc_log(x) / rcc_log(base);
}

/// Whether this version of R gives a double for round() and signif() of an integer.
extern const rcc_bool rcc_rounds_to_double;

// ---- What R 4.6 gives for an element `x` of a vector, if the C library gives `y`. Near zero it
// takes the first terms of the series, which may round the other way.

#define RCC_SERIES(name, limit, terms)                                                             \
  RCC_INLINE double rcc_series_##name(double x, double y) {                                        \
    return __builtin_fabs(x) <= (limit) ? (terms) : y;                                             \
  }
RCC_SERIES(exp, 0x1p-26, 1 + x)
RCC_SERIES(cos, __builtin_sqrt(__builtin_sqrt(12 * 0x1p-52)), 1 - x * x * 0.5)
RCC_SERIES(expm1, 0x1p-52, x + 0)
RCC_SERIES(log1p, 0x1p-52, x + 0)
RCC_SERIES(sin, __builtin_sqrt(3 * 0x1p-52), x + 0)
RCC_SERIES(asin, __builtin_sqrt(3 * 0x1p-52), x + 0)
RCC_SERIES(tan, __builtin_sqrt(1.5 * 0x1p-52), x + 0)
RCC_SERIES(atan, __builtin_sqrt(1.5 * 0x1p-52), x + 0)
RCC_SERIES(sinh, 0, 0)
RCC_SERIES(tanh, 0, 0)
RCC_SERIES(asinh, 0, 0)
RCC_SERIES(atanh, 0, 0)
#undef RCC_SERIES

// ---- Domains: where R neither warns nor makes a NaN from a number.

RCC_INLINE rcc_bool rcc_not_negative(double x) { return !(x < 0); }
RCC_INLINE rcc_bool rcc_not_infinite(double x) { return !rcc_is_infinite(x); }
RCC_INLINE rcc_bool rcc_not_below_one(double x) { return !(x < 1); }
RCC_INLINE rcc_bool rcc_not_below_minus_one(double x) { return !(x < -1); }
RCC_INLINE rcc_bool rcc_not_beyond_one(double x) { return !(__builtin_fabs(x) > 1); }
RCC_INLINE rcc_bool rcc_gamma_domain(double x) { return !(x < 1e-300 || x > 171); }
RCC_INLINE rcc_bool rcc_lgamma_domain(double x) { return !(x < 1e-300 || x > 1e17); }
RCC_INLINE rcc_bool rcc_trigamma_domain(double x) { return !(x < 1e-100 || x > 1e17); }
RCC_INLINE rcc_bool rcc_count_domain(double x) { return !(__builtin_floor(x) < x); }
