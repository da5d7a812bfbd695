#include "helpers.h"
#include <R_ext/Rdynload.h>

static SEXP triple(void) { return new_vector(INTSXP); }
static SEXP first(SEXP list) { return CADR(list); }
void clear(double *x) { *x = 0; }
void helper(double *x) { *x = 1; }

static const R_CallMethodDef calls[] = {{"three", (DL_FUNC)triple, 0}, {NULL, NULL, 0}};
static R_CMethodDef plain[] = {{"clear", (DL_FUNC)clear, 1}, {NULL, NULL, 0}};

void R_init_pkg(DllInfo *library) {
  R_ExternalMethodDef externals[] = {{"first", (DL_FUNC)first, -1}, {NULL, NULL, 0}};
  R_registerRoutines(library, plain, calls, NULL, externals);
}
