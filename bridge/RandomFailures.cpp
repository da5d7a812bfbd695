#include "bridge/RandomFailures.h"

#include <cstdlib>
#include <random>
#include <stdexcept>

#include "llvm/ADT/StringRef.h"

namespace rcc {

int failurePeriod() {
  const llvm::StringRef Text = std::getenv("RCC_FAIL_GUARDS");
  int Period = 0;
  if (!Text.empty() && (Text.getAsInteger(10, Period) || Period < 0))
    throw std::invalid_argument("RCC_FAIL_GUARDS is `" + Text.str() + "`, not a whole number");
  return Period;
}

bool RandomFailures::strikes(std::int64_t Guard, std::int64_t Period) {
  static std::mt19937_64 Numbers(Period); // So that a run can be repeated.
  return std::uniform_int_distribution<std::int64_t>(0, Period + Tries[Guard]++)(Numbers) == 0;
}

} // namespace rcc
