// rcc_package_entry.h: the first statement of a compiled function. It returns from that function
// with the native result, or else does nothing that R could see, and R runs the rest.
#pragma once

#include "rcc_package_bindings.h"
#include "rcc_package_routines.h"
#include "rcc_package_values.h"

enum { RCC_ANY = -1 };

typedef enum rcc_origin {
  RCC_UNREAD,
  RCC_ARGUMENT,
  RCC_INSPECTED, // An argument that missing() or substitute() is asked about.
  RCC_DEFAULT,   // An argument that must not be given.
  RCC_VARIABLE,  // Of the package, or a `detail` of one that is a list.
  RCC_OPTION,    // It must be unset, or have the value `detail`.
} rcc_origin;

/// What slot `k` takes is input `k`: a vector or a matrix, with no other attributes.
typedef struct rcc_input {
  rcc_origin origin;
  const char *name, *detail;
  rcc_type type;
  rcc_bool is_matrix, is_natural;
  int length, rows, columns;
} rcc_input;

typedef struct rcc_version {
  const rcc_input *inputs;
  int input_count, outputs, buffers;
  rcc_bool may_warn, multiplies;
  int (*region)(rcc_task *task, const rcc_slot *in, rcc_slot *out);
  /// A list of the value and whether it is visible; null unless the region has left by returning.
  SEXP (*result)(rcc_task *task, const rcc_slot *out, int guard);
} rcc_version;

/// A name that must mean what it did when the C was made. The R half of the glue decides that.
typedef struct rcc_dependency {
  const char *name;
  const char *package;       // Of one of R's own functions, or of the generic of a method.
  const char *const *source; // Of one of the package's functions. A null ends it.
  rcc_bool is_method;

  rcc_bool holds; // For as long as the next three are the same.
  SEXP scope, value, registered;
  SEXP symbol, table;
} rcc_dependency;

typedef struct rcc_function {
  const char *name;
  const rcc_version *versions[3]; // They are tried in turn, up to a null.
  const char *const *source;
  rcc_dependency *dependencies; // Up to one without a name.
  rcc_bool draws;

  rcc_bool holds; // For a closure with the next two.
  SEXP formals, body;
} rcc_function;

/// With the environment variable RCC_EXPLAIN set, a call tells who ran it, and why.
RCC_EXTERN SEXP rcc_explain(const rcc_function *function, const char *outcome, const char *name) {
  const char *wanted = getenv("RCC_EXPLAIN");
  if (wanted && *wanted)
    REprintf("%s: %s%s\n", function->name, outcome, name);
  return R_NilValue;
}

// ---- This compiler, and this R

RCC_EXTERN rcc_bool rcc_is_true(const char *test) {
  return Rf_asLogical(R_ParseEvalString(test, R_BaseEnv)) == TRUE;
}

/// Not every flag that changes arithmetic has a macro.
RCC_EXTERN rcc_bool rcc_computes_as_written(void) {
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) ||             \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) ||                                \
    (FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16)
  return 0;
#else
  static volatile double given[] = {1 + 0x1p-30, 1 + 0x1p-29, 0x1p60, 5, -0.0, DBL_MIN, RCC_NAN};
  const double a = given[0], b = given[1], large = given[2], five = given[3];
  volatile double found[] = {a * a - b, (five + large) - large, five / 3, given[4] + 0.0,
                             given[5] / 2};
  return found[0] == 0 && found[1] == 0 && found[2] == 0x1.aaaaaaaaaaaabp0 &&
         rcc_bits_as_index(found[3]) == 0 && found[4] > 0 && rcc_is_nan(given[6]);
#endif
}

RCC_EXTERN rcc_bool rcc_is_usable(void) {
  if (rcc_this_r.is_known)
    return rcc_this_r.is_usable;
  SEXP digits = R_ParseEvalString("c(.Machine$longdouble.digits, 53L)[[1L]]", R_BaseEnv);
  rcc_this_r.is_usable = Rf_asInteger(digits) == LDBL_MANT_DIG && rcc_computes_as_written();
  rcc_rounds_to_double =
      rcc_is_true("is.double(round(1L)) && is.double(round(1L, 1L)) && is.double(signif(TRUE))");
  rcc_uses_series = rcc_is_true("1 / sin(-0) > 0");
  rcc_rounds_each_step =
      rcc_is_true("identical(seq.int(0.1, by = 0.7, length.out = 99L), 0.1 + 0:98 * 0.7)");
  rcc_this_r.is_known = 1;
  return rcc_this_r.is_usable;
}

