// rcc_random.h: draws from R's random stream, on the main thread.
//
// When a guard fails, the host takes back the draws since the checkpoint.
#pragma once

#include "rcc_slot.h"

typedef enum rcc_distribution {
  RCC_RUNIF,
  RCC_RNORM,
  RCC_REXP,
  RCC_RGAMMA,
  RCC_RBETA,
  RCC_RCHISQ,
  RCC_RT,
  RCC_RLNORM,
  RCC_RLOGIS,
  RCC_RCAUCHY,
  RCC_RWEIBULL,
  RCC_RBINOM,
  RCC_RPOIS,
  RCC_RGEOM,
  RCC_RINDEX, // Uniform on 0 to a - 1, as sample.int() draws it.
  RCC_RF,
  RCC_RNBINOM,
  RCC_RPOINT, // Uniform between 0 and the whole number a, as the alias method draws it.
  RCC_RNBINOM_MU,
} rcc_distribution;

/// One draw with parameters `a` and `b`. NaN if they are invalid.
RCC_EXTERN double rcc_draw(rcc_task *task, rcc_distribution from, double a, double b);

/// `n` draws. False if one is NaN or does not fit, or if the user interrupted.
RCC_EXTERN rcc_bool rcc_draw_doubles(double *out, rcc_task *task, rcc_distribution from, double a,
                                     double b, rcc_index n);
RCC_EXTERN rcc_bool rcc_draw_integers(int *out, rcc_task *task, rcc_distribution from, double a,
                                      double b, rcc_index n);

/// What sample() picks in `n` draws. It overwrites `weights`, and needs room for `n` numbers in
/// `points`. False if the weights will not do, or if a draw fails.
RCC_EXTERN rcc_bool rcc_draw_by_weight(int *picks, rcc_task *task, double *points, rcc_index n,
                                       double *weights, rcc_index size, rcc_bool replace);
