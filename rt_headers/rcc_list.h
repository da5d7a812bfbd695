// rcc_list.h: the items of a list that is an input of a region. For R's thread only.
//
// `list` is the number of the input, and `index` counts from 0.
#pragma once

#include "rcc_region.h"

RCC_EXTERN rcc_index rcc_list_length(rcc_task *task, rcc_index list);

/// The length of an item; -1 unless there is one, of this type and without attributes.
RCC_EXTERN rcc_index rcc_item_length(rcc_task *task, rcc_index list, rcc_index index,
                                     rcc_type type);

/// Its elements, which must not be written. Null if there is no memory for them.
RCC_EXTERN void *rcc_item_data(rcc_task *task, rcc_index list, rcc_index index);

/// `list[[index + 1]] <- ` a copy of `data`, which is a matrix unless `rows` is negative. False if
/// nothing has been done.
RCC_EXTERN rcc_bool rcc_set_item(rcc_task *task, rcc_index list, rcc_index index, rcc_type type,
                                 const void *data, rcc_index length, rcc_index rows);
