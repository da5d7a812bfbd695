// rcc_package_values.h: from the slots that a region has filled to R's objects.
//
// What these return is kept until the call ends.
#pragma once

#include "rcc_package_task.h"

/// The arguments are `count` strings of UTF-8.
RCC_EXTERN SEXP rcc_strings(rcc_task *task, int count, ...) {
  SEXP strings = rcc_keep(task, Rf_allocVector(STRSXP, count));
  va_list given;
  va_start(given, count);
  for (int i = 0; i < count; i++) {
    const char *text = va_arg(given, const char *);
    SET_STRING_ELT(strings, i, text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING);
  }
  va_end(given);
  return strings;
}

RCC_EXTERN SEXP rcc_list(rcc_task *task, int count, ...) {
  SEXP list = rcc_keep(task, Rf_allocVector(VECSXP, count));
  va_list given;
  va_start(given, count);
  for (int i = 0; i < count; i++)
    SET_VECTOR_ELT(list, i, va_arg(given, SEXP));
  va_end(given);
  return list;
}

RCC_EXTERN SEXP rcc_with(SEXP object, const char *attribute, SEXP value) {
  if (object != R_NilValue && value != R_NilValue)
    Rf_setAttrib(object, Rf_install(attribute), value);
  return object;
}

/// Element `i` is `values[i]`; or if `is_sequence`, `values[0] + i * values[1]`.
RCC_EXTERN SEXP rcc_convert(rcc_task *task, const rcc_slot *slot, const double *values,
                            rcc_bool is_sequence) {
  if (slot->type <= RCC_NULL)
    return R_NilValue;
  SEXP vector = rcc_keep(task, Rf_allocVector(rcc_type_in_r(slot->type), slot->length));
  void *data = rcc_data_of(vector);
  for (rcc_index i = 0; i < slot->length; i++) {
    const double item = !is_sequence     ? values[i]
                        : values[1] == 0 ? values[0]
                                         : values[0] + (double)i * values[1];
    if (slot->type == RCC_DOUBLE)
      ((double *)data)[i] = item;
    else if (slot->type == RCC_RAW)
      ((unsigned char *)data)[i] = (unsigned char)item;
    else
      ((int *)data)[i] = rcc_as_integer(item);
  }
  return vector;
}

RCC_EXTERN SEXP rcc_from_registers(rcc_task *task, const rcc_slot *slot) {
  return rcc_convert(task, slot, slot->values, 0);
}

RCC_EXTERN SEXP rcc_from_sequence(rcc_task *task, const rcc_slot *slot) {
  return rcc_convert(task, slot, slot->values, 1);
}

/// The elements are `stored` in a type that may be wider than theirs.
RCC_EXTERN SEXP rcc_from_memory(rcc_task *task, const rcc_slot *slot, rcc_type stored) {
  if (slot->type <= RCC_NULL || (stored == RCC_DOUBLE && slot->type != RCC_DOUBLE))
    return rcc_convert(task, slot, slot->data, 0);
  const SEXPTYPE type = rcc_type_in_r(slot->type);
  for (rcc_buffer *each = task->buffers; each < task->buffers + task->buffer_count; each++)
    if (each->data == slot->data && each->vector && (SEXPTYPE)TYPEOF(each->vector) == type &&
        XLENGTH(each->vector) == slot->length) {
      SEXP whole = each->vector;
      rcc_release(each);
      return whole;
    }
  SEXP copy = rcc_keep(task, Rf_allocVector(type, slot->length));
  if (slot->length > 0)
    memcpy(rcc_data_of(copy), slot->data, rcc_bytes_for(slot->type, slot->length));
  return copy;
}

RCC_EXTERN SEXP rcc_extents(rcc_task *task, int rank, const double *extents) {
  SEXP dimensions = rcc_keep(task, Rf_allocVector(INTSXP, rank));
  for (int i = 0; i < rank; i++)
    INTEGER(dimensions)[i] = (int)extents[i];
  return dimensions;
}

RCC_EXTERN SEXP rcc_matrix_extents(rcc_task *task, const rcc_slot *slot) {
  return rcc_extents(task, 2, (double[]){(double)slot->rows, (double)slot->columns});
}

/// `count` of the strings `all`, from the position `first`.
RCC_EXTERN SEXP rcc_some_of(rcc_task *task, SEXP all, rcc_index first, rcc_index count) {
  SEXP some = rcc_keep(task, Rf_allocVector(STRSXP, count));
  for (rcc_index i = 0; i < count; i++)
    SET_STRING_ELT(some, i, STRING_ELT(all, first + i));
  return some;
}

RCC_EXTERN SEXP rcc_dimnames(rcc_task *task, SEXP rows, SEXP columns) {
  return rows == R_NilValue && columns == R_NilValue ? R_NilValue
                                                     : rcc_list(task, 2, rows, columns);
}

RCC_EXTERN SEXP rcc_with_labels_last(rcc_task *task, SEXP object) {
  const SEXP names[] = {R_DimSymbol, R_DimNamesSymbol, R_NamesSymbol};
  SEXP values[3];
  for (int i = 0; i < 3; i++)
    values[i] =
        rcc_keep(task, i == 2 && Rf_isArray(object) ? R_NilValue : Rf_getAttrib(object, names[i]));
  for (int i = 0; i < 3; i++)
    if (values[i] != R_NilValue) {
      Rf_setAttrib(object, names[i], R_NilValue);
      Rf_setAttrib(object, names[i], values[i]);
    }
  return object;
}

RCC_EXTERN SEXP rcc_returned(rcc_task *task, SEXP value, const rcc_slot *is_visible) {
  return rcc_list(task, 2, value, rcc_from_registers(task, is_visible));
}