/// Whether R's BLAS adds the terms of each element of a product in order, as R does after an NA.
RCC_EXTERN void rcc_try_products(void) {
  rcc_adds_plainly = rcc_is_true(
      "local({\n"
      "  plain <- function(a, b) Reduce(`+`, lapply(seq_len(ncol(a)), function(k) {\n"
      "    matrix(a[, k] * rep(b[k, ], each = nrow(a)), nrow(a))\n"
      "  }))\n"
      "  agrees <- function(rows, inner, columns) {\n"
      "    a <- matrix(tan(seq_len(rows * inner)), rows)\n"
      "    b <- matrix(1 / sin(seq_len(inner * columns)), inner)\n"
      "    both <- list(a %*% b, crossprod(t(a), b), tcrossprod(a, t(b)),\n"
      "                 (rbind(a, NA) %*% b)[seq_len(rows), , drop = FALSE])\n"
      "    all(vapply(both, identical, NA, plain(a, b))) &&\n"
      "      all(vapply(list(tcrossprod(a), crossprod(t(a))), identical, NA, plain(a, t(a))))\n"
      "  }\n"
      "  all(mapply(agrees, c(1, 3, 3, 1, 21, 21), c(9, 3, 5, 37, 37, 37), c(1, 3, 1, 21, 1, "
      "21)))\n"
      "})");
  rcc_this_r.knows_products = 1;
}

// ---- Whether the C is still that of the R code

RCC_EXTERN void rcc_remember(SEXP *place, SEXP object) {
  if (object)
    R_PreserveObject(object);
  if (*place)
    R_ReleaseObject(*place);
  *place = object;
}

RCC_EXTERN SEXP rcc_lines_of(const char *const *lines) {
  int count = 0;
  while (lines && lines[count])
    count++;
  SEXP text = PROTECT(Rf_allocVector(STRSXP, count));
  for (int i = 0; i < count; i++)
    SET_STRING_ELT(text, i, Rf_mkCharCE(lines[i], CE_UTF8));
  UNPROTECT(1);
  return text;
}

RCC_EXTERN SEXP rcc_symbol(const char *name) {
  SEXP symbol = Rf_installTrChar(PROTECT(Rf_mkCharCE(name, CE_UTF8)));
  UNPROTECT(1);
  return symbol;
}

RCC_EXTERN rcc_bool rcc_ask_glue(const char *test, SEXP subject, SEXP detail, SEXP scope) {
  PROTECT(detail);
  SEXP answer = Rf_eval(PROTECT(Rf_lang4(Rf_install(test), subject, detail, scope)), scope);
  UNPROTECT(2);
  return Rf_asLogical(answer) == TRUE;
}

/// The closure that is running may be an edited copy.
RCC_EXTERN rcc_bool rcc_is_unedited(rcc_function *function, SEXP closure, SEXP scope) {
  if (rcc_formals_of(closure) != function->formals || rcc_body_of(closure) != function->body) {
    function->holds =
        rcc_ask_glue(".rcc_has_source", closure, rcc_lines_of(function->source), scope);
    rcc_remember(&function->formals, rcc_formals_of(closure));
    rcc_remember(&function->body, rcc_body_of(closure));
  }
  return function->holds;
}

