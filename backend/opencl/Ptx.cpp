#include "backend/opencl/Ptx.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"

#include <cstdlib>

namespace rcc {
namespace {

/// Empty if there is none. A toolkit that the environment names is the only one tried.
std::string findLibdevice() {
  std::vector<std::string> Roots = {"/usr/local/cuda", "/usr/lib/cuda"};
  for (const char *Variable : {"CUDA_PATH", "CUDA_HOME"})
    if (const char *Root = std::getenv(Variable))
      Roots = {Root};
  for (const std::string &Root : Roots)
    if (std::string Path = Root + "/nvvm/libdevice/libdevice.10.bc"; llvm::sys::fs::exists(Path))
      return Path;
  return "";
}

} // namespace

llvm::Expected<std::vector<std::string>> flagsForPtx(std::string Name, unsigned Level) {
  if (Name.empty())
    Name = "sm_75";
  if (!Name.starts_with("sm_"))
    return llvm::createStringError("'" + Name + "' is not a GPU of NVIDIA's, such as sm_90");
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  std::vector<std::string> Flags = {"-triple",
                                    "nvptx64-nvidia-cuda",
                                    "-target-cpu",
                                    Name,
                                    "-x",
                                    "cl",
                                    "-cl-std=CL1.2",
                                    "-cl-ext=+cl_khr_fp16,+cl_khr_int64_base_atomics",
                                    "-w",
                                    "-O" + std::to_string(Level)};
  if (std::string Library = findLibdevice(); !Library.empty())
    llvm::append_values(Flags, "-mlink-builtin-bitcode", Library);
  return Flags;
}

} // namespace rcc
