#include "support/BuildId.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <link.h>

using namespace llvm;

namespace rcc {

std::string buildIdOf(const void *Address) {
  std::pair Search(reinterpret_cast<std::uintptr_t>(Address), std::string());
  auto Visit = [](dl_phdr_info *Library, std::size_t, void *State) -> int {
    auto &[Wanted, Notes] = *static_cast<decltype(Search) *>(State);
    ArrayRef Segments(Library->dlpi_phdr, Library->dlpi_phnum);
    bool Holds = any_of(Segments, [&](const auto &Segment) {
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

} // namespace rcc