RCC_EXTERN rcc_bool rcc_still_holds(rcc_dependency *each, SEXP scope) {
  if (!each->symbol && each->is_method) {
    SEXP home = PROTECT(R_FindNamespace(PROTECT(Rf_mkString(each->package))));
    rcc_remember(&each->table, rcc_find(home, Rf_install(".__S3MethodsTable__.")));
    UNPROTECT(2);
  }
  each->symbol = each->symbol ? each->symbol : rcc_symbol(each->name);
  SEXP value = rcc_find(scope, each->symbol);
  SEXP registered = each->table && R_existsVarInFrame(each->table, each->symbol)
                        ? rcc_find(each->table, each->symbol)
                        : NULL;
  if (scope == each->scope && value == each->value && registered == each->registered)
    return each->holds;

  SEXP name = PROTECT(Rf_ScalarString(PRINTNAME(each->symbol)));
  if (each->is_method)
    each->holds =
        rcc_ask_glue(".rcc_lacks_method", name, registered ? registered : R_NilValue, scope);
  else if (each->package)
    each->holds = rcc_ask_glue(".rcc_is_standard", name, Rf_mkString(each->package), scope);
  else
    each->holds = rcc_ask_glue(".rcc_is_own", name, rcc_lines_of(each->source), scope);
  UNPROTECT(1);
  const rcc_bool is_passed_over = value && !Rf_isFunction(value); // So it tells nothing.
  rcc_remember(&each->scope, is_passed_over ? NULL : scope);
  rcc_remember(&each->value, is_passed_over ? NULL : value);
  rcc_remember(&each->registered, registered);
  return each->holds;
}

// ---- Inputs

RCC_INLINE rcc_bool rcc_allows(int expected, rcc_index found) {
  return expected == RCC_ANY || expected == found;
}

RCC_EXTERN rcc_bool rcc_fill_slot(rcc_slot *slot, const rcc_input *wanted, SEXP value) {
  if (!value || (SEXPTYPE)TYPEOF(value) != rcc_type_in_r(wanted->type) || XLENGTH(value) > INT_MAX)
    return 0;
  SEXP extents = Rf_getAttrib(value, R_DimSymbol);
#if R_VERSION >= R_Version(4, 6, 0)
  const R_xlen_t attributes = R_getAttribCount(value);
#else
  const R_xlen_t attributes = Rf_xlength(ATTRIB(value));
#endif
  if (attributes != wanted->is_matrix || Rf_length(extents) != 2 * wanted->is_matrix ||
      Rf_getAttrib(extents, R_NamesSymbol) != R_NilValue)
    return 0;
  slot->length = XLENGTH(value);
  slot->rows = wanted->is_matrix ? INTEGER_ELT(extents, 0) : 0;
  slot->columns = wanted->is_matrix ? INTEGER_ELT(extents, 1) : 0;
  if (!rcc_allows(wanted->length, slot->length) || !rcc_allows(wanted->rows, slot->rows) ||
      !rcc_allows(wanted->columns, slot->columns))
    return 0;
  slot->data = slot->length > 0 ? (void *)DATAPTR_RO(value) : (void *)slot->values;
  if (slot->length != 1)
    return 1;
  const double number = slot->values[0] =
      wanted->type == RCC_DOUBLE ? *(double *)slot->data : rcc_as_double(*(int *)slot->data);
  return !wanted->is_natural ||
         (rcc_bits_as_index(number) >= 0 && number <= INT_MAX && rcc_floor(number) == number);
}

RCC_EXTERN SEXP rcc_field_of(SEXP list, const char *name) {
  SEXP names = list && TYPEOF(list) == VECSXP && !Rf_isObject(list)
                   ? Rf_getAttrib(list, R_NamesSymbol)
                   : R_NilValue;
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
      return VECTOR_ELT(list, i);
  return NULL;
}

/// The arguments are looked for in `given`.
RCC_EXTERN rcc_bool rcc_read_input(rcc_task *task, rcc_slot *slot, const rcc_input *wanted,
                                   SEXP frame, SEXP given) {
  if (wanted->origin == RCC_UNREAD || wanted->origin == RCC_DEFAULT)
    return 1;
  SEXP symbol = rcc_symbol(wanted->name);
  if (wanted->origin == RCC_OPTION) {
    SEXP option = Rf_GetOption1(symbol);
    return option == R_NilValue || (Rf_isVectorAtomic(option) && XLENGTH(option) == 1 &&
                                    strcmp(CHAR(Rf_asChar(option)), wanted->detail) == 0);
  }
  SEXP value = wanted->origin == RCC_VARIABLE ? rcc_find(rcc_parent_of(frame), symbol)
                                              : rcc_peek(given, symbol, frame);
  value = wanted->detail ? rcc_field_of(value, wanted->detail) : value;
  return value && rcc_fill_slot(slot, wanted, rcc_keep(task, value));
}

