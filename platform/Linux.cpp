// Linux.cpp: Platform.h for Linux, with glibc 2.28 or later.
#include "platform/Platform.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>

namespace rcc::platform {

std::optional<std::span<const char>> stackOfThread() {
  pthread_attr_t Attributes;
  void *Lowest = nullptr;
  std::size_t Size = 0;
  if (pthread_getattr_np(pthread_self(), &Attributes) != 0)
    return std::nullopt;
  pthread_attr_getstack(&Attributes, &Lowest, &Size);
  pthread_attr_destroy(&Attributes);
  return std::span(static_cast<const char *>(Lowest), Size);
}

void preferHugePages(void *Data, std::size_t Bytes) {
  constexpr std::size_t HugePage = 2U << 20U, Page = 4096;
  if (Bytes < HugePage)
    return;
  const std::size_t Skipped = Page - reinterpret_cast<std::uintptr_t>(Data) % Page;
  madvise(static_cast<char *>(Data) + Skipped, (Bytes - Skipped) / Page * Page, MADV_HUGEPAGE);
}

std::size_t addressSpaceInUse() {
  std::size_t Pages = 0;
  std::ifstream("/proc/self/statm") >> Pages;
  return Pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

bool endWithParent() { return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0; }

void clearEnvironment() { clearenv(); }

std::vector<int> openDescriptors() {
  std::vector<int> Open;
  std::error_code Ignored;
  for (const auto &Each : std::filesystem::directory_iterator("/proc/self/fd", Ignored))
    Open.push_back(std::stoi(Each.path().filename()));
  return Open;
}

std::string buildIdOf(const void *Address) {
  std::pair Search(reinterpret_cast<std::uintptr_t>(Address), std::string());
  auto Visit = [](dl_phdr_info *Library, std::size_t, void *State) -> int {
    auto &[Wanted, Notes] = *static_cast<decltype(Search) *>(State);
    const std::span Segments(Library->dlpi_phdr, Library->dlpi_phnum);
    const bool Holds = std::ranges::any_of(Segments, [&](const auto &Segment) {
      return Segment.p_type == PT_LOAD &&
             Wanted - Library->dlpi_addr - Segment.p_vaddr < Segment.p_memsz;
    });
    for (const auto &Segment : Segments)
      if (Holds && Segment.p_type == PT_NOTE) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        Notes.append(reinterpret_cast<char *>(Library->dlpi_addr + Segment.p_vaddr),
                     Segment.p_memsz);
    return Holds;
  };
  dl_iterate_phdr(Visit, &Search);
  return Search.second;
}

void *openApart(const char *Library) { return dlopen(Library, RTLD_NOW | RTLD_DEEPBIND); }

const char *const OpenCLLoader = "libOpenCL.so.1", *const PoCLLibrary = "libpocl.so.2";

} // namespace rcc::platform
