// RUN: %rcc analyze --format=tsv %s | %cells | FileCheck %s --match-full-lines
// The same holds for IR that Clang has optimised, which has no C types.
// RUN: clang -O2 -c -emit-llvm -I %r_include %s -o %t.bc
// RUN: %rcc analyze --format=tsv %t.bc | %cells | FileCheck %s --match-full-lines
// RUN: clang -O0 -S -emit-llvm -I %r_include %s -o %t.ll
// RUN: %rcc analyze --format=tsv %t.ll | %cells | FileCheck %s --match-full-lines
#include <Rinternals.h>

// CHECK: routine; types; names; element_types; length.
// CHECK-NEXT: nothing; NULL; ; ; 0.
SEXP nothing(void) { return R_NilValue; }

// CHECK-NEXT: same; argument; ; ; length(arg2).
SEXP same(SEXP a, SEXP b) { return duplicate(b); }

// CHECK-NEXT: like; logical; ; ; length(arg1).
SEXP like(SEXP x) {
  if (isNull(x))
    return allocVector(LGLSXP, 0);
  int n = LENGTH(x = PROTECT(coerceVector(x, REALSXP)));
  if (n == 0)
    return allocVector(LGLSXP, 0);
  SEXP out = allocVector(LGLSXP, n);
  for (int i = 0; i < n; i++)
    LOGICAL(out)[i] = REAL(x)[i] > 0;
  UNPROTECT(1);
  return out;
}

// CHECK-NEXT: counted; raw; ; ; value(arg2).
SEXP counted(SEXP x, SEXP n) { return allocVector(RAWSXP, INTEGER(n)[0]); }

// CHECK-NEXT: either; character|integer; ; ; 1.
SEXP either(SEXP flag) { return asLogical(flag) ? mkString("yes") : ScalarInteger(0); }

// CHECK-NEXT: as_given; double|integer; ; ; 3.
SEXP as_given(SEXP x) {
  if (TYPEOF(x) != INTSXP && !isReal(x))
    error("not numeric");
  return allocVector(TYPEOF(x), 3);
}

// CHECK-NEXT: named; list; x,n,unset; argument,integer,NULL; 3.
SEXP named(SEXP x) {
  static const char *names[] = {"x", "n", "unset", ""};
  SEXP out = PROTECT(mkNamed(VECSXP, names));
  SET_VECTOR_ELT(out, 0, x);
  SET_VECTOR_ELT(out, 1, ScalarReal(1));
  SET_VECTOR_ELT(out, 1, ScalarInteger(1));
  UNPROTECT(1);
  return out;
}

// CHECK-NEXT: looped; list; a,b,c; double,double,double; 3.
SEXP looped(SEXP n) {
  const char *labels[] = {"a", "b", "c"};
  SEXP out = PROTECT(allocVector(VECSXP, 3)), names = allocVector(STRSXP, 3);
  setAttrib(out, R_NamesSymbol, names);
  for (int i = 0; i < 3; i++) {
    SET_VECTOR_ELT(out, i, allocVector(REALSXP, asInteger(n)));
    SET_STRING_ELT(names, i, mkChar(labels[i]));
  }
  UNPROTECT(1);
  return out;
}

// The list is never returned while it is NULL.
// CHECK-NEXT: correlated; double|list; ; double; 1.
SEXP correlated(SEXP full, SEXP x) {
  int is_full = asLogical(full);
  SEXP out = R_NilValue;
  if (is_full)
    out = PROTECT(allocVector(VECSXP, 1));
  double sum = 0;
  for (int i = 0; i < LENGTH(x); i++)
    sum += REAL(x)[i];
  if (!is_full)
    return ScalarReal(sum);
  SET_VECTOR_ELT(out, 0, ScalarReal(sum));
  UNPROTECT(1);
  return out;
}

static SEXP make(SEXPTYPE type, R_xlen_t n) { return allocVector(type, n); }
static void put(SEXP list, int *next, const char *name, SEXP value) {
  SET_VECTOR_ELT(list, *next, value);
  SET_STRING_ELT(getAttrib(list, R_NamesSymbol), (*next)++, mkChar(name));
}

// CHECK-NEXT: helped; list; re,im; double,complex; 2.
SEXP helped(SEXP x) {
  SEXP out = PROTECT(make(VECSXP, 2));
  int next = 0;
  setAttrib(out, R_NamesSymbol, make(STRSXP, 2));
  put(out, &next, "re", make(REALSXP, XLENGTH(x)));
  put(out, &next, "im", make(CPLXSXP, 1));
  UNPROTECT(1);
  return out;
}

// CHECK-NEXT: in_slots; integer; ; ; 4.
SEXP in_slots(void) {
  struct { SEXP first, second; } pair = {ScalarReal(1), allocVector(INTSXP, 4)}, copy = pair;
  return copy.second;
}

extern void solve(int *status);

// CHECK-NEXT: checked_twice; NULL|double; ; ; unknown.
SEXP checked_twice(SEXP x) {
  int status;
  if (isNull(x))
    return R_NilValue;
  solve(&status);
  if (status)
    error("first");
  solve(&status);
  if (status)
    error("second");
  return ScalarReal(1);
}

// CHECK-NEXT: shortened; double; ; ; 2.
SEXP shortened(void) {
  SEXP out = allocVector(REALSXP, 10);
  SETLENGTH(out, 2);
  return out;
}

// CHECK-NEXT: recursive; double; ; ; 1.
SEXP recursive(SEXP x) { return isNull(x) ? ScalarReal(0) : recursive(CDR(x)); }

// CHECK-NEXT: fails; none; ; ; .
SEXP fails(SEXP x) { error("no"); }

// CHECK-NEXT: spins; none; ; ; .
SEXP spins(SEXP x) {
  for (;;)
    R_CheckUserInterrupt();
}
