// rcc_callback.h: how a fast version meets R's code and R's conditions. For R's thread only.
#pragma once

#include "rcc_region.h"

typedef enum rcc_reply {
  RCC_ANSWERED,
  RCC_SURPRISED, // The value is not of the kind that the code was compiled for.
  RCC_DISTURBED, // R changed a variable or a function that the code relies on.
} rcc_reply;

/// Makes the callback with this number. `slots` holds the variables that R is to see, and the
/// first of them gets the value. An R error passes through the caller.
RCC_EXTERN rcc_index rcc_call_back(rcc_task *task, rcc_index number, rcc_slot *slots);

/// `result`, which a routine of R's has just given; NaN if any has tried to warn.
RCC_EXTERN double rcc_unless_warned(rcc_task *task, double result);

/// Marks the start and the end of code for which R would have handlers in place. Polls in between
/// leave R's events pending, and fail once the code has run for long.
RCC_EXTERN void rcc_catch(rcc_task *task, rcc_bool begins);

/// In an exit: says which of the region's accounts of its progress the outputs hold.
RCC_EXTERN void rcc_note_progress(rcc_task *task, rcc_index number);

/// In the test mode for checkpoints: whether the guard with this number is to fail now.
RCC_EXTERN rcc_bool rcc_fails_at_random(rcc_task *task, rcc_index guard, rcc_index period);
