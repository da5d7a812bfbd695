// rcc_object.h: objects with a class, closures and environments, by reference. For R's thread only.
//
// None of these raises an R condition. Each yields null, false or -1 where it leaves the case to R.
#pragma once

#include "rcc_list.h"

// ---- Shapes

/// Whether it has no class, and is no environment.
RCC_EXTERN rcc_bool rcc_is_plain(rcc_reference item);
/// Whether it has the region's shape `number`.
RCC_EXTERN rcc_bool rcc_has_shape(rcc_task *task, rcc_index number, rcc_reference item);
/// Adds `item` to the shape profile of the region's bet `number`.
RCC_EXTERN void rcc_note_shape(rcc_task *task, rcc_index number, rcc_reference item);
/// Whether no attribute comes after its class.
RCC_EXTERN rcc_bool rcc_is_class_last(rcc_reference item);
/// Of a data frame with these row names, as R stores them.
RCC_EXTERN rcc_index rcc_count_rows(rcc_reference row_names);

// ---- Closures and frames

enum { RCC_OWN_FRAME = -1, RCC_GLOBAL_SCOPE = -2, RCC_EMPTY_SCOPE = -3 };

/// One of those, or the environment that has this number in the program.
RCC_EXTERN rcc_reference rcc_scope(rcc_task *task, rcc_index scope);
RCC_EXTERN rcc_reference rcc_environment_of(rcc_reference closure);
RCC_EXTERN rcc_reference rcc_new_environment(rcc_task *task, rcc_reference parent,
                                             rcc_bool is_hashed);
/// Gives a new environment its classes, and yields it.
RCC_EXTERN rcc_reference rcc_classify(rcc_task *task, rcc_reference environment,
                                      rcc_reference classes);
/// The environment of an inlined call. It has no cells until it has been given its variables and
/// is ended.
RCC_EXTERN rcc_reference rcc_begin_frame(rcc_task *task, rcc_reference parent);
/// A null `item` leaves the variable out.
RCC_EXTERN rcc_bool rcc_define(rcc_task *task, rcc_reference frame, rcc_reference name,
                               rcc_reference item);
RCC_EXTERN void rcc_end_frame(rcc_task *task, rcc_reference frame);
/// Of the region's function literal `number`.
RCC_EXTERN rcc_reference rcc_make_closure(rcc_task *task, rcc_index number, rcc_reference frame);

// ---- Variables
//
// A cell stands for one variable of one environment while a region runs. R is given what has
// changed when R code is to run, and an exit takes back what has changed since its checkpoint.

/// In place of a type: the cell has the function of an active binding, or stands for a promise that
/// R has yet to evaluate. Neither can be written.
enum { RCC_ACTIVE = RCC_LIST + 1, RCC_PROMISED };

typedef struct rcc_contents {
  rcc_index type; // RCC_LIST for all but NULL and one real number without attributes.
  double number;
} rcc_contents;

/// The cell for `name`, in `environment` or, if it `inherits`, where a search from there ends. It
/// is up to date until the next callback.
RCC_EXTERN rcc_reference rcc_cell_of(rcc_task *task, rcc_reference environment, rcc_reference name,
                                     rcc_bool inherits);
#ifndef __cplusplus
RCC_INLINE rcc_index rcc_cell_type(rcc_reference cell) {
  return ((const rcc_contents *)cell)->type;
}
RCC_INLINE double rcc_cell_number(rcc_reference cell) {
  return ((const rcc_contents *)cell)->number;
}
#endif
/// Evaluates its promise, if that merely names a variable which R has up to date.
RCC_EXTERN void rcc_force_cell(rcc_task *task, rcc_reference cell);
/// R's NULL if it is unbound. An object that `is_borrowed` is not used after the next store.
RCC_EXTERN rcc_reference rcc_cell_object(rcc_task *task, rcc_reference cell, rcc_bool is_borrowed);

RCC_EXTERN rcc_bool rcc_set_number(rcc_task *task, rcc_reference cell, double number,
                                   rcc_index type);
/// A null `item` removes the variable.
RCC_EXTERN rcc_bool rcc_set_object(rcc_task *task, rcc_reference cell, rcc_reference item);
/// Stores into the cell's vector, or just past its end, in place unless something else has it. A
/// string or an item of a list travels in `bits`.
RCC_EXTERN rcc_bool rcc_set_element(rcc_task *task, rcc_reference cell, rcc_index index,
                                    double bits, rcc_index type);

/// As ls() does.
RCC_EXTERN rcc_reference rcc_list_variables(rcc_task *task, rcc_reference environment,
                                            rcc_bool takes_all, rcc_bool sorts);
RCC_EXTERN rcc_index rcc_count_variables(rcc_task *task, rcc_reference environment);
