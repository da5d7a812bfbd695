#include "runtime/Cores.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <sched.h>

#include <array>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <fstream>

namespace rcc {
namespace {

using std::filesystem::path;

/// Version 2 has both numbers in one file. No limit is `max` there, and -1 in version 1.
std::optional<int> quotaOf(const path &Group, bool IsVersion2) {
  double Quota = 0, Period = 0;
  if (IsVersion2) {
    std::ifstream(Group / "cpu.max") >> Quota >> Period;
  } else {
    std::ifstream(Group / "cpu.cfs_quota_us") >> Quota;
    std::ifstream(Group / "cpu.cfs_period_us") >> Period;
  }
  if (Quota <= 0 || Period <= 0)
    return std::nullopt;
  return static_cast<int>(std::min<double>(std::ceil(Quota / Period), INT_MAX));
}

int affinityCores() {
  std::array<cpu_set_t, 16> Mask{}; // One set is too small for the largest machines.
  return sched_getaffinity(0, sizeof Mask, Mask.data()) == 0 ? CPU_COUNT_S(sizeof Mask, Mask.data())
                                                             : 1;
}

} // namespace

std::optional<int> controlGroupCores(const path &Root) {
  std::optional<int> Least;
  std::ifstream Groups(Root / "proc/self/cgroup");
  for (std::string Line; std::getline(Groups, Line);) { // ID:CONTROLLERS:PATH
    const auto [Controllers, Name] = llvm::StringRef(Line).split(':').second.split(':');
    const bool IsVersion2 = Controllers.empty();
    if (!IsVersion2 && !llvm::is_contained(llvm::split(Controllers, ','), "cpu"))
      continue;
    // A container may be told the host's path, and see its own group at the top.
    const path Mount = Root / "sys/fs/cgroup" / Controllers.str();
    for (path Group = path(Name.str()).relative_path();; Group = Group.parent_path()) {
      if (const std::optional<int> Quota = quotaOf(Mount / Group, IsVersion2))
        Least = std::min(*Quota, Least.value_or(INT_MAX));
      if (Group.empty())
        break;
    }
  }
  return Least;
}

std::optional<int> countFromEnvironment(const char *Name) {
  int Count = 0;
  if (llvm::StringRef(std::getenv(Name)).trim().getAsInteger(10, Count) || Count < 1)
    return std::nullopt;
  return Count;
}

int allowedCores() {
  const llvm::StringRef Check = std::getenv("_R_CHECK_LIMIT_CORES_");
  const bool IsChecked = !Check.empty() && !Check.equals_insensitive("false");
  return std::min({affinityCores(), controlGroupCores("/").value_or(INT_MAX),
                   countFromEnvironment("OMP_THREAD_LIMIT").value_or(INT_MAX),
                   IsChecked ? 2 : INT_MAX});
}

} // namespace rcc
