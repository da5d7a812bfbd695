// rcc_list.h: R's lists, and other boxed values, by reference. For R's thread only.
//
// An object that a region has seen or made stays alive for as long as it has a root, and never
// changes.
// `input` is the number of an input, and `index` counts from 0. A `list` may be any object: unless
// it is a list, a function yields what leaves the case to R. A class is ignored, so the caller has
// to know that no method applies.
#pragma once

#include "rcc_region.h"

RCC_EXTERN const rcc_reference rcc_null_object;

// ---- Reading

/// A store may move it. For an atomic vector, it is an object that has its attributes.
RCC_EXTERN rcc_reference rcc_input_list(rcc_task *task, rcc_index input);
/// The same for keeping: the next store copies it. Null if out of memory.
RCC_EXTERN rcc_reference rcc_share_list(rcc_task *task, rcc_index input);
/// The length of a vector or a list, or -1.
RCC_EXTERN rcc_index rcc_count_elements(rcc_reference item);
/// Null if there is none.
RCC_EXTERN rcc_reference rcc_item(rcc_reference list, rcc_index index);
/// The index of the item that has this name, or -1; -2 if R must decide, which it must where a name
/// only starts with it and `partly` is set.
RCC_EXTERN rcc_index rcc_find_item(rcc_reference list, rcc_reference name, rcc_bool partly);
/// The item of that name, or R's NULL; null if R must decide. The list may be NULL too.
RCC_EXTERN rcc_reference rcc_field(rcc_reference list, rcc_reference name, rcc_bool partly);
/// The same for an attribute of a vector or a list.
RCC_EXTERN rcc_reference rcc_attribute(rcc_reference item, rcc_reference name);

/// An rcc_type, or -1 if it is no vector.
RCC_EXTERN rcc_index rcc_type_of(rcc_reference item);
/// The same, but -1 unless it is NULL or one real number without attributes.
RCC_EXTERN rcc_index rcc_number_type(rcc_reference item);
RCC_EXTERN double rcc_number_of(rcc_reference item);

enum { RCC_AS_MATRIX = 1, RCC_WITH_LABELS = 2, RCC_WITH_OTHERS = 4 };

/// The length of `item`; -1 unless it has this type, and no attributes but those `allowed`.
RCC_EXTERN rcc_index rcc_length_if(rcc_reference item, rcc_type type, rcc_index allowed);
RCC_EXTERN rcc_index rcc_rows_of(rcc_reference matrix);
RCC_EXTERN rcc_index rcc_columns_of(rcc_reference matrix);
/// The source of its names, or of the labels of a dimension (see rcc_string.h); -1 if R must
/// decide.
RCC_EXTERN rcc_index rcc_labels_of(rcc_task *task, rcc_reference item, rcc_index dimension);
/// Its elements, which must not be written; for NULL, one that means nothing. Null if they are not
/// in memory, and are not to be put there.
RCC_EXTERN void *rcc_elements_of(rcc_task *task, rcc_reference item);

// ---- Making

/// The length up to which a copy may stand in for a change that R would make in place.
enum { RCC_CHEAP_TO_COPY = 512 };

/// False if so much is being kept alive that the region should be left. That takes more if leaving
/// would mean that a whole loop is run again.
RCC_EXTERN rcc_bool rcc_may_keep(rcc_task *task, rcc_bool is_cheap_to_leave);
/// The value in `slots` that the region's description has under `number`. Null if out of memory.
RCC_EXTERN rcc_reference rcc_box(rcc_task *task, rcc_index number, const rcc_slot *slots);
RCC_EXTERN rcc_reference rcc_box_number(rcc_task *task, double number, rcc_index type);
/// The same object each time, as R has for a constant in the code.
RCC_EXTERN rcc_reference rcc_box_constant(rcc_task *task, double number, rcc_index type);
/// A copy of `list` with `item` at `index`, which may be one past the end. At an index of -1 it is
/// added under `name`, unless that is null. R's NULL takes an item out. Null if the list is long.
RCC_EXTERN rcc_reference rcc_with_item(rcc_task *task, rcc_reference list, rcc_index index,
                                       rcc_reference name, rcc_reference item);
/// `list[[index + 1]] <- item`, for an input that is a variable. False if nothing has been done.
RCC_EXTERN rcc_bool rcc_put_item(rcc_task *task, rcc_index input, rcc_index index,
                                 rcc_reference item);

/// Gives that variable another list. False if it is no list, or has a class.
RCC_EXTERN rcc_bool rcc_put_list(rcc_task *task, rcc_index input, rcc_reference list);

enum { RCC_DEEPEST_ITEM = 3 };
/// `list[[first + 1]][[second + 1]][[third + 1]][position] <- number`, for an input that is a
/// variable. It is in place unless R has a use for the old object, or one on the way `is_held` by
/// the region. -1 leaves a level out. A negative `position` is the type of a number that replaces
/// the item, negated. False if nothing has been done.
RCC_EXTERN rcc_bool rcc_store_number(rcc_task *task, rcc_index input, rcc_index first,
                                     rcc_index second, rcc_index third, rcc_bool is_held,
                                     double position, double number);
/// The same for several positions, and for one number or as many.
RCC_EXTERN rcc_bool rcc_store_numbers(rcc_task *task, rcc_index input, rcc_index first,
                                      rcc_index second, rcc_index third, rcc_bool is_held,
                                      const double *positions, rcc_index count,
                                      const double *numbers, rcc_index length);

// ---- Freeing
//
// What a region makes has a root until the region is left, or until a loop releases it.

/// These two give the `mark` and the `bytes` from which on a loop's own roots are counted.
RCC_EXTERN rcc_index rcc_count_roots(rcc_task *task);
RCC_EXTERN rcc_index rcc_weigh_roots(rcc_task *task);
/// Whether a release would pay, given the number of `survivors` of the last one.
RCC_EXTERN rcc_bool rcc_has_garbage(rcc_task *task, rcc_index bytes, rcc_index survivors);
/// Spares an object at the next release. It may be null.
RCC_EXTERN void rcc_spare(rcc_task *task, rcc_reference item);
/// The same for whichever object has these elements. If there is no telling, all are spared.
RCC_EXTERN void rcc_spare_elements(rcc_task *task, rcc_index mark, const void *elements);
/// Gives the number of survivors.
RCC_EXTERN rcc_index rcc_release_roots(rcc_task *task, rcc_index mark, rcc_index bytes);

// ---- Functions

RCC_EXTERN rcc_bool rcc_is_function(rcc_reference item);
/// Which of the targets of the region's call `number` it is; or -1.
RCC_EXTERN rcc_index rcc_find_target(rcc_task *task, rcc_index number, rcc_reference item);

// ---- Generic operations

/// The value of the region's operation `number`, whose operands are in `slots`. Null if one of them
/// has a class, or if R signals a condition.
RCC_EXTERN rcc_reference rcc_operate(rcc_task *task, rcc_index number, const rcc_slot *slots);
/// The same for one that uses the random number generator. Its draws can be taken back.
RCC_EXTERN rcc_reference rcc_operate_and_draw(rcc_task *task, rcc_index number,
                                              const rcc_slot *slots);
/// Adds `item` to the type profile of the region's bet `number`. False once the region had better
/// be left for a version that uses what has been learnt.
RCC_EXTERN rcc_bool rcc_profile(rcc_task *task, rcc_index number, rcc_reference item);