// ---- The generator

/// A copy. NULL if there is none yet, and null if it does not hold all of the generator's state.
RCC_EXTERN SEXP rcc_current_seed(void) {
  const rcc_binding found = rcc_binding_in(R_GlobalEnv, R_SeedsSymbol);
  if (!found.exists)
    return R_NilValue;
  if (!found.value || TYPEOF(found.value) != INTSXP || XLENGTH(found.value) < 3)
    return NULL;
  const int kinds = INTEGER_ELT(found.value, 0), normal = kinds / 100 % 100;
  return kinds < 0 || kinds % 100 == USER_UNIF || normal == BOX_MULLER || normal == USER_NORM
             ? NULL
             : Rf_duplicate(found.value);
}

RCC_EXTERN void rcc_set_seed(SEXP seed) {
  if (seed != R_NilValue) {
    Rf_defineVar(R_SeedsSymbol, PROTECT(Rf_duplicate(seed)), R_GlobalEnv);
    UNPROTECT(1);
  } else if (R_existsVarInFrame(R_GlobalEnv, R_SeedsSymbol)) {
    R_removeVarFromFrame(R_SeedsSymbol, R_GlobalEnv);
  }
}

RCC_EXTERN rcc_bool rcc_is_same_seed(SEXP a, SEXP b) {
  return a && b && R_compute_identical(a, b, 0);
}

// ---- Running

typedef struct rcc_run {
  const rcc_version *version;
  rcc_slot *slots;
  rcc_task task;
} rcc_run;

RCC_EXTERN SEXP rcc_run_region(void *state) {
  rcc_run *run = state;
  rcc_slot *out = run->slots + run->version->input_count;
  if (!rcc_number_buffers(&run->task, run->version->buffers))
    return R_NilValue;
  const int guard = run->version->region(&run->task, run->slots, out);
  SEXP result = run->version->result(&run->task, out, guard);
  return result ? result : R_NilValue;
}

RCC_EXTERN SEXP rcc_give_up(SEXP warning RCC_UNUSED, void *state RCC_UNUSED) { return R_NilValue; }

RCC_EXTERN SEXP rcc_run_until_warned(void *state) {
  SEXP classes = rcc_strings(&((rcc_run *)state)->task, 1, "warning");
  return R_tryCatch(rcc_run_region, state, classes, rcc_give_up, NULL, NULL, NULL);
}

/// After an interrupt too, the draws so far stand.
RCC_EXTERN void rcc_end_run(void *state, Rboolean jumps RCC_UNUSED) {
  rcc_task *task = &((rcc_run *)state)->task;
  rcc_release_all(task);
  if (task->has_drawn)
    PutRNGstate();
}

/// What `version->result` gives, or NULL.
RCC_EXTERN SEXP rcc_try_version(const rcc_version *version, SEXP frame, SEXP given,
                                const char **unfit) {
  static unsigned long calls;
  const size_t slots = (size_t)version->input_count + (size_t)version->outputs + 1;
  SEXP kept = PROTECT(Rf_cons(R_NilValue, R_NilValue));
  SEXP memory = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)(slots * sizeof(rcc_slot))));
  rcc_run run = {version, (rcc_slot *)RAW(memory), {.kept = kept, .number = ++calls}};
  run.task.stack_limit = rcc_stack_limit();
  rcc_bool fits = 1;
  for (int i = 0; fits && i < version->input_count; i++) {
    fits = rcc_read_input(&run.task, run.slots + i, version->inputs + i, frame, given);
    *unfit = fits ? NULL : version->inputs[i].name;
  }
  if (fits && version->multiplies && !rcc_this_r.knows_products)
    rcc_try_products();
  SEXP unwinding = PROTECT(R_MakeUnwindCont());
  SEXP result = fits ? R_UnwindProtect(version->may_warn ? rcc_run_until_warned : rcc_run_region,
                                       &run, rcc_end_run, &run, unwinding)
                     : R_NilValue;
  for (; kept != R_NilValue; kept = CDR(kept)) // Or R would count these references, and copy.
    SETCAR(kept, R_NilValue);
  UNPROTECT(3);
  return result;
}

