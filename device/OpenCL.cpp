#include "device/OpenCL.h"

#include "device/Failure.h"

#include "platform/Platform.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace rcc::device {
namespace {

pid_t Opener = 0;

/// PoCL has an older Clang, whose symbols carry no version. If ours is in the global scope, PoCL
/// would call it and crash, unless PoCL is told to look in its own libraries first.
void shieldPoCL() {
  if (dlsym(dlopen(nullptr, RTLD_LAZY), "_ZN5clang19getClangFullVersionB5cxx11Ev"))
    platform::openApart(platform::PoCLLibrary);
}

OpenCL load() {
  const char *Chosen = std::getenv("RCC_OPENCL_LIBRARY");
  const std::string Path = Chosen && *Chosen ? Chosen : platform::OpenCLLoader;
  void *Library = dlopen(Path.c_str(), RTLD_NOW);
  if (!Library)
    throw Failure(Failure::NoLoader, std::string("there is no OpenCL loader: ") + dlerror());
  auto Find = [&](const char *Name) {
    if (void *Address = dlsym(Library, Name))
      return Address;
    throw Failure(Failure::NoLoader, Path + " is not an OpenCL loader: it lacks " + Name);
  };
  OpenCL Functions{};
#define RCC_FIND(Name) Functions.Name = reinterpret_cast<decltype(&cl##Name)>(Find("cl" #Name));
  RCC_OPENCL_FUNCTIONS(RCC_FIND)
#undef RCC_FIND
  shieldPoCL();
  Opener = getpid();
  return Functions;
}

} // namespace

const OpenCL &openCL() {
  static const OpenCL Functions = load();
  return Functions;
}

bool isInherited() { return Opener != 0 && Opener != getpid(); }

void check(cl_int Status, const char *Action) {
  if (Status == CL_SUCCESS)
    return;
  const std::string Detail = Action + (" (OpenCL error " + std::to_string(Status)) + ")";
  if (Status == CL_MEM_OBJECT_ALLOCATION_FAILURE || Status == CL_OUT_OF_HOST_MEMORY ||
      Status == CL_INVALID_BUFFER_SIZE)
    throw Failure(Failure::NoMemory, "the device has too little memory to " + Detail);
  throw Failure(Failure::Driver, "the device failed to " + Detail);
}

void Release::operator()(cl_mem Object) const {
  if (!isInherited())
    openCL().ReleaseMemObject(Object);
}

void Release::operator()(cl_program Object) const {
  if (!isInherited())
    openCL().ReleaseProgram(Object);
}

void Release::operator()(cl_kernel Object) const {
  if (!isInherited())
    openCL().ReleaseKernel(Object);
}

} // namespace rcc::device
