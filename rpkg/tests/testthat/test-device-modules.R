# One module, so that PoCL builds one program.
source_file <- c_file(
  "#include <math.h>",
  "#include <stdlib.h>",
  example_source,
  "typedef struct { float weight; rcc_float3 at; } point;",
  "float RCC_KERNEL reach(point in, RCC_UNIFORM rcc_float3 from) {",
  "  return in.weight * rcc_norm(in.at - from) + fabsf(rcc_maximum(in.at, 0).y);",
  "}",
  "int RCC_KERNEL cell(rcc_context c, rcc_index x, rcc_index y, rcc_index z) {",
  "  rcc_require(c, rcc_dim_z(c) < 3);",
  "  return x + 10 * y + 100 * z;",
  "}",
  "typedef int histogram[256];",
  "static void count(histogram *h, int in) { (*h)[in & 255]++; }",
  "static void merge(histogram *h, const histogram *g) {",
  "  for (int i = 0; i < 256; i++) (*h)[i] += (*g)[i];",
  "}",
  "#pragma rcc reduce(counts) accumulator(count) combiner(merge)",
  "double seen;",
  "static void RCC_KERNEL note(double in, RCC_UNIFORM rcc_doubles kept, RCC_UNIFORM int *used) {",
  "  rcc_atomic_add(&seen, in);",
  "  if (in > 0) kept->data[rcc_atomic_add(used, 1)] = in;",
  "}",
  "rcc_doubles positives(rcc_index n, const double x[n]) {",
  "  rcc_doubles kept = rcc_new_doubles(n);",
  "  int used = 0;",
  "  rcc_foreach(note, n, x, kept, &used);",
  "  rcc_sort(used, kept->data);",
  "  return kept;",
  "}",
  "double steps(rcc_index n, const double x[n], int times) {",
  "  double *u = malloc(n * sizeof *u), v[n], sum = 0;",
  "  rcc_foreach(amplify, n, u, x);",
  "  while (times--) { rcc_foreach(amplify, n, v, u); rcc_foreach(amplify, n, u, v); }",
  "  for (double *p = u; p < u + n; p++) sum += *p;",
  "  free(u);",
  "  return sum;",
  "}",
  "void grid(int a, int b, double m[a][b]) {",
  "#pragma rcc slice(on)",
  "  for (int i = 0; i < a; i++) for (int j = 0; j < b; j++) m[i][j] += i * j;",
  "}",
  "static double *early;",
  "void init(void) { early = calloc(9, sizeof *early); }",
  "int stray(void) { return rcc_foreach(amplify, 9, early, early); }",
  "long RCC_KERNEL spin(long in) { while (in-- > 0 && rcc_may_continue()) {} return in; }",
  "float RCC_KERNEL widen(rcc_half in) { return in; }"
)
on_cpu <- load_module(source_file)
on_device <- load_module(source_file, device = "opencl")

expect_alike <- function(name, ..., tolerance = 0) {
  expect_equal(on_device[[name]](...), on_cpu[[name]](...), tolerance = tolerance)
  expect_identical(unique(places(on_device)), "device")
}

test_that("kernels and reductions that R launches run on the device", {
  on_cpu$gain <- on_device$gain <- 3
  expect_alike("amplify", to_device(matrix(wave(600L), 20L)))
  expect_identical(copies(jit_explain(on_device)), c(0, 1))
  expect_alike("total", 1:100003)
  expect_alike("counts", 1:5000 * 7L)
  expect_alike("reach", list(list(weight = 2, at = c(1, 2, 3))), c(0, 1, 1), tolerance = 1e-6)
  expect_alike("cell", .dim = c(5, 4, 2), .range = list(2:4, NULL, c(2, 2)))
  expect_error(on_device$cell(.dim = c(5, 4, 3)), class = "rcc_launch_error")
})

test_that("so do launches from C and sliced loops, whose arrays stay there", {
  on_cpu$gain <- on_device$gain <- -1
  expect_alike("steps", wave(5000L), 40L)
  expect_identical(copies(jit_explain(on_device)), c(1, 1))
  expect_alike("axpy", wave(200000L), 1:200000, 0.5)
  expect_alike("grid", matrix(wave(600L), 20L))
  expect_alike("positives", round(wave(300L)))
  expect_identical(on_device$seen, sum(round(wave(300L))))
})

test_that("the CPU takes what the device cannot, unless it lacks a feature", {
  expect_identical(on_device$stray(), 0L)
  expect_match(places(on_device), "memory whose extent is not known")
  expect_identical(on_device$spin(c(1, 2^26 + 9)), c(-1, -1))
  expect_match(places(on_device), "ran too long")
  skip_if_not(all(devices()$type == "cpu"), "PoCL has no half precision, but a GPU may")
  expect_refused(on_device$widen(1), "`widen` needs half precision", "rcc_device_feature_error")
})

test_that("stored modules run on a device if they have its code", {
  skip_if_not(R.version$arch == "x86_64")
  for (file in c("device-1.bc", "device-2.bc")) {
    m <- load_module(in_repository("test", "fixtures", file), device = "opencl")
    m <- unserialize(serialize(m, NULL))
    expect_identical(m$amplify(1:3, 1), c(3, 5, 7))
    expect_identical(places(m), c(amplify = "device"))
  }
  old <- load_module(in_repository("test", "fixtures", "format-2.bc"), device = "opencl")
  expect_identical(old$debt(1:4), -10)
  expect_match(places(old), "compile its source again")
  expect_refused(jit_explain(on_cpu), "a module on a device")
})
