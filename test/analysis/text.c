// RUN: %rcc analyze %s | FileCheck %s
// RUN: %rcc analyze --format=json %s | FileCheck %s --check-prefix=JSON
#include <Rinternals.h>

static void check(SEXP x, const char *message) {
  if (!isReal(x))
    error(message);
}

// CHECK:      fit(x, size, out) .Call, {{.*}}text.c:[[@LINE+9]]
// CHECK-NEXT: returns a list of (coef: a double matrix of dimensions (ncol(x), value(size) + 1);
// CHECK-SAME: inner: a list of (`x`)) with class fit,model
// CHECK-NEXT: `x` double, indexed below length(x){{$}}
// CHECK-NEXT: `size` of length 1, coerced to integer, tested for class factor{{$}}
// CHECK-NEXT: `out` integer, written
// CHECK-NEXT: raises yes
// CHECK-NEXT: "bad size: %d"
// CHECK-NEXT: "x must be double"
SEXP fit(SEXP x, SEXP size, SEXP out) {
  check(x, "x must be double");
  if (inherits(size, "factor") || length(size) != 1)
    error("bad size: %d", length(size));
  const char *names[] = {"coef", "inner", ""};
  SEXP result = mkNamed(VECSXP, names), class = allocVector(STRSXP, 2);
  SET_VECTOR_ELT(result, 0, allocMatrix(REALSXP, ncols(x), asInteger(size) + 1));
  SET_VECTOR_ELT(SET_VECTOR_ELT(result, 1, allocVector(VECSXP, 1)), 0, x);
  SET_STRING_ELT(class, 0, mkChar("fit"));
  SET_STRING_ELT(class, 1, mkChar("model"));
  classgets(result, class);
  int *count = INTEGER(out);
  for (int i = 0; i < LENGTH(x); i++)
    *count += REAL(x)[i] > 0;
  return result;
}
// JSON:      "version": 1
// JSON:      "alternatives": [
// JSON:      "text": "model"
// JSON:      "values": [
// JSON-NEXT: "ncol(arg1)",
// JSON-NEXT: "value(arg2) + 1"
// JSON:      "argument": 1
// JSON:      "routine": "fit"
// JSON:      "functions": [
// JSON:      "callers": [{{$}}
// JSON-NEXT: "fit"

// CHECK:      longer(a, b)
// CHECK-NEXT: returns an integer vector of length length(a), or an integer vector of length length(b)
SEXP longer(SEXP a, SEXP b) {
  return allocVector(INTSXP, length(a) > length(b) ? length(a) : length(b));
}

// CHECK:      instance()
// CHECK-NEXT: returns an S4 object with class track and `x`
SEXP instance(void) {
  static SEXP slot;
  if (!slot)
    slot = install("x");
  return R_do_slot_assign(R_do_new_object(R_do_MAKE_CLASS("track")), slot, ScalarReal(1));
}

// CHECK:      walk(arg1, arg2) .External
// CHECK-NEXT: returns a logical vector of length length(arg2)
// CHECK-NEXT: `arg1` coerced to double
SEXP walk(SEXP args) {
  args = CDR(args);
  Rprintf("%g", asReal(CAR(args)));
  return allocVector(LGLSXP, length(CADR(args)));
}

static void copy(int n, double *from, double *to) {
  while (n--)
    *to++ = *from++;
}
extern void elsewhere(double *), reads(const double *);

// CHECK:      old_style(n, x, y, seen, passed) .C
// CHECK-NEXT: returns nothing
// CHECK-NEXT: `n` logical or integer{{$}}
// CHECK-NEXT: `x` double{{$}}
// CHECK-NEXT: `y` double, written
// CHECK-NEXT: `seen` double{{$}}
// CHECK-NEXT: `passed` double, perhaps written
void old_style(int *n, double *x, double *y, double *seen, double *passed) {
  copy(*n, x, y);
  reads(seen);
  elsewhere(passed);
}

// CHECK:      quiet(x)
// CHECK-NEXT: returns `x`
// CHECK-NEXT: raises no
SEXP quiet(SEXP x) { return x; }

// CHECK-NOT: not_a_routine(
const char *not_a_routine(SEXP x) { return CHAR(x); }
// CHECK: 6 routines among 9 functions