/// Runs the function from its start, where the generator was at `seed`. It returns only if that
/// fails, and the generator is then as it was before.
RCC_EXTERN SEXP rcc_attempt(const rcc_function *function, SEXP frame, SEXP given, SEXP seed) {
  for (rcc_dependency *each = function->dependencies; each->name; each++)
    if (!rcc_still_holds(each, rcc_parent_of(frame)))
      return rcc_explain(function, "R, because this is missing or has changed: ", each->name);
  SEXP now = function->draws ? rcc_current_seed() : R_NilValue, result = R_NilValue;
  if (!now)
    return rcc_explain(function, "R, because this kind of generator cannot be put back", "");
  PROTECT(now);
  const char *unfit = NULL;
  for (const rcc_version *const *each = function->versions; *each && result == R_NilValue; each++) {
    if (function->draws)
      rcc_set_seed(seed ? seed : now);
    result = rcc_try_version(*each, frame, given, &unfit);
  }
  PROTECT(result);
  if (result != R_NilValue) {
    rcc_explain(function, "C", "");
    SEXP value = Rf_install(".rcc_value");
    Rf_defineVar(value, VECTOR_ELT(result, 0), frame);
    SET_VECTOR_ELT(result, 0, R_NilValue);
    const rcc_bool is_visible = Rf_asLogical(VECTOR_ELT(result, 1)) == TRUE;
    rcc_call_base("return", is_visible ? value : Rf_lang2(rcc_base("invisible"), value), frame);
  }
  if (function->draws)
    rcc_set_seed(now);
  UNPROTECT(2);
  return unfit ? rcc_explain(function, "R, because this is not as declared: ", unfit)
               : rcc_explain(function, "R, because a guard failed", "");
}

// ---- Arguments that are still to be computed
//
// Computing one may draw, print or fail, so only R can tell when that is due. R starts on the body,
// and each such argument reports when it has been evaluated. After the last, the native code runs.

/// The items of the list that follows one call.
enum { RCC_FUNCTION, RCC_FRAME, RCC_ASIDE, RCC_FIRST_SEED, RCC_IS_OVER, RCC_WATCH_LENGTH };

RCC_INLINE rcc_bool rcc_is_argument(const rcc_input *input) {
  return input->origin == RCC_ARGUMENT || input->origin == RCC_INSPECTED;
}

RCC_EXTERN rcc_bool rcc_are_known(const rcc_function *function, SEXP frame, SEXP given) {
  const rcc_version *first = function->versions[0];
  for (const rcc_input *each = first->inputs; each < first->inputs + first->input_count; each++)
    if (rcc_is_argument(each) && !rcc_peek(given, rcc_symbol(each->name), frame))
      return 0;
  return 1;
}

RCC_EXTERN SEXP rcc_before_argument(SEXP watch) {
  const rcc_function *function = R_ExternalPtrAddr(VECTOR_ELT(watch, RCC_FUNCTION));
  SEXP seed = function && function->draws ? rcc_current_seed() : R_NilValue;
  return seed ? seed : Rf_ScalarLogical(NA_LOGICAL);
}

/// An argument's draws can only be left standing if they came before any of the function's.
RCC_EXTERN SEXP rcc_after_argument(SEXP watch, SEXP before, SEXP value) {
  const rcc_function *function = R_ExternalPtrAddr(VECTOR_ELT(watch, RCC_FUNCTION));
  SEXP frame = VECTOR_ELT(watch, RCC_FRAME), aside = VECTOR_ELT(watch, RCC_ASIDE);
  if (!function || VECTOR_ELT(watch, RCC_IS_OVER) != R_NilValue)
    return value;
  SEXP after = PROTECT(rcc_before_argument(watch));
  const rcc_bool is_first = rcc_is_same_seed(before, VECTOR_ELT(watch, RCC_FIRST_SEED));
  const rcc_bool may_restart = is_first || rcc_is_same_seed(before, after);
  if (is_first)
    SET_VECTOR_ELT(watch, RCC_FIRST_SEED, after);
  UNPROTECT(1);
  if (may_restart && !rcc_are_known(function, frame, aside))
    return value;
  SET_VECTOR_ELT(watch, RCC_IS_OVER, watch);
  if (may_restart && !Rf_isLogical(VECTOR_ELT(watch, RCC_FIRST_SEED)))
    rcc_attempt(function, frame, aside, VECTOR_ELT(watch, RCC_FIRST_SEED));
  else
    rcc_explain(function, "R, because an argument drew after the function had", "");
  return value;
}

