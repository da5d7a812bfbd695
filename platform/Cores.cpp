// Cores.cpp: Cores.h for Linux.
#include "platform/Cores.h"

#include <sched.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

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
    std::istringstream Fields(Line);
    std::string Id, Controllers, Name;
    std::getline(std::getline(std::getline(Fields, Id, ':'), Controllers, ':'), Name);
    const bool IsVersion2 = Controllers.empty();
    if (!IsVersion2 && ("," + Controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    // A container may be told the host's path, and see its own group at the top.
    const path Mount = Root / "sys/fs/cgroup" / Controllers;
    for (path Group = path(Name).relative_path();; Group = Group.parent_path()) {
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
  const char *Value = std::getenv(Name);
  std::istringstream Text(Value ? Value : "");
  if (char Rest = 0; !(Text >> Count) || Text >> Rest || Count < 1)
    return std::nullopt;
  return Count;
}

int allowedCores() {
  const char *Check = std::getenv("_R_CHECK_LIMIT_CORES_");
  const bool IsChecked = Check && *Check != '\0' && strcasecmp(Check, "false") != 0;
  return std::min({affinityCores(), controlGroupCores("/").value_or(INT_MAX),
                   countFromEnvironment("OMP_THREAD_LIMIT").value_or(INT_MAX),
                   IsChecked ? 2 : INT_MAX});
}

} // namespace rcc
