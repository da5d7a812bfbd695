// rcc_list.h: R's lists, and their items, by reference. For R's thread only.
//
// An item that a region has seen or made stays alive until the region is left, and never changes.
// `input` is the number of an input, and `index` counts from 0.
#pragma once

#include "rcc_region.h"

RCC_EXTERN const rcc_reference rcc_null_object;

// ---- Reading

/// A store may move it.
RCC_EXTERN rcc_reference rcc_input_list(rcc_task *task, rcc_index input);
RCC_EXTERN rcc_index rcc_count_items(rcc_reference list);
/// Null if there is none.
RCC_EXTERN rcc_reference rcc_item(rcc_reference list, rcc_index index);
/// The index of the item that has this name, or -1; -2 if R must decide, which it must where a name
/// only starts with it and `partly` is set.
RCC_EXTERN rcc_index rcc_find_item(rcc_reference list, rcc_reference name, rcc_bool partly);

enum { RCC_AS_MATRIX = 1, RCC_WITH_LABELS = 2 };

/// The length of `item`; -1 unless it has this type, and no attributes but those `allowed`.
RCC_EXTERN rcc_index rcc_length_if(rcc_reference item, rcc_type type, rcc_index allowed);
RCC_EXTERN rcc_index rcc_rows_of(rcc_reference matrix);
RCC_EXTERN rcc_index rcc_columns_of(rcc_reference matrix);
/// Its elements, which must not be written; for NULL, one that means nothing. Null if they are not
/// in memory, and are not to be put there.
RCC_EXTERN void *rcc_elements_of(rcc_task *task, rcc_reference item);

// ---- Making

/// False if so much is being kept alive that the region should be left. That takes more if leaving
/// would mean that a whole loop is run again.
RCC_EXTERN rcc_bool rcc_may_keep(rcc_task *task, rcc_bool is_cheap_to_leave);
/// The value in `slots` that the region's description has under `number`. Null if out of memory.
RCC_EXTERN rcc_reference rcc_box(rcc_task *task, rcc_index number, const rcc_slot *slots);
/// `list[[index + 1]] <- item`, for an input that is a variable. False if nothing has been done.
RCC_EXTERN rcc_bool rcc_put_item(rcc_task *task, rcc_index input, rcc_index index,
                                 rcc_reference item);
