// Cores.h: how many cores this process is meant to use.
#pragma once

#include <filesystem>
#include <optional>

namespace rcc {

/// The least of what the CPU affinity, the control groups, `OMP_THREAD_LIMIT` and
/// `_R_CHECK_LIMIT_CORES_` allow.
int allowedCores();

/// The tightest CPU quota of the process's control groups and their parents, rounded up to whole
/// cores. `Root` is where `proc` and `sys` are.
std::optional<int> controlGroupCores(const std::filesystem::path &Root);

/// The value of an environment variable, if it is a whole number from 1.
std::optional<int> countFromEnvironment(const char *Name);

} // namespace rcc