RCC_EXTERN SEXP rcc_routine(void (*address)(void)) {
  return R_MakeExternalPtrFn((DL_FUNC)address, Rf_install("native symbol"), R_NilValue);
}

RCC_EXTERN void rcc_watch_arguments(const rcc_function *function, SEXP frame) {
  SEXP watch = PROTECT(Rf_allocVector(VECSXP, RCC_WATCH_LENGTH)), call = rcc_base(".Call");
  SEXP aside = SET_VECTOR_ELT(watch, RCC_ASIDE, R_NewEnv(R_EmptyEnv, FALSE, 0));
  SET_VECTOR_ELT(watch, RCC_FUNCTION, R_MakeExternalPtr((void *)function, R_NilValue, R_NilValue));
  SET_VECTOR_ELT(watch, RCC_FRAME, frame);
  SET_VECTOR_ELT(watch, RCC_FIRST_SEED, rcc_before_argument(watch));
  SEXP before = PROTECT(rcc_routine((void (*)(void))rcc_before_argument));
  before = PROTECT(Rf_lang3(call, before, watch));
  SEXP after = PROTECT(rcc_routine((void (*)(void))rcc_after_argument));

  const rcc_version *first = function->versions[0];
  const rcc_input *const end = first->inputs + first->input_count;
  rcc_bool is_possible = 1;
  for (const rcc_input *each = first->inputs; is_possible && each < end; each++)
    if (rcc_is_argument(each))
      is_possible = rcc_set_aside(frame, rcc_symbol(each->name), aside);
  for (const rcc_input *each = first->inputs; is_possible && each < end; each++) {
    SEXP symbol = rcc_is_argument(each) ? rcc_symbol(each->name) : NULL;
    if (!symbol || rcc_binding_in(frame, symbol).value)
      continue;
    SEXP code = PROTECT(Rf_lang3(rcc_base("$"), aside, symbol));
    code = PROTECT(Rf_lang5(call, after, watch, before, code));
    SEXP name = PROTECT(Rf_ScalarString(PRINTNAME(symbol)));
    Rf_eval(PROTECT(Rf_lang5(rcc_base("delayedAssign"), name, code, frame, frame)), R_BaseEnv);
    UNPROTECT(4);
  }
  UNPROTECT(4);
}

RCC_EXTERN SEXP rcc_enter(rcc_function *function, SEXP closure, SEXP frame) {
  if (!rcc_is_usable())
    return rcc_explain(function, "R, because the C was built with other arithmetic than R", "");
  if (TYPEOF(closure) != CLOSXP || TYPEOF(frame) != ENVSXP ||
      !rcc_is_unedited(function, closure, rcc_parent_of(frame)))
    return rcc_explain(function, "R, because it has been edited", "");
  const rcc_version *first = function->versions[0];
  const char *inspected = NULL;
  for (const rcc_input *each = first->inputs; each < first->inputs + first->input_count; each++) {
    if (!rcc_is_argument(each) && each->origin != RCC_DEFAULT)
      continue;
    SEXP symbol = rcc_symbol(each->name);
    const rcc_binding found = rcc_binding_in(frame, symbol);
    if ((each->origin == RCC_DEFAULT ? found.scope != frame : !found.value && !found.code) ||
        (each->origin == RCC_INSPECTED && Rf_asLogical(rcc_call_base("missing", symbol, frame))))
      return rcc_explain(function, "R, because this is not as declared: ", each->name);
    inspected = each->origin == RCC_INSPECTED && !found.value ? each->name : inspected;
  }
  if (rcc_are_known(function, frame, frame))
    return rcc_attempt(function, frame, frame, NULL);
  if (inspected)
    return rcc_explain(function, "R, because it looks at the code of ", inspected);
  rcc_watch_arguments(function, frame);
  return R_NilValue;
}
