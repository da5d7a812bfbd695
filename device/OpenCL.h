// OpenCL.h: the system's OpenCL loader, opened on first use so that rcc works without one.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>

// clang-format off
#define RCC_OPENCL_FUNCTIONS(X)                                                                    \
  X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) X(CreateCommandQueue)        \
  X(Finish) X(CreateBuffer) X(ReleaseMemObject) X(EnqueueReadBuffer) X(EnqueueWriteBuffer)         \
  X(EnqueueCopyBuffer) X(CreateProgramWithSource) X(CreateProgramWithBinary) X(BuildProgram)       \
  X(GetProgramInfo) X(GetProgramBuildInfo) X(ReleaseProgram) X(CreateKernel) X(ReleaseKernel)      \
  X(SetKernelArg) X(GetKernelWorkGroupInfo) X(EnqueueNDRangeKernel) X(ReleaseCommandQueue)         \
  X(ReleaseContext)
// clang-format on

namespace rcc::device {

struct OpenCL {
#define RCC_DECLARE(Name) decltype(&cl##Name) Name; // NOLINT(bugprone-macro-parentheses)
  RCC_OPENCL_FUNCTIONS(RCC_DECLARE)
#undef RCC_DECLARE
};

/// Throws if there is no loader. `RCC_OPENCL_LIBRARY` names another than libOpenCL.so.1.
const OpenCL &openCL();

/// Whether the loader was opened by a process of which this one is a fork. The drivers' threads are
/// then gone, and any call of theirs may hang.
bool isInherited();

/// Throws unless `Status` is success. `Action` completes "failed to ...".
void check(cl_int Status, const char *Action);

struct Release {
  void operator()(cl_mem Object) const;
  void operator()(cl_program Object) const;
  void operator()(cl_kernel Object) const;
};

template <typename Handle> using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

} // namespace rcc::device
