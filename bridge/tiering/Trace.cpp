#include "bridge/tiering/Trace.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstdlib>

namespace rcc {

void trace(const Node &At, std::string_view Event, Seconds Taken) {
  static const bool IsOn = std::getenv("RCC_TRACE_TIERS") != nullptr;
  if (!IsOn)
    return;
  static const Seconds Start = runningTime() - Taken;
  llvm::errs() << llvm::formatv("{0,9:f1} ms  {1} `{2}` #{3}: {4}",
                                1e3 * (runningTime() - Taken - Start), At.Source, At.Name, At.Id,
                                Event)
               << (Taken > 0 ? llvm::formatv(", {0:f1} ms\n", 1e3 * Taken).str() : "\n");
}

} // namespace rcc
