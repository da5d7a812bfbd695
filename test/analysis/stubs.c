// A file in the style of .Call needs no pragma, and its stubs say what was inferred.
// RUN: rm -rf %t && %rcc %s -o %t.bc --reflect %t && cat %t/*.R | FileCheck %s
// RUN: rm -rf %t && %rcc %s --emit=none --reflect %t && cat %t/*.R | FileCheck %s
#include <R.h>
#include <Rinternals.h>
#include <Rmath.h>

// CHECK:      #' Which are positive?
// CHECK:      #' @param x Inferred: double
// CHECK-NEXT: #' @param unused An R object.
// CHECK-NEXT: #' @return Inferred: a logical vector of length length(x).
// CHECK:      positive <- function(x, unused) {

// Which are positive?
SEXP positive(SEXP x, SEXP unused) {
  SEXP out = PROTECT(allocVector(LGLSXP, XLENGTH(x)));
  for (R_xlen_t i = 0; i < XLENGTH(x); i++)
    LOGICAL(out)[i] = REAL(x)[i] > 0;
  UNPROTECT(1);
  return out;
}

// CHECK: # R cannot use `helper`
void helper(void *anything) {}
