// RUN: %refuse
#pragma rcc version(1)
typedef struct { double re, im; } pair;
enum colour { RED, GREEN };

double RCC_KERNEL defined_later(double in);
double defined_later(double in) { return in; }
// CHECK: :[[@LINE+1]]:19: error: kernel 'undefined' is never defined
double RCC_KERNEL undefined(double in);

// CHECK: :[[@LINE+1]]:19: error: kernel 'variadic' cannot take a variable number of arguments
double RCC_KERNEL variadic(double in, ...) { return in; }

rcc_bool RCC_KERNEL gives_bool(double in) { return in > 0; }
pair RCC_KERNEL gives_pair(double in) { return (pair){in, in}; }
// CHECK: :[[@LINE+1]]:20: error: kernel 'gives_pointer' must return a number, a vector, a matrix, a struct or void, not 'double *'
double *RCC_KERNEL gives_pointer(double in) { return 0; }

double RCC_KERNEL only_result(void) { return 1; }
void RCC_KERNEL only_input(double in) {}
void RCC_KERNEL only_coordinate(rcc_index x) {}
// CHECK: :[[@LINE+1]]:17: error: kernel 'only_uniform' needs an input, a coordinate or a result
void RCC_KERNEL only_uniform(RCC_UNIFORM double k) {}

void RCC_KERNEL numbers(char a, float b, unsigned long c, enum colour d) {}
// CHECK: :[[@LINE+1]]:39: error: input 'in' must be a number, a vector, a matrix or a struct, not 'double *'; mark it RCC_UNIFORM to share a pointer
void RCC_KERNEL pointer_input(double *in) {}
void RCC_KERNEL indirect(long double a, pair b, rcc_float3 c, rcc_double2x2 d) {}

void RCC_KERNEL uniforms(RCC_UNIFORM pair *shared, RCC_UNIFORM pair copied, double in) {}
// CHECK: :[[@LINE+1]]:56: error: uniform 'k' is copied for the launch, so it cannot have type '_Atomic(int)'; pass a pointer
void RCC_KERNEL atomic_uniform(RCC_UNIFORM _Atomic int k, double in) {}

void RCC_KERNEL ordered(double a, RCC_UNIFORM int k, double b, rcc_context context, rcc_index x) {}
// CHECK: :[[@LINE+1]]:48: error: parameter 'in' is out of place; inputs and uniforms come first, then the context, then 'x', 'y' and 'z'
void RCC_KERNEL late_input(rcc_index x, double in) {}
// CHECK: :[[@LINE+1]]:55: error: parameter 'context' is out of place
void RCC_KERNEL late_context(rcc_index x, rcc_context context) {}
// CHECK: :[[@LINE+1]]:68: error: parameter 'b' is out of place
void RCC_KERNEL two_contexts(double in, rcc_context a, rcc_context b) {}

void RCC_KERNEL input_named_y(double y, rcc_index x) {}
void RCC_KERNEL volume(rcc_index x, rcc_index y, rcc_index z) {}
void RCC_KERNEL planes(rcc_index z) {}
// CHECK: :[[@LINE+1]]:48: error: parameter 'x' is out of place
void RCC_KERNEL swapped(rcc_index y, rcc_index x) {}
