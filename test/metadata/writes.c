// In each function, `w` may be written and `r` is only read.
// RUN: %rcc -Werror %s -o %t.bc && %rcc dump %t.bc > %t.txt
// RUN: FileCheck %s --input-file=%t.txt --implicit-check-not=writes
// CHECK-COUNT-22: writes w
#pragma rcc version(1)
#include <stdint.h>
#include <string.h>

struct cell {
  double parts[2];
  int count;
};
typedef float quad __attribute__((ext_vector_type(4)));

void subscript(double *w, double *r) { w[0] = r[0]; }
void increment(int w[1], int r[1]) { ++*w, (void)*r; }
void compound(double *w, double *r) { *(w + 1) += *(1 + r); }
void walk(double *w, double *r) { *w++ = *r++; }
void member(struct cell *w, struct cell *r) { w->parts[1] = r->parts[r[1].count]; }
void whole(struct cell *w, struct cell *r) { *w = *r; }
void lane(quad *w, quad *r) { w->x = r->y + r[0][1]; }
void rows(int n, double w[n][n], double r[n][n]) { w[1][1] = r[1][1]; }
void compared(double *w, double *r) { w[0] = r && !r[0] && r != w + 1 && r - w > sizeof *r; }
void chosen(double *w, double *r) { *(r ? w : 0) = *(w ? r : r + 1); }

void alias(double *w, double *r) {
  double *to = &w[1], *from;
  for (from = r; from < r + 2; from++)
    *to = *from;
}

static void copy(double *to, double *from, int n) {
  if (n > 0)
    *to = *from, copy(to + 1, from + 1, n - 1);
}
void callee(double *w, double *r) { copy(w, r, 2); }
void library(double *w, double *r) { memcpy(w, r, sizeof *r); }

static double *kept;
static const double *kept_constant;
void escapes(double *w, double *r) { kept = w, kept_constant = r; }
void address_taken(double *w, const double *r) {
  double **to = &w;
  const double **from = &r;
  **to = **from;
}
void in_a_struct(double *w, const double *r) {
  struct {
    double *to;
    const double *from;
  } pair = {w, r};
  *pair.to = *pair.from;
}

void cast_away(const double *w, const double *r) { *(double *)w = *(double *)r; }
void through_integer(const double *w, const double *r) { *(double *)(uintptr_t)w = (uintptr_t)r % 8; }
static const double *next(const double *at) { return at + 1; }
void returned(const double *w, const double *r) { *(double *)next(w) = *next(r); }

static double RCC_KERNEL twice(double in) { return 2 * in; }
void launch(double *w, double *r) { rcc_foreach(twice, 1, w, r); }
void RCC_KERNEL scatter(RCC_UNIFORM double *r, RCC_UNIFORM double *w, rcc_index x) { w[x] = r[x]; }
void uniforms(double *w, double *r) { rcc_foreach(scatter, 1, r, w); }
