// rcc_string.h: R's strings, which compiled code holds by reference and never looks into.
//
// A string that a region makes has a root, which a loop may release like that of any object. R
// keeps one copy of each ASCII text, so those are equal only if their references are. The functions
// are for R's thread, and raise no R condition: they yield a null string, false or -1 where they
// leave the case to R. That is so for text that is invalid or is not in UTF-8.
#pragma once

#include "rcc_region.h"

RCC_EXTERN const rcc_reference rcc_na_string, rcc_empty_string;

/// Marks a string that is known to be ASCII.
RCC_INLINE rcc_reference rcc_ascii(rcc_reference text) { return text; }

// ---- Comparing. The first three yield 1 or 0, and take NA for a string like any other.

RCC_EXTERN rcc_index rcc_same_text(rcc_reference a, rcc_reference b);
RCC_INLINE rcc_index rcc_same_string(rcc_reference a, rcc_reference b) {
  return a == b ? 1 : rcc_same_text(a, b);
}
/// In the collation of the locale.
RCC_EXTERN rcc_index rcc_precedes(rcc_task *task, rcc_reference a, rcc_reference b);
/// As order() has them, with NA last. If `is_strict`, different strings must not collate alike.
RCC_EXTERN rcc_bool rcc_order_strings(int *order, rcc_task *task, const rcc_reference *x,
                                      rcc_index n, rcc_bool decreasing, rcc_bool is_strict);
/// Whether `text` starts with `affix`, or ends with it.
RCC_EXTERN rcc_index rcc_has_affix(rcc_reference text, rcc_reference affix, rcc_bool at_end);

/// Where each of `x` first occurs in `table`, counting from 1, or 0.
RCC_EXTERN rcc_bool rcc_match_strings(int *positions, const rcc_reference *x, rcc_index n,
                                      const rcc_reference *table, rcc_index size);

// ---- Taking apart

RCC_EXTERN rcc_index rcc_count_bytes(rcc_reference text);
RCC_EXTERN rcc_index rcc_count_characters(rcc_task *task, rcc_reference text);
RCC_EXTERN void rcc_bytes_of(unsigned char *bytes, rcc_reference text);
/// For a text whose characters could be counted.
RCC_EXTERN void rcc_code_points_of(int *points, rcc_reference text);
RCC_EXTERN rcc_reference rcc_substring(rcc_task *task, rcc_reference text, rcc_index first,
                                       rcc_index last);

/// As as.numeric() reads it; or NaN, which is for R. Other text gives NA only if `is_lenient`.
RCC_EXTERN double rcc_parse_number(rcc_reference text, rcc_bool is_lenient);
/// As strtoi() reads it; or NaN.
RCC_EXTERN double rcc_parse_integer(rcc_reference text, rcc_index base);

// ---- Changing

RCC_EXTERN rcc_reference rcc_change_case(rcc_task *task, rcc_reference text, rcc_bool to_upper);
RCC_EXTERN rcc_reference rcc_translate(rcc_task *task, rcc_reference text, rcc_reference from,
                                       rcc_reference to);
RCC_EXTERN rcc_reference rcc_repeat_text(rcc_task *task, rcc_reference text, rcc_index times);
RCC_EXTERN rcc_reference rcc_overwrite(rcc_task *task, rcc_reference text, rcc_index first,
                                       rcc_index last, rcc_reference part);

// ---- Patterns. `options` is a sum of these.

enum { RCC_FIXED = 1, RCC_PERL = 2, RCC_IGNORE_CASE = 4, RCC_EVERY_MATCH = 8 };

RCC_EXTERN rcc_index rcc_has_match(rcc_task *task, rcc_reference text, rcc_reference pattern,
                                   rcc_index options);
/// Counts the matches as regexpr() or gregexpr() does. rcc_take_matches() then gives where each
/// starts, or how long it is.
RCC_EXTERN rcc_index rcc_locate_matches(rcc_task *task, const rcc_reference *x, rcc_index n,
                                        rcc_reference pattern, rcc_index options);
RCC_EXTERN void rcc_take_matches(int *numbers, rcc_task *task, rcc_bool wants_lengths);
RCC_EXTERN rcc_reference rcc_substitute(rcc_task *task, rcc_reference text, rcc_reference pattern,
                                        rcc_index options, rcc_reference replacement);
/// Counts the pieces of all of `x`, which rcc_take_pieces() then gives.
RCC_EXTERN rcc_index rcc_split(rcc_task *task, const rcc_reference *x, rcc_index n,
                               rcc_reference pattern, rcc_index options);
RCC_EXTERN void rcc_take_pieces(rcc_reference *pieces, rcc_task *task);

// ---- Putting together, one string at a time

RCC_EXTERN void rcc_begin_text(rcc_task *task);
/// Unless `is_wanted`, the text only has its say in the encoding of the result.
RCC_EXTERN void rcc_append_string(rcc_task *task, rcc_reference text, rcc_bool is_wanted);
/// As as.character() spells a number of that type.
RCC_EXTERN void rcc_append_number(rcc_task *task, double number, rcc_index type);
RCC_EXTERN void rcc_append_code_point(rcc_task *task, int point);
RCC_EXTERN void rcc_append_byte(rcc_task *task, int byte);
RCC_EXTERN rcc_reference rcc_finish_text(rcc_task *task);

/// For sprintf(). Each argument in turn fills the format's next field.
RCC_EXTERN void rcc_begin_format(rcc_task *task, rcc_reference format);
RCC_EXTERN void rcc_format_string(rcc_task *task, rcc_reference text);
RCC_EXTERN void rcc_format_number(rcc_task *task, double number, rcc_index type);
RCC_EXTERN rcc_reference rcc_finish_format(rcc_task *task);

/// Must come before a store into `buffer`, which may be an R vector. False only when R has no
/// memory left.
RCC_EXTERN rcc_bool rcc_prepare_store(rcc_task *task, rcc_index buffer, rcc_index index,
                                      rcc_reference text);

// ---- Labels

/// In place of a dimension: the strings of the input itself.
enum { RCC_OWN_STRINGS = RCC_MOST_DIMENSIONS };
/// One label is `source + position * RCC_LABEL_SOURCES`, and 0 stands for none.
enum { RCC_LABEL_SOURCES = 1 << 20 };
/// From here on, a source is not of an input, but of an object that the region has met.
enum { RCC_FIRST_MET_SOURCE = 1 << 16 };

/// The names of an input, or those of one of its dimensions.
RCC_INLINE rcc_index rcc_label_source(rcc_index input, rcc_index dimension) {
  return 1 + input * (RCC_OWN_STRINGS + 1) + dimension;
}

/// The labels from `first` on. For none, there is one that means nothing.
RCC_EXTERN rcc_reference *rcc_labels(rcc_task *task, rcc_index first);
/// Where `name` first is among `count` of them, counting from 1, or 0. As a subscript, neither NA
/// nor "" is found.
RCC_EXTERN rcc_index rcc_find_label(rcc_task *task, rcc_index first, rcc_index count,
                                    rcc_reference name, rcc_bool is_subscript);
/// The first of the labels that are `count` of those and then `name`. None are as many blanks.
RCC_EXTERN rcc_index rcc_add_label(rcc_task *task, rcc_index first, rcc_index count,
                                   rcc_reference name);
/// The label NA, which an element from past the end has.
RCC_EXTERN rcc_index rcc_missing_label(rcc_task *task);
