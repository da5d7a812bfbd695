#include "bridge/code/RandomFailures.h"

#include <cstdlib>
#include <stdexcept>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace rcc {

int testSwitch(const char *Name) {
  const llvm::StringRef Text = std::getenv(Name);
  int Number = 0;
  if (!Text.empty() && (Text.getAsInteger(10, Number) || Number < 0))
    throw std::invalid_argument(Name + (" is `" + Text.str()) + "`, not a whole number");
  return Number;
}

bool RandomFailures::strikes(std::int64_t Guard, std::int64_t Period) {
  // It depends on nothing that other code has done, so that a failure can be repeated.
  const std::int64_t Try = Tries[Guard]++;
  const std::string Key = llvm::formatv("{0} {1} {2}", Guard, Try, Period);
  return llvm::xxh3_64bits(Key) % static_cast<std::uint64_t>(Period + Try + 1) == 0;
}

} // namespace rcc
