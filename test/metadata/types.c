// The names that exports use are defined, each after those that it needs, and no others.
// RUN: %rcc -Werror %s -o %t.bc
// RUN: %rcc dump %t.bc | grep -v -e ^format -e ^pragma -e ^function -e ^variable \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not={{.+}}
#pragma rcc version(1)
#include <stdint.h>

// CHECK: type uint8_t: unsigned char
// CHECK: type struct pixel: size 24, alignment 8
// CHECK:   field level: uint8_t at 0
// CHECK:   field place: double[2] at 8
struct pixel {
  uint8_t level;
  double place[2];
};
// CHECK: type pixel: struct pixel
typedef struct pixel pixel;
pixel corner;

// CHECK: type tight: size 9, alignment 1
// CHECK:   field tag: char at 0
// CHECK:   field amount: double at 1
typedef struct __attribute__((packed)) {
  char tag;
  double amount;
} tight;
void takes(const tight *one) {}

// CHECK: type enum mode: int
// CHECK:   enumerator DOWN: -1
// CHECK:   enumerator UP: 1
enum mode { DOWN = -1, UP = 1 } direction;

// CHECK: enumerator WIDTH: 3
enum { WIDTH = 3, NOT_USED };
void sized(int n, const double x[n * WIDTH]) {}

// CHECK: type triple: vector of 3 float, size 16, alignment 16
typedef float triple __attribute__((ext_vector_type(3)));
triple heading;
// CHECK: type block: matrix of 2 x 3 double, size 48, alignment 8
typedef double block __attribute__((matrix_type(2, 3)));
block weights;

struct private_state {
  int count;
};
static struct private_state state;

// CHECK: type struct asked_for: size 4, alignment 4
// CHECK:   field count: int at 0
#pragma rcc export_type(asked_for)
struct asked_for {
  int count;
};

// CHECK: init
void init(void) { state.count = 1; }
