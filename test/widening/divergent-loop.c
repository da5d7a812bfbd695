// A loop that lanes leave one by one. Its chain of dependent steps is long, so it gets two vectors.
// RUN: %widen %s 2>&1 | FileCheck %s -D#LANES=8
// RUN: %widen -march=x86-64-v4 %s 2>&1 | FileCheck %s -D#LANES=16
// RUN: %widen -march=znver4 %s 2>&1 | FileCheck %s -D#LANES=16
// RUN: %rcc --emit=asm -march=x86-64-v3 %s -o - | FileCheck %s --check-prefix=AVX2
// RUN: %rcc --emit=asm -march=sapphirerapids %s -o - | FileCheck %s --check-prefix=AVX512
// RUN: %rcc --emit=llvm %s -o - | FileCheck %s --check-prefix=STORED
#pragma rcc version(1)

int RCC_KERNEL escape(double cx, RCC_UNIFORM double cy, RCC_UNIFORM int most) {
  double re = 0, im = 0;
  int k = 0;
  for (; k < most && re * re + im * im <= 4; k++) {
    double next = re * re - im * im + cx;
    im = 2 * re * im + cy;
    re = next;
  }
  return k;
}

// CHECK-LABEL: define internal i32 @escape.range(
// CHECK-NOT:   rcc_independent
// CHECK:       @llvm.masked.load.v[[#LANES]]f64

// The counter is the same in all the lanes that are still in the loop.
// CHECK:       phi i32
// CHECK:       icmp slt i32 %{{[0-9]+}}, %5
// CHECK:       fmul <[[#LANES]] x double>

// Each lane keeps the count with which it left.
// CHECK:       select <[[#LANES]] x i1> %{{.*}}, <[[#LANES]] x i32>

// The last, partial group is masked.
// CHECK-DAG:   store <[[#LANES]] x i32>
// CHECK-DAG:   @llvm.masked.store.v[[#LANES]]i32

// AVX2-LABEL:   {{^}}escape.range:
// AVX2-NOT:     fmadd
// AVX2:         vmulpd %ymm
// AVX2-NOT:     fmadd
// AVX512-LABEL: {{^}}escape.range:
// AVX512:       vcmp{{[a-z]+}}pd {{.*}}%zmm{{[0-9]+}}, %k

// What is stored suits any CPU.
// STORED:     call void @rcc_independent(
// STORED-NOT: x double>
