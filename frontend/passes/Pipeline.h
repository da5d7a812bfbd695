// Pipeline.h: runs the passes over a region's IR.
#pragma once

#include "frontend/ir/RegionIR.h"

#include <span>

namespace rcc {

struct Pass {
  /// Some passes suit SIMD lanes and caches, and would only stand in a device's way.
  /// Others count on rcc's own loader and runtime, which portable code is without.
  enum Target : std::uint8_t {
    Loaded = 1U << 0U,
    Portable = 1U << 1U,
    Device = 1U << 2U,
    Cpu = Loaded | Portable,
    Hosted = Loaded | Device,
    Any = Cpu | Device,
  };

  std::string_view Name;
  void (*Run)(RegionIR &);
  Target For = Any;
};

std::span<const Pass> pipeline();

/// The passes in a list such as `hoist-guards,make-kernels`, in its order. A name that is unknown
/// throws std::invalid_argument, whose message starts with `Source`.
std::vector<Pass> passesNamed(llvm::StringRef List, llvm::StringRef Source);

/// The aids to debugging that docs/internals/contributing.md lists.
struct PassSwitches {
  /// Throws like passesNamed().
  static PassSwitches fromEnvironment();

  std::set<std::string_view> Disabled, PrintAfter;
  bool Times = false, Verifies = false;
};

/// A failure throws std::logic_error, and names the pass.
void runPasses(RegionIR &IR, std::span<const Pass> Passes, const PassSwitches &Switches);

} // namespace rcc
