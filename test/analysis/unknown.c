// Each of these tempts the analysis to say something that is false.
// RUN: %rcc analyze --format=tsv %s | %cells | FileCheck %s --match-full-lines
#include <Rinternals.h>
#include <setjmp.h>

extern void elsewhere(void *);
extern SEXP (*hook)(SEXP);
extern SEXP stash;

static SEXP boxed(void) {
  SEXP out = allocVector(VECSXP, 1);
  SET_VECTOR_ELT(out, 0, ScalarReal(1));
  return out;
}

// CHECK: evaluated; unknown; unknown; unknown; unknown.
SEXP evaluated(SEXP call, SEXP env) { return eval(call, env); }

// CHECK: indirect; unknown; unknown; unknown; unknown.
SEXP indirect(SEXP x) { return hook(x); }

// CHECK: any_type; unknown; unknown; unknown; 2.
SEXP any_type(SEXP x) { return allocVector(TYPEOF(x), 2); }

// CHECK: handed_over; list; unknown; unknown; 1.
SEXP handed_over(void) {
  SEXP out = boxed();
  elsewhere(out);
  return out;
}

// CHECK: through_global; list; unknown; unknown; 1.
SEXP through_global(void) {
  SEXP out = stash = boxed();
  SET_VECTOR_ELT(stash, 0, mkString("a"));
  return out;
}

// CHECK: through_call; list; unknown; unknown; 1.
SEXP through_call(void) {
  SEXP out = boxed();
  SET_VECTOR_ELT(CADR(lang2(install("f"), out)), 0, mkString("a"));
  return out;
}

// CHECK: through_parent; list; ; character; 1.
SEXP through_parent(void) {
  SEXP out = boxed(), parent = allocVector(VECSXP, 1);
  SET_VECTOR_ELT(parent, 0, out);
  SET_VECTOR_ELT(VECTOR_ELT(shallow_duplicate(parent), 0), 0, mkString("a"));
  SET_VECTOR_ELT(VECTOR_ELT(duplicate(parent), 0), 0, R_NilValue);
  return out;
}

// CHECK: any_index; list; ; unknown,unknown; 2.
SEXP any_index(SEXP i) {
  SEXP out = allocVector(VECSXP, 2);
  SET_VECTOR_ELT(out, asInteger(i), ScalarReal(1));
  return out;
}

// CHECK: late_iteration; list; ; character|double; 1.
SEXP late_iteration(SEXP n) {
  SEXP out = boxed(), a = boxed(), b = boxed(), c = out;
  for (int i = 0; i < asInteger(n); i++) {
    SET_VECTOR_ELT(a, 0, mkString("a"));
    a = b, b = c;
  }
  return out;
}

// CHECK: any_attribute; list; unknown; double; 1.
SEXP any_attribute(SEXP name, SEXP value) {
  SEXP out = boxed();
  setAttrib(out, name, value);
  return out;
}

// CHECK: changed_size; double; ; ; unknown.
SEXP changed_size(SEXP x) {
  int n = LENGTH(x);
  elsewhere(&n);
  return allocVector(REALSXP, n);
}

// CHECK: changed_argument; double; ; ; unknown.
SEXP changed_argument(SEXP n) {
  INTEGER(n)[0]++;
  return allocVector(REALSXP, asInteger(n));
}

// CHECK: changed_variable; unknown; unknown; unknown; unknown.
SEXP changed_variable(void) {
  SEXP out = ScalarReal(1);
  elsewhere(&out);
  return out;
}

// CHECK: cut_elsewhere; unknown; unknown; unknown; unknown.
SEXP cut_elsewhere(void) {
  SEXP out = stash = allocVector(REALSXP, 9);
  SETLENGTH(stash, 1);
  return out;
}

// The two tests agree, so NULL is never returned, but the analysis cannot prove that.
extern int verbose;
// CHECK: same_global; unknown; unknown; unknown; unknown.
SEXP same_global(void) {
  SEXP out = R_NilValue;
  if (verbose)
    out = ScalarReal(1);
  return verbose ? out : ScalarReal(2);
}

// CHECK: extends_numeric; unknown; unknown; unknown; unknown.
SEXP extends_numeric(void) {
  SEXP out = R_do_new_object(R_do_MAKE_CLASS("weight"));
  REAL(out)[0] = 1;
  return out;
}

// CHECK: any_class; unknown; unknown; unknown; unknown.
SEXP any_class(SEXP definition) { return R_do_new_object(definition); }

// CHECK: jumps_back; unknown; unknown; unknown; unknown.
SEXP jumps_back(void) {
  jmp_buf here;
  volatile SEXP out = R_NilValue;
  if (setjmp(here))
    return out;
  out = ScalarReal(1);
  longjmp(here, 1);
}
