// The kernels of handwritten.cl as CUDA, and their host's side, which does what handwritten.c does.
#define R_NO_REMAP
#include <Rinternals.h>

#include <map>
#include <string>

#define __kernel __global__
#define __global
#define __local __shared__
#define restrict __restrict__
#define barrier(fence) __syncthreads()
#define get_local_id(axis) threadIdx.x
#define get_local_size(axis) blockDim.x
#define get_global_size(axis) (gridDim.x * blockDim.x)
#define get_global_id(axis) ((axis) ? blockIdx.y : blockIdx.x * blockDim.x + threadIdx.x)
#include "handwritten.cl"

#define NAMED(kernel) {#kernel, (void *)kernel}
static const std::map<std::string, void *> kernels = {
    NAMED(apply_rows), NAMED(blackscholes), NAMED(distances), NAMED(heat),
    NAMED(loglik),     NAMED(mandelbrot),   NAMED(nbody),     NAMED(rollmean)};

static void check(cudaError_t status) {
  if (status != cudaSuccess)
    Rf_error("CUDA: %s", cudaGetErrorString(status));
}

static size_t bytes(SEXP x) { return XLENGTH(x) * (Rf_isReal(x) ? sizeof(double) : sizeof(int)); }

extern "C" SEXP has_device() {
  int count = 0;
  return Rf_ScalarLogical(cudaGetDeviceCount(&count) == cudaSuccess && count > 0);
}

extern "C" SEXP launch(SEXP name, SEXP like, SEXP arguments, SEXP extent, SEXP group, SEXP steps) {
  constexpr int Most = 16;
  SEXP result = PROTECT(Rf_allocVector(TYPEOF(like), XLENGTH(like)));
  void *arrays[Most] = {}, *passed[Most];
  check(cudaMalloc(&arrays[0], bytes(like)));
  for (int i = 1; i <= Rf_length(arguments); i++) {
    SEXP each = VECTOR_ELT(arguments, i - 1);
    passed[i] = (void *)DATAPTR_RO(each);
    if (XLENGTH(each) > 1) {
      check(cudaMalloc(&arrays[i], bytes(each)));
      check(cudaMemcpy(arrays[i], passed[i], bytes(each), cudaMemcpyHostToDevice));
      passed[i] = &arrays[i];
    }
  }
  const int width = Rf_asInteger(group);
  const dim3 grid((INTEGER(extent)[0] + width - 1) / width, INTEGER(extent)[1]);
  int last = 0;
  for (int step = 0; step < Rf_asInteger(steps); step++) {
    last = step % 2;
    passed[0] = &arrays[last];
    passed[1] = &arrays[1 - last];
    check(cudaLaunchKernel(kernels.at(CHAR(Rf_asChar(name))), grid, dim3(width), passed));
  }
  check(cudaMemcpy((void *)DATAPTR_RO(result), arrays[last], bytes(like), cudaMemcpyDeviceToHost));
  for (void *each : arrays)
    cudaFree(each);
  UNPROTECT(1);
  return result;
}
