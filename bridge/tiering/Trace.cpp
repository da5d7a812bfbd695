#include "bridge/tiering/Trace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstdlib>

namespace rcc {
namespace {

/// The top of the tree, as in `<-`(x, `+`(..)).
std::string sketchOf(const Node &N, int Depth) {
  if (N.Is == Form::Constant)
    return llvm::formatv("{0:f0}", N.Number);
  if (!N.needsCode())
    return N.Name;
  std::vector<std::string> Parts;
  for (const Argument &Part : llvm::ArrayRef(N.Arguments).take_front(Depth > 0 ? 3 : 0))
    Parts.push_back(sketchOf(*Part.Value, Depth - 1));
  return llvm::formatv("{0}({1})", N.Name,
                       Parts.size() < N.size() && Parts.empty() ? ".." : llvm::join(Parts, ", "));
}

} // namespace

void trace(const Node &At, std::string_view Event, Seconds Taken) {
  static const bool IsOn = std::getenv("RCC_TRACE_TIERS") != nullptr;
  if (!IsOn)
    return;
  static const Seconds Start = runningTime() - Taken;
  llvm::errs() << llvm::formatv("{0,9:f1} ms  #{1} {2}: {3}", 1e3 * (runningTime() - Taken - Start),
                                At.Id, sketchOf(At, 2), Event)
               << (Taken > 0 ? llvm::formatv(", {0:f1} ms\n", 1e3 * Taken).str() : "\n");
}

} // namespace rcc
