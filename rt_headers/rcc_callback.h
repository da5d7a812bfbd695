// rcc_callback.h: how a fast version has R evaluate an expression. For R's thread only.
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
