// RandomFailures.h: the host's side of the test mode in which guards fail for no reason.
//
// A guard fails at its `k`th try with a chance of 1 in `period + k`. So each is likely to fail
// soon, and a long loop still spends nearly all its time in the fast version.
#pragma once

#include <cstdint>
#include <map>

namespace rcc {

/// The whole number in an environment variable that tests set, or 0.
int testSwitch(const char *Name);

/// Of one version.
class RandomFailures {
public:
  /// A callback counts as the guard `-1 - its number`.
  bool strikes(std::int64_t Guard, std::int64_t Period);

  int Period = 0; ///< As in RegionOptions.

private:
  std::map<std::int64_t, std::int64_t> Tries;
};

} // namespace rcc
