// The host's side of handwritten.cl: allocate, copy in, run, copy out. It uses nothing of rcc's.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <Rinternals.h>

enum { MOST = 16 };

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void check(cl_int status) {
  if (status != CL_SUCCESS)
    Rf_error("OpenCL error %d", status);
}

// `number` counts the devices of all platforms from 1, as rcc's ids do. Gives its compute units.
SEXP build(SEXP source, SEXP number) {
  cl_platform_id platforms[MOST];
  cl_device_id devices[MOST];
  cl_uint platform_count, count = 0, found;
  check(clGetPlatformIDs(MOST, platforms, &platform_count));
  for (cl_uint i = 0; i < platform_count; i++)
    if (!clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST - count, devices + count, &found))
      count += found;
  cl_device_id device = devices[Rf_asInteger(number) - 1];
  const char *text = CHAR(Rf_asChar(source));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL));
  return Rf_ScalarInteger((int)count);
}

// The kernel takes its result, which is `like` that, and then `arguments`, where all but single
// numbers are arrays. Each step after the first swaps the result with the first argument.
SEXP launch(SEXP name, SEXP like, SEXP arguments, SEXP extent, SEXP group, SEXP steps) {
  size_t rows = INTEGER(extent)[0], columns = INTEGER(extent)[1], width = Rf_asInteger(group);
  SEXP result = PROTECT(Rf_allocVector(TYPEOF(like), XLENGTH(like)));
  size_t bytes = XLENGTH(like) * (Rf_isReal(like) ? sizeof(double) : sizeof(int));
  cl_kernel kernel = clCreateKernel(program, CHAR(Rf_asChar(name)), NULL);
  cl_mem arrays[MOST] = {clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL)};
  for (int i = 1; i <= Rf_length(arguments); i++) {
    SEXP each = VECTOR_ELT(arguments, i - 1);
    size_t size = XLENGTH(each) * (Rf_isReal(each) ? sizeof(double) : sizeof(int));
    if (XLENGTH(each) > 1)
      arrays[i] =
          clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, (void *)DATAPTR_RO(each), NULL);
    check(arrays[i] ? clSetKernelArg(kernel, i, sizeof(cl_mem), &arrays[i])
                    : clSetKernelArg(kernel, i, size, DATAPTR_RO(each)));
  }
  size_t global[] = {(rows + width - 1) / width * width, columns}, local[] = {width, 1};
  int last = 0;
  for (int step = 0; step < Rf_asInteger(steps); step++) {
    last = step % 2;
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &arrays[last]));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &arrays[1 - last]));
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
  }
  check(clEnqueueReadBuffer(queue, arrays[last], CL_TRUE, 0, bytes, (void *)DATAPTR_RO(result), 0,
                            NULL, NULL));
  for (int i = 0; i < MOST; i++)
    if (arrays[i])
      clReleaseMemObject(arrays[i]);
  clReleaseKernel(kernel);
  UNPROTECT(1);
  return result;
}
