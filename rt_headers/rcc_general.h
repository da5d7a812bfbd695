// rcc_general.h: what the general version of a function sees of R.
//
// The general version is `rcc_object general(rcc_frame *frame, int entry)`. Its control flow is
// compiled, its variables live in an R environment, and R's own functions do its operations, so
// any of these calls may raise an R condition. `node` numbers a node of the function's syntax tree.
#pragma once

#include "rcc_types.h"

typedef struct SEXPREC *rcc_object;
typedef struct rcc_frame rcc_frame;

// ---- Values and variables

/// A constant, a function literal, or the value of a variable.
RCC_EXTERN rcc_object rcc_r_leaf(rcc_frame *frame, int node);
/// The same, except that a missing argument is an empty subscript.
RCC_EXTERN rcc_object rcc_r_subscript(rcc_frame *frame, int node);
RCC_EXTERN rcc_object rcc_r_assign(rcc_frame *frame, int node, rcc_object value);
RCC_EXTERN rcc_object rcc_r_null(rcc_frame *frame, rcc_bool visible);
RCC_EXTERN rcc_object rcc_r_visible(rcc_frame *frame, rcc_object value);

// ---- Calls

/// Starts a call whose arguments are computed first. Null if the function is not a primitive.
RCC_EXTERN rcc_object rcc_r_begin(rcc_frame *frame, int node);
RCC_EXTERN void rcc_r_argument(rcc_object call, int position, rcc_object value);
RCC_EXTERN rcc_object rcc_r_finish(rcc_frame *frame, int node, rcc_object call);

/// A call whose arguments are promises. Forcing the one for `node` enters at -node.
RCC_EXTERN rcc_object rcc_r_call(rcc_frame *frame, int node);
/// A declared callback. `is_result` says that its visibility matters.
RCC_EXTERN rcc_object rcc_r_callback(rcc_frame *frame, int node, rcc_bool is_result);
/// Finishes an expression that a fast version has begun. Null if there is nothing to finish; but
/// with `may_take_whole`, R evaluates it all the first time, to see what its callbacks give.
RCC_EXTERN rcc_object rcc_r_resume(rcc_frame *frame, int node, rcc_bool may_take_whole);
/// Raises stopifnot()'s error unless `value`, its argument at `position`, is all TRUE.
RCC_EXTERN void rcc_r_assert(rcc_frame *frame, int node, int position, rcc_object value);

// ---- Control flow

RCC_EXTERN rcc_bool rcc_r_condition(rcc_object value);
/// An operand of && or || as a logical; `position` is 0 or 1.
RCC_EXTERN int rcc_r_operand(rcc_frame *frame, int node, int position, rcc_object value);
RCC_EXTERN rcc_object rcc_r_logical(rcc_frame *frame, int value);
/// The position of the argument that switch() evaluates, or 0.
RCC_EXTERN int rcc_r_switch(rcc_frame *frame, int node, rcc_object value);
RCC_EXTERN void rcc_r_for(rcc_frame *frame, int node, rcc_object sequence);
/// Assigns the next element to the loop's variable. False if there is none.
RCC_EXTERN rcc_bool rcc_r_next(rcc_frame *frame, int node);

/// Called at each statement and loop head. True if a fast version is to take over here.
RCC_EXTERN rcc_bool rcc_r_reach(rcc_frame *frame, int point);
/// Called on each iteration of a loop.
RCC_EXTERN void rcc_r_poll(void);
